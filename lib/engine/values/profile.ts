import { collect, tally } from "../model/statistics.ts";
import { firstOf, isAddress, spread } from "./cells.ts";
import type { CellValue, ColumnType, ValueProfile } from "./types.ts";

const PROFILED_VALUES = 48;
const PROFILED_CHARACTERS = 120;
const REMEMBERED_RECORDS = 60;
const KEPT_PATTERNS = 6;
const KEPT_WORDS = 10;
const SAMPLES = 3;
const SAMPLE_LENGTH = 80;
/** Beyond these a value is free text, and its pattern would be as unique as itself. */
const PATTERN_WORDS = 6;
const PATTERN_LENGTH = 14;
const FREE_TEXT = new RegExp(`^(?:[^ ]* ){${PATTERN_WORDS}}`);
const PATH_SEGMENTS = 9;
const HASH_WIDTH = 5;
const NO_HASH = "-".repeat(HASH_WIDTH);

/** `hashes` are those of the first cells, for a caller that has them already. */
export function profileValues(
  cells: readonly CellValue[],
  type: ColumnType,
  hashes = cells.slice(0, REMEMBERED_RECORDS).map(hashCell),
): ValueProfile {
  const filled = collect(cells, (cell) => firstOf(cell) || undefined);
  const values = spread(filled, PROFILED_VALUES);
  const lengths = values.map((value) => value.length).sort((a, b) => a - b);
  const counts = tally(values);
  const distinct = [...counts.keys()];
  const head = (value: string): string => value.slice(0, PROFILED_CHARACTERS);
  const [patternOf, wordsOf] = isAddress(type)
    ? [linkShape, linkWords]
    : [(value: string) => textPattern(head(value)), textWords];
  return {
    records: cells.length,
    filled: filled.length,
    distinct: share(distinct.length, values.length),
    length: lengths[lengths.length >> 1] ?? 0,
    mix: characterMix(values.map(head)),
    patterns: commonest(counts, (value) => [patternOf(value)], 1, KEPT_PATTERNS),
    words: commonest(counts, (value) => wordsOf(head(value)), Math.min(2, values.length), KEPT_WORDS),
    samples: distinct.slice(0, SAMPLES).map(shorten),
    seen: hashes
      .slice(0, REMEMBERED_RECORDS)
      .map((hash) => hash ?? NO_HASH)
      .join(""),
  };
}

/** Whether a text has a usual pattern of a column, and about its length. */
export function couldBelong(text: string, { patterns, length }: ValueProfile): boolean {
  return (
    (patterns[textPattern(text.slice(0, PROFILED_CHARACTERS))] ?? 0) >= 0.15 &&
    text.length < 4 * length &&
    length < 4 * text.length
  );
}

/** Whether a link has a usual shape of a column, and the words that all its links have. */
export function couldBeLink(link: string, { patterns, words }: ValueProfile): boolean {
  const own = linkWords(link.slice(0, PROFILED_CHARACTERS));
  return (
    Object.hasOwn(patterns, linkShape(link)) &&
    Object.keys(words).every((word) => (words[word] ?? 0) < 1 || own.includes(word))
  );
}

export function isValueProfile(value: unknown): value is ValueProfile {
  if (typeof value !== "object" || value === null) return false;
  const { records, filled, distinct, length, mix, patterns, words, samples, seen } = value as Record<string, unknown>;
  const holdsNumbers = (list: unknown): boolean =>
    typeof list === "object" && list !== null && Object.values(list).every(Number.isFinite);
  return (
    [[records, filled, distinct, length], mix, patterns, words].every(holdsNumbers) &&
    Array.isArray(mix) &&
    Array.isArray(samples) &&
    samples.every((sample) => typeof sample === "string") &&
    typeof seen === "string"
  );
}

/** The hashes of `ValueProfile.seen`, by record. */
export function rememberedHashes({ seen }: ValueProfile): (string | undefined)[] {
  const hashes: (string | undefined)[] = [];
  for (let end = HASH_WIDTH; end <= seen.length; end += HASH_WIDTH) {
    const hash = seen.slice(end - HASH_WIDTH, end);
    hashes.push(hash === NO_HASH ? undefined : hash);
  }
  return hashes;
}

