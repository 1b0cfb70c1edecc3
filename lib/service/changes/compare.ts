import type { Announcement } from "../../store/announcements.ts";
import { baselineKey, type ChangeCounts, type ChangeSet, changesKey } from "../../store/changes.ts";
import { presentName } from "../../store/columns.ts";
import { stableId } from "../../store/keys.ts";
import type { Site } from "../../store/sites.ts";
import type { Services } from "../ports.ts";
import { localeOf } from "../typed/tables.ts";
import { type Change, type DiffOptions, diffRecords, type Listing } from "./diff.ts";
import { knownRecords } from "./known.ts";
import { writeLines } from "./lines.ts";

export interface Comparison {
  key: string[];
  /** Absent for a site's first run. */
  changes?: ChangeCounts;
  reasons: string[];
}

/** Writes a run's changes and the next baseline. Nothing points to either until the run is published. */
export async function compareRun(
  services: Services,
  site: Site,
  run: string,
  listing: Listing,
  complete: boolean,
): Promise<Comparison> {
  const { objects } = services;
  const { name, layout } = site;
  const known = await knownRecords(services, site);
  const options = diffOptions(site, complete);
  const { changes, baseline } = diffRecords(known, listing, options);
  const { records, ...header } = baseline;
  await writeLines(objects, baselineKey({ site: name, run }), [{ ...header, revision: layout.revision }, ...records]);
  if (changes.length > 0) await writeLines(objects, changesKey({ site: name, run }), changes);
  return { key: baseline.key, changes: known && countChanges(changes), reasons: misnamed(site, listing.columns) };
}

/** A sentence for each column that the site compares by, or ignores, and does not have. */
export function misnamed(site: Site, columns: string[]): string[] {
  const { key = [], ignore = [] } = diffOptions(site, true);
  return [...key, ...ignore]
    .filter((column) => !columns.includes(column))
    .map((column) => `The site's key or ignore setting names "${column}", which is not a column.`);
}

export function diffOptions({ settings, layout }: Site, complete: boolean): DiffOptions {
  const present = (columns: string[]): string[] => columns.map((column) => presentName(layout, column));
  return {
    complete: complete && !settings.appendOnly,
    key: settings.key === undefined ? layout.key : present([settings.key].flat()),
    ignore: present(settings.ignore ?? []),
    locale: localeOf(settings),
  };
}

/** @param records How many the site has now. */
export function changesNews(
  site: string,
  set: ChangeCounts & Pick<ChangeSet, "run" | "at"> & Partial<Pick<ChangeSet, "since" | "key">>,
  records: number,
): Announcement {
  const { run, since, at, key, added, changed, removed } = set;
  const summary = `The records of ${site} changed: ${describeCounts(set)}.`;
  const detail = { run, since, added, changed, removed, records, key };
  return { id: stableId(site, run, "changes"), type: "changes", site, at, summary, detail };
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

export function countChanges(changes: Change[]): ChangeCounts {
  const counts = { added: 0, changed: 0, removed: 0 };
  for (const { type } of changes) counts[type]++;
  return counts;
}
