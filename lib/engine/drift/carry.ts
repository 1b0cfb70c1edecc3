import { type PageInput, parsePage } from "../dom/page.ts";
import { isItemWrapper } from "../records/item/read.ts";
import { readRecords } from "../records/read.ts";
import { moveRules, type Successors } from "../records/rules/move.ts";
import { Table } from "../records/rules/table.ts";
import type { Column, Reading, Wrapper } from "../schema/types.ts";
import { readWrapper } from "../schema/validate.ts";
import { inspectPage } from "./examine.ts";
import { relearnItem } from "./item/repair.ts";
import { LIKELY } from "./matching.ts";
import { layOver } from "./successors.ts";

/**
 * Gives a wrapper newly learned from a page the columns and rules of an older one. Fields are matched as in a repair,
 * but nobody is asked: a column with no likely match is looked for by its name, and failing that is null.
 */
export function carryRules(old: Wrapper, learned: Wrapper, input: PageInput): Wrapper {
  const page = parsePage(input);
  const [before, after] = [readWrapper(old), readWrapper(learned)];
  const reading = readRecords(after, page);
  if (JSON.stringify(before.records) === JSON.stringify(after.records))
    return moveRules(before, after, reading, new Map(after.fields.map(({ id }) => [id, [id]])));
  if (isItemWrapper(before) && isItemWrapper(after)) return relearnItem(before, [page], {}).wrapper ?? after;
  // A list and an item share no markup, so columns go from one to the other by their names alone.
  if (isItemWrapper(before) || isItemWrapper(after))
    return moveRules(
      { ...before, columns: before.columns.map((column) => ({ ...column, fields: [] })) },
      after,
      reading,
      new Map(),
    );
  const { matches } = layOver(inspectPage(before, page), after.records, reading);
  const likely = [...matches].filter(([, { margin }]) => margin >= LIKELY);
  const ids = new Map(likely.map(([{ field }, { next }]) => [field.id, next.parts]));
  const carried = carry(before, after, reading, ids);
  const columns = before.columns.map((column, n) =>
    carried.columns[n]?.fields.length ? column : { ...column, fields: [] },
  );
  return carry({ ...before, columns }, after, reading, ids);
}

/** A learned pattern suits only the field that it was learned on, so its column is looked for again where it fails. */
export function carry<W extends Wrapper>(old: Wrapper, learned: W, reading: Reading, ids: Successors): W {
  const carried = moveRules(old, learned, reading, ids);
  const table = new Table(carried, reading);
  const hasFailed = (column: Column, n: number): boolean => {
    const next = carried.columns[n] as Column;
    if (column.pattern !== undefined) return Boolean(column.part) && table.texts(next).every((text) => text === null);
    // The reverse: a value that stood alone may now lie inside a larger one.
    return learned.columns.some(
      ({ meaning, part, fields }) => part && meaning === column.meaning && fields.includes(next.fields[0] ?? ""),
    );
  };
  const failed = old.columns.filter(hasFailed);
  if (failed.length === 0) return carried;
  const columns = old.columns.map((column) => (failed.includes(column) ? { ...column, fields: [] } : column));
  const freed = failed
    .flatMap(({ fields }) => fields)
    .filter((id) => !columns.some(({ fields }) => fields.includes(id)));
  return moveRules({ ...old, columns }, learned, reading, new Map([...ids].filter(([id]) => !freed.includes(id))));
}
