// Which of a run's changes an endpoint is told of.
import { compileCondition } from "../../engine/schema/index.ts";
import { isMoney } from "../../format/values.ts";
import { type ChangeCounts, changesKey } from "../../store/changes.ts";
import { presentName } from "../../store/columns.ts";
import { columnsOf, type Site } from "../../store/sites.ts";
import type { Change } from "../changes/diff.ts";
import { readLines } from "../changes/lines.ts";
import { showChange } from "../changes/show.ts";
import type { Services } from "../ports.ts";
import { CHANGE_TYPE, FORMER, watchedColumns } from "../sites/endpoints.ts";

export interface Selection {
  /** Of all that meet the condition. */
  counts: ChangeCounts;
  /** The first of them, as texts. */
  changes: Change[];
  /** In the order in which a person is shown them. */
  columns: string[];
}

/** Leaves a message under the 100 kB that many web frameworks take by default. */
const MAX_CHANGE_BYTES = 90_000;
/** Differs from every amount, and is neither more nor less than any. */
const INCOMPARABLE = Number.NaN;

export async function selectChanges(
  { objects }: Services,
  site: Site,
  run: string,
  where?: string,
): Promise<Selection> {
  const holds = where ? changeTest(site, where) : () => true;
  const counts = { added: 0, changed: 0, removed: 0 };
  const changes: Change[] = [];
  let bytes = 0;
  for await (const { text } of readLines(objects, changesKey({ site: site.name, run }))) {
    const change = JSON.parse(text) as Change;
    if (!holds(change)) continue;
    counts[change.type]++;
    if (bytes > MAX_CHANGE_BYTES) continue;
    const shown = showChange(change) as Change;
    bytes += Buffer.byteLength(JSON.stringify(shown));
    if (bytes <= MAX_CHANGE_BYTES) changes.push(shown);
  }
  return { counts, changes, columns: [...new Set([...(site.layout.leading ?? []), ...columnsOf(site)])] };
}

/** Why a condition cannot be tested on a site's records, if so. */
export function conditionFault(site: Site, where: string | undefined): string | undefined {
  const columns = columnsOf(site);
  const unknown = (where ? watchedColumns(where) : []).find(
    (name) => !columns.includes(presentName(site.layout, name)),
  );
  if (unknown === undefined || columns.length === 0) return undefined;
  return `The condition names "${unknown}", which is not one of the site's columns: ${columns.join(", ")}.`;
}

function changeTest(site: Site, where: string): (change: Change) => boolean {
  const { test } = compileCondition(where);
  const watched = watchedColumns(where);
  const present = watched.map((name) => presentName(site.layout, name));
  return (change) => {
    const { type, record, before } = showChange(change, true);
    const [now, then] = [record, type === "added" ? {} : { ...record, ...before }].map(
      (row) => new Map(Object.entries(row)),
    );
    const values = watched.flatMap((name, at) => {
      const [value, former] = [now, then].map((cells) => cells?.get(present[at] ?? name));
      const isOtherCurrency = isMoney(value) && isMoney(former) && value.currency !== former.currency;
      return [
        [name, value],
        [FORMER + name, isOtherCurrency ? INCOMPARABLE : former],
      ];
    });
    return test({ ...Object.fromEntries(values), [CHANGE_TYPE]: type });
  };
}
