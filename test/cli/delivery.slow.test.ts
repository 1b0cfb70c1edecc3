import { mkdir, mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Webhook } from "standardwebhooks";
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { type System, startSystem } from "../../lib/local/system.ts";
import { tpgrid } from "../support/cli.ts";
import { linksTo, serveSite } from "../support/crawl-site.ts";
import { type Shop, startShop } from "../support/paged-shop.ts";
import { SIGNING_KEY, startReceiver } from "../support/receiver.ts";
import { articlePage } from "../support/shop.ts";

let folder: string;
let shop: Shop;
let system: System;
let receiver: Awaited<ReturnType<typeof startReceiver>>;

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "tpgrid-delivery-"));
  [shop, receiver] = await Promise.all([startShop(8), startReceiver()]);
  vi.stubEnv("HOOK", `${receiver.url}/hush`).stubEnv("HOOK_KEY", SIGNING_KEY);
  system = await startSystem({ data: join(folder, "data"), allowPrivate: true });
});
afterAll(async () => {
  vi.unstubAllEnvs();
  await Promise.all([system.stop(), shop.origin.stop(), receiver.stop()]);
  await rm(folder, { recursive: true });
});

const sites = (...args: string[]) => tpgrid(["sites", ...args, "--api", system.url]);
const lines = ({ stdout }) =>
  stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
const lastVerified = () =>
  new Webhook(SIGNING_KEY).verify(receiver.received.at(-1).body, receiver.received.at(-1).headers);

describe("notifications", () => {
  it("are set, tried, listed and tried again by commands", async () => {
    const flags = ["--notify", "{env:HOOK}", "--notify-secret", "{env:HOOK_KEY}", "--notify-on", "changes,failed"];
    await sites("add", "told", shop.url, "--delay", "0", "--schedule", "every 6 hours", ...flags);
    receiver.replies.push({ status: 500 });
    expect(await sites("notifications", "told", "--test")).toMatchObject({
      code: 1,
      stdout: "{env:HOOK}: The receiver answered with HTTP 500.\n",
    });
    const [{ id }] = JSON.parse((await sites("notifications", "told", "--json")).stdout);
    expect(await sites("notifications", "told", "--retry", id)).toMatchObject({ code: 0 });

    shop.books.pop();
    await sites("run", "told");
    await system.idle();
    expect(lastVerified()).toMatchObject({ type: "changes", data: { removed: 1 } });
    expect((await sites("notifications", "told")).stdout).toMatch(/changes +\{env:HOOK\} +delivered +1/);
    expect((await sites("set", "told", "--notify-where", "price < 3")).code).toBe(2);
  });

  it("are tried with no server, behind the address guard", async () => {
    const command = ["notify", "{env:HOOK}", "--secret", "{env:HOOK_KEY}"];
    expect(await tpgrid(command)).toMatchObject({ code: 1, stderr: expect.stringContaining("--allow-private") });
    expect(await tpgrid([...command, "--allow-private"])).toMatchObject({ code: 0 });
    expect(lastVerified()).toMatchObject({ type: "test" });
  });
});

it("applies a wrapper that lies beside the sites file, and runs the new site once", async () => {
  await mkdir(join(folder, "wrappers"));
  await tpgrid(["learn", shop.url, "--allow-private", "--schema", "author", "-o", join(folder, "wrappers/a.json")]);
  const file = join(folder, "sites.json");
  const apply = async (content: object, ...flags: string[]) => {
    await writeFile(file, JSON.stringify(content));
    const result = await sites("apply", file, ...flags);
    await system.idle();
    return result;
  };
  const declared = { url: shop.url, delayMs: 0, schedule: "0 8 * * 1-5", wrapper: "wrappers/a.json" };
  expect((await apply({ declared: { ...declared, wrapper: "b.json" } })).stderr).toMatch(
    /declared: wrapper: .*b\.json/,
  );
  await apply({ declared, resting: { ...declared, paused: true } });
  expect((await apply({ declared, later: declared }, "--no-run")).stderr).toBe("1 added, 1 unchanged.\n");
  const statuses = JSON.parse((await sites("list", "--json")).stdout).map(({ name, status }) => [name, status]);
  expect(Object.fromEntries(statuses)).toMatchObject({
    declared: { columns: ["author"], recordCounts: [shop.books.length] },
    resting: { recordCounts: [] },
    later: { recordCounts: [] },
  });
});

it("exports a server's pages", async () => {
  await fetch(`${system.url}/local/upload?key=news/a.html`, { method: "PUT", body: articlePage() });
  await system.idle();
  const pages = (...flags: string[]) => tpgrid(["pages", "--api", system.url, ...flags]);
  expect(lines(await pages("--site", "news"))).toMatchObject([{ markdown: expect.stringContaining("icebreaker") }]);
  expect(await pages("--from", "March")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("from: must be a day"),
  });
});

it("analyses an archive's folder under the pages' own addresses, and leaves it as it is", async () => {
  const story = articlePage({ title: "Café froze" }).replace("forty years", '<a href="../1986">forty years</a>');
  const origin = await serveSite({
    "/": `<title>Start</title>${linksTo("/news/ice?id=1")}`,
    "/news/ice?id=1": { type: "text/html; charset=iso-8859-1", body: Buffer.from(story, "latin1") },
  });
  onTestFinished(origin.stop);
  const archive = join(folder, "archive");
  await tpgrid(["archive", `${origin.url}/`, "-o", archive, "--allow-private", "--delay", "0"]);
  const files = await readdir(archive, { recursive: true });
  for (const given of [archive, join(archive, "site")]) {
    expect(lines(await tpgrid(["analyze", given, "--format", "jsonl", "--jobs", "1"]))).toMatchObject([
      { url: `${origin.url}/` },
      {
        url: `${origin.url}/news/ice?id=1`,
        title: "Café froze",
        markdown: expect.stringContaining(`${origin.url}/1986`),
      },
    ]);
  }
  expect(await readdir(archive, { recursive: true })).toEqual(files);
});
