import type { Row } from "../../engine/schema/index.ts";
import type { Locale } from "../../engine/values/index.ts";
import type { ColumnTypes } from "../../format/column-types.ts";
import { cellOf, cellSignature, countShared, pick, signatureOf, signaturesOf } from "../records/cells.ts";
import { findKey, positionColumns } from "../records/key.ts";
import { renameColumns } from "../typed/annex.ts";
import { parseAgain } from "../typed/tables.ts";
import { type Movement, movements } from "./movement.ts";
import { isRespelled } from "./spelling.ts";

export const CHANGE_TYPES = ["added", "changed", "removed"] as const;

export interface Change {
  type: (typeof CHANGE_TYPES)[number];
  /** The key columns' values. */
  key: Row;
  /** As it is now, or, if removed, as it last was. */
  record: Row;
  /** For a changed record, the former values of the columns that changed. */
  before?: Row;
  /** Of those, the numbers and amounts. */
  moved?: Record<string, Movement>;
}

export interface Listing {
  columns: string[];
  records: Row[];
  types?: ColumnTypes;
  /** Columns that a verdict emptied on some page: what they hold on the site is not known. */
  emptied?: string[];
  /** The columns that came from links, and the detail wrappers in use. A record lacks such a cell while it is unknown. */
  joined?: { columns: string[]; wrappers: number[] };
  /** The version of the site's wrapper. */
  wrapper: number;
}

/** What is known to be on a site: the last run's records, then those that runs since have had no chance to see. */
export interface KnownRecords extends Listing {
  key: string[];
  positions: string[];
  /** What its values were parsed by. */
  locale?: Locale;
}

export interface DiffOptions {
  /** Whether a record that the listing lacks is really gone. */
  complete: boolean;
  key?: string[];
  ignore?: string[];
  locale?: Locale;
}

/** A list that is never read to its end would otherwise remember for ever. */
const MAX_UNSEEN_RECORDS = 100_000;

/** The first listing of a site only sets the baseline. */
export function diffRecords(
  known: KnownRecords | undefined,
  listing: Listing,
  options: DiffOptions,
): { changes: Change[]; baseline: KnownRecords } {
  const { locale } = options;
  const before = known && parsedAlike(followRenames(known, listing), listing, locale);
  const positions = positionColumns(listing.columns, listing.records);
  const compared = comparableColumns(before, listing).filter((column) => {
    const numbersBoth = positions.includes(column) && (before?.positions ?? positions).includes(column);
    return !numbersBoth && !options.ignore?.includes(column);
  });
  // A record must be known again while its detail page is failing.
  const isListed = (column: string): boolean => !listing.joined?.columns.includes(column);
  const key = options.key?.every((column) =>
    [listing, before ?? listing].every(
      ({ columns, emptied }) => columns.includes(column) && !emptied?.includes(column) && isListed(column),
    ),
  )
    ? options.key
    : findKey({
        columns: compared.filter(isListed),
        before: before?.records ?? [],
        after: listing.records,
        previous: before?.key,
      });
  if (!before) return { changes: [], baseline: { ...listing, key, positions, locale } };

  const { changes, unseen } = match(before.records, listing.records, key, compared);
  const removed = options.complete
    ? unseen.map((record): Change => ({ type: "removed", key: pick(record, key), record }))
    : [];
  const records = options.complete ? listing.records : listing.records.concat(unseen.slice(0, MAX_UNSEEN_RECORDS));
  return { changes: changes.concat(removed), baseline: { ...listing, records, key, positions, locale } };
}

/** Values that were read under another locale, or by a release that parsed none, are parsed again before they are compared. */
function parsedAlike(known: KnownRecords, { types = {} }: Listing, locale: Locale = {}): KnownRecords {
  return { ...known, records: parseAgain(known.records, types, known.locale, locale) };
}

