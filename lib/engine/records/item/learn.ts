// Learns an item wrapper: each sample page is one record.
import type { ParsedPage } from "../../dom/page.ts";
import { NoCollectionError } from "../../errors.ts";
import { likeness, meaningOf } from "../../match/wanted.ts";
import { rounded } from "../../model/statistics.ts";
import { usualType } from "../../schema/ready-made.ts";
import { type DraftColumn, namesUsed, needsField, withPattern } from "../../schema/rules.ts";
import type { Column, Field, ItemLocator, ItemPlace, ItemRole, TableRules, TableSchema } from "../../schema/types.ts";
import { claimName } from "../../text/to-name.ts";
import type { Notation } from "../../values/index.ts";
import { refusal } from "../refusal.ts";
import { checkSought } from "../rules/choice.ts";
import { complete, completeLearned, placeOfExample, type Readings } from "../rules/fit.ts";
import { findAbsence } from "./absence.ts";
import { alignFacts, type Candidate, fillOf, firstFact } from "./align.ts";
import { castRoles } from "./casting.ts";
import { chooseFields } from "./choose.ts";
import { toCell } from "./find.ts";
import { matchProfiles } from "./match.ts";
import { ownName } from "./names.ts";
import { type Profile, profileAll } from "./profile.ts";
import { ROLES } from "./roles/index.ts";
import { provenByData } from "./roles/price.ts";
import { readSheet } from "./sheet.ts";
import type { Sheet } from "./types.ts";

/** All that the samples could give. */
export interface Study {
  sheets: Sheet[];
  roles: Candidate[];
  profiles: Profile[];
}

export interface ItemLesson {
  rules: TableRules;
  records: ItemLocator;
  readings: Readings;
}

/** The well-known columns that are looked for unasked. */
const KNOWN = "brand gtin isbn rating reviews author date company location salary venue category phone".split(" ");
/** The log-odds that one of those needs. */
const UNASKED = 1;
const PICTURES = /^(?:images|pictures|photos|gallery|image_urls)$/i;

/** @throws NoCollectionError where no page shows an item. */
export function studyItems(pages: readonly ParsedPage[]): Study {
  const all = pages.map(readSheet);
  const absences = all.map((sheet) => findAbsence(sheet, true));
  // One item given twice would make all its values look like the template's.
  const textOf = ({ shown, stated }: Sheet): string =>
    (shown.length > 0 ? shown : stated).map(({ value }) => value).join();
  const sheets = [...new Map(all.filter((_, n) => !absences[n]).map((sheet) => [textOf(sheet), sheet])).values()];
  if (sheets.length === 0)
    throw new NoCollectionError(`The page shows no item: it says ${JSON.stringify(absences[0]?.text)}.`);
  return { sheets, roles: castRoles(sheets), profiles: profileAll(alignFacts(sheets), sheets) };
}

export function learnItem(pages: readonly ParsedPage[], schema: TableSchema | undefined): ItemLesson {
  const study = studyItems(pages);
  const asked = schema ? rulesAsked(schema) : [];
  const open = asked.filter(needsField);
  const bound = bindColumns(open, study);
  const { columns, records, readings } = layOut(
    study,
    bound.flatMap((found) => found?.candidate ?? []),
  );
  const { fields } = readings[0];
  if (!schema) return { records, readings, rules: completeLearned({ columns, fields }, readings) };

  const placed = asked.flatMap((rule): DraftColumn[] => {
    if (!needsField(rule)) return [rule];
    const place = bound[open.indexOf(rule)]?.candidate.place;
    const meaning = meaningOf(rule);
    const byName = {
      fields: fields.filter(({ id }) => records.places[id] === place).map(({ id }) => id),
      ...(meaning && { meaning }),
      ...notationOf(place, study),
    };
    return withPattern({ name: rule.name, ...(placeOfExample(rule, readings, place ? 3 : 1) ?? byName) }, rule);
  });
  const fitted = complete({ ...schema, columns: placed, closed: true, fields }, placed, readings);
  checkSought(schema, fitted.rules);
  return { records, ...fitted };
}

/** What the samples' data proves of how their prices are written. */
function notationOf(place: ItemPlace | undefined, { sheets, roles }: Study): Notation {
  if (!place?.role?.endsWith("price")) return {};
  const price = roles.find((one) => one.place.role === "price");
  return Object.assign({}, ...sheets.map((sheet, n) => provenByData(sheet, price?.facts[n]?.[0])));
}

/** With the columns that rules use and the schema does not list. */
function rulesAsked(schema: TableSchema): DraftColumn[] {
  const unlisted = [...namesUsed(schema)].filter((name) => !schema.columns.some((rule) => rule.name === name));
  return [...schema.columns, ...unlisted.map((name) => ({ name, hidden: true }))];
}

