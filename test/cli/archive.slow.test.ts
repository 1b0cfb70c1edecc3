import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, it } from "vitest";
import { toXtm } from "../../lib/engine/xtm/index.ts";
import { LocalArchive } from "../../lib/local/archive.ts";
import { openLocalServices } from "../../lib/local/services.ts";
import { startCrawl } from "../../lib/service/archive/crawls.ts";
import { crawlWorker } from "../../lib/service/archive/worker.ts";
import { getCrawl } from "../../lib/store/archive-crawls.ts";
import { tpgrid } from "../support/cli.ts";
import {
  fieldGuide,
  GUIDE_DEPTH,
  guideOrder,
  linksTo,
  pagesAmong,
  picture,
  readWarc,
  serveSite,
  warcBodies,
} from "../support/crawl-site.ts";

let parent: string;
let folder: string;
let origin: Awaited<ReturnType<typeof serveSite>> | undefined;

beforeEach(() => {
  parent = mkdtempSync(join(tmpdir(), "tpgrid-archive-"));
  folder = join(parent, "my archive");
});
afterEach(async () => {
  await origin?.stop();
  rmSync(parent, { recursive: true });
});

const command = (...more: string[]) => [
  "archive",
  `${origin?.url}/`,
  "-o",
  folder,
  "--allow-private",
  "--delay",
  "0",
  ...more,
];
const list = (path: string): string[] => readdirSync(join(folder, path)).sort();
const read = (path: string): Buffer => readFileSync(join(folder, path));
const warcs = (): Buffer[] =>
  list("warc")
    .filter((name) => name.endsWith(".gz"))
    .map((name) => read(`warc/${name}`));

