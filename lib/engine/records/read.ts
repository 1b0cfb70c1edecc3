import type { ParsedPage } from "../dom/page.ts";
import type { DataLocator, Field, Reading, RecordReading, Wrapper } from "../schema/types.ts";
import { readEmbedded } from "../sources/embedded/index.ts";
import { isAnswerLocator, readAnswer } from "./answers.ts";
import type { FoundRecord } from "./apply/records.ts";
import { elementsOf } from "./apply/spans.ts";
import { readItem } from "./item/read.ts";
import { isPicked, readSelected, withPicked } from "./rules/picked.ts";
import { findRecords } from "./variants.ts";

/** A page's records by field. Every use of a wrapper starts here. */
export function readRecords({ fields, records }: Pick<Wrapper, "fields" | "records">, page: ParsedPage): Reading {
  const learned = fields.filter((field) => !isPicked(field));
  if (records.kind === "item") return withPicked(readItem(records, learned, page), fields);
  if (isAnswerLocator(records))
    return { page, fields, records: readAnswer(records, learned, page), path: records.locator.path };
  if (records.kind === "embedded") return { page, fields, records: readData(records, learned, page) };
  if (records.css !== undefined) return readSelected(records.css, fields, page);
  return withPicked(toReading(findRecords(records, learned, page), learned, page), fields);
}

export function toReading(found: FoundRecord[], fields: Field[], page: ParsedPage): Reading {
  return { page, fields, records: found.map(({ span, cells }) => ({ elements: elementsOf(span), cells })) };
}

function readData({ locator, keys }: DataLocator, fields: Field[], page: ParsedPage): RecordReading[] {
  const wanted = fields.map(({ id, source }) => ({ id, source, key: keys[id] ?? "" }));
  return readEmbedded(page, locator, wanted).map((record) => {
    const cells = wanted.flatMap(({ id, key }) => (record.has(key) ? [[id, record.get(key)]] : []));
    return { elements: [], cells: Object.fromEntries(cells) };
  });
}
