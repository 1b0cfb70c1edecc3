import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { learn } from "../../lib/engine/records/index.ts";
import { tpgrid } from "../support/cli.ts";
import { scratch, teaList, teaTable, titlesOn } from "./pages.ts";

const wrapper = JSON.stringify(learn({ html: teaList(1), url: "https://tea.example/list" }));

async function suite(files = {}) {
  const path = scratch({
    "tea/wrapper.json": wrapper,
    "tea/1.html": teaList(1),
    "tea/old/2.html": teaList(2),
    ...files,
  });
  const written = await tpgrid(["test", path(), "--update"]);
  const edit = (name, change) => writeFileSync(path(name), change(readFileSync(path(name), "utf8")));
  return { path, written, edit, run: (...args) => tpgrid(["test", path(), ...args]) };
}

describe("tpgrid test", () => {
  it("writes the expected records, with links resolved against the wrapper's address, and then passes", async () => {
    const { path, written, run } = await suite();
    expect(written).toMatchObject({ code: 0, stdout: expect.stringContaining("2 written") });
    const { records } = JSON.parse(readFileSync(path("tea/old/2.html.expected.json"), "utf8"));
    expect(records[0]).toEqual({ title: titlesOn(2)[0], url: "https://tea.example/tea/2-0", price: "$4.50" });
    expect(await run()).toMatchObject({ code: 0, stdout: expect.stringContaining("2 passed") });
  });

  it("names a cell that differs", async () => {
    const { edit, run } = await suite();
    edit("tea/1.html", (html) => html.replace("$5.50", "$5.75"));
    const { code, stdout } = await run();
    expect(code).toBe(1);
    expect(stdout).toContain('Record 2, price: expected "$5.50", found "$5.75".');
    expect(stdout).toContain("1 passed, 1 failed");
  });

  it("names a missing record, and not those that follow it", async () => {
    const { edit, run } = await suite();
    edit("tea/1.html", (html) => html.replace(/<li.*?<\/li>/, ""));
    const [{ details }] = JSON.parse((await run("--format", "json")).stdout);
    expect(details).toEqual(["Expected 6 records, found 5.", expect.stringMatching(/^Record 1 is missing.*Assam/)]);
  });

  it("names a renamed column once", async () => {
    const { path, run } = await suite();
    await tpgrid(["columns", path("tea/wrapper.json"), "--rename", "price=cost", "-o", path("tea/wrapper.json")]);
    const [{ details }] = JSON.parse((await run("--format", "json")).stdout);
    expect(details).toEqual(['Column "price" is missing.', 'Column "cost" is not expected.']);
  });

  it("never writes the records of a page that has drifted", async () => {
    const { path, written } = await suite({ "tea/new.html": teaTable(1) });
    expect(written.code).toBe(3);
    expect(existsSync(path("tea/new.html.expected.json"))).toBe(false);
  });

  it("holds a page to being empty", async () => {
    const { path, run } = await suite({ "tea/none.html": teaList(1).replace(/<li.*<\/li>/, "") });
    expect((await run()).code).toBe(0);
    writeFileSync(path("tea/none.html"), teaList(3));
    expect((await run()).stdout).toContain("Expected the page to be empty");
  });

  it("keeps the way that pages were read", async () => {
    const { path, run } = await suite();
    await run("--update", "--typed", "--url", "https://other.example/");
    const { records } = JSON.parse(readFileSync(path("tea/1.html.expected.json"), "utf8"));
    expect(records[0]).toMatchObject({ url: "https://other.example/tea/1-0", price: { amount: 4.5 } });
    expect((await run()).code).toBe(0);
  });

  it.each([
    ["tea/1.html", /1\.html/],
    ["tea/1.html.expected.json", /Write it with --update/],
    ["tea/wrapper.json", /no wrapper\.json/],
  ])("fails where %s is gone", async (name, message) => {
    const { path, run } = await suite();
    rmSync(path(name));
    const { code, stdout } = await run();
    expect(code).toBe(1);
    expect(stdout).toMatch(message);
  });

  it("reads an expected file with a BOM and CRLF, and names an unknown key", async () => {
    const { edit, run } = await suite();
    edit("tea/1.html.expected.json", (json) => `\ufeff${json.replaceAll("\n", "\r\n")}`);
    expect((await run()).code).toBe(0);
    edit("tea/1.html.expected.json", (json) => json.replace('"url"', '"address"'));
    expect((await run()).stdout).toContain('unknown key "address"');
  });

  it("fails on a folder with nothing to test", async () => {
    expect(await tpgrid(["test", scratch()()])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("no saved page"),
    });
  });
});

it("verify shows each column's health and the notices, and extract passes the notices on", async () => {
  const rated = (html, stars) =>
    html.replace(/\$(\d+)\.50<\/span>/g, (all, n) => `${all}<span class="rating">${stars(n)}</span>`);
  const path = scratch({
    "w.json": JSON.stringify(learn({ html: rated(teaList(1), (n) => `4.${n}`) })),
    "2.html": rated(teaList(2), () => "{{ stars }}"),
  });
  const { code, stdout } = await tpgrid(["verify", path("w.json"), path("2.html")], { columns: 100 });
  expect(code).toBe(0);
  expect(stdout).toMatch(/Notices:\n {2}Column "rating" holds a template's placeholder/);
  expect(stdout).toMatch(/price +ok\n {2}rating +emptied \(minor\)/);
  expect((await tpgrid(["extract", path("2.html"), "-w", path("w.json")])).stderr).toContain('Column "rating"');
});