describe("archive", () => {
  it("resumes the field guide after being killed, in order, and writes a WARC that reads back", {
    timeout: 300_000,
  }, async () => {
    const KILLED_AT = "/birds/30";
    origin = await serveSite((path, request, response) => {
      if (path === KILLED_AT && child.kill("SIGKILL")) response.destroy();
      return fieldGuide(path, request, response);
    });
    const args = command("--max-depth", String(GUIDE_DEPTH));
    const child = spawn(process.execPath, ["--import", "tsx", "bin/cli.ts", ...args], { stdio: "ignore" });
    expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);
    expect((await tpgrid(["archive", "--check", folder])).stdout).toContain("interrupted");

    const { code, stderr, stdout } = await tpgrid(args);
    expect(stderr).toMatch(/^Resuming.*\/birds\/30\n.*Archived 209 pages.*1 robots-disallowed/s);
    expect(code).toBe(0);
    expect(pagesAmong(origin.requests)).toEqual(
      guideOrder().flatMap((path) => (path === KILLED_AT ? [path, path] : path)),
    );
    expect(await warcBodies(warcs()[0])).toEqual(origin.served);
    expect(readFileSync(stdout.split("\n")[0], "utf8")).toContain("<h1>Bird 0</h1>");
    expect(await tpgrid(["archive", "--check", folder])).toMatchObject({ code: 0 });
  });

  it("adds a second crawl as revisits and changes, and can show the first again", async () => {
    const pages = {
      "/": `<img src="a.svg">${linksTo("/old")}`,
      "/a.svg": picture("red"),
      "/old": "<p>Old",
      "/new": "<p>New",
    };
    origin = await serveSite(pages);
    await tpgrid(command("--meta", "subject=Harbours"));
    expect(String(read("xtm/site.xtm"))).toContain("Harbours");
    writeFileSync(join(folder, "site/notes.txt"), "mine");
    pages["/"] = `<img src="a.svg">${linksTo("/new")}`;
    await tpgrid(command());

    const types = (await readWarc(warcs()[1])).map(({ type }) => type).filter((type) => type !== "request");
    expect(types).toEqual(["warcinfo", "response", "revisit", "response"]);
    expect(String(read("index.cdxj")).match(/\n/g)).toHaveLength(6);
    expect(list("site").join(" ")).toMatch(/^a-\w+\.svg index.html new-\w+\.html not-archived.html notes.txt$/);
    expect((await tpgrid(["archive", "--export", folder, "--crawl", list("warc")[0].split(".")[0]])).code).toBe(0);
    expect(list("site").join(" ")).toMatch(/not-archived.html notes.txt old-\w+\.html$/);
    expect((await tpgrid(["archive", "--check", folder])).code).toBe(0);
  });

  it("finds damaged and missing files, and writes the derived ones again", async () => {
    origin = await serveSite({ "/": "<p>Hello" });
    await tpgrid(command("-q"));
    appendFileSync(join(folder, "archive.wacz"), "x");
    rmSync(join(folder, "site/index.html"));
    expect(await tpgrid(["archive", "--check", folder])).toMatchObject({
      code: 1,
      stdout: "archive.wacz: damaged: its checksum differs\nsite/index.html: missing\n",
    });
    await tpgrid(["archive", "--export", folder]);
    expect((await tpgrid(["archive", "--check", folder])).code).toBe(0);

    const originals = "store/objects/archive/site=127.0.0.1/sha256";
    writeFileSync(join(folder, originals, list(originals)[0]), "<p>Jello");
    expect(await tpgrid(["archive", "--check", folder])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining(originals),
    });
    writeFileSync(join(folder, "warc", list("warc")[1]), "Damaged too");
    expect(await tpgrid(["archive", "--export", folder])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("damaged"),
    });
  });

  it.each([
    ["--export", () => ["archive", "--export", folder]],
    ["a further crawl", () => command()],
  ])("mends stored bytes from the WARC file, and stored maps from the bytes, on %s", async (_, mending) => {
    origin = await serveSite({ "/": '<p>Hello\r\n\r\n<img src="a.svg">', "/a.svg": picture("red") });
    await tpgrid(command());
    const stored = (kind: string): string[] => {
      const place = `store/objects/archive/site=127.0.0.1/${kind}`;
      return list(place).map((name) => `${place}/${name}`);
    };
    const paths = [...stored("sha256"), ...stored("xtm")];
    const sound = paths.map(read);
    for (const path of paths) writeFileSync(join(folder, path), read(path).reverse());

    const { code, stderr } = await tpgrid(mending());
    expect([code, stderr.match(/^Mended /gm)?.length]).toEqual([0, 3]);
    expect(paths.map(read)).toEqual(sound);
    expect((await tpgrid(["archive", "--check", folder])).code).toBe(0);
  });

  it("packs no damaged WARC file of an earlier crawl", async () => {
    origin = await serveSite({ "/": "<p>Hello" });
    await tpgrid(command());
    const [sound] = warcs();
    writeFileSync(join(folder, "warc", list("warc")[1]), sound.subarray(0, 100));
    await tpgrid(command());
    expect(read("archive.wacz").includes(sound)).toBe(true);
    expect((await tpgrid(["archive", "--check", folder])).code).toBe(0);
  });

  it("writes nothing outside its folder, whatever the addresses are", async () => {
    const odd = [
      "/..%2f..%2fout",
      "/%2e%2e%5cout",
      "/CON",
      "/a%00b",
      `/${"long".repeat(200)}`,
      "/Case",
      "/case",
      "/?p=../../out",
      "/index.html",
    ];
    origin = await serveSite((path) => (path === "/" ? linksTo(...odd) : `<p>${odd.indexOf(path)}`));
    expect((await tpgrid(command("--no-sitemaps"))).code).toBe(0);
    expect(readdirSync(parent)).toEqual(["my archive"]);
    expect(list("site")).toHaveLength(odd.length + 2);
    for (const name of list("site")) expect(name).toMatch(/^[a-z0-9][a-z0-9-]{0,80}\.html$/);
  });

  it("says which addresses it skips, and restores unknown kinds of text as text", async () => {
    origin = await serveSite({ "/": linksTo("/gone", "/a.md"), "/a.md": { type: "text/markdown", body: "# Tides" } });
    expect((await tpgrid(command())).stderr).toContain("/gone (skipped: http-status)\n");
    expect(list("site")[0]).toMatch(/^a-\w+\.txt$/);
  });

  it("closes a crawl that was interrupted before its first page", async () => {
    const archive = await LocalArchive.create(folder);
    const abandoned = await archive.begin({ url: "http://127.0.0.1/" });
    await archive.begin({ url: "http://127.0.0.1/" });
    await archive.close();
    const local = await openLocalServices(join(folder, "store"));
    const found = await getCrawl(local.services.table, abandoned);
    await local.close();
    expect(found?.state).toBe("cancelled");
  });

  it("stays the archive of its site when a server has crawled another into its store", async () => {
    origin = await serveSite({ "/": "<p>Ours", "/other": "<p>Theirs" });
    await tpgrid(command());
    const local = await openLocalServices(join(folder, "store"), { config: { allowPrivate: true } });
    const { site, id } = await startCrawl(local.services, "other", { url: `${origin.url}/other`, sitemaps: false });
    const job = { kind: "advance", site, crawl: id, turn: 1 } as const;
    await crawlWorker(local.services, job, { attempt: 1, remainingMs: () => Number.POSITIVE_INFINITY });
    expect(await getCrawl(local.services.table, { site, id })).toMatchObject({ state: "done" });
    await local.close();

    await tpgrid(["archive", "--export", folder]);
    expect(String(read("site/index.html"))).toContain("Ours");
    expect((await tpgrid(command())).code).toBe(0);
  });

  it("names what is wrong", async () => {
    origin = await serveSite({ "/": "<p>Hello" });
    const fails = async (args: string[], code: number, message: string) =>
      expect(await tpgrid(args)).toMatchObject({ code, stderr: expect.stringContaining(message) });
    await fails(["archive", origin.url], 2, "-o FOLDER");
    await fails(["archive", "file:///a.html", "-o", folder], 2, "must be an http or https URL");
    await fails(command("--max-pages", "999999999"), 2, "--max-pages");
    await fails(command("--max-bytes", "much"), 2, "Give a size");
    await fails(command("--meta", "colour=red"), 2, "ELEMENT=VALUE");
    await fails(["archive", "--check", parent], 1, "holds no archive");
    await fails(["archive", origin.url, "-o", folder], 1, "--allow-private");
    expect((await tpgrid(command())).code).toBe(0);
    await fails(
      ["archive", origin.url.replace("127.0.0.1", "localhost"), "-o", folder],
      1,
      "is the archive of 127.0.0.1",
    );
    mkdirSync(join(parent, "site"));
    await fails(["archive", origin.url, "-o", parent], 1, "is in the way");
  });
});

describe("restore", () => {
  it("prints the page, marked as UTF-8 where it would otherwise be misread", async () => {
    const restored = async (html: string) => (await tpgrid(["restore", "-"], { stdin: toXtm({ html }) })).stdout;
    expect(await restored("<p>Tide")).toBe("<html><head></head><body><p>Tide</p></body></html>");
    expect(await restored('<meta charset="utf-8"><p>Marée')).toMatch(/^<html>.*Marée/);
    expect(await restored('<meta charset="latin1"><p>Marée')).toMatch(/^\ufeff<html>.*Marée/);
  });

  it("writes a file, and names one that is no map", async () => {
    const [map, page] = [join(parent, "a.xtm"), join(parent, "a.html")];
    writeFileSync(map, toXtm({ html: "<p>Tide" }));
    expect((await tpgrid(["restore", map, "-o", page])).code).toBe(0);
    expect(await tpgrid(["restore", page])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/a\.html: Not an XTM/),
    });
  });
});
