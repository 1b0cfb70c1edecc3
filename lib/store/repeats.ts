import { sitePartition, sitePrefix } from "./keys.ts";
import type { RunRef } from "./runs.ts";
import type { Key, Table } from "./table.ts";

/** A run that found every page of the published run as it was, and so serves that run's records. */
export interface Repeat {
  run: string;
  /** Of its first page. */
  fetchedAt: string;
}

const PREFIX = "repeat#";
const prefixOf = ({ run }: RunRef): string => `${PREFIX}${run}#`;
const requestKey = ({ site, run }: RunRef): Key => ({ pk: sitePartition(site), sk: `recopy#${run}` });

/** The one file that has a repeat's records. */
export function repeatKey(site: string, { run, fetchedAt }: Repeat): string {
  return `${sitePrefix("records", site)}fetched_on=${fetchedAt.slice(0, 10)}/${run}.jsonl`;
}

/** It lasts as long as its file, and so outlives its run's item. */
export function putRepeat(table: Table, original: RunRef, repeat: Repeat): Promise<void> {
  return table.put({ pk: sitePartition(original.site), sk: prefixOf(original) + repeat.run }, repeat);
}

/** Newest first, from the run `latest` back. */
export async function* repeatsOf(table: Table, original: RunRef, latest?: string): AsyncGenerator<Repeat> {
  const range = { pk: sitePartition(original.site), prefix: prefixOf(original), to: latest, descending: true };
  for await (const { value } of table.all<Repeat>(range)) yield value;
}

export async function isRepeated(table: Table, original: RunRef): Promise<boolean> {
  const { items } = await table.query({ pk: sitePartition(original.site), prefix: prefixOf(original), limit: 1 });
  return items.length > 0;
}

/** The run from before a day, such as 2026-03-04, that was still repeated on it or later. */
export async function repeatedInto(table: Table, site: string, day: string): Promise<string | undefined> {
  // A run's id starts with its day and a T.
  const to = `${day.replaceAll("-", "")}S`;
  const { items } = await table.query<Repeat>({
    pk: sitePartition(site),
    prefix: PREFIX,
    to,
    descending: true,
    limit: 1,
  });
  return items.find(({ value }) => value.fetchedAt >= day)?.sk.split("#")[1];
}

/** When new copies of a run's records were last asked for. */
export function getRecopyTime(table: Table, original: RunRef): Promise<number | undefined> {
  return table.get(requestKey(original));
}

export function putRecopyTime(table: Table, original: RunRef, at: number): Promise<void> {
  return table.put(requestKey(original), at);
}
