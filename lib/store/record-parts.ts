import type { Locale } from "../engine/values/index.ts";
import type { ColumnTypes } from "../format/column-types.ts";
import { sitePartition, sortable, stableId } from "./keys.ts";
import { isRepeated } from "./repeats.ts";
import type { Snapshot } from "./snapshots.ts";
import type { Entry, Key, Table } from "./table.ts";

/** One page's file of published records. A site serves a set of parts. */
export interface RecordPart {
  key: string;
  snapshot: string;
  columns: string[];
  /** Those of them that came from the records' links, and not from the page's wrapper. */
  joined?: string[];
  /** Absent where its records have no parsed values, as in the first release. */
  types?: ColumnTypes;
  /** What they were parsed by. */
  locale?: Locale;
  records: number;
  bytes: number;
  /** Changes whenever the file does. */
  digest: string;
  /** Of two uploads to one key, the greater wins. */
  order: string;
  wrapper?: number;
  /** The key's last snapshots under other wrapper versions, to fall back on if this one is rolled back. */
  fallbacks?: string[];
  /** With `appendOnly`, on an upload's part or a run's last: the earlier records that are served after it. */
  kept?: KeptRecords;
}

export interface KeptRecords extends Omit<RecordPart, "snapshot" | "order" | "fallbacks" | "kept"> {
  /** The file that this one replaced, which a reader may still be in. */
  previous?: string;
}

/** The pages of one run, or, without `run`, each uploaded key's latest. */
export interface RecordSet {
  site: string;
  run?: string;
}

export interface PlacedPart extends RecordPart {
  /** Its place in the set. */
  position: string;
}

/** Keeps uploads in the order of their names within the 1,024 bytes of a sort key. */
const NAME_CHARACTERS = 150;
const MAX_FALLBACKS = 20;

const setPrefix = ({ run }: RecordSet): string => (run === undefined ? "part#uploads#" : `part#run#${run}#`);

function partKey({ site, origin }: Snapshot): Key {
  const pk = sitePartition(site);
  if (origin.kind === "run") return { pk, sk: setPrefix({ site, run: origin.run }) + sortable(origin.page) };
  if (origin.kind === "crawl") throw new Error("Crawled pages have no records.");
  const name = [...origin.key].slice(0, NAME_CHARACTERS).join("");
  return { pk, sk: `${setPrefix({ site })}${name} ${stableId(origin.key)}` };
}

/**
 * Puts a page's part in its set, unless a later upload to the same key is there.
 * @param isVacant The place is most likely empty, which saves reading it.
 */
export async function placePart(
  table: Table,
  snapshot: Snapshot,
  part: RecordPart,
  { keeps = true, isVacant = false } = {},
): Promise<void> {
  if (isVacant && (await table.create(partKey(snapshot), part))) return;
  await table.change<RecordPart>(partKey(snapshot), (current) => {
    const next = successor(current, part);
    return next && { ...next, kept: keeps ? current?.kept : undefined };
  });
}

/** As `placePart`, with other kept records. False, and nothing written, if the place no longer holds `expected`. */
export async function replacePart(
  table: Table,
  snapshot: Snapshot,
  expected: RecordPart | undefined,
  part: RecordPart,
  kept: KeptRecords | undefined,
): Promise<boolean> {
  const isAlike = (a: RecordPart | undefined, b: RecordPart | undefined): boolean =>
    a?.snapshot === b?.snapshot && a?.kept?.key === b?.kept?.key;
  const next = { ...(successor(expected, part) ?? expected ?? part), kept };
  const placed = await table.change<RecordPart>(partKey(snapshot), (current) =>
    isAlike(current, expected) ? next : undefined,
  );
  return isAlike(placed, next);
}

function successor(current: RecordPart | undefined, part: RecordPart): RecordPart | undefined {
  if (!current) return part;
  if (current.order > part.order) return undefined;
  const { fallbacks = [] } = current;
  const isFallback = current.records > 0 && current.snapshot !== part.snapshot && current.wrapper !== part.wrapper;
  return { ...part, fallbacks: isFallback ? [...fallbacks, current.snapshot].slice(-MAX_FALLBACKS) : fallbacks };
}

/** To the set's last part, and to no other that an earlier try gave them to. */
export async function attachKept(table: Table, set: RecordSet, kept: KeptRecords | undefined): Promise<void> {
  let isLast = true;
  for await (const entry of table.all<RecordPart>({
    pk: sitePartition(set.site),
    prefix: setPrefix(set),
    descending: true,
  })) {
    const own = isLast ? kept : undefined;
    if (own || entry.value.kept)
      await table.change<RecordPart>({ pk: entry.pk, sk: entry.sk }, (part) => part && { ...part, kept: own });
    isLast = false;
  }
}

export function getPart(table: Table, snapshot: Snapshot): Promise<RecordPart | undefined> {
  return table.get<RecordPart>(partKey(snapshot));
}

export async function isServedUpload(table: Table, snapshot: Snapshot): Promise<boolean> {
  return (await getPart(table, snapshot))?.snapshot === snapshot.id;
}

/** Empties a page's part, and gives the snapshots that may take its place. */
export async function vacatePart(table: Table, snapshot: Snapshot): Promise<string[]> {
  const part = await table.change<RecordPart>(partKey(snapshot), (current) =>
    current?.snapshot === snapshot.id ? { ...current, records: 0, bytes: 0, order: "" } : undefined,
  );
  const { fallbacks = [] } = part?.snapshot === snapshot.id ? part : {};
  return fallbacks.filter((id) => id !== snapshot.id);
}

/** From the part at `position` on. */
export async function* partsOf(table: Table, set: RecordSet, position = ""): AsyncGenerator<PlacedPart> {
  const prefix = setPrefix(set);
  for await (const entry of table.all<RecordPart>({
    pk: sitePartition(set.site),
    prefix,
    from: position,
    limit: 200,
  })) {
    yield { ...entry.value, position: entry.sk.slice(prefix.length) };
  }
}

/** The records in a set's first parts, and whether it has more parts than that. */
export async function sumRecords(
  table: Table,
  set: RecordSet,
  maxParts: number,
  { withKept = true } = {},
): Promise<{ records: number; more?: boolean }> {
  let [records, parts] = [0, 0];
  const range = { pk: sitePartition(set.site), prefix: setPrefix(set), limit: maxParts + 1 };
  for await (const { value } of table.all<RecordPart>(range)) {
    if (++parts > maxParts) return { records, more: true };
    records += value.records + (withKept ? (value.kept?.records ?? 0) : 0);
  }
  return { records };
}

/** Forgets a run's set that is no longer served, unless its repeats are copied from it. Its files stay, as history. */
export async function deleteParts(table: Table, set: Required<RecordSet>): Promise<void> {
  if (await isRepeated(table, set)) return;
  const entries: Entry<RecordPart>[] = [];
  for await (const entry of table.all<RecordPart>({ pk: sitePartition(set.site), prefix: setPrefix(set) })) {
    entries.push(entry);
  }
  await table.deleteMany(entries);
}
