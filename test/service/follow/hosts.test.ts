import { expect, it, onTestFinished } from "vitest";
import { bookPage } from "../../support/detail-shop.ts";
import { type Handler, startOrigin } from "../../support/origin.ts";
import { followedShop } from "./followed-shop.ts";

/** A list whose books lie on three other hosts by turns. */
async function spreadShop(intercept: (host: number) => ReturnType<Handler>, settings = {}) {
  const followed = await followedShop({ count: 9, ...settings });
  const shelf = followed.shop.books.map((book) => ({ ...book }));
  const hosts = await Promise.all(
    [0, 1, 2].map((host) =>
      startOrigin(
        async ({ url }) => (await intercept(host)) ?? { body: bookPage(shelf.find(({ path }) => path === url)) },
      ),
    ),
  );
  onTestFinished(async () => void (await Promise.all(hosts.map((host) => host.stop()))));
  for (const [at, book] of followed.shop.books.entries()) book.path = hosts[at % 3].url + book.path;
  return { ...followed, hosts };
}

it("asks all hosts at once, and each for one page at a time", async () => {
  const open = [0, 0, 0];
  let most = 0;
  let release: () => void;
  const allAsked = new Promise<void>((resolve) => {
    release = resolve;
  });
  const { run, column } = await spreadShop(async (host) => {
    most = Math.max(most, ++open[host]);
    if (open.every(Boolean)) release();
    await allAsked;
    open[host]--;
    return undefined;
  });
  await run();
  expect([most, await column("_detail_state")]).toEqual([1, Array(9).fill("ok")]);
});

it("leaves the site's delay between two requests to a host, and sends its headers to no other", async () => {
  const times = [[], [], []];
  const { system, run, hosts } = await spreadShop((host) => void times[host].push(system.services.now().getTime()), {
    delayMs: 60_000,
    headers: { "x-shop": "mine" },
  });
  expect((await run()).details).toMatchObject({ fetched: 9, pending: 0 });
  for (const [first, second, third] of times) expect(Math.min(second - first, third - second)).toBeGreaterThan(55_000);
  expect(hosts.flatMap(({ requests }) => requests).filter(({ headers }) => headers["x-shop"])).toEqual([]);
});

it("leaves alone a host that asks for a long pause, and goes on with the others", async () => {
  const pause = { status: 429, headers: { "retry-after": "7200" } };
  const { run, hosts } = await spreadShop((host) => (host === 1 ? pause : undefined));
  expect(await run()).toMatchObject({ state: "done", details: { failed: 1, pending: 2 } });
  expect(hosts.map(({ requests }) => requests.length)).toEqual([3, 1, 3]);
});
