// A dataset's changes are its sites' changes, less those that duplicates hide. Comparing two of its tables would not
// do: only a site knows that a run was cut short, or that a person changed a column.
import type { Row } from "../../engine/records/index.ts";
import { changeSetsOf, changesKey } from "../../store/changes.ts";
import type { TableFile } from "../../store/datasets.ts";
import { type Change, changed } from "../changes/diff.ts";
import { readLines } from "../changes/lines.ts";
import type { Objects, Services } from "../ports.ts";
import { cellSignature, identityOf, pick } from "../records/cells.ts";
import { withoutProvenance } from "../typed/annex.ts";
import type { Contribution } from "./members.ts";
import { type DatasetRecord, recordsIn } from "./merge.ts";

export interface DatasetChange extends Change {
  site: string;
}

export interface SiteChanges {
  site: string;
  /** Oldest first. */
  changes: Change[];
  /** See `Member.seen`. */
  seen: string | undefined;
}

/** What a site has reported since it joined, and the dataset has not taken over. */
export async function newChanges({ table, objects }: Services, { member, site }: Contribution): Promise<SiteChanges> {
  const { seen = "", joinedAt } = member;
  const runs = new Set<string>();
  // A run is served a moment before its changes are listed.
  const { last } = site.runs;
  if (last?.published && last.changes && last.id > seen && last.finishedAt >= joinedAt) runs.add(last.id);
  for await (const { run, at } of changeSetsOf(table, { site: site.name }, { from: seen })) {
    if (at < joinedAt) break;
    if (run > seen && !site.runs.line.some((turn) => turn.run === run && !turn.settled)) runs.add(run);
  }
  const changes: Change[] = [];
  const sorted = [...runs].sort();
  for (const run of sorted) {
    for await (const { text } of readLines(objects, changesKey({ site: site.name, run })))
      changes.push(JSON.parse(text));
  }
  return { site: site.name, changes, seen: sorted.at(-1) ?? member.seen };
}

/** @param dropped The identities of the records that their sites no longer serve. */
export async function datasetChanges(
  objects: Objects,
  reported: SiteChanges[],
  dropped: string[],
  [before, after]: [TableFile | undefined, TableFile],
  key: string[],
): Promise<DatasetChange[]> {
  const touched = new Set([
    ...dropped,
    ...reported.flatMap(({ changes }) => changes.map(({ record }) => identityOf(record, key))),
  ]);
  touched.delete("");
  const [old, now] = await Promise.all([lookUp(objects, before, key, touched), lookUp(objects, after, key, touched)]);
  const takeovers = dropped.flatMap((identity) => {
    const [was, is] = [old.get(identity), now.get(identity)];
    return was && is ? takeover(was, is, key, after.columns) : [];
  });
  const replaced = new Set<string>();
  const own = reported.flatMap(({ site, changes }) =>
    changes.flatMap((change) => {
      const identity = identityOf(change.record, key);
      if (!identity) return fromSite(site, change);
      const [was, is] = [old.get(identity), now.get(identity)];
      if ([was, is].some((row) => row && row._site !== site)) return [];
      if (was && is && replacesRow(change, was, is, after.columns)) {
        return !replaced.has(identity) && replaced.add(identity) ? takeover(was, is, key, after.columns) : [];
      }
      return reachesTable(change, [was, is], after.columns)
        ? fromSite(site, { ...change, key: pick(change.record, key) })
        : [];
    }),
  );
  return [...takeovers, ...own];
}

/** The sites whose records some changes show. */
export function sitesIn(changes: DatasetChange[]): string[] {
  return [...new Set(changes.flatMap(({ site, before }) => [site, String(before?._site ?? site)]))];
}

/** Whether a listing's coming or going has put another of the same site in the table, as when a job is posted anew. */
function replacesRow({ type, record }: Change, was: Row, is: Row, columns: string[]): boolean {
  if (type === "changed" || differences(was, is, columns).length === 0) return false;
  return differences(type === "added" ? is : was, record, columns).length === 0;
}

/**
 * What happens to a second listing on the same site does not. An upload's changes are found after it is served, so the
 * former table may show them already.
 */
function reachesTable({ type, record, before = {} }: Change, [was, is]: [Row?, Row?], columns: string[]): boolean {
  if (type === "added") return !was || differences(was, record, columns).length === 0;
  if (type === "removed") return !is;
  if (!was || !is) return true;
  const concerned = columns.filter((column) => Object.hasOwn(before, column));
  const isServed = (row: Row): boolean => differences(row, is, concerned).length === 0;
  return !isServed(was) || isServed(record) || isServed(before);
}

/** The record has been dropped, and a copy takes its place. */
function takeover(was: DatasetRecord, is: DatasetRecord, key: string[], columns: string[]): DatasetChange {
  const change = changed(withoutProvenance(was), withoutProvenance(is), key, differences(was, is, columns));
  const formerSite = was._site !== is._site && { _site: was._site };
  return fromSite(is._site, { ...change, before: { ...change.before, ...formerSite } });
}

function fromSite(site: string, change: Change): DatasetChange {
  return { site, ...change, record: { ...change.record, _site: site } };
}

function differences(a: Row, b: Row, columns: string[]): string[] {
  return columns.filter((column) => cellSignature(a, column) !== cellSignature(b, column));
}

async function lookUp(objects: Objects, file: TableFile | undefined, key: string[], wanted: Set<string>) {
  const found = new Map<string, DatasetRecord>();
  if (wanted.size === 0) return found;
  for await (const record of recordsIn(objects, file)) {
    const identity = identityOf(record, key);
    if (wanted.has(identity)) found.set(identity, record);
  }
  return found;
}
