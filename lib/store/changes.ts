import { sitePrefix } from "./keys.ts";
import { datasetPrefix, type Owner, partitionOf } from "./owner.ts";
import type { RunRef } from "./runs.ts";
import type { Key, Table, WriteOptions } from "./table.ts";

export interface ChangeCounts {
  added: number;
  changed: number;
  removed: number;
}

/** What one run changed. The changes themselves are lines of the object at `changesKey`. */
export interface ChangeSet extends ChangeCounts {
  run: string;
  /** The run that it was compared with. */
  since: string;
  at: string;
  key: string[];
  columns: string[];
  /** For a dataset's: the sites whose records it shows. */
  sites?: string[];
}

const PREFIX = "changes#";

export function changesKey(set: Owner & { run: string }): string {
  const folder = "site" in set ? sitePrefix("runs", set.site) : datasetPrefix("datasetChanges", set.dataset);
  return `${folder}${set.run}/changes.v1.jsonl`;
}

/** What the next run is compared with. */
export function baselineKey({ site, run }: RunRef): string {
  return `${sitePrefix("state", site)}baseline-${run}.v1.jsonl`;
}

const setKey = (owner: Owner, { run }: ChangeSet): Key => ({ pk: partitionOf(owner), sk: PREFIX + run });

export function putChangeSet(table: Table, owner: Owner, set: ChangeSet, options: WriteOptions): Promise<void> {
  return table.put(setKey(owner, set), set, options);
}

/** Leaves one that is there as it is. */
export async function addChangeSet(table: Table, owner: Owner, set: ChangeSet, options: WriteOptions): Promise<void> {
  await table.create(setKey(owner, set), set, options);
}

/** Newest first, between two runs that are both included. */
export async function* changeSetsOf(
  table: Table,
  owner: Owner,
  range: { from?: string; to?: string } = {},
): AsyncGenerator<ChangeSet> {
  const entries = table.all<ChangeSet>({
    pk: partitionOf(owner),
    prefix: PREFIX,
    descending: true,
    limit: 50,
    ...range,
  });
  for await (const { value } of entries) yield value;
}
