import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { FEW_UPLOADS, MAX_COUNTED_PAGES } from "../../lib/service/records/count.ts";
import { checkHealth } from "../../lib/service/upkeep.ts";
import { sitePartition } from "../../lib/store/keys.ts";
import { getSite, siteKey } from "../../lib/store/sites.ts";
import { testSystem } from "../support/services.ts";
import { books, EMPTY_PAGE, listPage, tablePage } from "../support/shop.ts";

let system: Awaited<ReturnType<typeof testSystem>>;
beforeEach(async () => {
  system = await testSystem();
  await system.ingest("shop/1.html", listPage());
});
afterEach(() => system.close());

const listed = async () => (await system.get("/v1/sites")).sites[0].status;

const part = (n: number) => ({ pk: sitePartition("shop"), sk: `part#uploads#0-${n}`, value: { records: 2 } });

async function addUploads(count: number) {
  await system.services.table.putMany(Array.from({ length: count }, (_, n) => part(n)));
  await system.ingest("shop/1.html", listPage(books(7)));
}

it("counts the records that a site's uploads serve, as they come and go", async () => {
  expect((await listed()).records).toBe(8);
  await system.ingest("shop/2.html", tablePage(books(9, 4)));
  expect((await system.get("/v1/sites/shop")).status.records).toBe(17);
  await system.call("PUT", "/v1/sites/shop/wrapper", { version: 1 });
  await system.drain();
  expect((await listed()).records).toBe(8);
  await system.ingest("shop/1.html", EMPTY_PAGE);
  expect((await listed()).records).toBe(0);
});

it("counts once until something changes", async () => {
  await addUploads(FEW_UPLOADS);
  await listed();
  const query = vi.spyOn(system.services.table, "query");
  expect((await listed()).records).toBe(57);
  expect(query.mock.calls.map(([{ pk }]) => pk)).toEqual(["sites"]);
});

it("keeps no count that an upload overtook", async () => {
  await addUploads(FEW_UPLOADS);
  const { table } = system.services;
  const query = table.query.bind(table);
  vi.spyOn(table, "query").mockImplementationOnce(async (range) => {
    const parts = await query(range);
    await system.ingest("shop/2.html", listPage(books(5, 8)));
    return parts;
  });
  expect((await system.get("/v1/sites/shop")).status.records).toBe(57);
  expect((await listed()).records).toBe(62);
});

it("says so when there are too many uploads to count", async () => {
  await addUploads(MAX_COUNTED_PAGES);
  expect(await listed()).toMatchObject({ records: 2 * MAX_COUNTED_PAGES, moreRecords: true });
});

it.each([
  ["few uploads each", 0, 1000],
  ["too many to count at once", FEW_UPLOADS, 8],
])("lists 1,000 sites with %s in a few table calls", async (_, uploads, countedAtOnce) => {
  const { table } = system.services;
  await addUploads(uploads);
  const site = await getSite(table, "shop");
  await table.putMany(
    Array.from({ length: 999 }, (_, n) => ({ ...siteKey(`s${n}`), value: { ...site, name: `s${n}` } })),
  );
  const counted = async () =>
    (await system.get("/v1/sites?limit=1000")).sites.filter(({ status }) => "records" in status);
  let calls = 0;
  system.onTableCall(() => calls++);
  expect(await counted()).toHaveLength(countedAtOnce);
  expect(calls).toBeLessThan(50);
  await checkHealth(system.services);
  expect(await counted()).toHaveLength(1000);
});
