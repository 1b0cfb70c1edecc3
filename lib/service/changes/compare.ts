import type { Row } from "../../engine/schema/types.ts";
import { baselineKey, type ChangeCounts, changesKey } from "../../store/changes.ts";
import type { Site } from "../../store/sites.ts";
import type { Objects } from "../ports.ts";
import { type Change, diffRecords, type KnownRecords, type Listing } from "./diff.ts";
import { readLines, writeLines } from "./lines.ts";

export interface Comparison {
  key: string[];
  /** Absent for a site's first run. */
  changes?: ChangeCounts;
  reasons: string[];
}

/** Writes a run's changes and the next baseline. Nothing points to either until the run is published. */
export async function compareRun(
  objects: Objects,
  site: Site,
  run: string,
  listing: Listing,
  complete: boolean,
): Promise<Comparison> {
  const { name, settings, published } = site;
  const known = published && (await readKnownRecords(objects, baselineKey({ site: name, run: published.run })));
  const wanted = settings.key === undefined ? undefined : [settings.key].flat();
  const { changes, baseline } = diffRecords(known, listing, { complete, key: wanted, ignore: settings.ignore });
  const { records, ...header } = baseline;
  await writeLines(objects, baselineKey({ site: name, run }), [header, ...records]);
  if (changes.length > 0) await writeLines(objects, changesKey({ site: name, run }), changes);
  const unknown = [...(wanted ?? []), ...(settings.ignore ?? [])].filter((column) => !listing.columns.includes(column));
  return {
    key: baseline.key,
    changes: known && countChanges(changes),
    reasons: unknown.map((column) => `The site's key or ignore setting names "${column}", which is not a column.`),
  };
}

export function totalOf({ added, changed, removed }: ChangeCounts): number {
  return added + changed + removed;
}

/** Such as "2 added, 1 removed". */
export function describeCounts({ added, changed, removed }: ChangeCounts): string {
  const parts = Object.entries({ added, changed, removed }).flatMap(([type, count]) =>
    count ? `${count} ${type}` : [],
  );
  return parts.join(", ") || "no changes";
}

function countChanges(changes: Change[]): ChangeCounts {
  const counts = { added: 0, changed: 0, removed: 0 };
  for (const { type } of changes) counts[type]++;
  return counts;
}

/** Its first line is all but the records. */
async function readKnownRecords(objects: Objects, key: string): Promise<KnownRecords | undefined> {
  let baseline: KnownRecords | undefined;
  for await (const { text } of readLines(objects, key)) {
    if (baseline) baseline.records.push(JSON.parse(text) as Row);
    else baseline = { ...(JSON.parse(text) as KnownRecords), records: [] };
  }
  return baseline;
}
