import { expect, it } from "vitest";
import { compileCondition } from "../../../lib/engine/schema/condition.ts";

const row = {
  title: "Oak desk",
  price: { amount: 120, currency: "EUR" },
  shown: "1.299,00 €",
  date: "2026-03-04T10:00Z",
  tags: ["new", "sale"],
  note: "On request",
  none: null,
  "net price": 100,
  цена: 5,
};

it.each([
  ["price < 200 and price >= 120", true],
  ["price > 200 or shown == 1299", true],
  ["price - column('net price') == 2 * 10", true],
  ["price > -1 && цена == 5", true],
  ["title == \"Oak desk\" and title != 'oak desk'", true],
  ['title ~= "(?i)^oak\\s"', true],
  ['not title ~= "desk"', false],
  ["not (price > 1 or none > 1)", false],
  ['title in ("Elm bed", "Oak desk")', true],
  ['title not in ["Oak desk"]', false],
  ['tags == "sale" and "new" in tags', true],
  ['tags != "sale"', false],
  ['date == "2026-03-04" and date > "2026-02-28"', true],
  ["note < 200 or note >= 200", false],
  ["none < 1 or none >= 1", false],
  ['none != "x" and none == null and empty(none) and exists(title)', true],
  ["exists(constructor)", false],
])("%s is %s", (source, expected) => {
  expect(compileCondition(source).test(row)).toBe(expected);
});

it("names the columns that it reads", () => {
  expect(compileCondition('a > 1 and column("b c") == "d"').names).toEqual(["a", "b c"]);
});

it.each([
  "",
  "price",
  "price <",
  "price = 1",
  "a.b.c == 1",
  "a[b] == 1",
  "alert(1)",
  "a == 1; b == 2",
  "a ~= b",
  'a ~= "("',
  "a % 2 == 0",
])("refuses %j", (source) => {
  expect(() => compileCondition(source)).toThrow("is not a valid condition");
});
