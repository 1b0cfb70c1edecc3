import type { PlacedPair } from "../../grid/pairs.ts";
import { remembering } from "../../text/remember.ts";

/** How the page's tpGrid differs from the one that the wrapper was learned on. */
export interface GridDiff {
  /** How many records each page has. */
  records: { before: number; after: number };
  /** Rows inside the records. */
  data: AreaDiff;
  /** Rows of the rest of the page. */
  elsewhere: AreaDiff;
}

export interface AreaDiff {
  /** How many distinct tagSets both grids have. */
  shared: number;
  /** Longest rows first. */
  removed: DiffRow[];
  added: DiffRow[];
}

export interface DiffRow {
  /** Such as `</a></td><td>×2`. */
  tagSet: string;
  /** The row's length: how many texts follow this tagSet. */
  count: number;
  /** The start of the first of those texts. */
  sample: string;
}

/** An area's grid as a wrapper stores it. */
export interface AreaGrid {
  /** The longest rows, as tagSet, length and sample. */
  rows: [string, number, string][];
  /** Hashes of the other rows' tagSets. */
  rest: string;
}

const STORED_ROWS = 24;
const HASHED_ROWS = 400;
const SHOWN_ROWS = 12;
const SAMPLE_LENGTH = 24;
const TAGSET_LENGTH = 160;

export function storeGrid(pairs: readonly PlacedPair[]): AreaGrid {
  const rows = rowsOf(pairs);
  const rest = rows.slice(STORED_ROWS, HASHED_ROWS).map(({ tagSet }) => hashText(tagSet));
  return {
    rows: rows.slice(0, STORED_ROWS).map(({ tagSet, count, sample }) => [tagSet, count, sample]),
    rest: rest.join(" "),
  };
}

export function diffArea(before: AreaGrid, pairs: readonly PlacedPair[]): AreaDiff {
  const now = rowsOf(pairs);
  const present = new Set(now.map(({ tagSet }) => tagSet));
  const known = hashesOf(before);
  const added = now.slice(0, HASHED_ROWS).filter(({ tagSet }) => !known.has(hashText(tagSet)));
  const removed = before.rows.filter(([tagSet]) => !present.has(tagSet));
  return {
    shared: Math.min(now.length, HASHED_ROWS) - added.length,
    removed: removed.slice(0, SHOWN_ROWS).map(([tagSet, count, sample]) => ({ tagSet, count, sample })),
    added: added.slice(0, SHOWN_ROWS),
  };
}

/** The share of some pairs whose tagSets an area had. */
export function familiarShare(before: AreaGrid, pairs: readonly PlacedPair[]): number {
  const known = hashesOf(before);
  return pairs.length === 0 ? 1 : pairs.filter(({ key }) => known.has(hashText(spell(key)))).length / pairs.length;
}

/** The share of an area's former rows that the page still has. */
export function survivingShare(before: AreaGrid, { shared }: AreaDiff): number {
  const rows = before.rows.length + (before.rest ? before.rest.split(" ").length : 0);
  return rows === 0 ? 1 : shared / rows;
}

/** A difference of two grids as lines of text. Samples are the page's own words, so escape them for a terminal. */
export function formatGridDiff({ records, data, elsewhere }: GridDiff): string[] {
  const line = (sign: string, { tagSet, count, sample }: DiffRow): string =>
    `  ${sign} ${String(count).padStart(4)} × ${tagSet}  ${JSON.stringify(sample)}`;
  const area = (title: string, { shared, removed, added }: AreaDiff): string[] => [
    `${title}: ${shared} ${shared === 1 ? "tagSet" : "tagSets"} in common`,
    ...removed.map((row) => line("-", row)),
    ...added.map((row) => line("+", row)),
  ];
  return [
    `Records: ${records.before} before, ${records.after} now`,
    ...area("Data area", data),
    ...area("Elsewhere", elsewhere),
  ];
}

/** FNV-1a. */
export function hashText(text: string): string {
  let hash = 0x811c9dc5;
  for (let n = 0; n < text.length; n++) hash = Math.imul(hash ^ text.charCodeAt(n), 0x01000193);
  return (hash >>> 7).toString(36);
}

function hashesOf({ rows, rest }: AreaGrid): Set<string> {
  return new Set([...rows.map(([tagSet]) => hashText(tagSet)), ...rest.split(" ")]);
}

function rowsOf(pairs: readonly PlacedPair[]): DiffRow[] {
  const rows = new Map<string, DiffRow>();
  for (const { key, text } of pairs) {
    const row = rows.get(key);
    if (row) row.count++;
    else
      rows.set(key, {
        tagSet: spell(key),
        count: 1,
        sample: text.slice(0, SAMPLE_LENGTH).replace(/[\ud800-\udbff]$/, ""),
      });
  }
  return [...rows.values()].sort((a, b) => b.count - a.count);
}

/** "/a:1 td:2" becomes `</a><td>×2`. */
const spell = remembering((key) => {
  const spelled = `<${key} `
    .replaceAll(":1 ", "><")
    .replace(/:(\d+) /g, ">×$1<")
    .slice(0, -1);
  return spelled.length <= TAGSET_LENGTH ? spelled : `${spelled.slice(0, TAGSET_LENGTH)}…${hashText(key)}`;
});
