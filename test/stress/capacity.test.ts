import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { checkHealth } from "../../lib/service/upkeep.ts";
import { testSystem } from "../support/services.ts";
import { books, listPage } from "../support/shop.ts";

const LAMBDA_ANSWER_BYTES = 6_000_000;

let system: Awaited<ReturnType<typeof testSystem>>;
const seen = { largestAnswer: 0, mostCallsARequest: 0, calls: 0 };

beforeAll(async () => {
  system = await testSystem();
  system.onTableCall(() => seen.calls++);
});

afterAll(async () => {
  console.log(seen);
  expect(seen.largestAnswer).toBeLessThan(LAMBDA_ANSWER_BYTES);
  expect(seen.mostCallsARequest).toBeLessThan(50);
  await system.close();
});

async function request(path: string) {
  const before = seen.calls;
  const answer = await system.call("GET", path);
  expect(answer.status, path).toBeLessThan(400);
  seen.mostCallsARequest = Math.max(seen.mostCallsARequest, seen.calls - before);
  seen.largestAnswer = Math.max(seen.largestAnswer, Buffer.byteLength(JSON.stringify(answer.body)));
  return answer;
}

async function count(path: string, list: string): Promise<number> {
  let total = 0;
  for (let cursor = ""; cursor !== undefined; ) {
    const { body } = await request(`${path}&cursor=${cursor}`);
    total += body[list].length;
    cursor = body.cursor;
  }
  return total;
}

it("pages every route of a site with 100,000 records, all of which then change", async () => {
  let author = "First Author";
  const server = createServer((incoming, response) => {
    const n = Number(/^\/list\/(\d+)$/.exec(incoming.url)?.[1]);
    if (!n) return response.writeHead(404).end();
    const items = books(5000, n * 5000).map((book) => ({ ...book, author: `${book.author} and ${author}` }));
    response
      .writeHead(200, { "content-type": "text/html" })
      .end(listPage(items, n < 20 ? `<link rel="next" href="/list/${n + 1}">` : ""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  await system.call("PUT", "/v1/sites/big", { url: `http://127.0.0.1:${server.address().port}/list/1`, maxPages: 30 });
  let run: string;
  for (author of ["First Author", "Second Author"]) {
    run = (await system.call("POST", "/v1/sites/big/runs")).body.id;
    await system.drain();
  }
  expect(await count("/v1/sites/big/records?limit=10000", "records")).toBe(100_000);
  expect(await count(`/v1/sites/big/changes?run=${run}&limit=1000`, "changes")).toBe(100_000);
  for (const path of ["", "/runs", `/runs/${run}`, "/feed.atom", "/wrappers", "/uploads", "/announcements"])
    await request(`/v1/sites/big${path}`);
  const download = await request("/v1/sites/big/records?format=csv");
  const csv = system.objects.get(download.headers.get("location").replace("memory:", ""));
  expect(csv.toString().trimEnd().split("\n")).toHaveLength(100_001);
});

it("pages a table with 10,000 sites", async () => {
  for (let n = 0; n < 10_000; n++)
    await system.call("PUT", `/v1/sites/site-${n}`, { url: `https://shop-${n}.example/`, schedule: "rate(1 day)" });
  expect(await count("/v1/sites?limit=1000", "sites")).toBeGreaterThanOrEqual(10_000);
  await request("/v1/pages?q=books");
  await checkHealth(system.services);
  expect(system.metrics).toMatchObject({ UnrepairedSites: 0, FailingSites: 0 });
});
