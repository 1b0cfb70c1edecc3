import { expect, onTestFinished } from "vitest";
import { startDetailShop } from "../../support/detail-shop.ts";
import { told } from "../../support/paged-shop.ts";
import { testSystem } from "../../support/services.ts";

export const SITE = "/v1/sites/shop";
export const DAY_MS = 86_400_000;

/** A shop with detail pages, and a system with a site that follows them, for one test. */
export async function followedShop({ count = 6, config = {}, follow = {} as object | null, ...settings } = {}) {
  const [shop, system] = await Promise.all([startDetailShop(count), testSystem(config)]);
  onTestFinished(async () => void (await Promise.all([shop.origin.stop(), system.close()])));
  const following = follow && { follow: { column: "url", schema: ["sku", "pages", "image"], ...follow } };
  const put = await system.call("PUT", SITE, { url: shop.url, delayMs: 0, ...following, ...settings });
  expect(put.body).toMatchObject({ name: "shop" });

  /** Waits for all work, and gives the latest run with its changes in words and the detail pages that it asked for. */
  async function settle(drainOptions = {}) {
    await system.drain(drainOptions);
    const [run] = (await system.get(`${SITE}/runs`)).runs;
    const { changes } = await system.get(`${SITE}/changes?run=${run.id}`);
    return { ...run, lines: changes, told: told(changes), asked: shop.asked() };
  }
  const records = async () => (await system.get(`${SITE}/records?limit=1000`)).records;
  return {
    ...{ shop, system, settle, records },
    async run(drainOptions = {}) {
      await system.call("POST", `${SITE}/runs`);
      return settle(drainOptions);
    },
    column: async (name: string) => (await records()).map((record) => record[name]),
    status: async () => (await system.get(SITE)).status,
    news: (): string[] => system.announcements.map(({ type }) => type),
  };
}
