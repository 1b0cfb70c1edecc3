import type { Row } from "../../engine/schema/index.ts";
import { cellSignature, signatureOf, signaturesOf } from "./cells.ts";

/** How well each kind of column identifies a record. What measures a record (a price, a count, an age) does not. */
const WEIGHTS = { namedId: 6, link: 5, code: 4, text: 3, image: 2, measure: 0, alwaysDistinct: 2.5 } as const;

/** A few repeats and blanks do not spoil a key: lists have their pinned and sponsored rows. */
const MIN_DISTINCT_SHARE = 0.9;
/** A key that finds fewer records again, where another does, is unsteady: a link with a session in it, say. */
const MIN_FOUND_AGAIN = 0.5;
const MAX_PAIRED_COLUMNS = 6;
const SAMPLE_SIZE = 200;

const ID_NAME = /(?:^|[^a-z])(?:id|sku|isbn|ean|upc|asin|uuid|guid|doi|ref|reference|code|symbol|ticker)$/i;
const LINK = /^(?:https?:\/)?\//;
const IMAGE = /\.(?:jpe?g|png|gif|webp|avif|svg)(?:$|\?)/i;
const CODE = /^(?:#?\d{5,}|[a-z][\w.]{0,20}[-_/]?\d[\w./-]*)$/i;
const MEASURE = /^(?:\P{L}*|\P{L}*\d\P{L}*(?:\p{L}+\.?\s?){1,2}|[A-Z]{3}\s\P{L}+)$/u;
const LONGEST_MEASURE = 30;

export interface KeyEvidence {
  /** The columns that may be part of a key, in page order. */
  columns: string[];
  before: Row[];
  after: Row[];
  /** Kept for as long as it works. */
  previous?: string[];
}

/** The column, or else the pair of columns, that tells records apart. Empty when only all of a record does. */
export function findKey({ columns, before, after, previous = [] }: KeyEvidence): string[] {
  const shown = after.length > 0 ? after : before;
  const records = [...new Map(shown.map((record) => [signatureOf(record, columns), record])).values()];
  const weights = new Map(columns.map((column) => [column, weigh(column, records)]));
  const naming = columns.filter((column) => weights.get(column) !== WEIGHTS.measure);

  const rank = (keys: string[][]): string[][] =>
    keys
      .map((key) => ({ key, share: signaturesOf(records, key).size / records.length }))
      .filter(({ share }) => share >= MIN_DISTINCT_SHARE)
      .map(({ key, share }) => {
        const weight = key.reduce((sum, column) => sum + (weights.get(column) ?? 0), 0);
        return { key, score: weight + (share === 1 ? WEIGHTS.alwaysDistinct : 0) };
      })
      .sort((a, b) => b.score - a.score)
      .map(({ key }) => key);

  const kept = previous.every((column) => columns.includes(column)) ? rank([previous]) : [];
  const singles = rank(naming.map((column) => [column]));
  const found = singles.length > 0 ? singles : rank(pairsOf(naming.slice(0, MAX_PAIRED_COLUMNS)));
  // A table of figures by day or by year has nothing but its first column.
  const candidates = [...kept, ...(found.length > 0 ? found : rank([columns.slice(0, 1)]))];
  const texts = singles.flat().filter((column) => weights.get(column) === WEIGHTS.text);
  const steady = columns.filter(
    (column) => weights.get(column) === WEIGHTS.text || weights.get(column) === WEIGHTS.measure,
  );
  return firstSteady(candidates, before, after, { texts, steady }) ?? [];
}

/** Columns that only number the records, and so say nothing but their order. */
export function positionColumns(columns: string[], records: Row[]): string[] {
  const isPosition = (text: string, index: number): boolean =>
    /^#?\d+[.)]?$/.test(text) && Number(text.replace(/\D/g, "")) === index + 1;
  return columns.filter(
    (column) =>
      !ID_NAME.test(column) && records.every((record, index) => isPosition(cellSignature(record, column), index)),
  );
}

function weigh(column: string, records: Row[]): number {
  if (ID_NAME.test(column)) return WEIGHTS.namedId;
  const values = records.slice(0, SAMPLE_SIZE).flatMap((record) => cellSignature(record, column) || []);
  const mostly = (test: (value: string) => boolean): boolean => values.filter(test).length > values.length / 2;
  if (mostly((value) => LINK.test(value))) return mostly((value) => IMAGE.test(value)) ? WEIGHTS.image : WEIGHTS.link;
  const mostlyShort = (pattern: RegExp): boolean =>
    mostly((value) => value.length <= LONGEST_MEASURE && pattern.test(value));
  if (mostlyShort(CODE)) return WEIGHTS.code;
  return mostlyShort(MEASURE) ? WEIGHTS.measure : WEIGHTS.text;
}

function pairsOf(columns: string[]): string[][] {
  return columns.flatMap((first, index) => columns.slice(index + 1).map((second) => [first, second]));
}

/** What shows two records to be one: all the texts that tell records apart, and half of all that is no link or code. */
interface Witnesses {
  texts: string[];
  steady: string[];
}

/**
 * When a list has turned over, no key finds much again, and the first stands. New products may come from the old
 * brands, so another key takes its place only by finding records that are the same in other ways too.
 */
function firstSteady(keys: string[][], before: Row[], after: Row[], witnesses: Witnesses): string[] | undefined {
  const enough = Math.min(before.length, after.length) * MIN_FOUND_AGAIN;
  const isSteady = (key: string[], rank: number): boolean => {
    const known = new Map(before.map((record) => [signatureOf(record, key), record]));
    known.delete("");
    const foundAgain = after.filter((record) => {
      const partner = known.get(signatureOf(record, key));
      return partner && (rank === 0 || isSameRecord(partner, record, key, witnesses));
    });
    return signaturesOf(foundAgain, key).size >= enough;
  };
  return keys.find(isSteady) ?? keys[0];
}

function isSameRecord(a: Row, b: Row, key: string[], { texts, steady }: Witnesses): boolean {
  const agrees = (column: string): boolean => cellSignature(a, column) === cellSignature(b, column);
  const others = steady.filter((column) => !key.includes(column));
  return texts.every(agrees) && others.filter(agrees).length >= others.length / 2;
}