/** FNV-1a, blind to what a redesign changes in passing: letter case, spacing, punctuation and `https`. */
export function hashCell(cell: CellValue): string | undefined {
  const value = firstOf(cell);
  const text = (value?.startsWith("http") ? value.replace(/^https?:\/\/(?:www\.)?/, "") : value)?.toLowerCase();
  if (!text) return undefined;
  let hash = 0x811c9dc5;
  for (let n = 0; n < text.length; n++) {
    const code = text.charCodeAt(n);
    if (code > 0xbf || (code >= 97 && code <= 122) || isDigit(code)) hash = Math.imul(hash ^ code, 0x01000193);
  }
  return ((hash >>> 0) % 36 ** HASH_WIDTH).toString(36).padStart(HASH_WIDTH, "0");
}

/** Words become `a` and numbers `9`; punctuation stays. Free text is `…`. */
function textPattern(text: string): string {
  if (FREE_TEXT.test(text)) return "…";
  const pattern = text.replace(/[\p{L}\p{M}]+(?:[ '’-][\p{L}\p{M}]+)*/gu, "a").replace(/\d+(?:[.,]\d{3}(?!\d))*/g, "9");
  return pattern.length > PATTERN_LENGTH ? "…" : pattern;
}

/** The path with each segment as `9` or `a`, its file type, and the query's first names. */
function linkShape(link: string): string {
  const [path = "", query = ""] = link.replace(/^(?:[a-z]+:)?\/\/[^/?#]*|#.*/gi, "").split("?", 2);
  const extension = /\.[a-z]{2,4}$/i.exec(path)?.[0] ?? "";
  const segments = path.slice(0, path.length - extension.length).split("/", PATH_SEGMENTS);
  const shape = segments.map((segment) => segment && (/^\d+$/.test(segment) ? "9" : "a")).join("/");
  const names = query.split("&", 2).map((parameter) => parameter.split("=", 1)[0]?.slice(0, 20));
  return `${shape}${extension.toLowerCase()}${query && `?${names.join("&")}`}`;
}

/** Long numbers count by their width, as "9999", which tells years from postcodes. */
function textWords(text: string): string[] {
  const words = text.toLowerCase().match(/[\p{L}\p{M}]+|[\p{Sc}%]|\d{4,}/gu) ?? [];
  return words.map((word) => (isDigit(word.charCodeAt(0)) ? "9".repeat(word.length) : word)).filter(isFirstUse);
}

/** The host is one word, or it would drown the path's words, which are what tell a site's links apart. */
function linkWords(link: string): string[] {
  const [origin = "", host] = /^(?:[a-z]+:)?\/\/(?:www\.)?([^/?#]*)/i.exec(link) ?? [];
  const path = link.slice(origin.length).toLowerCase();
  const words = path.match(/[a-z]{2,}/g)?.filter(isFirstUse) ?? [];
  return host ? [host, ...words] : words;
}

/** For the few words of one value, quicker than a set. */
function isFirstUse(word: string, n: number, words: readonly string[]): boolean {
  return words.indexOf(word) === n;
}

function characterMix(values: readonly string[]): number[] {
  let digits = 0;
  let capitals = 0;
  let letters = 0;
  let spaces = 0;
  for (const value of values) {
    const weight = 1 / value.length;
    for (let n = 0; n < value.length; n++) {
      const code = value.charCodeAt(n);
      if ((code >= 97 && code <= 122) || (code > 0xbf && (code < 0x2000 || code > 0x2bff))) letters += weight;
      else if (code === 32) spaces += weight;
      else if (isDigit(code)) digits += weight;
      else if (code >= 65 && code <= 90) capitals += weight;
    }
  }
  return [digits, capitals, letters, spaces].map((sum) => share(sum, values.length));
}

/** The features that most values have, with their shares. `values` counts each distinct value. */
function commonest(
  values: ReadonlyMap<string, number>,
  featuresOf: (value: string) => readonly string[],
  minimum: number,
  limit: number,
): Record<string, number> {
  const counts = new Map<string, number>();
  let total = 0;
  for (const [value, uses] of values) {
    total += uses;
    for (const feature of featuresOf(value)) counts.set(feature, (counts.get(feature) ?? 0) + uses);
  }
  const kept: [string, number][] = [];
  counts.forEach((count, feature) => {
    if (count >= minimum) kept.push([feature, count]);
  });
  kept.sort((a, b) => b[1] - a[1]);
  return Object.fromEntries(kept.slice(0, limit).map(([feature, count]) => [feature, share(count, total)]));
}

function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

function share(part: number, whole: number): number {
  return whole === 0 ? 0 : Math.round((100 * part) / whole) / 100;
}

function shorten(text: string): string {
  return text.length <= SAMPLE_LENGTH ? text : `${text.slice(0, SAMPLE_LENGTH - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}
