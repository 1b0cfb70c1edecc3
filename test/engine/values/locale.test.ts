import { expect, it } from "vitest";
import { statedContext, typeColumn } from "../../../lib/engine/values/index.ts";

const read = (type, text: string, locale: object) => typeColumn(type, [text], statedContext(locale, {})).values[0];

it.each([
  ["$5", "CAD", "CAD"],
  ["5.00", "CHF", "CHF"],
  ["5 kr.", "DKK", "DKK"],
  ["£5", "EGP", "EGP"],
  ["US$5", "CAD", "USD"],
  ["€5", "USD", "EUR"],
  ["£5", "USD", "GBP"],
  ["$5", "EUR", "$"],
  ["5 تومان", "IRR", "تومان"],
])("reads %s on a site in %s as %s", (text, currency, expected) => {
  expect(read("money", text, { currency })).toEqual({ amount: 5, currency: expected });
});

it.each([
  ["number", "1.234", { locale: "de-DE" }, 1234],
  ["number", "1.234", { locale: "en-US" }, 1.234],
  ["number", "4.5", { locale: "de-DE" }, 4.5],
  ["date", "03/04/2026", { locale: "en-GB" }, "2026-04-03"],
  ["date", "03/04/2026", { locale: "en-GB", dateOrder: "month-first" }, "2026-03-04"],
  ["date", "03/04/2026", { locale: "en" }, "03/04/2026"],
])("reads the %s %s under %j", (type, text, locale, expected) => {
  expect(read(type, text, locale)).toBe(expected);
});

it("refuses a locale or a currency that is none", () => {
  expect(() => statedContext({ locale: "de_DE!" }, {})).toThrow(/^locale: must be/);
  expect(() => statedContext({ currency: "EURO" }, {})).toThrow(/^currency: must be/);
});
