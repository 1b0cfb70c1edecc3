import { describe, expect, it, onTestFinished } from "vitest";
import { extract, learn } from "../../lib/index.ts";
import { FAIR, FAIR_SCHEMA, fairPage } from "../support/fair.ts";
import { testSystem } from "../support/services.ts";

const SITE = "/v1/sites/fair";
const OPEN_DATE = /column "date" are left as text: "03\/04\/2026" could have the day or the month first/;
const columnsOnly = (record: object) => Object.fromEntries(Object.entries(record).filter(([name]) => name[0] !== "_"));

async function fair(settings = {}) {
  const system = await testSystem();
  onTestFinished(() => system.close());
  await system.call("PUT", SITE, { schema: FAIR_SCHEMA, ...settings });
  await system.ingest("fair/april.html", fairPage());
  return { system, typed: async (query = "") => (await system.get(`${SITE}/records?typed=true${query}`)).records };
}

describe("a site's typed records", () => {
  it("are the library's, while the plain ones stay as they were", async () => {
    const options = { locale: "en-GB", currency: "CAD" };
    const { system, typed } = await fair(options);
    const page = { html: fairPage() };
    const wrapper = learn(page, { schema: FAIR_SCHEMA });
    const records = await typed();
    expect(records.map(columnsOnly)).toEqual(extract(wrapper, page, { typed: true, ...options }).records);
    expect(records.slice(0, 5)).toMatchObject([
      { price: { amount: 1254.99, currency: "CAD" }, seats: 120, date: "2026-04-03" },
      {},
      { price: { amount: 7.5, currency: "EUR" }, seats: 1200, date: "2026-04-06T19:30+02:00" },
      { price: "Sold out", seats: 0, date: "To be announced" },
      { seats: null },
    ]);
    const plain = await system.get(`${SITE}/records`);
    expect(plain.records.map(columnsOnly)).toEqual(extract(wrapper, page).records);
    expect(JSON.stringify(plain) + (await system.get(`${SITE}/records?format=jsonl`))).not.toContain("_typed");
    expect(await system.get(`${SITE}/records?format=json&typed=true`)).toEqual(records);
  });

  it("leave an open date as text and say so, until the site's date order settles it", async () => {
    const { system, typed } = await fair();
    expect((await typed())[0].date).toBe("03/04/2026");
    expect((await system.get(`${SITE}/records?typed=true`)).warnings).toEqual([expect.stringMatching(OPEN_DATE)]);

    await system.call("PATCH", SITE, { dateOrder: "month-first", currency: "USD" });
    const atOnce = await typed("&limit=3");
    expect(atOnce).toMatchObject([
      { date: "2026-03-04", price: { currency: "USD" } },
      {},
      { date: "2026-04-06T19:30+02:00" },
    ]);
    await system.drain();
    const [, file] = [...system.objects].find(([key]) => key.startsWith("records/"));
    expect(JSON.parse(file.toString().split("\n")[0])._typed.date).toEqual({ day: "2026-03-04", time: null });
    expect(await typed("&limit=3")).toEqual(atOnce);
    expect((await system.get(`${SITE}/records?typed=true`)).warnings).toBeUndefined();
  });

  it("trouble a site with a notice only if its settings rely on them", async () => {
    const [{ system: plain }, { system: reliant }] = [await fair(), await fair({ currency: "USD" })];
    expect((await plain.get(SITE)).status.notices).toEqual([]);
    expect((await plain.get(`${SITE}/records`)).warnings).toBeUndefined();
    expect((await reliant.get(SITE)).status.notices).toEqual([expect.stringMatching(OPEN_DATE)]);
  });

  it("follow a column that is renamed before its page is read again", async () => {
    const { system, typed } = await fair();
    await system.call("PUT", `${SITE}/wrapper`, { rename: { price: "fee" } });
    expect((await typed())[1]).toMatchObject({ fee: { amount: 20, currency: "$" } });
  });

  it("come as a CSV with a byte order mark and Windows line ends for Excel, and amounts that add up", async () => {
    const { system } = await fair();
    const response = await system.api.request(`${SITE}/records?format=csv-excel&typed=true`);
    expect(response.headers.get("content-disposition")).toContain('"fair.csv"');
    const lines = Buffer.from(await response.arrayBuffer())
      .toString()
      .split("\r\n");
    expect(lines).toHaveLength(FAIR.length + 2);
    expect(lines[0]).toMatch(/^\ufefftitle,price,price_currency,seats,/);
    expect(lines[1]).toMatch(/^Café concert,1254.99,\$,120,/);
  });

  it.each([
    [{ locale: "german" }, /^locale: must be a language tag/],
    [{ currency: "$" }, /^currency: must be an ISO 4217 code/],
    [{ dateOrder: "dmy" }, /^dateOrder: must be day-first or month-first/],
  ])("refuse the setting %j", async (settings, message) => {
    const system = await testSystem();
    expect((await system.call("PUT", SITE, settings)).body.detail).toMatch(message);
    await system.close();
  });
});
