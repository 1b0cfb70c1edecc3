// Turns the chosen candidates into a wrapper's fields, columns and locator.
import { rounded } from "../../model/statistics.ts";
import { usualType } from "../../schema/ready-made.ts";
import type { Column, Field, ItemLocator, ItemPlace, ItemRole } from "../../schema/types.ts";
import { claimName, toName } from "../../text/to-name.ts";
import type { Notation } from "../../values/index.ts";
import { refusal } from "../refusal.ts";
import type { Readings } from "../rules/fit.ts";
import { findWithdrawal } from "./absence.ts";
import { type Candidate, fillOf, firstFact } from "./align.ts";
import { chooseFields } from "./choose.ts";
import { toCell } from "./find.ts";
import { matchProfiles } from "./match.ts";
import { ownName } from "./names.ts";
import { ROLES } from "./roles/index.ts";
import { provenByData } from "./roles/price.ts";
import type { Study } from "./study.ts";
import type { Sheet } from "./types.ts";

interface ItemLayout {
  /** The table that comes out where no columns are asked for. */
  columns: Column[];
  records: ItemLocator;
  readings: Readings;
}

/** The well-known columns that are looked for unasked. */
const KNOWN = "brand gtin isbn rating reviews author date company location salary venue category phone".split(" ");
/** The log-odds that one of those needs. */
const UNASKED = 1;

/** Gives ids and names to the fields that learning finds unasked, and to the `wanted` ones. */
export function layOut(study: Study, wanted: readonly Candidate[]): ItemLayout {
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
    return has(role as ItemRole) && (role !== "sku" || has("price") || has("availability"));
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
      : (one.place.role ?? toName(one.place.at[0]?.replace("label", "") ?? "") ?? "details");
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
  const ignored = findWithdrawal(sheets[0] as Sheet)?.text;
  return {
    columns,
    records: { kind: "item", places: byField(({ place }) => place), ...(ignored && { ignored }) },
    readings,
  };
}

/** What the samples' data proves of how their prices are written. */
export function notationOf(place: ItemPlace | undefined, { sheets, roles }: Study): Notation {
  if (!place?.role?.endsWith("price")) return {};
  const price = roles.find((one) => one.place.role === "price");
  return Object.assign({}, ...sheets.map((sheet, n) => provenByData(sheet, price?.facts[n]?.[0])));
}
