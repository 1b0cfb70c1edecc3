import { mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { learn } from "../../lib/engine/records/index.ts";
import { SILENT_LOG } from "../../lib/local/log.ts";
import { startSystem } from "../../lib/local/system.ts";
import { tpgrid } from "../support/cli.ts";
import { bookPage, coverOf, factsOf, redesignedBookPage, startDetailShop } from "../support/detail-shop.ts";
import { listPage } from "../support/shop.ts";

async function setUp() {
  const shop = await startDetailShop(6);
  const folder = mkdtempSync(join(tmpdir(), "tpgrid-follow-"));
  onTestFinished(async () => {
    await shop.origin.stop();
    rmSync(folder, { recursive: true });
  });
  async function extract(...args: string[]) {
    const result = await tpgrid(["extract", shop.url, "--allow-private", "--delay", "0", ...args]);
    return { ...result, records: result.stdout.startsWith("[") ? JSON.parse(result.stdout) : undefined };
  }
  return { shop, folder, extract };
}

it("joins each record with its page, marks those that fail or are gone, and saves each file once", async () => {
  const { shop, folder, extract } = await setUp();
  shop.perPage = 4;
  shop.detailFault = (path) => ({ [shop.books[1].path]: { status: 403 }, [shop.books[2].path]: { status: 410 } })[path];
  const follow = ["--follow", "url", "--follow-schema", "sku,price,image"];
  const { code, records, stderr } = await extract(
    "--pages",
    "2",
    ...follow,
    "--download",
    "image",
    "--download-dir",
    folder,
  );
  expect(records).toMatchObject(
    shop.books.map((book, at) =>
      at === 1 || at === 2
        ? { title: book.title, sku: null, image_file: null, _detail_state: at === 1 ? "failed" : "gone" }
        : { title: book.title, sku: factsOf(book).sku, detail_price: book.price, _detail_state: "ok" },
    ),
  );
  expect(readFileSync(records[0].image_file)).toEqual(coverOf("1000"));
  expect(records[0].image_file).toBe(join(folder, `${records[0].image_sha256}.png`));
  expect([code, readdirSync(folder).length, shop.asked().length]).toEqual([0, 3, 6]);
  expect(stderr).toContain("Detail pages: 4 of 6, 1 failed, 1 gone.\nFiles: 4 of 4.");
});

it("types the details too, and stops at its budget", async () => {
  const { shop, extract } = await setUp();
  const options = ["--follow-schema", "price", "--max-details", "4", "--typed", "--format", "csv"];
  const { stdout, stderr } = await extract("--follow", "url", ...options);
  const lines = stdout.trim().split(/\r?\n/);
  expect(lines[0]).toContain("detail_price,detail_price_currency,_detail_state,_detail_url,_detail_error");
  expect([lines[1], lines[6]]).toEqual([
    expect.stringMatching(/,10\.99,[^,]+,ok,/),
    expect.stringContaining("pending"),
  ]);
  expect([shop.asked().length, stderr]).toEqual([4, "Detail pages: 4 of 6, 2 not fetched. --max-details is 4.\n"]);
});

it("gives no values from a page that a given wrapper does not fit, and exits with 3", async () => {
  const { shop, folder, extract } = await setUp();
  const wrapper = join(folder, "item.json");
  const pages = shop.books.map((book) => ({ html: bookPage(book), url: shop.origin.url + book.path }));
  writeFileSync(wrapper, JSON.stringify(learn(pages, { item: true, schema: ["sku", "pages"] })));
  shop.detailFault = (path) => (path === shop.books[3].path ? { body: redesignedBookPage(shop.books[3]) } : undefined);
  const { code, records } = await extract("--follow", "url", "--follow-wrapper", wrapper);
  expect([code, records[2].sku, records[3]]).toMatchObject([
    3,
    factsOf(shop.books[2]).sku,
    { sku: null, _detail_state: "held" },
  ]);
});

it("writes nothing outside the folder, whatever an address or a link in the folder says", async () => {
  const { shop, folder, extract } = await setUp();
  const [files, outside] = [join(folder, "files"), join(folder, "outside")];
  shop.books[0].path = "/..%2Foutside";
  shop.detailFault = () => ({
    body: "%PDF-1.4",
    headers: { "content-disposition": 'attachment; filename="../outside"' },
  });
  const { records } = await extract("--download", "url", "--download-dir", files);
  writeFileSync(outside, "mine");
  rmSync(records[0].url_file);
  symlinkSync(outside, records[0].url_file);
  await extract("--download", "url", "--download-dir", files);
  expect([readFileSync(outside, "utf8"), readFileSync(records[0].url_file, "utf8")]).toEqual(["mine", "%PDF-1.4"]);
  expect(readdirSync(files)).toEqual([`${records[0].url_sha256}.pdf`]);
});

it("still prints the list, and fails, where no detail page can be had", async () => {
  const { shop, extract } = await setUp();
  shop.detailFault = () => ({ status: 403 });
  const { code, records } = await extract("--follow", "url");
  expect([code, records.length, records[0]._detail_error]).toEqual([1, 6, expect.stringContaining("403")]);
});

it("names what is wrong before it fetches any link", async () => {
  const { shop, extract } = await setUp();
  expect((await extract("--follow", "href")).stderr).toMatch(
    /"href" is not one of the columns: .* There are links in: url\./,
  );
  expect(await extract("--follow-schema", "sku")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--follow."),
  });
  expect((await tpgrid(["extract", "-", "--follow", "url"], { stdin: listPage() })).stderr).toContain("--url");
  expect(shop.asked()).toEqual([]);
});

it("sets a site to follow and download, changes single limits, and edits the detail columns", async () => {
  const { shop, folder } = await setUp();
  const system = await startSystem({ data: join(folder, "data"), allowPrivate: true, log: SILENT_LOG });
  onTestFinished(() => system.stop());
  const sites = (...args: string[]) => tpgrid(["sites", ...args, "--api", system.url]);
  const links = ["--follow", "url", "--follow-schema", "sku,image", "--download", "image"];
  expect(await sites("add", "shop", shop.url, "--delay", "0", ...links)).toMatchObject({
    stdout: expect.stringContaining(factsOf(shop.books[5]).sku),
    stderr: expect.stringContaining("6 records from 1 page, 6 of 6 detail pages, 6 of 6 files."),
  });
  await sites("set", "shop", "--follow-when", "changed", "--max-file-mb", "0.5");
  expect(JSON.parse((await sites("export")).stdout).shop).toMatchObject({
    follow: { column: "url", schema: ["sku", "image"], when: "changed" },
    download: { columns: ["image"], maxFileBytes: 500_000 },
  });
  expect((await sites("columns", "shop", "--details", "--rename", "sku=code")).stdout).toBe("code\nimage\n");
  await system.idle();
  const [record] = JSON.parse((await sites("records", "shop", "--format", "json")).stdout);
  expect([record.code, shop.asked().length]).toEqual([factsOf(shop.books[0]).sku, 6]);
});