/** A column that a new wrapper gained or lost, or that a verdict emptied, says nothing about the site. */
function comparableColumns(before: KnownRecords | undefined, listing: Listing): string[] {
  if (!before) return listing.columns;
  const isLost = (column: string, { records, emptied = [] }: Listing): boolean =>
    emptied.includes(column) ||
    (before.wrapper !== listing.wrapper &&
      records.length > 0 &&
      !records.some((record) => cellSignature(record, column)));
  // Only a person takes a detail wrapper out of use, and what a person did is no change on the site.
  const isReread = before.joined?.wrappers.some((version) => !listing.joined?.wrappers.includes(version));
  const reread = (isReread && listing.joined?.columns) || [];
  return listing.columns.filter(
    (column) =>
      before.columns.includes(column) &&
      !reread.includes(column) &&
      !isLost(column, before) &&
      !isLost(column, listing),
  );
}

/** Gives the baseline the listing's name for each column that holds the same values under a new one. */
function followRenames(before: KnownRecords, listing: Listing): KnownRecords {
  const fresh = listing.columns.filter((column) => !before.columns.includes(column));
  const names = new Map<string, string>();
  for (const column of before.columns.filter((name) => !listing.columns.includes(name))) {
    const values = signaturesOf(before.records, [column]);
    const at = fresh.findIndex((name) => {
      const others = signaturesOf(listing.records, [name]);
      return countShared(values, others) > Math.min(values.size, others.size) / 2;
    });
    if (at >= 0) names.set(column, fresh.splice(at, 1).join());
  }
  return names.size === 0 ? before : renamed(before, names);
}

export function renamed(before: KnownRecords, names: Map<string, string>): KnownRecords {
  const rename = (column: string): string => names.get(column) ?? column;
  return {
    ...before,
    columns: before.columns.map(rename),
    emptied: before.emptied?.map(rename),
    key: before.key.map(rename),
    positions: before.positions.map(rename),
    records: before.records.map((record) => renameColumns(record, rename)),
  };
}

/** Among records that share a key, equal ones pair up first and the rest in order. */
function match(before: Row[], after: Row[], key: string[], compared: string[]): { changes: Change[]; unseen: Row[] } {
  const counted = [...new Set([...key, ...compared])];
  const contentOf = (record: Row): string => signatureOf(record, counted);
  const identityOf = (record: Row): string => signatureOf(record, key) || `keyless ${contentOf(record)}`;
  // A record listed twice, as when a list moves on while it is being read, counts once.
  const [old, now] = [distinct(before, contentOf), distinct(after, contentOf)];
  const unseen = new Set([...old].filter(([content]) => !now.has(content)).map(([, record]) => record));
  const partners = new Map<string, Row[]>();
  for (const record of [...unseen].reverse()) {
    const group = partners.get(identityOf(record));
    if (group) group.push(record);
    else partners.set(identityOf(record), [record]);
  }
  const changes: Change[] = [];
  for (const [content, record] of now) {
    if (old.has(content)) continue;
    const partner = partners.get(identityOf(record))?.pop();
    if (partner) unseen.delete(partner);
    const differing = partner && compared.filter((column) => differs(partner, record, column));
    if (!differing) changes.push({ type: "added", key: pick(record, key), record });
    else if (differing.length > 0) changes.push(changed(partner, record, key, differing));
  }
  return { changes, unseen: [...unseen] };
}

export function changed(former: Row, record: Row, key: string[], columns: string[]): Change {
  const before = renameColumns(former, (column) => (columns.includes(column) ? column : undefined));
  const moved = movements(former, record, columns);
  return { type: "changed", key: pick(record, key), record, before, ...(moved && { moved }) };
}

/** A cell that was not known, as before its column existed, has not changed. Nor has one that is not known now. */
function differs(before: Row, after: Row, column: string): boolean {
  const isKnown = cellOf(before, column) !== undefined && cellOf(after, column) !== undefined;
  return (
    isKnown && cellSignature(before, column) !== cellSignature(after, column) && !isRespelled(before, after, column)
  );
}

function distinct(records: Row[], contentOf: (record: Row) => string): Map<string, Row> {
  return new Map(records.map((record) => [contentOf(record), record]));
}
