import { expect } from "vitest";
import { goods, rss } from "../support/answers.ts";
import { namesIn, type startShed } from "../support/goods-shed.ts";

interface Platform {
  json(method: string, path: string, body?: unknown): Promise<Record<string, never>>;
  upload(key: string, content: string): Promise<unknown>;
  /** Resolves when no job is left. */
  settle(): Promise<unknown>;
}

/** Lists that no plain link leads through, as both platforms must read them. */
export async function reachLists({ json, upload, settle }: Platform, shed: Awaited<ReturnType<typeof startShed>>) {
  const at = (path: string): string => shed.origin.url + path;
  const sites = {
    header: { url: at("/api/header") },
    posted: { url: at("/api/search"), request: { json: { q: "wood", page: "{page}" } } },
    mixed: { url: at("/mixed") },
    grid: { url: at("/Goods.aspx") },
    shelves: { urlsFrom: { sitemap: at("/sitemap.xml"), match: "/shelf" } },
  };
  async function run(site: string) {
    const { id } = await json("POST", `/v1/sites/${site}/runs`);
    await settle();
    return json("GET", `/v1/sites/${site}/runs/${id}`);
  }
  const names = async (site: string) => namesIn((await json("GET", `/v1/sites/${site}/records`)).records);

  shed.stateLength = 450_000;
  for (const [site, settings] of Object.entries(sites)) {
    await json("PUT", `/v1/sites/${site}`, { ...settings, delayMs: 0 });
    expect(await run(site), site).toMatchObject({ state: "done", complete: true });
    expect(await names(site), site).toEqual(namesIn(shed.goods));
  }

  shed.priceKey = "unitCost";
  expect(await run("header")).toMatchObject({ repaired: true, changes: { added: 0, changed: 0, removed: 0 } });

  shed.faults.set("/shelf?page=2", { status: 404 });
  expect(await run("shelves")).toMatchObject({ state: "done", complete: false, records: 20, changes: { removed: 0 } });

  shed.faults.clear();
  await json("PUT", "/v1/sites/index", { url: at("/shelves"), delayMs: 0 });
  await json("PUT", "/v1/sites/chained", { urlsFrom: { site: "index", column: "url" }, delayMs: 0 });
  await run("index");
  expect(await run("chained")).toMatchObject({ complete: true, records: 20 });

  await upload("news/feed.xml", rss(goods(5)));
  await settle();
  expect(await names("news")).toEqual(namesIn(goods(5)));
}
