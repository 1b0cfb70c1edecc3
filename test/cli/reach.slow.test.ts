import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { goods } from "../support/answers.ts";
import { tpgrid } from "../support/cli.ts";
import { namesIn, PAGINGS, startShed } from "../support/goods-shed.ts";

async function visit() {
  const shed = await startShed();
  onTestFinished(() => shed.origin.stop());
  const run = (command: string, path: string, ...flags: string[]) =>
    tpgrid([command, shed.origin.url + path, "--allow-private", ...flags]);
  async function extract(path: string, ...flags: string[]) {
    const result = await run("extract", path, "-f", "json", ...flags);
    return { ...result, names: namesIn(JSON.parse(result.stdout || "[]")) };
  }
  return { shed, run, extract };
}

function flagsOf({ form = {}, json = undefined } = {}): string[] {
  if (json) return ["--json-body", JSON.stringify(json).replace('"{page}"', "{page}")];
  return Object.entries(form).flatMap((field) => ["--form", field.join("=")]);
}

describe("extract", () => {
  it.each(PAGINGS)("follows %s", async (_, path, requests, request = undefined) => {
    const { shed, extract } = await visit();
    const { code, names, stderr } = await extract(path, "--pages", "9", ...flagsOf(request));
    expect([code, names, shed.origin.requests.length]).toEqual([0, namesIn(shed.goods), requests]);
    expect(stderr).not.toMatch(/--render/);
  });

  it.each([
    ["/scripted", ["--pages", "9"]],
    ["/api/odd", ["--pages", "9"]],
    ["/bare", []],
    ["/Goods.aspx", []],
  ])("warns that %s has more than it got with %j", async (path, flags) => {
    const { code, names, stderr } = await (await visit()).extract(path, ...flags);
    expect([code, names.length, stderr]).toEqual([0, 6, expect.stringMatching(/there is more.*--render/)]);
  });

  it("takes a path to the next page, and goes on under a condition that keeps none of a page", async () => {
    const { extract } = await visit();
    const folder = mkdtempSync(join(tmpdir(), "tpgrid-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    writeFileSync(
      join(folder, "s.json"),
      JSON.stringify({ columns: [{ name: "name" }], where: 'name == "Birch Mirror"' }),
    );
    const { names } = await extract(
      "/api/odd",
      "--pages",
      "9",
      "--next",
      "since=items.id",
      "--schema",
      join(folder, "s.json"),
    );
    expect(names).toEqual(["Birch Mirror"]);
  });

  it("starts from a sitemap or a page of links, and goes on past a page that fails", async () => {
    const { shed, extract } = await visit();
    expect((await extract("/sitemap.xml", "--sitemap", "--match", "/shelf")).names).toEqual(namesIn(shed.goods));
    shed.faults.set("/shelf?page=1", { status: 404 });
    expect(await extract("/shelves", "--links-in", "url")).toMatchObject({ code: 1, names: namesIn(goods(14, 6)) });
  });

  it.each([
    [["--form", "q"], /KEY=VALUE/],
    [["--json-body", "{q:1}"], /Give a JSON object/],
    [["--json-body", "{}", "--form", "q=1"], /cannot be used with/],
    [["--match", "a"], /needs --sitemap/],
  ])("refuses %j before it asks for anything", async (flags, message) => {
    const { shed, extract } = await visit();
    const { code, stderr } = await extract("/search", ...flags);
    expect([code, stderr, shed.origin.requests]).toEqual([2, expect.stringMatching(message), []]);
  });
});

it.each(["learn", "collections", "grid", "analyze"])("%s posts a form", async (command) => {
  const { code, stdout } = await (await visit()).run(
    command,
    "/search",
    "--form",
    "q=wood & tin",
    "--form",
    "page={page}",
  );
  expect([code, stdout]).toEqual([0, expect.stringContaining("Alder Lamp")]);
});
