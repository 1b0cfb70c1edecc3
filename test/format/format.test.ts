import { describe, expect, it } from "vitest";
import { csvHeader, csvRows, toCsv } from "../../lib/format/csv.ts";
import { splitAmounts } from "../../lib/format/flat.ts";
import { toJsonLines } from "../../lib/format/jsonl.ts";
import { displayWidth, toTable } from "../../lib/format/table.ts";
import { terminalLine } from "../../lib/format/terminal.ts";

const csvCell = (value: unknown): string => csvRows(["a", "b"], [{ a: value }]).slice(0, -2);

describe("CSV", () => {
  it("quotes, joins lists and leaves holes empty", () => {
    const records = [
      { name: 'Tea, "green"', tags: ["hot", "loose"] },
      { name: "two\nlines", tags: null },
    ];
    expect(toCsv(["name", "tags", "constructor"], records)).toBe(
      'name,tags,constructor\n"Tea, ""green""","hot; loose",\n"two\nlines",,\n',
    );
  });

  it.each(["=1+1", "+SUM(A1)", "-2+3", "@cmd", " =1", "＝1", "-1+cmd|x"])("keeps %j from running", (text) => {
    expect(csvCell(text)).toBe(`'${text}`);
  });

  it.each(["-5", -5, "+3.5%", "-$4.20", "-1e-7", "-", "a=b"])("leaves %j alone", (value) => {
    expect(csvCell(value)).toBe(String(value));
  });

  it("guards headings, and cells that another separator would split", () => {
    expect(csvHeader(["=a", "b;=c"])).toBe(`'=a,"b;=c"\n`);
  });

  it("does not turn a lone empty cell into a blank line", () => {
    expect(csvRows(["a"], [{ a: null }])).toBe('""\n');
  });
});

describe("page text on a terminal", () => {
  const hostile = "a\x1b[2J\x9b1m\u202eb\x07";

  it("loses its control characters in lines, tables and CSV", () => {
    const tame = "a�[2J�1m�b�";
    expect(terminalLine(`${hostile}\r\nc`)).toBe(`${tame} c`);
    expect(toTable([hostile], [{ [hostile]: hostile }])).toBe(`${tame}\n${"─".repeat(11)}\n${tame}\n`);
    expect(csvCell(hostile)).toBe(tame);
  });

  it("is escaped without loss in JSON", () => {
    const line = toJsonLines([hostile]);
    expect(line).toMatch(/^[ -~]+\n$/);
    expect(JSON.parse(line)).toBe(hostile);
  });
});

describe("tables", () => {
  it.each([
    ["tea", 3],
    ["緑茶", 4],
    ["e\u0301", 1],
    ["👩‍🍳", 2],
    ["🇯🇵", 2],
  ])("measure %s", (text, width) => {
    expect(displayWidth(text)).toBe(width);
  });

  it("align wide characters, and numbers to the right", () => {
    const table = toTable(
      ["name", "price"],
      [
        { name: "緑茶です", price: "4.50" },
        { name: "Assam", price: "12.00" },
      ],
    );
    expect(table).toBe("name      price\n────────  ─────\n緑茶です   4.50\nAssam     12.00\n");
  });

  it("cut long cells and name the columns left out", () => {
    const record = { id: "1", text: "緑茶".repeat(20), more: "x".repeat(30) };
    expect(toTable(["id", "text", "more"], [record], 16)).toBe(
      "id  text\n──  ────────────\n 1  緑茶緑茶緑…\nNo room for: more\n",
    );
  });
});

it("keeps a list's currencies in step with its amounts, where a text stands among them", () => {
  const price = ["Sold out", { amount: 5, currency: "USD" }, { amount: 6, currency: "EUR" }];
  const { records } = splitAmounts({ columns: ["price"], records: [{ price }] }, { price: { type: "money" } });
  expect(records).toEqual([{ price: ["Sold out", 5, 6], price_currency: [null, "USD", "EUR"] }]);
});
