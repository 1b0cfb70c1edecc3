import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { gzipSync } from "node:zlib";
import { describe, expect, it, onTestFinished } from "vitest";
import { tpgrid } from "../support/cli.ts";
import { scratch, teaList, teaTable, titlesIn, titlesOn } from "./pages.ts";

const stdin = teaList(1);

describe("extract", () => {
  it("prints JSON to a pipe, with links resolved against --url", async () => {
    const { code, stdout, stderr } = await tpgrid(["extract", "-", "--url", "https://tea.example/all"], { stdin });
    expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
    expect(JSON.parse(stdout)[0]).toEqual({
      title: "Assam Gold no. 1",
      url: "https://tea.example/tea/1-0",
      price: "$4.50",
    });
  });

  it("says that a page is not valid in the encoding that it declares, and obeys --encoding", async () => {
    const legacy = Buffer.from(`<meta charset=utf-8>${stdin.replaceAll("Gold", "Doré")}`, "latin1");
    const path = scratch({ "a.html": legacy });
    expect((await tpgrid(["extract", path("a.html")])).stderr).toMatch(/a\.html: The page is not valid UTF-8/);
    const { stdout, stderr } = await tpgrid(["extract", path("a.html"), "--encoding", "latin1"]);
    expect([JSON.parse(stdout)[0].title, stderr]).toEqual(["Assam Doré no. 1", ""]);
    expect(await tpgrid(["extract", path("a.html"), "--encoding", "latin"])).toMatchObject({ code: 2 });
  });

  it("prints a table to a terminal", async () => {
    const { stdout } = await tpgrid(["extract", "-"], { stdin, columns: 80 });
    expect(stdout).toMatch(/^title +url +price\n[─ ]+\nAssam Gold no\. 1 +\/tea\/1-0 +\$4\.50\n/);
  });

  it("prints one CSV header for several pages, and can name each record's page", async () => {
    const path = scratch({ "a.html": teaList(1), "b.html": teaList(2) });
    const lines = (await tpgrid(["extract", path(), "-f", "csv", "--page-column"])).stdout.trimEnd().split("\n");
    expect(lines).toHaveLength(13);
    expect(lines[0]).toBe("title,url,price,_page");
    expect(lines[7]).toBe(`Assam Gold no. 2,/tea/2-0,$4.50,${path("b.html")}`);
  });

  it("prints typed JSON Lines", async () => {
    const { stdout } = await tpgrid(["extract", "-", "--typed", "--format", "jsonl"], { stdin });
    expect(JSON.parse(stdout.split("\n")[0] ?? "").price).toMatchObject({ amount: 4.5 });
  });

  it("gives a spreadsheet amounts that it can add up", async () => {
    const { stdout } = await tpgrid(["extract", "-", "--typed", "--format", "csv"], { stdin });
    expect(stdout).toMatch(/^title,url,price,price_currency\nAssam Gold no\. 1,\/tea\/1-0,4\.5,\$\n/);
  });

  it("reads a folder as people fill it", async () => {
    const path = scratch({
      "page 10.HTM": Buffer.from(`\ufeff${teaList(10)}`, "utf16le"),
      "page 2.html.gz": gzipSync(teaList(2)),
      "page 10_files/frame.html": "<p>An advertisement",
      "thé_files/more.html": teaList(11),
      "._page 2.html": "\0\0\0",
      "notes.txt": "Not a page",
    });
    const { code, stdout } = await tpgrid(["extract", path()]);
    expect(code).toBe(0);
    expect(titlesIn(stdout)).toEqual([2, 10, 11].flatMap(titlesOn));
  });

  it("reports bad pages, the first included, and keeps the others", async () => {
    const path = scratch({ "a.html": "", "b.html": teaList(1), "c.html": "%PDF-1.4", "d.html": teaList(2) });
    const { code, stdout, stderr } = await tpgrid(["extract", path(), path("gone.html")]);
    expect(code).toBe(1);
    expect(titlesIn(stdout)).toEqual([1, 2].flatMap(titlesOn));
    expect(stderr.trimEnd().split("\n")).toEqual([
      `tpgrid: ${path("a.html")}: The page is empty.`,
      `tpgrid: ${path("c.html")}: This is a PDF document, not an HTML page.`,
      `tpgrid: ${path("gone.html")}: no such file or directory.`,
    ]);
  });

  it("warns and exits 3 on drift", async () => {
    const path = scratch({ "old.html": teaList(1), "new.html": teaTable(1) });
    await tpgrid(["learn", path("old.html"), "-o", path("w.json")]);
    const { code, stderr } = await tpgrid([
      "extract",
      path("new.html"),
      path("gone.html"),
      "--wrapper",
      path("w.json"),
    ]);
    expect(code).toBe(3);
    expect(stderr).toContain("new.html: The layout has drifted");
  });

  it.each([
    [["-"], "<p>Just a sentence.", /standard input: /],
    [["-", "--within", "li["], stdin, /not a valid CSS selector/],
    [["-", "--want", "espresso"], stdin, /espresso/],
  ])("fails in one line for %j", async (args, page, message) => {
    const { code, stdout, stderr } = await tpgrid(["extract", ...args], { stdin: page });
    expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
    expect(stderr).toMatch(/^tpgrid: .*\n$/);
    expect(stderr).toMatch(message);
  });
});

