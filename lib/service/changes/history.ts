import { isObject } from "../../engine/json.ts";
import type { Row } from "../../engine/records/index.ts";
import { changeSetsOf } from "../../store/changes.ts";
import { InvalidFieldError, NotFoundError } from "../errors.ts";
import type { Services } from "../ports.ts";
import { signatureOf } from "../records/cells.ts";
import { chunksOf, type WholeTable } from "../records/download.ts";
import { showRecord } from "../records/read.ts";
import type { Change } from "./diff.ts";
import { readChanges } from "./read.ts";

export interface HistoryWish {
  /** The key column's value, or a JSON object of columns and values. */
  key: string;
  typed?: boolean;
  limit: number;
  cursor?: string;
}

/** The served records are searched for the present one only up to this size. */
const SEARCHED = { bytes: 50_000_000, parts: 500 };

/** One record as it is served now, and its changes, newest first. */
export async function readHistory(
  services: Services,
  table: WholeTable,
  keyColumns: string[] | undefined,
  wish: HistoryWish,
) {
  const { owner, parts } = table;
  const { typed = false, limit, cursor } = wish;
  const columns = [...new Set([...table.columns, ...parts.flatMap((part) => part.columns)])];
  const latest = keyColumns ? undefined : (await changeSetsOf(services.table, owner).next()).value;
  const key = readKey(wish.key, keyColumns ?? latest?.key ?? [], "dataset" in owner ? [...columns, "_site"] : columns);
  const names = Object.keys(key);
  const wanted = signatureOf(key, names);
  const isIt = (record: Row): boolean => signatureOf(record, names) === wanted;
  // An older change has the key under the names that its columns had then.
  const concernsIt = (change: Change): boolean =>
    isIt(change.record) ||
    (!names.some((name) => Object.hasOwn(change.record, name)) &&
      signatureOf(change.key, Object.keys(change.key)) === wanted);
  const page = await readChanges(services, owner, { limit, cursor, only: concernsIt });

  const bytes = parts.reduce((sum, part) => sum + part.bytes, 0);
  const searches = !cursor && bytes <= SEARCHED.bytes && parts.length <= SEARCHED.parts;
  for await (const chunk of searches ? chunksOf(services, parts, typed) : []) {
    const record = chunk.find((candidate) => isIt(candidate as Row));
    if (record) return { key, record: showRecord(columns, record, typed), ...page };
  }
  if (searches && page.items.length === 0 && !page.cursor) {
    throw new NotFoundError(`No record has, or is known to have had, the key ${JSON.stringify(key)}.`);
  }
  return { key, ...page };
}

function readKey(text: string, keyColumns: string[], columns: string[]): Row {
  const given = objectIn(text);
  if (!given) {
    const [column, second] = keyColumns;
    if (column !== undefined && second === undefined) return { [column]: text };
    const example = Object.fromEntries((column ? keyColumns : columns.slice(0, 1)).map((name) => [name, "..."]));
    throw new InvalidFieldError(
      "key",
      `must be a JSON object such as ${JSON.stringify(example)}, as no one column is the key`,
    );
  }
  const unknown = Object.keys(given).find((column) => !columns.includes(column));
  if (unknown !== undefined)
    throw new InvalidFieldError("key", `"${unknown}" is not one of the columns: ${columns.join(", ")}`);
  const key = Object.entries(given).map(([column, value]) => [
    column,
    typeof value === "number" ? String(value) : value,
  ]);
  if (!key.some(([, value]) => value)) throw new InvalidFieldError("key", "must give some column a value");
  return Object.fromEntries(key);
}

function objectIn(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
