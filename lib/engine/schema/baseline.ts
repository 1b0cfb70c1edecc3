import { attribute, classesOf, closest, contains } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";
import { flatten, rounded } from "../model/statistics.ts";
import { spread } from "../values/cells.ts";
import { isValueProfile, profileValues } from "../values/profile.ts";
import type { CellValue, ValueProfile } from "../values/types.ts";
import { type Areas, readAreas } from "./baseline/areas.ts";
import { type Ending, endingOf } from "./baseline/ending.ts";
import { type Flaw, findFlaws } from "./baseline/flaws.ts";
import { type AreaGrid, hashText, storeGrid } from "./baseline/grid.ts";
import { overhangOf, readHeaders } from "./baseline/headers.ts";
import { mergeFieldProfiles } from "./baseline/merge.ts";
import { findEmptyNotices } from "./baseline/messages.ts";
import {
  findLeftovers,
  findNeighbours,
  findPending,
  findStrays,
  findUnreadFields,
  type Leftovers,
} from "./baseline/unread.ts";
import type { Field, Reading, RecordReading, Wrapper } from "./types.ts";

/**
 * What the sample pages looked like. Its layout is versioned with the wrapper that holds it.
 * @internal
 */
export interface Fingerprint {
  /** How many records the first sample had. */
  records: number;
  data: AreaGrid;
  elsewhere: AreaGrid;
  /** The elements around the records, such as "div#main > ul.results". */
  container: string;
  /** How many parents the records had. */
  lists: number;
  /** The classes that every record had. */
  classes: string[];
  /** A hash of the menus and banners. */
  furniture: string;
  /** The header row over a table's records. */
  headers: string[];
  /** How many more cells the table's rows had than its headers. Format 1 does not say. */
  overhang?: number;
  /** By field id. */
  fields: Record<string, FieldProfile>;
  /** How many values a record held that no field takes, on average. */
  leftovers: number;
  /** How many of those stood in nearly every record. */
  unreadFields: number;
  /** The share of record-like things that were not records, such as advertisements. */
  strays: number;
  /** Hashes of the "no results" texts that the page holds even when it has results. */
  notices: string[];
  /** How many skeleton cards and spinners stood by the records. Format 1 does not say. */
  pending?: number;
  /** How many things with text stood unread beside the records. Format 1 does not say. */
  neighbours?: number;
  ending: Ending;
}

/** @internal */
export interface FieldProfile extends ValueProfile {
  /** Its table column, from 0. */
  column?: number;
  /** For a link, the ids of the fields that hold its text. */
  texts?: string[];
  /** Set where it stands in an `<h1>` to `<h6>`. */
  headline?: true;
  /** The share of its values that had each flaw. Format 1 does not say. */
  flaws?: Partial<Record<Flaw, number>>;
}

const STORED_CLASSES = 30;
const STORED_NOTICES = 20;
const LINK_TEXTS = 2;
const JUDGED_RECORDS = 12;

/** Undefined for a wrapper written by hand, whatever its type says. */
export function fingerprintOf(wrapper: Pick<Wrapper, "fingerprint">): Fingerprint | undefined {
  return wrapper.fingerprint;
}

/** The structure is that of the first sample; the values are those of all. */
export function takeFingerprint(readings: readonly Reading[]): Fingerprint {
  const [first] = readings;
  if (!first) throw new RangeError("A fingerprint needs at least one sample page.");
  const areas = readAreas(first);
  const headers = readHeaders(first);
  const records = flatten(readings.map((reading) => reading.records));
  const leftovers = findLeftovers(first, areas);
  const strays = findStrays(first, areas).length;
  const fields = first.fields.map((field): [string, FieldProfile] => {
    const column = headers.columns.get(field.id);
    const profile = profileValues(valuesOf(records, field.id), field.type);
    const flaws = flawShares({ ...first, records }, field, leftovers);
    return [field.id, { ...profile, ...placeOf(first, field), ...(column !== undefined && { column }), flaws }];
  });
  return {
    records: first.records.length,
    data: storeGrid(flatten(areas.records)),
    elsewhere: storeGrid(areas.elsewhere),
    container: pathOf(first.records[0]?.elements[0]?.parent),
    lists: countLists(first),
    classes: [...steadyClasses(first)].slice(0, STORED_CLASSES),
    furniture: furnitureOf(areas),
    headers: headers.row,
    ...(headers.row.length > 0 && { overhang: overhangOf(first) }),
    fields: Object.fromEntries(fields),
    leftovers: rounded(leftovers.reduce((sum, { pairs }) => sum + pairs.length, 0) / (leftovers.length || 1)),
    unreadFields: findUnreadFields(leftovers).length,
    strays: rounded(strays / (strays + first.records.length || 1)),
    notices: findEmptyNotices(areas.all.filter(({ element }) => areas.owners[element.index] === 0))
      .slice(0, STORED_NOTICES)
      .map(({ text }) => hashText(text)),
    pending: findPending(first, areas).length,
    neighbours: findNeighbours(first, areas).length,
    ending: endingOf(first.page),
  };
}