/** A column takes the label of its very name, else its role, else the likeliest candidate. A role that no sample has waits for a page that does. */
export function bindColumns(
  columns: readonly DraftColumn[],
  { roles, profiles }: Study,
): ({ candidate: Candidate; odds: number } | undefined)[] {
  const cast = columns.map((column) => {
    const role =
      PICTURES.test(column.name) || (column.list && meaningOf(column) === "image") ? "images" : meaningOf(column);
    const isLabel =
      column.name !== role &&
      profiles.some(({ said }) => said.label.some((label) => likeness(column.name, label) === 1));
    return isLabel ? undefined : roles.find(({ place }) => place.role === role);
  });
  const open = columns.filter(
    (_, n) => !cast[n] || (fillOf(cast[n]) === 0 && /^(?:price|sku|description)$/.test(cast[n].place.role ?? "")),
  );
  const matches = matchProfiles(open, profiles);
  return columns.map((column, n) => {
    const match = matches[open.indexOf(column)];
    const role = cast[n];
    if (match && (!role || match.profile.said.label.length > 0))
      return { candidate: match.profile.candidate, odds: match.odds };
    return role && { candidate: role, odds: Number.POSITIVE_INFINITY };
  });
}

/** Gives ids and names to the fields that learning finds unasked, and to the `wanted` ones. */
export function layOut(study: Study, wanted: readonly Candidate[]): Omit<ItemLesson, "rules"> & { columns: Column[] } {
  const { sheets, roles, profiles } = study;
  const matches = matchProfiles(
    KNOWN.map((name) => ({ name })),
    profiles,
  );
  const meanings = new Map(
    matches.flatMap((match, n) =>
      match && match.odds >= UNASKED ? [[match.profile.candidate, KNOWN[n] as string]] : [],
    ),
  );
  const has = (role: ItemRole): boolean => roles.some((one) => one.place.role === role && fillOf(one) > 0);
  const isShown = ({ place: { role }, facts }: Candidate): boolean => {
    if (role === "images") return facts.some(({ length }) => length > 1);
    return role === "old_price"
      ? has("price")
      : has(role as ItemRole) && (role !== "sku" || has("price") || has("availability"));
  };
  const unasked = chooseFields(
    profiles.map(({ candidate }) => candidate),
    [...roles.filter(isShown), ...meanings.keys()],
    sheets,
  );
  if (unasked.every(({ place }) => place.role === "url"))
    throw refusal((sheets[0] as Sheet).page, "The page shows no item.");
  const chosen = [...new Set([...unasked, ...wanted])];

  const profileOf = new Map(profiles.map((profile) => [profile.candidate, profile]));
  const nameOf = (one: Candidate): string => {
    const profile = profileOf.get(one);
    return profile
      ? (profile.said.label.length === 0 && meanings.get(one)) || ownName(profile)
      : (one.place.role as string);
  };
  const taken = new Set<string>();
  const priority = (one: Candidate): number =>
    one.place.role ? 0 : meanings.has(one) ? 1 : firstFact(one)?.kind === "labelled" ? 2 : 3;
  const names = new Map(
    chosen.toSorted((a, b) => priority(a) - priority(b)).map((one) => [one, claimName(nameOf(one), taken)]),
  );
  const fields = chosen.map((one, n): Field => {
    const { role, all } = one.place;
    const [label] = profileOf.get(one)?.said.label ?? [];
    const type = role
      ? ROLES[role === "images" ? "image" : role].type
      : (usualType(meanings.get(one) ?? "") ?? profileOf.get(one)?.type ?? "text");
    const source = type === "link" || type === "image" ? type : "text";
    return {
      id: `f${n + 1}`,
      name: names.get(one) as string,
      source,
      type,
      ...(label && { label }),
      ...(all && { list: true }),
      fill: rounded(fillOf(one)),
    };
  });
  const byField = <T>(read: (one: Candidate) => T | undefined): Record<string, T> =>
    Object.fromEntries(
      chosen.flatMap((one, n) => [read(one)].flatMap((value) => (value ? [[`f${n + 1}`, value]] : []))),
    );
  const readings = sheets.map(({ page }, n) => ({
    page,
    fields,
    isItem: true,
    records: [{ elements: [page.document.root], cells: byField(({ facts, place }) => toCell(facts[n] ?? [], place)) }],
  })) as Readings;
  const columns = unasked.map((one, n): Column => {
    const { id, name, type } = fields[n] as Field;
    const meaning = one.place.role === "images" ? undefined : (one.place.role ?? meanings.get(one));
    return { name, type, fields: [id], ...(meaning && { meaning }), ...notationOf(one.place, study) };
  });
  return { columns, records: { kind: "item", places: byField(({ place }) => place) }, readings };
}
