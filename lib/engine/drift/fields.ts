import { type ClassTokens, parsePattern, wordsOf } from "../dom/class-tokens.ts";
import { best } from "../model/statistics.ts";
import { readHeaders } from "../schema/baseline/headers.ts";
import { type FieldProfile, placeOf, valuesOf } from "../schema/baseline.ts";
import type { Field, Reading, Slot, Wrapper } from "../schema/types.ts";
import { hashCell, profileValues, rememberedHashes } from "../values/profile.ts";
import type { CellValue, ValueProfile } from "../values/types.ts";

/** A field as the matcher sees it, whether a baseline remembers it or a page shows it. */
export interface FieldView {
  field: Field;
  profile: FieldProfile;
  /** Of its values, by record. */
  hashes: (string | undefined)[];
  /** Its table header, or the label beside it. */
  label: string | undefined;
  /** Only a new layout is judged by it, so it is worked out when it is first wanted. */
  markup: () => Markup | undefined;
  /** From 0 for the record's first field to 1 for its last. */
  place: number;
  /** Among the well-filled fields of its type. */
  isFirst: boolean;
  isLongest: boolean;
  /** A link's text, or a text's link. */
  partner?: FieldView | undefined;
}

export interface ShownField extends FieldView {
  values: CellValue[];
  /** The ids of the fields that it is made of: its own, and any that are joined to it. */
  parts: string[];
}

interface Markup {
  tag: string;
  /** Its own classes. */
  tokens?: ClassTokens;
  /** The words of its own classes and of its parent's. */
  words: string[];
  /** The same only where the way to it from the record is, siblings and all. */
  path: string;
}

/** `n` is the field's place among the reading's. */
export type Profiler = (values: CellValue[], hashes: FieldView["hashes"], field: Field, n: number) => ValueProfile;

type Unplaced<View> = Omit<View, "markup" | "place" | "isFirst" | "isLongest">;

const SEARCHED_RECORDS = 300;

/** The fields that a wrapper's baseline remembers. */
export function knownFields({ fields, records, fingerprint }: Wrapper): FieldView[] {
  const views = fields.flatMap((field) => {
    const profile = fingerprint.fields[field.id];
    const label = field.label || fingerprint.headers[profile?.column ?? -1] || undefined;
    return profile ? [{ field, profile, hashes: rememberedHashes(profile), label }] : [];
  });
  return arrange<FieldView>(views, records);
}

/** The fields that a locator has read from a page. */
export function shownFields(
  locator: Wrapper["records"],
  reading: Reading,
  profileOf: Profiler = (values, hashes, { type }) => profileValues(values, type, hashes),
): ShownField[] {
  const headers = readHeaders(reading);
  const views = reading.fields.map((field, n) => {
    const values = valuesOf(reading.records, field.id);
    const hashes = values.slice(0, SEARCHED_RECORDS).map(hashCell);
    const profile = Object.assign(profileOf(values, hashes, field, n), placeOf(reading, field));
    const label = field.label || headers.row[headers.columns.get(field.id) ?? -1] || undefined;
    return { field, profile, values, parts: [field.id], hashes, label };
  });
  return arrange<ShownField>(views, locator);
}

/** `main` with a neighbour's values, before or after its own as the two stand in the record. */
export function joined(main: ShownField, other: ShownField): ShownField {
  const [first, second] = other.place < main.place ? [other, main] : [main, other];
  const values = first.values.map((value, n) => [value ?? [], second.values[n] ?? []].flat().join(" ") || null);
  const profile = { ...main.profile, ...profileValues(values, main.field.type) };
  const hashes = values.slice(0, SEARCHED_RECORDS).map(hashCell);
  return { ...main, profile, values, hashes, parts: [...first.parts, ...second.parts] };
}

export function fillOf({ filled, records }: ValueProfile): number {
  return records === 0 ? 0 : filled / records;
}

/** Whether most records have it. */
export function isSteady({ profile }: Pick<FieldView, "profile">): boolean {
  return fillOf(profile) > 0.5;
}

function arrange<View extends FieldView>(unplaced: Unplaced<View>[], locator: Wrapper["records"]): View[] {
  let markups: Map<string, Markup> | undefined;
  const steady = unplaced.filter((view) => isSteady(view) && !view.field.heading);
  const views = unplaced.map((view, n) => {
    const peers = steady.filter(({ field }) => field.type === view.field.type);
    const [isFirst, isLongest] = [peers[0] === view, best(peers, ({ profile }) => profile.length) === view];
    const place = n / (unplaced.length - 1 || 1);
    const { id } = view.field;
    const markup = (): Markup | undefined => {
      markups ??= markupsOf(locator);
      return markups.get(id);
    };
    return Object.assign(view, { markup, place, isFirst, isLongest }) as View;
  });
  for (const link of views) {
    const texts = views.filter(({ field }) => link.profile.texts?.includes(field.id));
    for (const text of texts) text.partner ??= link;
    link.partner ??= texts[0];
  }
  return views;
}

/** By field id. In embedded data, a field's key is its markup. */
function markupsOf(locator: Wrapper["records"]): Map<string, Markup> {
  if (locator.kind === "item") return new Map();
  if (locator.kind === "embedded") {
    return new Map(
      Object.entries(locator.keys).map(([id, path]) => [id, { tag: "", words: [...wordsOf(path)], path }]),
    );
  }
  const markups = new Map<string, Markup>();
  const visit = (slots: readonly Slot[], outer: string, outerWords: readonly string[]): void => {
    for (const [n, slot] of slots.entries()) {
      const { tag, tokens } = parsePattern(slot.match);
      const twins = slots.filter(({ match }) => match === slot.match);
      const path = `${outer}>${slot.match}:${twins.indexOf(slot)}/${twins.length}`;
      const words = tokens.flatMap(wordsOf);
      for (const id of [slot.text, slot.link, slot.image])
        if (id) markups.set(id, { tag, tokens, words: [...new Set([...words, ...outerWords])], path });
      // The record's own classes are on the way to every field, and tell none from another.
      visit(slot.children ?? [], path, outer === "" && n === 0 ? [] : words.length > 0 ? words : outerWords);
    }
  };
  visit(locator.template, "", []);
  return markups;
}
