import { expect, it } from "vitest";
import { detailColumn } from "../../lib/console/drift/layout.ts";
import { columnsOf } from "../../lib/console/extract/details.ts";

const listed = ["price", "detail_price"];

it("names a draft's detail column as a run does, where the list has both names", () => {
  const step = { order: listed, follow: { wrapper: { columns: [{ name: "price" }] } } };
  expect(columnsOf(step).map(({ name }) => name)).toEqual([...listed, "detail_price_"]);
});

it("tells which of a site's columns is the detail page's", () => {
  const status = { columns: [...listed, "detail_price_"], joined: ["detail_price_"], details: { columns: ["price"] } };
  expect(status.columns.map((name) => detailColumn(status, name))).toEqual([undefined, undefined, "price"]);
});