describe("extract from a URL", () => {
  async function serve(pages: Record<string, string>): Promise<string> {
    const server = createServer(({ url = "" }, response) => {
      response.writeHead(url in pages ? 200 : 404, { "content-type": "text/html" }).end(pages[url]);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  }
  const loop = { "/1": teaList(1, "/2"), "/2": teaList(2, "/3"), "/3": teaList(3, "/1") };

  it("follows the pages with progress, up to the number asked for", async () => {
    const site = await serve(loop);
    const { stdout, stderr } = await tpgrid(["extract", `${site}/1`, "--pages", "2", "--allow-private"]);
    expect(titlesIn(stdout)).toEqual([1, 2].flatMap(titlesOn));
    expect(stderr).toContain(`Page 2: 6 records from ${site}/2\nStopped after 2 pages. The next is ${site}/3`);
  });

  it("ends where the pages loop", async () => {
    const { stdout } = await tpgrid(["extract", `${await serve(loop)}/1`, "--pages", "9", "--allow-private"]);
    expect(titlesIn(stdout)).toEqual([1, 2, 3].flatMap(titlesOn));
  });

  it("ends where a site gives its last page again under a new address", async () => {
    const site = await serve({ "/1": teaList(1, "/2"), "/2": teaList(2, "/3"), "/3": teaList(2, "/4") });
    const { code, stdout } = await tpgrid(["extract", `${site}/1`, "--pages", "9", "--allow-private"]);
    expect([code, titlesIn(stdout)]).toEqual([0, [1, 2].flatMap(titlesOn)]);
  });

  it("goes on past pages of which a condition leaves nothing", async () => {
    const [wanted] = titlesOn(3);
    const rules = { columns: [{ name: "title" }], where: `title == "${wanted}"` };
    const schema = scratch({ "schema.json": JSON.stringify(rules) })("schema.json");
    const { stdout } = await tpgrid([
      "extract",
      `${await serve(loop)}/1`,
      "--pages",
      "9",
      "--allow-private",
      "--schema",
      schema,
    ]);
    expect(titlesIn(stdout)).toEqual([wanted]);
  });

  it("keeps the pages before a failure", async () => {
    const site = await serve({ "/1": teaList(1, "/2") });
    const { code, stdout, stderr } = await tpgrid(["extract", `${site}/1`, "--pages", "9", "--allow-private"]);
    expect([code, titlesIn(stdout)]).toEqual([1, titlesOn(1)]);
    expect(stderr).toContain("404");
  });

  it("refuses loopback unless allowed", async () => {
    const { code, stderr } = await tpgrid(["extract", `${await serve(loop)}/1`]);
    expect(code).toBe(1);
    expect(stderr).toContain("--allow-private");
  });
});
