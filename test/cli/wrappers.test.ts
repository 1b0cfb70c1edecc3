import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { tpgrid } from "../support/cli.ts";
import { scratch, teaList, teaTable, titlesIn, titlesOn } from "./pages.ts";

/** A folder with the list, its redesigns, and the list's wrapper. */
async function learned(): Promise<{ path: (name: string) => string; wrapper: string }> {
  const path = scratch({
    "1.html": teaList(1),
    "2.html": teaList(2),
    "table.html": teaTable(1),
    "no-prices.html": teaTable(2, { prices: false }),
    "captcha.html": "<title>Just a moment...</title><h1>Verify you are human</h1><div class=g-recaptcha></div>",
  });
  expect((await tpgrid(["learn", path("1.html"), "-o", path("w.json")])).code).toBe(0);
  return { path, wrapper: path("w.json") };
}

describe("wrapper files", () => {
  it("are printed by learn when no file is named", async () => {
    const { path, wrapper } = await learned();
    expect((await tpgrid(["learn", path("1.html")])).stdout).toBe(readFileSync(wrapper, "utf8"));
  });

  it.each(["utf8", "utf16le"] as const)("are read in %s with a BOM", async (encoding) => {
    const { path, wrapper } = await learned();
    writeFileSync(wrapper, `\ufeff${readFileSync(wrapper, "utf8")}`, encoding);
    expect(titlesIn((await tpgrid(["extract", path("2.html"), "-w", wrapper])).stdout)).toEqual(titlesOn(2));
  });

  it.each([
    ["", /w\.json is empty/],
    ["{", /w\.json is not JSON/],
    ['{\n  "a": 1,\n}', /w\.json is not JSON: .* on line 3\./],
    ['{"columns": [{"name": "a", "name": "b"}]}', /w\.json gives columns\.0\.name twice/],
    ["<html>", /looks like a page/],
    ["{}", /w\.json: .*wrapper/],
  ])("are refused by name when they hold %j", async (content, message) => {
    const { code, stderr } = await tpgrid(["selectors", scratch({ "w.json": content })("w.json")]);
    expect(code).toBe(1);
    expect(stderr).toMatch(message);
  });

  it("name the file that cannot be written", async () => {
    const { path } = await learned();
    const { stderr } = await tpgrid(["learn", path("1.html"), "-o", path("missing/w.json")]);
    expect(stderr).toBe(`tpgrid: ${path("missing/w.json")}: no such file or directory.\n`);
  });
});

describe("columns and selectors", () => {
  it("renames, drops and reorders in the file", async () => {
    const { path, wrapper } = await learned();
    await tpgrid(["columns", wrapper, "--rename", "title=tea", "--drop", "url", "--order", "price"]);
    const { stdout } = await tpgrid(["extract", path("2.html"), "-w", wrapper, "-f", "csv"]);
    expect(stdout).toMatch(/^price,tea\n\$4\.50,Assam Gold no\. 2\n/);
  });

  it("exports selectors", async () => {
    const { stdout } = await tpgrid(["selectors", (await learned()).wrapper, "-f", "text"]);
    expect(stdout).toMatch(/^Records: .*li/);
    expect(stdout).toMatch(/^url .* href$/m);
  });
});

describe("verify", () => {
  it.each([
    ["2.html", "unchanged", 0],
    ["captcha.html", "blocked", 1],
    ["table.html", "drifted", 3],
  ])("finds %s %s", async (page, status, code) => {
    const { path, wrapper } = await learned();
    const piped = await tpgrid(["verify", wrapper, path(page)]);
    expect([JSON.parse(piped.stdout).status, piped.code]).toEqual([status, code]);
    expect((await tpgrid(["verify", wrapper, path(page)], { columns: 80 })).stdout.split("\n")[0]).toBe(status);
  });
});

describe("repair", () => {
  it("writes a confident repair over the original", async () => {
    const { path, wrapper } = await learned();
    expect((await tpgrid(["repair", wrapper, path("table.html"), "-o", wrapper])).code).toBe(0);
    const { code, stdout } = await tpgrid(["extract", path("table.html"), "-w", wrapper]);
    expect([code, titlesIn(stdout)]).toEqual([0, titlesOn(1)]);
  });

  it("keeps the original from a doubtful one, unless forced", async () => {
    const { path, wrapper } = await learned();
    const original = readFileSync(wrapper, "utf8");
    const args = ["repair", wrapper, path("no-prices.html"), "-o", wrapper];
    expect(await tpgrid(args)).toMatchObject({ code: 3, stderr: expect.stringContaining("Lost: price") });
    expect(readFileSync(wrapper, "utf8")).toBe(original);
    await tpgrid([...args, "--force"]);
    expect(readFileSync(wrapper, "utf8")).not.toBe(original);
  });
});

