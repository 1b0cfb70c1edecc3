// Reading the records of a JSON answer or a feed.
import { type ParsedPage, resolveLink } from "../dom/page.ts";
import type { JsonObject } from "../json.ts";
import type {
  Cell,
  ColumnRule,
  DataLocator,
  Field,
  Reading,
  RecordReading,
  TableRules,
  Wrapper,
} from "../schema/types.ts";
import { leavesOf, nameOfKey, recordsAt } from "../sources/answer/index.ts";
import { isAddress } from "../values/index.ts";

/** Whether a wrapper reads a page that is data, as against markup or data embedded in markup. */
export function isAnswerLocator(
  records: Wrapper["records"],
): records is DataLocator & { locator: { source: "json" | "feed" } } {
  return records.kind === "embedded" && (records.locator.source === "json" || records.locator.source === "feed");
}

/** The field of an answer that a column names outright, by its key or its path. */
export function fieldNamed(
  { name, aliases = [], type }: ColumnRule,
  { page, records, fields }: Reading,
): Field | undefined {
  if (!page.data || records[0]?.elements.length !== 0) return undefined;
  const fitting = fields.filter(({ source }) => type === undefined || isAddress(type) === (source !== "text"));
  return [...aliases, name].flatMap((key) => fitting.filter((field) => field.name === nameOfKey(key)))[0];
}

export function objectsOf({ locator }: DataLocator, { data }: ParsedPage): JsonObject[] {
  return data?.format === locator.source ? recordsAt(data.value, locator.path) : [];
}

/** An object with none of the keys is no record: it may be an error, where a list was. */
export function readAnswer(locator: DataLocator, fields: readonly Field[], page: ParsedPage): RecordReading[] {
  return objectsOf(locator, page).flatMap((object) => {
    const leaves = leavesOf(object);
    const cells: Record<string, Cell> = {};
    for (const { id, source, list } of fields) {
      const { texts = [], isNumber } = leaves.get(locator.keys[id] ?? "") ?? {};
      const values = source === "text" ? texts : texts.map((link) => resolveLink(page, link));
      if (values[0] === undefined) continue;
      cells[id] = { value: list || values.length > 1 ? values : values[0], ...(isNumber && { isNumber }) };
    }
    return Object.keys(cells).length > 0 ? [{ elements: [], cells }] : [];
  });
}

/** An answer names its own columns, one for each key. Of the matcher's guesses, only what each column means is kept. */
export function underOwnNames({ fields }: Reading, guessed: TableRules): TableRules {
  const columns = fields.map(({ id, name, type }) => {
    const { meaning } = guessed.columns.find((column) => column.fields[0] === id && !column.pattern) ?? {};
    return { name, type, fields: [id], ...(meaning && { meaning }) };
  });
  return { columns, fields };
}
