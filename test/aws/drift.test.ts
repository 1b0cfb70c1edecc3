import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest";
import { books, listPage, tablePage, timetablePage } from "../support/shop.ts";
import { type Cloud, startCloud } from "./harness/index.ts";

let cloud: Cloud;
beforeAll(async () => {
  cloud = await startCloud();
});
afterEach(() => expect([...cloud.denied, ...cloud.errors]).toEqual([]));
afterAll(() => cloud?.stop());

async function drop(key: string, html: string, day: number): Promise<void> {
  await cloud.upload(key, html, {
    "source-url": "https://shop.example/books",
    "fetched-at": `2026-03-0${day}T10:00:00Z`,
  });
  await cloud.drain();
}

async function unrepaired(): Promise<number | undefined> {
  await cloud.checkHealth();
  return cloud.metric("UnrepairedSites").at(-1);
}

const layoutNews = () => cloud.announcements.filter(({ type }) => type !== "changes");
const newsOf = (site: string): string[] =>
  layoutNews()
    .filter((it) => it.site === site)
    .map(({ type }) => type);

describe("drift, with the template's bundles", () => {
  it("rings, announces once, and repairs a redesign under the same columns", async () => {
    await drop("shop/list.html", listPage(), 1);
    const before = await cloud.json("/v1/sites/shop/records");
    expect([cloud.metric("Drift"), cloud.announcements]).toEqual([[], []]);

    await drop("shop/list.html", tablePage(), 2);
    const after = await cloud.json("/v1/sites/shop/records");
    await drop("shop/more.html", tablePage(books(8, 8)), 3);

    expect(cloud.metric("Drift")).toEqual([1]);
    expect(layoutNews()).toMatchObject([{ type: "repair", site: "shop", id: expect.any(String) }]);
    expect(cloud.notifications).toEqual(layoutNews());
    expect((await cloud.json("/v1/sites/shop/wrappers")).wrappers).toHaveLength(2);
    expect(after.columns).toEqual(before.columns);
    const cells = ({ columns, records }: typeof before): unknown[] =>
      records.map((record: Record<string, unknown>) => columns.map((name: string) => record[name]));
    expect(cells(after)).toEqual(cells(before));
    expect(after.records[0]._wrapper).toBe(2);
    expect(await unrepaired()).toBe(0);
  });

  it("holds a page back and keeps the alarm up until its repair is approved", async () => {
    await cloud.json("/v1/sites/careful", "PUT", { repair: "review" });
    await drop("careful/1.html", listPage(), 1);
    await drop("careful/2.html", tablePage(books(8, 4)), 2);
    expect((await cloud.json("/v1/sites/careful/records")).records).toHaveLength(8);
    expect(await unrepaired()).toBe(1);

    await cloud.json("/v1/sites/careful/wrapper", "PUT", { version: 2 });
    await cloud.drain();
    expect((await cloud.json("/v1/sites/careful/records")).records).toHaveLength(16);
    expect(await unrepaired()).toBe(0);
    expect(newsOf("careful")).toEqual(["drift", "repair"]);
  });

  it("announces a site that comes back by itself", async () => {
    await drop("away/1.html", listPage(), 1);
    await drop("away/2.html", timetablePage(), 2);
    await drop("away/3.html", listPage(books(8, 8)), 3);
    expect(newsOf("away")).toEqual(["drift", "recovery"]);
    expect(await unrepaired()).toBe(0);
  });
});
