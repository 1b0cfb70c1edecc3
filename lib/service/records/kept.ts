// With `appendOnly`, the records that have left a list are served after it, from one file that is written anew each
// time. It lies outside `records/`, where each of them already is, in the file of its own page.
import { createHash, randomUUID } from "node:crypto";
import type { Row } from "../../engine/records/index.ts";
import { mergeTypes } from "../../format/column-types.ts";
import { presentName, projection } from "../../store/columns.ts";
import { recordsKey, sitePrefix } from "../../store/keys.ts";
import { isRejected } from "../../store/layout.ts";
import {
  attachKept,
  getPart,
  type KeptRecords,
  partsOf,
  type RecordPart,
  replacePart,
} from "../../store/record-parts.ts";
import type { Site } from "../../store/sites.ts";
import { getSnapshot, type Snapshot } from "../../store/snapshots.ts";
import { backOff } from "../../store/table.ts";
import { getWrapper } from "../../store/wrappers.ts";
import type { Services } from "../ports.ts";
import { needRoom } from "../room.ts";
import { conform, renameColumns, storedLine } from "../typed/annex.ts";
import { localeOf } from "../typed/tables.ts";
import { signatureOf } from "./cells.ts";
import { findKey } from "./key.ts";
import type { StoredRecord } from "./publish.ts";
import { recordsOf } from "./read.ts";
import { type ViewedPart, viewParts } from "./view.ts";

/** What a list holds now. With no `key`, only the same record is the same. */
export interface Listed {
  columns: string[];
  records: Row[];
  key: string[];
}

const MAX_ROUNDS = 30;
const LINES_A_CHUNK = 500;

/** Gives a run that is about to be published all that the site serves and the run lacks. */
export async function keepForRun(services: Services, site: Site, run: string, listed: Listed): Promise<void> {
  const { published, settings, name } = site;
  if (!settings.appendOnly || !published) return;
  const former = await view(services, site, partsOf(services.table, { site: name, run: published.run }));
  const replaced = former.find(({ isKept }) => isKept);
  const kept = await writeKept(services, site, run, former, listed);
  await attachKept(services.table, { site: name, run }, kept && { ...kept, previous: replaced?.key });
  if (replaced?.previous) await services.objects.delete([replaced.previous]);
}

/** Puts a new upload's part in its set, together with what earlier uploads to its key had and it lacks. */
export async function placeUpload(services: Services, site: Site, snapshot: Snapshot, part: RecordPart): Promise<void> {
  const { table, objects } = services;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const current = await getPart(table, snapshot);
    const isRepeat = current?.snapshot === part.snapshot;
    const kept = !current || isRepeat ? current?.kept : await keepForUpload(services, site, current, part);
    const isPlaced = await replacePart(table, snapshot, current, part, kept);
    const unneeded = isPlaced ? current?.kept?.previous : kept?.key;
    if (unneeded && !isRepeat) await objects.delete([unneeded]);
    if (isPlaced) return;
    await backOff(round);
  }
  throw new Error(`Too many uploads at once to one key of ${site.name}.`);
}

async function keepForUpload(
  services: Services,
  site: Site,
  current: RecordPart,
  part: RecordPart,
): Promise<KeptRecords | undefined> {
  const placed = (...parts: RecordPart[]) =>
    view(
      services,
      site,
      parts.map((each) => ({ ...each, position: "" })),
    );
  const { kept, ...page } = current;
  // Uploads arrive in any order.
  const [newer, ...older] = current.order > part.order ? [page, { ...page, kept, records: 0 }, part] : [part, current];
  const [[latest], former] = [await placed(newer), await placed(...older)];
  const records = latest ? await all(recordsOf(services, latest, false)) : [];
  const columns = latest?.columns ?? site.layout.columns;
  const stated = [site.settings.key ?? site.layout.key ?? []].flat().map((column) => presentName(site.layout, column));
  const before = former[0] ? await all(recordsOf(services, former[0], false)) : [];
  const isStated = stated.length > 0 && stated.every((column) => columns.includes(column));
  const key = isStated ? stated : findKey({ columns, before: before as Row[], after: records as Row[] });
  const written = await writeKept(services, site, randomUUID(), former, { columns, records: records as Row[], key });
  return written && { ...written, previous: kept?.key };
}

