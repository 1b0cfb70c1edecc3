import { expect, it, onTestFinished } from "vitest";
import { openFetcher } from "../../../lib/fetch/index.ts";
import { startOrigin } from "../../support/origin.ts";
import { SITE, watchedShop } from "../../support/watched-shop.ts";

it("fetches a site through its own proxy, whose password is a secret", async () => {
  const { shop, system, run } = await watchedShop({ count: 5 });
  const proxy = await startOrigin(async ({ url }) => ({ body: await (await fetch(url)).text() }));
  onTestFinished(() => proxy.stop());
  system.secrets.set("env:WORD", "p@ss/w:rd%");
  system.secrets.set("env:PROXY", `http://whole:url@127.0.0.1:${proxy.port}\n`);
  for (const template of [`http://ada:{env:WORD}@127.0.0.1:${proxy.port}`, "{env:PROXY}"]) {
    expect((await system.call("PATCH", SITE, { proxy: template })).body.proxy).toBe(template);
    expect(await run()).toMatchObject({ state: "done", records: 5 });
  }
  const users = proxy.requests.map(({ headers }) => atob(headers["proxy-authorization"].slice(6)));
  expect(users).toEqual(["ada:p@ss/w:rd%", "whole:url"]);
  expect(proxy.paths()).toEqual([shop.url, shop.url]);
});

it.each(["http://ada:hunter2@proxy.test", "http://{env:USER}:hunter2@proxy.test", "socks5://proxy.test", "env:P", ""])(
  "refuses the proxy %j",
  async (proxy) => {
    const { system } = await watchedShop();
    const { status, body } = await system.call("PATCH", SITE, { proxy });
    expect([status, body.errors[0].field]).toEqual([400, "proxy"]);
    expect(JSON.stringify(body)).not.toContain("hunter2");
  },
);

it("holds a site's proxy to the address guard, also where its name changes its meaning", async () => {
  const proxy = await startOrigin(() => ({ body: "<p>Inside</p>" }));
  onTestFinished(() => proxy.stop());
  const answers = ["127.0.0.2", "127.0.0.1"];
  for (const host of ["127.0.0.1", "localhost"]) {
    const fetcher = await openFetcher({
      proxy: `http://${host}:${proxy.port}`,
      guardsProxy: true,
      isPublic: (address) => address === "127.0.0.2",
      resolve: async (name) => [name === "localhost" ? answers.shift() : "127.0.0.2"],
    });
    await expect(fetcher.fetch("http://shop.test/")).rejects.toMatchObject({ code: "private-address" });
    await fetcher.close();
  }
  expect([answers, proxy.connections]).toEqual([[], 0]);
});
