import { expect, it } from "vitest";
import { Answers, Paged, pagedText } from "../../lib/mcp/answers.ts";

const MOST = 23_000;

async function partsOf(result) {
  const answers = new Answers();
  const parts = [await answers.first(result)];
  while (parts.at(-1).cursor) parts.push(await answers.more(parts.at(-1).cursor));
  for (const part of parts) expect(JSON.stringify(part).length).toBeLessThan(MOST);
  return parts.map(({ untrusted }) => untrusted);
}

it("gives a long list in bounded parts that add up to it", async () => {
  const records = Array.from({ length: 3000 }, (_, n) => ({ title: `Book ${n}` }));
  const parts = await partsOf({ count: 3000, records: new Paged(records) });
  expect(parts[0].count).toBe(3000);
  expect(parts.flatMap((part) => part.records)).toEqual(records);
});

it("gives a long text whole, also where it has no line ends", async () => {
  const text = `${"A line.\n\n".repeat(4000)}${"😀\u0001".repeat(20_000)}\r\n`;
  expect((await partsOf({ text: pagedText(text) })).map((part) => part.text).join("")).toBe(text);
});

it("marks what it cuts from a value that is too large alone", async () => {
  const wide = Object.fromEntries(Array.from({ length: 9000 }, (_, n) => [`column_${n}`, n]));
  const [first, second] = await partsOf({
    title: "t".repeat(50_000),
    records: new Paged([{ price: "9.99", text: "x".repeat(100_000) }, wide]),
  });
  expect(first.title).toMatch(/^t+… \[cut: \d+ more characters]$/);
  expect(first.records[0]).toEqual({ price: "9.99", text: expect.stringContaining("[cut:") });
  expect(second.records[0]["…"]).toMatch(/^\[cut: \d+ more]$/);
});

it("cuts no character in half, which a strict client would refuse", async () => {
  for (const start of ["", "x"]) {
    const [{ title }] = await partsOf({ title: start + "😀".repeat(50_000) });
    expect(title).toMatch(/^x?😀+… \[cut/u);
  }
});

it("repeats a part for a repeated cursor, and names one that it has forgotten", async () => {
  const answers = new Answers();
  const long = () => answers.first({ text: pagedText("word ".repeat(20_000)) });
  const { cursor } = await long();
  expect(await answers.more(cursor)).toEqual(await answers.more(cursor));
  for (let n = 0; n < 40; n++) await long();
  await expect(answers.more(cursor)).rejects.toThrow("too old");
});
