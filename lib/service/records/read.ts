import type { TypedRow } from "../../engine/records/index.ts";
import type { Locale } from "../../engine/values/index.ts";
import { type ColumnTypes, mergeTypes } from "../../format/column-types.ts";
import { BadCursorError } from "../../store/cursor.ts";
import { sitePrefix } from "../../store/keys.ts";
import { type PlacedPart, partsOf, type RecordSet } from "../../store/record-parts.ts";
import { type Site, standInOf } from "../../store/sites.ts";
import { ConflictError } from "../errors.ts";
import type { Services } from "../ports.ts";
import { asText, asTyped } from "../typed/annex.ts";
import { doubtsAbout, parseAgain, showTypes } from "../typed/tables.ts";
import type { Provenance, StoredRecord } from "./publish.ts";
import { isShown, type ViewedPart, viewParts, viewRecord } from "./view.ts";

export type RecordSource = "run" | "uploads";

type ShownRecord = TypedRow & Provenance;

export interface PageWish {
  typed?: boolean;
  limit: number;
  cursor?: string;
}

export interface RecordsPage {
  columns: string[];
  types?: ColumnTypes;
  records: ShownRecord[];
  cursor?: string;
  warnings?: string[];
}

/** Where a reader stopped. It names its run, so that paging stays in that run when a newer one is published. */
type Place = [run: string | null, position: string, digest: string, offset: number];

/** What one answer may hold and read, well inside Lambda's 6 MB and the API's 30 seconds. */
const PAGE = { bytes: 2_000_000, parts: 100 };
const NEWLINE = 0x0a;

/** By default the last good run's records if there was one, else each uploaded key's latest. */
export function recordSet(site: Site, source?: RecordSource): RecordSet {
  if (source === "uploads") return { site: site.name };
  const { run } = standInOf(site) ?? site.published ?? {};
  return { site: site.name, run: run ?? (site.published || source === "run" ? "none" : undefined) };
}

/** As the pages list them, and so without those that `appendOnly` has kept. */
export async function* allRecords(services: Services, site: Site): AsyncGenerator<StoredRecord> {
  for await (const part of viewParts(services, site, partsOf(services.table, recordSet(site)))) {
    if (!part.isKept) yield* recordsOf(services, part, true);
  }
}

/** @param parsed Whether their annex must be complete, and true to the site's locale. */
export async function* recordsOf(services: Services, part: ViewedPart, parsed: boolean): AsyncGenerator<StoredRecord> {
  if (parsed && part.parseBy) return yield* await parsedNow(services, part, part.parseBy);
  for await (const line of linesOf(services, part, 0)) {
    const record = JSON.parse(line.toString());
    if (isShown(part, record)) yield viewRecord(part, record);
  }
}

/** A whole part at once, since a column's values settle each other. */
async function parsedNow(services: Services, part: ViewedPart, locale: Locale): Promise<StoredRecord[]> {
  const records: StoredRecord[] = [];
  for await (const record of recordsOf(services, part, false)) records.push(record);
  const [fetchedAt, another] = new Set(records.map(({ _fetched_at }) => _fetched_at));
  return parseAgain(records, part.types ?? {}, part.locale, locale, another ? undefined : fetchedAt);
}

export async function readRecords(
  services: Services,
  site: Site,
  { source, ...wish }: PageWish & { source?: RecordSource },
): Promise<RecordsPage> {
  const { cursor } = wish;
  const place: Place = cursor ? readPlace(cursor) : [recordSet(site, source).run ?? null, "", "", 0];
  const [run, position] = place;
  if (cursor && run !== null && run !== recordSet(site).run && run !== site.published?.previous) {
    throw new ConflictError("Later runs have replaced the records that this cursor was reading. Start again.");
  }
  const stored = partsOf(services.table, { site: site.name, run: run ?? undefined }, position);
  return pageOf(services, viewParts(services, site, stored), place, wish, site.layout.columns);
}

