import { afterAll, beforeAll, expect, it } from "vitest";
import * as ops from "../../lib/service/operations/index.ts";
import { perform } from "../../lib/service/operations/operation.ts";
import { fileKey } from "../../lib/store/links.ts";
import { startShop } from "../support/paged-shop.ts";
import { testSystem } from "../support/services.ts";
import { articlePage, listPage, tablePage } from "../support/shop.ts";

const byId = { ...ops };

let system: Awaited<ReturnType<typeof testSystem>>;
beforeAll(async () => {
  system = await testSystem();
});
afterAll(() => system.close());

it("gives each operation its own name as its id", () => {
  expect(Object.values(ops).map(({ id }) => id)).toEqual(Object.keys(ops));
});

it("refuses input that is wrong or unknown, naming each field", async () => {
  await expect(perform(system.services, ops.listRuns, { site: "a/b", limit: 0, colour: 1 })).rejects.toMatchObject({
    errors: [{ field: "site" }, { field: "limit" }, { field: "colour" }],
  });
});

it("answers every operation with exactly what its output schema describes", async () => {
  const shop = await startShop(20);
  const asked = new Set();
  const ask = async (id, input = {}) => {
    asked.add(id);
    const output = await perform(system.services, byId[id], input);
    // Parsing leaves out what the schema does not know.
    expect(byId[id].output.parse(output), id).toEqual(output);
    await system.drain();
    return output;
  };
  const { wrapper } = await ask("extractRecords", { html: listPage(), typed: true });
  await ask("extractRecords", { html: tablePage(), wrapper });
  await ask("turnListPage", { url: shop.url, wrapper });
  await ask("analyzePage", { html: articlePage() });
  await ask("inspectPage", { ...(await ask("getSource", { html: listPage() })).page, grid: true });

  const fed = { site: "fed" };
  await ask("createUpload", fed);
  await system.ingest("fed/1.html", listPage());
  await system.ingest("fed/2.html", tablePage());
  await ask("previewRepair", { ...fed, version: 2 });
  await ask("correctRepair", { ...fed, version: 2, mapping: { author: null } });
  await ask("editColumns", { ...fed, rename: { title: "name" } });
  await ask("useWrapper", { ...fed, version: 1 });
  await ask("replaceWrapper", { ...fed, wrapper });
  await ask("getWrapper", { ...fed, version: 2 });
  await ask("getFirstRecordDay", fed);
  await ask("exportRecords", { ...fed, format: "csv" });
  const plain = ["relearnWrapper", "listWrappers", "listUploads", "listRecords", "reextractRecords", "getSite"];
  for (const id of [...plain, "listAnnouncements", "dismissDrift", "getMetadata"]) await ask(id, fed);
  await ask("addMetadata", { ...fed, elements: { title: "Fed" } });
  await ask("searchMetadata");
  await ask("exportPages");
  await ask("getPage", { id: (await ask("searchPages")).pages[0].id });
  const [snapshot] = (await ask("listSnapshots", fed)).snapshots;
  for (const id of [
    "getSnapshot",
    "getSnapshotOriginal",
    "getSnapshotMap",
    "restoreSnapshot",
    "getSnapshotAppearance",
  ]) {
    await ask(id, { id: snapshot.id });
  }

  const site = "shop";
  await ask("putSite", { site, settings: { url: shop.url, delayMs: 0 } });
  const { status } = await ask("patchSite", { site, patch: { secretFeed: true } });
  await ask("startRun", { site });
  shop.books.pop();
  const run = { site, id: (await ask("startRun", { site })).id };
  for (const id of ["getRun", "listRunPages"]) await ask(id, run);
  expect((await ask("listChanges", { site })).changes).toHaveLength(1);
  await ask("listRuns", { site });
  await ask("listSites");
  await ask("getFeed", { site, address: shop.url });
  await ask("getSecretFeed", { site, address: shop.url, token: status.feedPath.split("/")[3] });

  await ask("getRecordHistory", { site, key: new URL(shop.books[0].path, shop.url).href, typed: true });

  await ask("patchSite", { site, patch: { notify: [{ url: shop.url }] } });
  shop.fault = () => ({ status: 404 });
  const [{ id: test }] = (await ask("testNotifications", { site })).notifications;
  shop.fault = () => undefined;
  for (const id of ["retryNotification", "getNotification"]) await ask(id, { site, id: test });
  await ask("listNotifications", { site });

  const name = "books";
  await ask("patchSite", { site, patch: { schema: ["title", "url", "price"], dataset: name } });
  shop.books[0].price = "$1.00";
  await ask("startRun", { site });
  await ask("listDatasets");
  const token = (await ask("getDataset", { name })).feedPath.split("/")[4];
  for (const id of ["listDatasetRecords", "listDatasetChanges"]) await ask(id, { name, typed: true });
  await ask("exportDatasetRecords", { name, format: "parquet" });
  await ask("getDatasetRecordHistory", { name, key: '{"price": "$1.00"}' });
  await ask("getDatasetFeed", { name, address: shop.url });
  await ask("getSecretDatasetFeed", { name, address: shop.url, token });

  const crawl = { site, id: (await perform(system.services, ops.startCrawl, { site, maxPages: 2 })).id };
  for (const id of ["cancelCrawl", "resumeCrawl", "getCrawl", "listSkipped", "getCrawlGraph"]) await ask(id, crawl);
  const [{ key }] = (await ask("listCaptures", crawl)).captures;
  for (const id of ["getCapture", "replayCapture"]) await ask(id, { ...crawl, key });
  await ask("locateInCrawl", { ...crawl, url: shop.url });
  await ask("getCrawlMap", { ...crawl, name: `${key}.xtm` });
  await ask("exportCrawl", { ...crawl, format: "cdxj" });
  await ask("startCrawl", { site, maxPages: 1 });
  await ask("listCrawls", { site });
  const file = "0".repeat(64);
  await system.services.objects.put(fileKey(site, file), "%PDF-", { contentType: "application/pdf" });
  await ask("getFile", { site, name: `${file}.pdf` });
  await ask("removeSite", { site });
  await shop.origin.stop();
  expect([...asked].sort()).toEqual(Object.keys(ops).sort());
});

it("describes each route with an id of its own, and records with their real type", async () => {
  const { paths, components } = await system.get("/openapi.json");
  const ids = Object.values(paths).flatMap((methods) => Object.values(methods).map(({ operationId }) => operationId));
  expect(new Set(ids.filter(Boolean)).size).toBe(ids.length);
  expect(components.schemas.Record.additionalProperties.anyOf).toContainEqual({ type: "string" });
  expect(paths["/v1/sites"].get.parameters).toContainEqual(
    expect.objectContaining({ name: "limit", required: false, schema: expect.objectContaining({ type: "integer" }) }),
  );
});