describe("grid and collections", () => {
  const stdin = teaList(1).replace('<span class="price">$6.50</span>', "").replace("Sencha", "\x1b[31mSencha");

  it("shows the figures, the block and its holes", async () => {
    const { stdout } = await tpgrid(["grid", "-"], { stdin });
    expect(stdout).toMatch(/^T\d+: \d+(,\d+){4}$/m);
    expect(stdout).toMatch(/Rearranged tpGrid.*Block chosen.*1\. 6 records.*Holes: 1\n {2}price: record 3\n/s);
    expect(stdout).not.toContain("\x1b");
  });

  it("lists collections with samples", async () => {
    const { stdout } = await tpgrid(["collections", "-"], { stdin, columns: 100 });
    expect(stdout).toMatch(/^1\. 6 records, confidence .*\ntitle +url +price\n.*\nAssam Gold/);
  });
});

describe("--schema", () => {
  it("gives the named columns, and reports a missing one once", async () => {
    const { path } = await learned();
    const { code, stdout, stderr } = await tpgrid([
      "extract",
      path("1.html"),
      path("2.html"),
      "-s",
      "price, title,isbn",
      "-f",
      "csv",
    ]);
    expect([code, stdout.split("\n")[0]]).toEqual([0, "price,title,isbn"]);
    expect(stderr).toBe(`tpgrid: ${path("1.html")}: Not found, and left null: isbn.\n`);
  });

  it("is read from a file as Windows saves it, and names the file at fault", async () => {
    const { path } = await learned();
    const schema = { columns: ["title", { name: "shop", value: "Café" }] };
    const files = scratch({
      "s.json": `\ufeff${JSON.stringify(schema, null, 2).replaceAll("\n", "\r\n")}`,
      "bad.json": '{"colums": []}',
    });
    const { stdout } = await tpgrid(["learn", path("1.html"), "--schema", files("s.json")]);
    expect(JSON.parse(stdout).columns).toMatchObject([{ name: "title" }, { name: "shop", value: "Café" }]);
    expect((await tpgrid(["learn", path("1.html"), "--schema", files("bad.json")])).stderr).toMatch(
      /bad\.json: The schema's/,
    );
    expect((await tpgrid(["learn", path("1.html"), "--schema", "jobs"])).stderr).toMatch(/is called job\./);
  });
});

describe("rules on the command line", () => {
  it("make one rule of the options that name a column", async () => {
    const { path, wrapper } = await learned();
    const rule = ["--from", "number=title", "--pattern", "number=no\\. (\\d+)", "--value", "shop=north"];
    await tpgrid(["columns", wrapper, ...rule, "--where", "number == 2", "--drop", "url,price"]);
    const { stdout } = await tpgrid(["extract", path("2.html"), "-w", wrapper, "-f", "csv"]);
    expect(stdout).toMatch(/^title,number,shop\nAssam Gold no\. 2,2,north\n/);
  });

  it("leave the file as it was when one is refused", async () => {
    const { path, wrapper } = await learned();
    const before = readFileSync(wrapper, "utf8");
    const { code, stderr } = await tpgrid(["columns", wrapper, path("1.html"), "--example", "x=nowhere"]);
    expect([code, stderr]).toEqual([1, 'tpgrid: Column "x": no record shows "nowhere".\n']);
    expect(readFileSync(wrapper, "utf8")).toBe(before);
  });

  it("warn of an unknown key in format 1, and still read it", async () => {
    const old = JSON.parse(readFileSync("test/fixtures/format-1/wrapper.json", "utf8"));
    const file = scratch({ "w.json": JSON.stringify({ ...old, note: "mine" }) })("w.json");
    const { code, stderr } = await tpgrid(["extract", "test/fixtures/format-1/page.html", "-w", file]);
    expect([code, stderr]).toEqual([0, expect.stringMatching(/key "note" is unknown in format 1/)]);
  });

  it("give a list of prices as amounts in CSV, and as an array in JSON", async () => {
    const html = "<p class=r><b>Tea</b><i>4,50 €</i><i>8,00 €</i>";
    const columns = [
      { name: "title", css: "b" },
      { name: "price", css: "i", list: true },
    ];
    const wrapper = JSON.stringify({ format: "tpgrid-wrapper", version: 2, records: { css: ".r" }, columns });
    const path = scratch({ "p.html": html, "w.json": wrapper });
    const printed = async (...options: string[]) =>
      (await tpgrid(["extract", path("p.html"), "-w", path("w.json"), ...options])).stdout;
    expect(await printed("--typed", "-f", "csv")).toBe('title,price,price_currency\nTea,"4.5; 8",EUR\n');
    expect(await printed("-f", "jsonl")).toBe('{"title":"Tea","price":["4,50 €","8,00 €"]}\n');
    expect(await printed("-f", "table")).toMatch(/^Tea +4,50 €; 8,00 €$/m);
  });
});
