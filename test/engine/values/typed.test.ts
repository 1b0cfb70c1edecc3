import { describe, expect, it } from "vitest";
import { type ExtractOptions, extract, learn } from "../../../lib/engine/records/index.ts";
import { inferType, typeColumn, withoutTracking } from "../../../lib/engine/values/index.ts";
import { things } from "../records/pages.ts";

/** A table with a column `a`, `b`… for each list of values, which repeat to fill its rows. */
function pageOf(language: string, ...columns: string[][]) {
  const head = columns.map((_, n) => `<th>${"ab"[n]}`).join("");
  const rows = things(8).map(
    ({ n, name }) => `<tr><td>${name}${columns.map((values) => `<td>${values[n % values.length]}`).join("")}`,
  );
  return {
    html: `<html lang="${language}"><title>List</title><main><h1>List</h1><table><tr><th>Item${head}${rows.join("")}</table>`,
  };
}

function read(page: { html: string; fetchedAt?: string }, sample = page, options: ExtractOptions = {}) {
  const { records, warnings } = extract(JSON.parse(JSON.stringify(learn(sample))), page, { typed: true, ...options });
  return { first: records[0]?.a, warnings };
}

describe("a price", () => {
  it.each([
    ["en", "Rp 31.500", 31500, "IDR"],
    ["en", "Rp 1.500", 1500, "IDR"],
    ["en", "₫5.900", 5900, "VND"],
    ["en", "$12.990", 12990, "$"],
    ["", "1.299 €", 1299, "EUR"],
    ["de", "1,799 €", 1.799, "EUR"],
    ["en", "$3.459", 3.459, "$"],
    ["en", "KWD 12.750", 12.75, "KWD"],
    ["en", "$15.00-", -15, "$"],
    ["de", "15,00- €", -15, "EUR"],
    ["de", "15,- €", 15, "EUR"],
    ["pt", "-R$ 5,00", -5, "BRL"],
    ["en", "Sale - $5", 5, "$"],
    ["fr", "35€ 99", 35.99, "EUR"],
    ["fr", "1 235€99", 1235.99, "EUR"],
    ["fr", "35 99 €", 35.99, "EUR"],
    ["en", "$1,035 99", 1035.99, "$"],
    ["bg", "27.00 лв.", 27, "BGN"],
    ["en", "150 ден.", 150, "MKD"],
    ["ar", "\u200f45 د.إ", 45, "AED"],
    ["es", "S/ 49.90", 49.9, "PEN"],
    ["hr", "49,90 kn", 49.9, "HRK"],
    ["en-ZA", "R 199", 199, "ZAR"],
    ["en", "KES 4,500", 4500, "KES"],
    ["en", "$5 USD", 5, "USD"],
    ["en", "US $5", 5, "USD"],
    ["sv", "99 kr", 99, "kr"],
    ["ja", "1,200円税込", 1200, "JPY"],
    ["fa", "۵۶٬۰۰۰ تومان", 56000, "تومان"],
    ["de", "129,00 € (-15%)", 129, "EUR"],
    ["de", "9,90 € inkl. 19% MwSt.", 9.9, "EUR"],
    ["en", "£1.50 / 100 g", 1.5, "GBP"],
    ["en", "£1.2m", 1_200_000, "GBP"],
    ["en", "₹45 Lakh", 4_500_000, "INR"],
    ["ru", "12,5 млн ₽", 12_500_000, "RUB"],
    ["id", "Rp 750 juta", 750_000_000, "IDR"],
  ])("in %j, %s is %d %s", (language, text, amount, currency) => {
    const type = inferType([text], "text", { language });
    expect(typeColumn(type, [text], { language }).values).toEqual([{ amount, currency }]);
  });

  it.each(["TOP 10", "AMD 5600", "120 KM", "R 18", "900 ft", "5 L"])("is not what %j is", (text) => {
    expect(inferType([text], "text", { language: "en" })).not.toBe("money");
  });

  it("keeps a doubtful sign as it is written", () => {
    expect(typeColumn("money", ["P 500", "SR 45"], { language: "en" }).values).toEqual([
      { amount: 500, currency: "P" },
      { amount: 45, currency: "SR" },
    ]);
  });

  it.each(["5 L", "2 for $5", "Save 12.50%", "$10/20", "$12 M", "$5 10 pack", "€10 – €20"])(
    "is not made of %j",
    (text) => {
      expect(typeColumn("money", [text]).values).toEqual([text]);
    },
  );
});

