import { text } from "node:stream/consumers";
import { expect, it, onTestFinished, vi } from "vitest";
import { goods } from "../../support/answers.ts";
import { tpgrid } from "../../support/cli.ts";
import { startOrigin } from "../../support/origin.ts";
import { testSystem } from "../../support/services.ts";

const SITE = "/v1/sites/shed";
const KEY = 'k3y-$&"ü +=';

/** An API that wants its key in the body, and pages by a cursor. */
async function startApi(cursor = "second") {
  const bodies: string[] = [];
  const origin = await startOrigin(async (request) => {
    const body = await text(request);
    bodies.push(body);
    const asked = body.startsWith("{") ? JSON.parse(body) : Object.fromEntries(new URLSearchParams(body));
    if (asked.api_key !== KEY) return { status: 401 };
    return { body: JSON.stringify(asked.cursor ? { items: goods(4, 6) } : { items: goods(6), next_cursor: cursor }) };
  });
  onTestFinished(() => origin.stop());
  return { origin, bodies };
}

async function watch(url: string, request: object) {
  const system = await testSystem();
  onTestFinished(() => system.close());
  system.secrets.set("env:KEY", KEY).set("env:OTHER", "not-for-this-site");
  const put = await system.call("PUT", SITE, { url, request, delayMs: 0 });
  await system.call("POST", `${SITE}/runs`);
  await system.drain();
  return { system, put, run: async () => (await system.get(`${SITE}/runs`)).runs[0] };
}

it.each(["form", "json"])("fills a secret into a %s body, and no other that a page asks for", async (kind) => {
  const { origin, bodies } = await startApi("{env:OTHER}");
  const { system, run } = await watch(origin.url, { [kind]: { api_key: "{env:KEY}" } });
  expect(await run()).toMatchObject({ complete: true, records: 10 });
  expect(bodies.join()).not.toContain("not-for-this-site");
  const stored = [...system.objects.values()].map(String);
  expect(JSON.stringify([await run(), await system.get(SITE), stored])).not.toContain("k3y");
});

it("lets no redirect carry it to another origin", async () => {
  const { origin, bodies } = await startApi();
  const moved = await startOrigin(() => ({ status: 307, headers: { location: origin.url } }));
  onTestFinished(() => moved.stop());
  const { run } = await watch(moved.url, { form: { api_key: "{env:KEY}" } });
  expect([(await run()).error.message, bodies]).toEqual([expect.stringContaining("holds {env:KEY}"), []]);
});

it.each([
  [{ json: { auth: { apiKey: "k3y" } } }, /apiKey.* is a secret/],
  [{ method: "GET", form: { key: "{env:KEY}" } }, /into an address/],
  [undefined, /can hold no secret/, "?key={env:KEY}"],
  [{ json: { shelf: 2 ** 60 } }, /too many digits/],
])("refuses %j", async (request, message, query = "") => {
  const { origin } = await startApi();
  const { put } = await watch(`${origin.url}/${query}`, request);
  expect([put.status, JSON.stringify(put.body)]).toEqual([400, expect.stringMatching(message)]);
  expect(JSON.stringify(put.body)).not.toContain("k3y");
});

it("does the same in a command", async () => {
  const { origin } = await startApi();
  vi.stubEnv("KEY", KEY);
  onTestFinished(() => void vi.unstubAllEnvs());
  const flags = ["--allow-private", "--pages", "3", "-f", "json", "--form", "api_key={env:KEY}"];
  expect(JSON.parse((await tpgrid(["extract", origin.url, ...flags])).stdout)).toHaveLength(10);
});
