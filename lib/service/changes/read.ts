import { type ChangeSet, changeSetsOf, changesKey } from "../../store/changes.ts";
import { BadCursorError, fromCursor, type Paged, toCursor } from "../../store/cursor.ts";
import type { Owner } from "../../store/owner.ts";
import type { Objects, Services } from "../ports.ts";
import { totalOf } from "./compare.ts";
import type { Change } from "./diff.ts";
import { readLines } from "./lines.ts";

export interface DatedChange extends Change {
  run: string;
  at: string;
}

export interface ChangeQuery {
  /** Only this run's. */
  run?: string;
  /** Only those of later runs. */
  after?: string;
  type?: Change["type"];
  only?(change: Change): boolean;
  limit: number;
  cursor?: string;
}

/** Well within Lambda's 6 MB, even once escaped into its answer. */
const MAX_PAGE_BYTES = 2 * 1024 * 1024;
/** Well within the API's 30 seconds. */
const MAX_SEARCHED_BYTES = 64 * 1024 * 1024;
/** Each is a request to the bucket. */
const MAX_SETS_A_PAGE = 100;

/** The newest run's first; within a run, in the list's order, with removals last. */
export async function readChanges(
  { table, objects }: Services,
  owner: Owner,
  query: ChangeQuery,
): Promise<Paged<DatedChange>> {
  const resume = query.cursor === undefined ? undefined : await readCursor(objects, owner, query.cursor);
  const items: DatedChange[] = [];
  let [bytes, searched, sets] = [0, 0, 0];
  for await (const set of changeSetsOf(table, owner, {
    from: query.run ?? query.after,
    to: query.run ?? resume?.run,
  })) {
    const { run, at } = set;
    if (run <= (query.after ?? "") || (query.type ? set[query.type] : totalOf(set)) === 0) continue;
    if (++sets > MAX_SETS_A_PAGE) return { items, cursor: toCursor(`${run} 0`) };
    for await (const { text, start } of readLines(
      objects,
      changesKey({ ...owner, run }),
      run === resume?.run ? resume.start : 0,
    )) {
      searched += text.length;
      if (searched > MAX_SEARCHED_BYTES) return { items, cursor: toCursor(`${run} ${start}`) };
      const change = JSON.parse(text) as Change;
      if ((query.type && change.type !== query.type) || query.only?.(change) === false) continue;
      bytes += Buffer.byteLength(text);
      const isFull = items.length >= query.limit || (bytes > MAX_PAGE_BYTES && items.length > 0);
      if (isFull) return { items, cursor: toCursor(`${run} ${start}`) };
      items.push({ run, at, ...change });
    }
  }
  return { items };
}

export async function firstChanges(
  objects: Objects,
  owner: Owner,
  { run }: ChangeSet,
  count: number,
): Promise<Change[]> {
  const changes: Change[] = [];
  for await (const { text } of readLines(objects, changesKey({ ...owner, run }))) {
    if (changes.push(JSON.parse(text) as Change) === count) break;
  }
  return changes;
}

async function readCursor(objects: Objects, owner: Owner, cursor: string): Promise<{ run: string; start: number }> {
  const [, run, offset] = /^([\w-]{1,64}) (\d{1,12})$/.exec(fromCursor(cursor)) ?? [];
  if (!run) throw new BadCursorError();
  const [key, start] = [changesKey({ ...owner, run }), Number(offset)];
  if (start === 0) return { run, start };
  if (start >= ((await objects.size(key)) ?? 0)) throw new BadCursorError();
  // From one byte earlier, a place that starts a line shows an empty line first.
  for await (const { text } of readLines(objects, key, start - 1)) {
    if (text === "") return { run, start };
    break;
  }
  throw new BadCursorError();
}