describe("what can be read in two ways", () => {
  const areas = ["14.232", "1.623"];
  const days = ["12/03/2026", "11/03/2026"];

  it("stays text, with a warning", () => {
    expect(read(pageOf("", areas))).toEqual({
      first: "14.232",
      warnings: [expect.stringMatching(/"a".*"14.232".*decimal mark/)],
    });
    expect(read(pageOf("en", days))).toEqual({ first: "12/03/2026", warnings: [expect.stringMatching(/date order/)] });
    expect(read(pageOf("de", ["$1,299", "$2,499"])).first).toBe("$1,299");
    expect(read(pageOf("en", ["€1.799", "€1.659"])).first).toBe("€1.799");
  });

  it("is settled by the prices and dates beside it", () => {
    expect(read(pageOf("en", areas, ["200.000 €", "231.000 €"]))).toEqual({ first: 14232 });
    expect(read(pageOf("en-US", days, ["25/03/2026", "26/03/2026"])).first).toBe("2026-03-12");
  });

  it("is settled by what the wrapper learned", () => {
    expect(read(pageOf("en-US", days), pageOf("en-US", ["25/03/2026", ...days]))).toEqual({ first: "2026-03-12" });
    expect(read(pageOf("en", areas), pageOf("en", ["9,5", ...areas])).first).toBe(14232);
  });

  it("is settled by the page itself, against what was learned", () => {
    expect(read(pageOf("en", [...days, "03/25/2026"]), pageOf("en", ["25/03/2026", ...days])).first).toBe("2026-12-03");
  });

  it("is settled by the user", () => {
    const page = pageOf("en", days);
    expect(read(page, page, { dateOrder: "month-first" })).toEqual({ first: "2026-12-03" });
  });

  it("has the day first where it has dots", () => {
    expect(read(pageOf("en", ["1.5.2020", "2.5.2020"])).first).toBe("2020-05-01");
  });
});

it("reads an age as a date, given the time of the fetch", () => {
  const page = pageOf("en", ["3d", "5h", "2w"]);
  expect(read({ ...page, fetchedAt: "2026-03-10T12:00:00Z" })).toEqual({ first: "2026-03-07" });
  expect(read(page)).toEqual({ first: "3d", warnings: [expect.stringMatching(/fetched/)] });
  expect(read(pageOf("en", ["5 m", "12 m"])).first).toBe(5);
});

it.each([
  ["", "4 ožujka 2026", "2026-03-04"],
  ["", "4. märts 2026", "2026-03-04"],
  ["", "4 Machi 2026", "2026-03-04"],
  ["", "4 মার্চ 2026", "2026-03-04"],
  ["", "4 במרץ 2026", "2026-03-04"],
  ["pl", "4 listopada 2026", "2026-11-04"],
  ["hr", "4. listopada 2026.", "2026-10-04"],
  ["cs", "4. čvc 2026", "2026-07-04"],
])("knows the month, in %j, of %s", (language, text, date) => {
  expect(typeColumn("date", [text], { language }).values).toEqual([date]);
});

it("reads an area whose power is not raised", () => {
  expect(typeColumn("number", ["100m2", "85,5 m2", "1m25"]).values).toEqual([100, 85.5, "1m25"]);
});

it("reads ratings and availability by their meaning", () => {
  const ratings = [
    "4.5 out of 5 stars",
    "Rated 3 of 5",
    "8.1/10",
    "★★☆☆☆",
    "4.2 (120)",
    "4 of 5. 31 reviews",
    "3 of 7",
  ];
  expect(typeColumn("number", ratings, { meaning: "rating" }).values).toEqual([4.5, 3, 8.1, 2, 4.2, 4, "3 of 7"]);
  const stock = ["Only 3 left", "Not in stock", "Nicht auf Lager", "https://schema.org/PreOrder", "Available from May"];
  expect(typeColumn("text", stock, { meaning: "availability" }).values).toEqual([
    "InStock",
    "OutOfStock",
    "OutOfStock",
    "PreOrder",
    "Available from May",
  ]);
});

it.each([
  ["/a?utm_source=x&id=7%2F1&gclid=y#top", "/a?id=7%2F1#top"],
  ["https://a.example/j;jsessionid=AB12?trackingId=x", "https://a.example/j"],
  ["/j?refId=Zx81kQ0Pm47wR7Zx81kQ0%3D", "/j"],
  ["/j?refId=4711&ref=home&q=a+b", "/j?refId=4711&ref=home&q=a+b"],
])("takes the tracking off %s", (link, clean) => {
  expect(withoutTracking(link)).toBe(clean);
});

it.each([
  [["£20.50 CR", "£15.00 DR"], "£20.50 CR"],
  [["2¹⁶", "81", "125", "49"], "2¹⁶"],
  [["Lamp - $4", "Stool - $7", "Rug - $9", "Shelf - $12", "Pot - $3"], "Lamp - $4"],
  [["3m", "14m", "55m"], "3m"],
  [["828m", "632m", "40m"], 828],
  [["₹1.2 Cr", "₹2.5 Cr"], { amount: 12_000_000, currency: "INR" }],
])("makes no other number of %j", (values, expected) => {
  expect(read(pageOf("en", values)).first).toEqual(expected);
});
