// A redesign may stop printing a card's title and still name the card by it, for screen readers and tooltips.
import { share } from "../model/statistics.ts";
import { withPicked } from "../records/rules/picked.ts";
import { cut, escapePattern } from "../schema/pattern.ts";
import { addField } from "../schema/rules.ts";
import type { Field, Reading, RecordReading, Wrapper } from "../schema/types.ts";
import { itemsOf } from "../values/index.ts";
import type { Examination } from "./examine.ts";
import { type FieldView, fillOf } from "./fields.ts";
import { SURE } from "./matching.ts";
import { layOver, type Successor } from "./successors.ts";

const NAMES = [
  { css: "a", attribute: "aria-label" },
  { css: "a", attribute: "title" },
  { css: "img", attribute: "alt" },
];
const SEPARATOR = /(?:,| [-–—|·]) $/;
/** A shorter value, such as "3", may stand in a title by chance. */
const TELLING_LENGTH = 5;

/** Gives a title that has no match the records' accessible name, where that is surely it. */
export function withSpokenTitle({ inspection, importance }: Examination, successor: Successor): Successor {
  const { collection, reading, known, matches } = successor;
  const [title] =
    [...importance].find(([{ type, pattern }, weight]) => type === "text" && !pattern && weight === "essential") ?? [];
  const old = known.find(({ field }) => field.id === title?.fields[0]);
  if (!old || matches.has(old) || old.profile.distinct < 0.8) return successor;
  for (const place of NAMES) {
    const fields = [...reading.fields];
    const id = addField({ name: old.field.name, source: "text", type: "text", ...place, fill: 1 }, fields);
    const { named, pattern } = withoutTails(withPicked(reading, fields), fields.at(-1) as Field);
    const overlay = layOver(inspection, collection.wrapper.records, named);
    const match = overlay.matches.get(old);
    if (match?.next.field.id !== id || match.margin < SURE || !isBare(match.next, old)) continue;
    const wrapper = { ...collection.wrapper, fields };
    return {
      ...successor,
      ...overlay,
      collection: { ...collection, wrapper },
      ...(pattern && { cut: { id, pattern } }),
    };
  }
  return successor;
}

/** Gives a repaired wrapper's columns the pattern that their new field was judged with. */
export function withCut(wrapper: Wrapper, { cut }: Successor): Wrapper {
  const columns = wrapper.columns.map((column) =>
    cut && column.fields[0] === cut.id && !column.from ? { ...column, pattern: cut.pattern, part: true } : column,
  );
  return { ...wrapper, columns };
}

/** Whether every record has it, with no stock words such as "Photo of" and no figures that the old title lacked. */
function isBare({ profile }: FieldView, old: FieldView): boolean {
  const isStock = (word: string): boolean =>
    (profile.words[word] ?? 0) >= 0.9 && !Object.hasOwn(old.profile.words, word);
  return fillOf(profile) === 1 && profile.distinct >= 0.8 && !Object.keys(profile.words).some(isStock);
}

/** A name may go on with the card's other values, as in "Old mill, 40627 Kiel, €475,000". They are cut off, or it is not used. */
function withoutTails(reading: Reading, { id }: Field): { named: Reading; pattern?: string | undefined } {
  const parts = reading.records.map((record) => partName(record, id));
  const opening = /^\s?\S+ \S*/.exec(parts.find(({ tail }) => tail)?.tail ?? "")?.[0];
  if (!opening) return { named: reading };
  const pattern = [
    escapePattern(opening).replace(/\d/g, "\\d"),
    escapePattern(opening).replace(/\d[\d\\.,]*/g, "[\\d.,]+"),
  ]
    .map((shape) => `^(.+?)${shape}`)
    .find((source) => share(parts, ({ head, tail }) => cut(source, head + tail, 1)[0] === head) === 1);
  const records = reading.records.map(({ elements, cells: { [id]: cell, ...cells } }, n) => ({
    elements,
    cells: pattern && cell ? { ...cells, [id]: { ...cell, value: parts[n]?.head ?? "" } } : cells,
  }));
  return { named: { ...reading, records }, pattern };
}

/** At the first separator that another of the record's values follows. */
function partName({ cells }: RecordReading, id: string): { head: string; tail: string } {
  const name = String(cells[id]?.value ?? "");
  const values = Object.values(cells).flatMap(({ value }) => itemsOf(value));
  const ends = values.flatMap((value) => {
    const start = value.length >= TELLING_LENGTH ? name.lastIndexOf(value) : -1;
    return SEPARATOR.exec(name.slice(0, Math.max(0, start)))?.index ?? [];
  });
  const end = Math.min(name.length, ...ends);
  return { head: name.slice(0, end), tail: name.slice(end) };
}
