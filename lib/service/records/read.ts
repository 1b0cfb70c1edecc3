import { BadCursorError } from "../../store/cursor.ts";
import { sitePrefix } from "../../store/keys.ts";
import { type PlacedPart, partsOf, type RecordSet } from "../../store/record-parts.ts";
import { type Site, standInOf } from "../../store/sites.ts";
import { ConflictError } from "../errors.ts";
import type { Services } from "../ports.ts";
import { asText } from "../typed/annex.ts";
import type { StoredRecord } from "./publish.ts";
import { type ViewedPart, viewParts, viewRecord } from "./view.ts";

export type RecordSource = "run" | "uploads";

export interface RecordsPage {
  columns: string[];
  records: StoredRecord[];
  cursor?: string;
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

export async function* allRecords(services: Services, site: Site): AsyncGenerator<StoredRecord> {
  const { table } = services;
  for await (const part of viewParts(table, site, partsOf(table, recordSet(site)))) yield* recordsOf(services, part);
}

export async function* recordsOf(services: Services, part: ViewedPart): AsyncGenerator<StoredRecord> {
  for await (const line of linesOf(services, part, 0)) yield viewRecord(part, JSON.parse(line.toString()));
}

export async function readRecords(
  services: Services,
  site: Site,
  { source, limit, cursor }: { source?: RecordSource; limit: number; cursor?: string },
): Promise<RecordsPage> {
  const [run, position, digest, start] = cursor ? readPlace(cursor) : [recordSet(site, source).run ?? null, "", "", 0];
  if (cursor && run !== null && run !== recordSet(site).run && run !== site.published?.previous) {
    throw new ConflictError("Later runs have replaced the records that this cursor was reading. Start again.");
  }
  const columns = new Set<string>();
  const records: StoredRecord[] = [];
  const answer = (place?: Place): RecordsPage => {
    const names = columns.size > 0 ? [...columns] : site.layout.columns;
    const filled = records.map((record) => withColumns(names, record));
    return {
      columns: names,
      records: filled,
      cursor: place && Buffer.from(JSON.stringify(place)).toString("base64url"),
    };
  };
  let [bytes, parts] = [0, 0];
  const stored = partsOf(services.table, { site: site.name, run: run ?? undefined }, position);
  for await (const part of viewParts(services.table, site, stored)) {
    // A file that was written again is read from its start, since offsets into the old one mean nothing.
    let offset = part.position === position && part.digest === digest && start < part.bytes ? start : 0;
    const isFull = () => records.length >= limit || bytes >= PAGE.bytes;
    if (isFull() || ++parts > PAGE.parts) return answer([run, part.position, part.digest, offset]);
    for (const column of part.columns) columns.add(column);
    for await (const line of linesOf(services, part, offset)) {
      if (isFull()) return answer([run, part.position, part.digest, offset]);
      records.push(viewRecord(part, parseLine(line, offset > 0 && records.length === 0)));
      offset += line.length + 1;
      bytes += line.length;
    }
  }
  return answer();
}

/** Pages extracted by different wrapper versions may lack each other's columns. */
export function withColumns(columns: string[], record: StoredRecord): StoredRecord {
  return { ...Object.fromEntries(columns.map((column) => [column, null])), ...asText(record) };
}

function parseLine(line: Buffer, isAtCursor: boolean): StoredRecord {
  try {
    return JSON.parse(line.toString());
  } catch (error) {
    throw isAtCursor ? new BadCursorError() : error;
  }
}

function readPlace(cursor: string): Place {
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
