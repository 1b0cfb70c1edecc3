import { expect, it } from "vitest";
import { tpgrid } from "../support/cli.ts";
import { GONE_PAGE, LAMPS, lampPage, redesignedLampPage } from "../support/lamp-shop.ts";
import { scratch, teaList } from "./pages.ts";

const shop = (more = {}) =>
  scratch({ ...Object.fromEntries(LAMPS.map((lamp, n) => [`lamps/${n}.html`, lampPage(lamp)])), ...more });

it("extracts one record a page, learning from several, and tells of an item that is gone", async () => {
  const path = shop({ "lamps/gone.html": GONE_PAGE });
  const { code, stdout, stderr } = await tpgrid(["extract", "--item", path("lamps"), "-f", "jsonl", "-j", "1"]);
  const records = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(records.map(({ title }) => title)).toEqual(LAMPS.map(({ name }) => name));
  expect(records[4]).toMatchObject({ voltage: "230 V", battery: null });
  expect([code, stderr]).toEqual([0, expect.stringContaining("gone.html: The item is gone")]);
});

it("learns, edits and tests a wrapper, which then notices a redesign", async () => {
  const path = shop({ "new.html": redesignedLampPage(LAMPS[0]) });
  const wrapper = path("lamps/wrapper.json");
  await tpgrid(["learn", "--item", "--schema", "title,price", path("lamps"), "-o", wrapper]);
  await tpgrid(["columns", wrapper, path("lamps/0.html"), "--add", "weight"]);
  expect((await tpgrid(["extract", "-w", wrapper, path("lamps/1.html"), "-f", "csv"])).stdout).toContain(
    "Pebble Night Light,$24.50,0.3 kg",
  );
  await tpgrid(["test", path("lamps"), "--update"]);
  expect(await tpgrid(["test", path("lamps")])).toMatchObject({ code: 0, stdout: expect.stringContaining("5 passed") });
  expect((await tpgrid(["extract", "-w", wrapper, path("new.html")])).code).toBe(3);
});

it("refuses --item beside a list's wrapper or a choice of list", async () => {
  const path = scratch({ "list.html": teaList(1) });
  await tpgrid(["learn", path("list.html"), "-o", path("list.json")]);
  for (const other of [
    ["-w", path("list.json")],
    ["--want", "Tea"],
  ])
    expect(await tpgrid(["extract", "--item", ...other, path("list.html")])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("--item"),
    });
});