/** The values are those of both, and the structure stays that of the first. `skipped` are fields that were misread. */
export function mergeFingerprints(known: Fingerprint, page: Fingerprint, skipped: ReadonlySet<string>): Fingerprint {
  const fields = Object.entries(known.fields).map(([id, profile]): [string, FieldProfile] => {
    const next = page.fields[id];
    return [id, next && !skipped.has(id) ? mergeFieldProfiles(profile, next) : profile];
  });
  return { ...known, fields: Object.fromEntries(fields) };
}

export function isFingerprint(value: unknown): value is Fingerprint {
  if (!isRecord(value) || !isRecord(value.fields) || !isRecord(value.ending)) return false;
  return (
    [
      value.records,
      value.lists,
      value.leftovers,
      value.unreadFields,
      value.strays,
      value.overhang ?? 0,
      value.pending ?? 0,
      value.neighbours ?? 0,
      value.ending.open,
    ].every(Number.isFinite) &&
    [[value.container, value.furniture], value.classes, value.headers, value.notices].every(isStrings) &&
    [value.data, value.elsewhere].every(isAreaGrid) &&
    Object.values(value.fields).every(isFieldProfile)
  );
}

export function valuesOf(records: readonly RecordReading[], field: string): CellValue[] {
  return records.map(({ cells }) => cells[field]?.value ?? null);
}

export function pathOf(element: Element | null | undefined): string {
  const steps: string[] = [];
  for (let current = element; current && current.depth > 1; current = current.parent) {
    const [id, name] = [attribute(current, "id"), classesOf(current)[0]];
    steps.unshift(`${current.tag}${id ? `#${id}` : ""}${name ? `.${name}` : ""}`.slice(0, 60));
  }
  return steps.slice(-12).join(" > ");
}

export function countLists({ records }: Reading): number {
  return new Set(records.map(({ elements }) => elements[0]?.parent)).size;
}

/** The classes that each of a few records has somewhere inside. */
export function steadyClasses({ page, records }: Reading): Set<string> {
  const named = new Map<string, string[]>();
  let steady: string[] | undefined;
  for (const { elements } of spread(records, JUDGED_RECORDS)) {
    const own = new Set<string>();
    for (const element of flatten(elements.map(({ index, end }) => page.document.elements.slice(index, end)))) {
      const written = attribute(element, "class");
      if (written === undefined) continue;
      const names = named.get(written) ?? classesOf(element);
      named.set(written, names);
      for (const name of names) own.add(name);
    }
    steady = steady ? steady.filter((name) => own.has(name)) : [...own];
  }
  return new Set(steady);
}

/** Covers the links and markup outside the records, but no count, pager or heading, which change with the data. */
export function furnitureOf({ elsewhere }: Areas): string {
  const parts = new Set<string>();
  for (const { text, element } of elsewhere) {
    if (/^\d+$/.test(text)) continue;
    parts.add(
      `${element.tag}.${attribute(element, "class") ?? ""} ${element.tag === "a" ? text.replace(/\d+/g, "") : ""}`,
    );
  }
  return hashText([...parts].join());
}

function flawShares(reading: Reading, field: Field, leftovers: readonly Leftovers[]): FieldProfile["flaws"] {
  const flaws = Object.entries(findFlaws(reading, field, leftovers));
  return Object.fromEntries(flaws.map(([flaw, { share }]) => [flaw, Math.max(0.01, rounded(share))]));
}

/** What stands around a field: a heading element, or a link's texts. */
export function placeOf({ fields, records }: Reading, { id, type }: Field): Pick<FieldProfile, "texts" | "headline"> {
  const cells = records.find((record) => record.cells[id])?.cells ?? {};
  const own = cells[id]?.element;
  if (!own) return {};
  if (type !== "link") return closest(own, ({ tag }) => /^h[1-6]$/.test(tag)) ? { headline: true } : {};
  const texts = fields.filter(({ id: other, source }) => {
    const element = cells[other]?.element;
    return source === "text" && element && (contains(own, element) || contains(element, own));
  });
  // A link around a whole card says nothing about any one text.
  return texts.length > 0 && texts.length <= LINK_TEXTS ? { texts: texts.map((field) => field.id) } : {};
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

function isStrings(value: unknown): boolean {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}

function isFieldProfile(value: unknown): boolean {
  const isShares = (shares: unknown): boolean => isRecord(shares) && Object.values(shares).every(Number.isFinite);
  return isRecord(value) && isStrings(value.texts ?? []) && isShares(value.flaws ?? {}) && isValueProfile(value);
}

function isAreaGrid(value: unknown): boolean {
  const isRow = (row: unknown): boolean => Array.isArray(row) && isStrings([row[0], row[2]]) && Number.isFinite(row[1]);
  return isRecord(value) && typeof value.rest === "string" && Array.isArray(value.rows) && value.rows.every(isRow);
}
