import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { athenaName, athenaTable } from "../../lib/cli/sites/athena.ts";
import { SILENT_LOG } from "../../lib/local/log.ts";
import { type System, startSystem } from "../../lib/local/system.ts";
import { tpgrid } from "../support/cli.ts";
import { type Shop, startShop } from "../support/paged-shop.ts";
import { tablePage, timetablePage } from "../support/shop.ts";

let folder: string;
let shop: Shop;
let system: System;

beforeAll(async () => {
  [folder, shop] = [await mkdtemp(join(tmpdir(), "tpgrid-sites-")), await startShop(12)];
  system = await startSystem({ data: join(folder, "data"), allowPrivate: true, log: SILENT_LOG });
});
afterAll(async () => {
  await Promise.all([system.stop(), shop.origin.stop()]);
  await rm(folder, { recursive: true });
});

const sites = (...args: string[]) => tpgrid(["sites", ...args, "--api", system.url]);
const exported = async () => JSON.parse((await sites("export")).stdout);

async function apply(content: object | string, ...flags: string[]) {
  const file = join(folder, "sites.json");
  await writeFile(file, `\ufeff${typeof content === "string" ? content : JSON.stringify(content)}`, "utf16le");
  return sites("apply", file, ...flags);
}

describe("tpgrid sites", () => {
  it("takes a schema or a wrapper, changes columns, and shows the notices", async () => {
    const added = await sites("add", "asked", shop.url, "--delay", "0", "--schema", "price,title,salary");
    expect(added).toMatchObject({
      stdout: expect.stringMatching(/^ *price +title +salary/),
      stderr: expect.stringContaining('"salary"'),
    });
    const edited = await sites("columns", "asked", "--rename", "price=cost", "--css", "by=.author");
    expect(edited.stdout).toBe("cost\ntitle\nsalary\nby\n");
    expect((await sites("show", "asked")).stdout).toMatch(/^notice +Column "salary" was asked for and not found/m);

    const file = join(folder, "wrapper.json");
    await tpgrid(["learn", shop.url, "--allow-private", "--schema", "author", "-o", file]);
    expect((await sites("set", "asked", "--wrapper", file)).stderr).toContain("schema: cannot stand beside a wrapper");
    expect((await sites("set", "asked", "--wrapper", file, "--unset", "schema")).stdout).toMatch(/^columns +author$/m);
    expect((await apply(await exported())).stderr).toContain("1 unchanged");
    await sites("remove", "asked", "--purge");
  });

  it("takes a site from add to remove", async () => {
    const name = "Café #1";
    const added = await sites("add", name, shop.url, "--schedule", "rate(1 day)", "--header", "Accept-Language: fr");
    expect(added).toMatchObject({ code: 0, stdout: expect.stringContaining(shop.books[0].title) });
    expect(added.stderr).toContain("12 records from 2 pages");
    expect(await sites("add", name, shop.url)).toMatchObject({ code: 1, stderr: expect.stringContaining("--replace") });

    shop.books.pop();
    expect((await sites("run", name)).stdout).toContain("1 removed");
    shop.design = tablePage;
    expect((await sites("run", name)).stdout).toContain("no changes. The layout drifted, and was repaired.");
    shop.fault = () => ({ status: 404 });
    expect(await sites("run", name)).toMatchObject({ code: 1, stderr: expect.stringContaining("HTTP 404") });
    expect((await sites("show", name)).stdout).toMatch(/health +failing.*HTTP 404/s);
    shop.fault = () => ({ body: timetablePage() });
    expect((await sites("run", name)).code).toBe(3);

    await sites("pause", name);
    expect((await tpgrid(["sites", "--api", system.url, "list"])).stdout).toMatch(/Café #1 +paused +11/);
    await sites("resume", name);
    await sites("set", name, "--max-pages", "4", "--unset", "headers");
    expect(await exported()).toEqual({ [name]: { url: shop.url, schedule: "rate(1 day)", maxPages: 4 } });
    expect((await sites("athena", name, "--bucket", "data")).stdout).toContain("'s3://data/records/site=Café%20%231/'");
    expect((await sites("remove", name)).code).toBe(0);
    expect(await sites("show", name)).toMatchObject({ code: 1, stderr: expect.stringContaining("no site named") });
  });

  it("adds over no settings unasked, and unsets them by their options' names", async () => {
    await sites("add", "drops", "--repair", "review", "--max-pages", "2", "--delay", "5");
    expect(await sites("add", "drops", shop.url)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("--replace"),
    });
    await sites("set", "drops", "--unset", "max-pages", "--unset", "delay");
    expect(await exported()).toEqual({ drops: { repair: "review" } });
    await sites("remove", "drops");
  });

  it("applies a file wholly or not at all, and exports it again", async () => {
    const file = Object.fromEntries(
      Array.from({ length: 30 }, (_, n) => [`s${n}`, { url: shop.url, maxPages: n + 1 }]),
    );
    const faulty = await apply({ ...file, bad: { url: shop.url, schedule: "often" } });
    expect(faulty).toMatchObject({ code: 1, stderr: expect.stringContaining("bad: schedule: must be rate") });
    expect((await apply(file, "--dry-run")).stderr).toBe("Dry run: 30 added.\n");
    expect(await exported()).toEqual({});

    await apply(file);
    expect(await exported()).toEqual(file);
    expect((await apply({ s0: file.s0, s1: file.s2 }, "--prune")).stderr).toBe("1 changed, 28 removed, 1 unchanged.\n");
  });

  it.each([
    ["twin", String.raw`{"twin": {"want": "\"b\": {"}, "b": {}, "tw\u0069n": {"maxPages": 2}}`],
    ["twin", '[{"name": "twin"}, {"name": "twin"}]'],
    ["café", '{"café": {}, "cafe\u0301": {}}'],
    ["b: maxPages", '[{"name": "a", "ignore": ["x", "x"]}, {"name": "b", "maxPages": 1, "maxPages": 2}]'],
  ])("applies no file that gives %s twice", async (what, json) => {
    const before = await exported();
    const { code, stderr } = await apply(json);
    expect([code, await exported()]).toEqual([1, before]);
    expect(stderr).toMatch(new RegExp(`^${what}: is given twice\n.* has 1 fault,`));
  });

  it.each([[["add", "http://127.0.0.1:1/"]], [["show", ".."]], [["set", "s0"]]])(
    "calls %j wrong usage",
    async (args) => {
      expect((await sites(...args)).code).toBe(2);
    },
  );
});

