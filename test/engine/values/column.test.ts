import { describe, expect, it } from "vitest";
import { parsePage } from "../../../lib/engine/dom/page.ts";
import { inferType, typeColumn, valueContext } from "../../../lib/engine/values/index.ts";

const typed = (...args: Parameters<typeof typeColumn>) => typeColumn(...args).values;

describe("inferType", () => {
  it.each([
    ["number", ["1", "22", "1,204", "-3.5"]],
    ["number", ["12 points", "1 point", "340 points"]],
    ["number", ["85 m²", "102,5 m²", "–"]],
    ["number", ["45%", "3.5%"]],
    ["money", ["$5", "from $1,200.00", "$7.50 / month"]],
    ["money", ["1.234,50 €", "99,- €", "12 €", "Auf Anfrage"]],
    ["money", ["CHF 1'250.00", "CHF 80.50"]],
    ["date", ["03/04/2026", "25/03/2026"]],
    ["date", ["Posted on March 3, 2026", "Posted on May 12, 2026"]],
    ["date", ["2 hours ago", "3 days ago", "yesterday"]],
    ["text", ["12 Oak Street", "7 Elm Road", "3 Mill Lane"]],
    ["text", ["Room 12", "Room 14"]],
    ["text", ["00123", "00456"]],
    ["text", ["15-1234", "16-0022"]],
    ["text", ["1.2.3", "10.0.0.1"]],
    ["text", ["12345678901234567890"]],
    ["text", ["The court ruled on 3 May 2020 that the appeal had failed"]],
    ["text", [null, null]],
  ])("calls it %s: %j", (type, cells) => {
    expect(inferType(cells, "text")).toBe(type);
  });

  it("takes links and images from their source", () => {
    expect([inferType(["/1"], "link"), inferType(["/1.png"], "image")]).toEqual(["link", "image"]);
  });
});

describe("typeColumn", () => {
  it("lets one value settle the decimal mark of the others, whatever the language", () => {
    expect(typed("number", ["1.234", "9,5"], { language: "en" })).toEqual([1234, 9.5]);
    expect(typed("number", ["1.234", "9.5"], { language: "de" })).toEqual([1.234, 9.5]);
    expect(typed("number", ["1.234", "2.345.678"])).toEqual([1234, 2345678]);
  });

  it("falls back on the language", () => {
    expect(typed("number", ["1.234"], { language: "de" })).toEqual([1234]);
    expect(typed("number", ["1.234"], { language: "en" })).toEqual([1.234]);
    expect(typed("number", ["1,234"], { language: "not a tag" })).toEqual([1234]);
  });

  it("reads groupings, signs and magnitudes", () => {
    const cells = ["1 234 567", "12,34,567", "−4", "1.1k", "5 km", ".300", "(12)"];
    expect(typed("number", cells)).toEqual([1234567, 1234567, -4, 1100, 5, 0.3, 12]);
  });

  it("gives a currency's code only where the sign names one", () => {
    expect(typed("money", ["1.234,50 €", "$3", "R$ 2,50", "(£4)", "7"])).toEqual([
      { amount: 1234.5, currency: "EUR" },
      { amount: 3, currency: "$" },
      { amount: 2.5, currency: "BRL" },
      { amount: -4, currency: "GBP" },
      { amount: 7, currency: null },
    ]);
  });

  it("keeps what it cannot read, and nulls placeholders", () => {
    expect(typed("money", ["Ships in 3 days", "–", null])).toEqual(["Ships in 3 days", null, null]);
    expect(typed("number", [["1", "two"]])).toEqual([[1, "two"]]);
  });

  it("orders day and month by the column, then by the language", () => {
    expect(typed("date", ["03/04/2026", "25/03/2026"], { language: "en-US" })[0]).toBe("2026-04-03");
    expect(typed("date", ["03/04/2026", "03/25/2026"], { language: "fr" })[0]).toBe("2026-03-04");
    expect(typed("date", ["03/04/2026"], { language: "fr" })).toEqual(["2026-04-03"]);
    expect(typed("date", ["03/04/2026"], { language: "en-US" })).toEqual(["2026-03-04"]);
  });

  it("prefers a datetime attribute, and counts back from the fetch", () => {
    const dates = typed("date", ["last week", "yesterday"], { fetchedAt: "2026-05-10T08:00:00Z" }, [
      "2026-05-02T09:30+02:00",
    ]);
    expect(dates).toEqual(["2026-05-02T09:30+02:00", "2026-05-09"]);
  });
});

it("finds the page's language in its markup or headers", () => {
  const languageOf = (html: string, headers = {}): unknown => valueContext(parsePage({ html, headers })).language;
  expect(languageOf('<html lang="pt_BR"><p>x')).toBe("pt-BR");
  expect(languageOf('<meta http-equiv="Content-Language" content="de"><p>x')).toBe("de");
  expect(languageOf("<p>x", { "Content-Language": "fr, en" })).toBe("fr");
});