/** @param former Newest first, which is also the order of the file. */
async function writeKept(
  services: Services,
  site: Site,
  id: string,
  former: ViewedPart[],
  listed: Listed,
): Promise<KeptRecords | undefined> {
  needRoom(
    services,
    "records",
    former.reduce((sum, { bytes }) => sum + bytes, 0),
  );
  const { layout } = site;
  const columns = [...new Set(former.flatMap((part) => part.columns))];
  const types = mergeTypes(former.map((part) => part.types));
  const shared = listed.columns.filter((column) => columns.includes(column));
  const identityOf = (record: object): string =>
    signatureOf(record as Row, listed.key) || `keyless ${signatureOf(record as Row, shared)}`;
  const known = new Set(listed.records.map(identityOf));
  const hash = createHash("sha256");
  let records = 0;
  async function* lines(): AsyncGenerator<string> {
    const chunk: string[] = [];
    for await (const source of sourcesOf(services, site, former)) {
      // Two records of one file may share a key, and then both stay.
      const [identities, contents] = [new Set<string>(), new Set<string>()];
      for await (const record of source) {
        const content = createHash("sha1")
          .update(signatureOf(record as Row, columns))
          .digest("base64");
        if (known.has(identityOf(record)) || contents.has(content)) continue;
        identities.add(identityOf(record));
        contents.add(content);
        const line = storedLine(conform(record, types));
        hash.update(line);
        records++;
        if (chunk.push(line) === LINES_A_CHUNK) yield chunk.splice(0).join("");
      }
      for (const identity of identities) known.add(identity);
    }
    yield chunk.join("");
  }
  const key = `${sitePrefix("state", site.name)}kept/${id}.jsonl`;
  const bytes = await services.objects.putStream(key, lines(), { contentType: "application/x-ndjson" });
  const others = columns.filter((column) => !layout.columns.includes(column));
  if (records === 0) return services.objects.delete([key]).then(() => undefined);
  return {
    ...{ key, records, bytes, columns, types },
    digest: hash.digest("hex").slice(0, 16),
    joined: others.length > 0 ? others : undefined,
    locale: localeOf(site.settings),
    wrapper: layout.active[0],
  };
}

/** The parts' records, and then, for kept ones that a rejected wrapper read, their pages' as they have been read again. */
async function* sourcesOf(
  services: Services,
  site: Site,
  parts: ViewedPart[],
): AsyncGenerator<AsyncIterable<StoredRecord> | StoredRecord[]> {
  const stands = ({ _wrapper }: StoredRecord): boolean => !isRejected(site.layout, _wrapper ?? undefined);
  const reread = new Map<string, ViewedPart>();
  async function* standing(part: ViewedPart): AsyncGenerator<StoredRecord> {
    for await (const record of recordsOf(services, { ...part, rejected: undefined }, true)) {
      if (stands(record)) yield record;
      else if (!reread.has(record._snapshot)) {
        const key = await pageFileOf(services, site, record);
        reread.set(record._snapshot, { ...part, key, names: undefined, rejected: undefined });
      }
    }
  }
  yield* parts.map(standing);
  for (const file of reread.values()) {
    const records = (await all(recordsOf(services, file, false))).filter(stands);
    const reader = records[0] && (await getWrapper(services.table, site.name, records[0]._wrapper ?? 0));
    const names = reader && projection(reader, site.layout);
    yield records.map((record) =>
      renameColumns(record, (column) => names?.get(column) ?? (file.joined?.includes(column) ? column : undefined)),
    );
  }
}

/** A record that was last served by a repeat has that run's time, and its file lies under its snapshot's. */
async function pageFileOf({ table }: Services, site: Site, { _snapshot, _fetched_at }: StoredRecord): Promise<string> {
  const snapshot = await getSnapshot(table, _snapshot);
  return recordsKey(snapshot ?? { site: site.name, id: _snapshot, fetchedAt: _fetched_at });
}

function view(services: Services, site: Site, parts: Parameters<typeof viewParts>[2]): Promise<ViewedPart[]> {
  return all(viewParts(services, site, parts));
}

async function all<T>(items: AsyncIterable<T>): Promise<T[]> {
  const found: T[] = [];
  for await (const item of items) found.push(item);
  return found;
}