/** @param known The columns of a page with no parts. */
export async function pageOf(
  services: Services,
  viewed: AsyncIterable<ViewedPart> | ViewedPart[],
  [run, position, digest, start]: Place,
  { limit, typed = false }: PageWish,
  known: string[],
): Promise<RecordsPage> {
  const parts: ViewedPart[] = [];
  const records: StoredRecord[] = [];
  const answer = (place?: Place): RecordsPage => {
    const columns = parts.length > 0 ? [...new Set(parts.flatMap((part) => part.columns))] : known;
    const types = typed ? mergeTypes(parts.map((part) => part.types)) : undefined;
    const warnings = types ? doubtsAbout(records, types) : [];
    return {
      columns,
      types: types && showTypes(types),
      records: records.map((record) => showRecord(columns, record, typed)),
      cursor: place && Buffer.from(JSON.stringify(place)).toString("base64url"),
      warnings: warnings.length > 0 ? warnings : undefined,
    };
  };
  let bytes = 0;
  for await (const part of viewed) {
    if (part.position === position && part.kept?.digest === digest) continue;
    // A file that was written again is read from its start, since offsets into the old one mean nothing.
    let offset = part.position === position && part.digest === digest && start < part.bytes ? start : 0;
    const isFull = () => records.length >= limit || bytes >= PAGE.bytes;
    if (isFull() || parts.push(part) > PAGE.parts) return answer([run, part.position, part.digest, offset]);
    const parsed = typed && part.parseBy ? await parsedNow(services, part, part.parseBy) : [];
    const byPlace = new Map(parsed.map((record) => [placeOf(record), record]));
    for await (const line of linesOf(services, part, offset)) {
      if (isFull()) return answer([run, part.position, part.digest, offset]);
      const record = parseLine(line, offset > 0 && records.length === 0);
      if (isShown(part, record)) records.push(byPlace.get(placeOf(record)) ?? viewRecord(part, record));
      offset += line.length + 1;
      bytes += line.length;
    }
  }
  return answer();
}

const placeOf = ({ _snapshot, _position }: StoredRecord): string => `${_snapshot} ${_position}`;

/** Pages extracted by different wrapper versions may lack each other's columns. */
export function withColumns(columns: string[], record: StoredRecord): StoredRecord {
  return { ...Object.fromEntries(columns.map((column) => [column, null])), ...record };
}

/** As users get it: with its texts, or typed. */
export function showRecord(columns: string[], record: StoredRecord, typed: boolean): ShownRecord {
  return (typed ? asTyped : asText)(withColumns(columns, record)) as ShownRecord;
}

function parseLine(line: Buffer, isAtCursor: boolean): StoredRecord {
  try {
    return JSON.parse(line.toString());
  } catch (error) {
    throw isAtCursor ? new BadCursorError() : error;
  }
}

export function readPlace(cursor: string): Place {
  let place: unknown;
  try {
    place = JSON.parse(Buffer.from(cursor, "base64url").toString());
  } catch {
    throw new BadCursorError();
  }
  const [run, position, digest, offset] = Array.isArray(place) ? place : [];
  const texts = [run ?? "", position, digest].every((part) => typeof part === "string");
  if (!texts || Buffer.byteLength(run + position) > 900 || !Number.isSafeInteger(offset) || offset < 0)
    throw new BadCursorError();
  return [run, position, digest, offset];
}

async function* linesOf({ objects }: Services, part: PlacedPart, start: number): AsyncGenerator<Buffer> {
  const stream = part.records > 0 ? await objects.stream(part.key, start) : undefined;
  let unfinished: Buffer[] = [];
  for await (const piece of stream ?? []) {
    let chunk = Buffer.from(piece.buffer, piece.byteOffset, piece.byteLength);
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE)) {
      yield Buffer.concat([...unfinished, chunk.subarray(0, end)]);
      unfinished = [];
      chunk = chunk.subarray(end + 1);
    }
    unfinished.push(chunk);
  }
}

/** Read from the bucket, since records outlive their snapshots. Today, if there are none from before. */
export async function firstRecordDay({ objects, now }: Services, { name }: Site): Promise<string> {
  const prefix = `${sitePrefix("records", name)}fetched_on=`;
  const today = now().toISOString().slice(0, 10);
  for await (const { key } of objects.list(prefix)) {
    return key < prefix + today ? key.slice(prefix.length, key.lastIndexOf("/")) : today;
  }
  return today;
}
