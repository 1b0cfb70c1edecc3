import type { Row } from "../../engine/records/index.ts";
import { baselineKey } from "../../store/changes.ts";
import { translation } from "../../store/columns.ts";
import { isRejected } from "../../store/layout.ts";
import type { Site } from "../../store/sites.ts";
import { renewServedRun } from "../ingest/republish.ts";
import type { Objects, Services } from "../ports.ts";
import { allRecords } from "../records/read.ts";
import { renameColumns, withoutProvenance } from "../typed/annex.ts";
import { loadVersion } from "../wrappers/versions.ts";
import { type KnownRecords, renamed } from "./diff.ts";
import { readLines } from "./lines.ts";

/** With the revision of the site's wrappers that they were read under. */
type Stored = KnownRecords & { revision?: number };

/**
 * What a run is compared with. Where a person has changed the wrappers since the last run, that is the last run as
 * today's wrappers read it: what a person did is no change on the site.
 */
export async function knownRecords(services: Services, site: Site): Promise<KnownRecords | undefined> {
  const { name, published, layout } = site;
  const stored = published && (await readStored(services.objects, baselineKey({ site: name, run: published.run })));
  if (!published || !stored) return undefined;
  if (stored.revision === layout.revision && (stored.wrapper === 0 || layout.active.includes(stored.wrapper)))
    return stored;

  const standIn = await renewServedRun(services, site);
  if (standIn && !standIn.run) return undefined;
  const served: Row[] = [];
  const joined = stored.joined?.columns ?? [];
  for await (const record of allRecords(services, { ...site, standIn })) {
    // A served record does not tell an empty detail from one that is not known.
    const isUnknown = (column: string): boolean => joined.includes(column) && record[column] === null;
    served.push(renameColumns(withoutProvenance(record), (column) => (isUnknown(column) ? undefined : column)));
  }
  const then = stored.wrapper === 0 ? layout : await loadVersion(services, site, stored.wrapper);
  const unseen = isRejected(layout, stored.wrapper) ? [] : stored.records.slice(published.records);
  const known = renamed({ ...stored, records: unseen }, translation(then, layout));
  const columns = [...layout.columns, ...joined].filter(
    (column) => served.length === 0 || served.some((record) => Object.hasOwn(record, column)),
  );
  return { ...known, columns, records: served.concat(known.records) };
}

/** Its first line is all but the records. */
async function readStored(objects: Objects, key: string): Promise<Stored | undefined> {
  let stored: Stored | undefined;
  for await (const { text } of readLines(objects, key)) {
    if (stored) stored.records.push(JSON.parse(text) as Row);
    else stored = { ...(JSON.parse(text) as Stored), records: [] };
  }
  return stored;
}
