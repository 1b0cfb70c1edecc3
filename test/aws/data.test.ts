import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { duck } from "../support/duckdb.ts";
import { startShop } from "../support/paged-shop.ts";
import { books, listPage } from "../support/shop.ts";
import { startCloud } from "./harness/index.ts";

const BOOKS = "/v1/datasets/books";

it("fills a dataset from a declared site and from uploads, within the template's roles", async () => {
  const [shop, folder] = [await startShop(8), await mkdtemp(join(tmpdir(), "tpgrid-cloud-data-"))];
  const shared = {
    dataset: "books",
    appendOnly: true,
    secretFeed: true,
    currency: "USD",
    schema: { columns: ["title", "price"], key: ["title"] },
  };
  const cloud = await startCloud({
    allowPrivate: true,
    sites: { shop: { ...shared, url: shop.url, delayMs: 0, schedule: "rate(1 day)" } },
  });
  onTestFinished(
    async () => void (await Promise.all([cloud.stop(), shop.origin.stop(), rm(folder, { recursive: true })])),
  );
  const Bucket = cloud.template.outputs.DataBucket;
  const keys = async () => ((await cloud.aws.s3.listObjectsV2({ Bucket })).Contents ?? []).map(({ Key }) => Key);
  const read = async (name: string, bytes: Uint8Array, amount: string) => {
    await writeFile(join(folder, name), bytes);
    return duck(`SELECT count(*)::INT AS records, min(${amount}) AS least FROM '${join(folder, name)}'`);
  };

  await cloud.json("/v1/sites/attic", "PUT", shared);
  for (const first of [0, 3, 6]) {
    shop.books = books(8, first);
    await cloud.fire("shop");
    await cloud.upload("attic/list.html", listPage(books(8, first + 10)));
    await cloud.drain({ twice: true });
    cloud.advance(60_000);
  }
  expect(await cloud.json(BOOKS)).toMatchObject({
    sites: ["attic", "shop"],
    records: 24,
    duplicates: 4,
    updating: false,
  });

  // While the dataset's job fails, the API's own role writes the table and its changes.
  const { statements } = cloud.checkpoint;
  const granted = statements.get("ingest");
  expect([...cloud.denied, ...cloud.errors]).toEqual([]);
  statements.set("ingest", []);
  shop.books[0].price = "$1.25";
  await cloud.fire("shop");
  await cloud.drain({ seconds: 0 });
  const [change] = (await cloud.json(`${BOOKS}/changes`)).changes;
  expect(new Set(cloud.denied.splice(0).map((refusal) => refusal.split(" ")[0]))).toEqual(new Set(["ingest"]));
  statements.set("ingest", granted);
  await cloud.drain();
  expect(change).toMatchObject({ site: "shop", moved: { price: { to: 1.25, currency: "USD" } } });
  const feed = await cloud.gateway(new Request(new URL((await cloud.json(BOOKS)).feedPath, cloud.apiUrl)));
  expect(await feed.text()).toContain("Changed on shop");

  const expected = { types: { records: "INTEGER", least: "DOUBLE" }, rows: [{ records: 24, least: 1.25 }] };
  const parquet = await cloud.request(`${BOOKS}/records?format=parquet`);
  expect(await read("books.parquet", new Uint8Array(await parquet.arrayBuffer()), "price")).toEqual(expected);
  const { Body } = await cloud.aws.s3.getObject({ Bucket, Key: "datasets/dataset=books/records.jsonl" });
  expect(await read("books.jsonl", await Body.transformToByteArray(), "_typed.price.amount")).toEqual(expected);
  const excel = await (await cloud.request("/v1/sites/shop/records?format=csv-excel")).arrayBuffer();
  expect([...new Uint8Array(excel, 0, 3)]).toEqual([0xef, 0xbb, 0xbf]);

  // As the API asks for a file that is too large to write while its caller waits.
  await cloud.send(
    "ingest",
    JSON.stringify({ kind: "export-dataset", dataset: "books", format: "parquet", id: "large" }),
  );
  await cloud.drain();
  expect(await keys()).toContain("exports/dataset=books/records-large.typed.parquet");

  await cloud.json("/v1/sites/attic?purge=true", "DELETE");
  expect(await cloud.json(BOOKS)).toMatchObject({ sites: ["shop"], records: 14, updating: false });
  await cloud.deploySites("Update", {});
  await cloud.drain();
  expect((await keys()).filter((key) => /datasets\/|exports\/dataset|attic/.test(key))).toEqual([]);
  expect([...cloud.denied, ...cloud.deadLetters]).toEqual([]);
});