describe("the Athena table", () => {
  it("has a name that no other site's has", () => {
    const names = ["shop_de", "shop.de", "shop-de", "Shop_DE", "shop__de", "店", "магазин", "site"].map((site) =>
      athenaName({ site }),
    );
    expect([new Set(names).size, names[0]]).toEqual([names.length, "tpgrid_shop_de"]);
    for (const name of names) expect(name).toMatch(/^[a-z\d_]+$/);
  });

  it("starts at the site's first records, and is never silently left as it was", async () => {
    for (const day of ["2026-03-01", "2024-05-06"]) {
      const target = `${system.url}/local/upload?key=old/${day}.html&fetched-at=${day}T12:00:00Z`;
      await fetch(target, { method: "PUT", body: tablePage() });
    }
    await system.idle();
    const { stdout, stderr } = await sites("athena", "old", "--bucket", "data");
    expect(stdout).toMatch(/^CREATE EXTERNAL TABLE `tpgrid_old`.*'2024-05-06,NOW'/s);
    expect(stderr).toContain("DROP TABLE IF EXISTS `tpgrid_old`");
  });

  it("maps every column to a name that Athena takes", () => {
    const sql = athenaTable({ site: "my_shop" }, ["title", "Title", "it's new", "価格", "fetched_on"], {
      bucket: "data",
      firstDay: "2026-01-01",
    });
    expect(sql.match(/`\w+`/g)?.slice(0, 6).join(" ")).toBe(
      "`tpgrid_my_shop` `title` `title_2` `it_s_new` `column` `fetched_on_2`",
    );
    expect(sql).toContain("'mapping.it_s_new' = 'it\\'s new'");
  });
});
