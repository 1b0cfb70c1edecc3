// What can be wrong with a field that is the right one: flawed values, and missing ones.
import { share } from "../model/statistics.ts";
import { type Flaw, type Flaws, findFlaws, GARBLED } from "../schema/baseline/flaws.ts";
import { isNotice } from "../schema/baseline/messages.ts";
import { isPlaceholder } from "../values/cells.ts";
import { shareOfType } from "../values/column.ts";
import { type ColumnType, valueContext } from "../values/index.ts";
import { couldBelong } from "../values/profile.ts";
import { isSurprising } from "./chance.ts";
import { type FieldView, fillOf, isSteady, type ShownField } from "./fields.ts";
import type { Survey } from "./inspection.ts";
import { counted, percent, quote } from "./wording.ts";

export const FLAWS: Record<Flaw, string> = {
  unrendered: "holds a template's placeholder",
  garbled: "holds text that was decoded wrongly, so the page's encoding needs a look",
  zero: "holds prices of zero",
  struck: "holds a price that is struck out",
  doubled: "holds two prices in one value",
  undercut: "stands beside a lower price that no column takes",
};

export const TYPE_NAMES: Record<ColumnType, string> = {
  text: "text",
  number: "numbers",
  money: "prices",
  date: "dates",
  link: "links",
  image: "images",
};
const FEWEST_VALUES = 3;
/** A lesser column that fewer records had may come and go, as offers and badges do. */
const USUALLY_FILLED = 0.8;

export function checkFlaws(
  { field, profile }: FieldView,
  now: ShownField,
  { reading, leftovers }: Survey,
): string | undefined {
  const flaws: Flaws = Object.assign(
    {},
    ...now.parts.map((id) => findFlaws(reading, { ...now.field, id, type: field.type }, leftovers)),
  );
  for (const [flaw, wording] of Object.entries(FLAWS) as [Flaw, string][]) {
    const { share: found = 0, sample } = flaws[flaw] ?? {};
    // Format 1 kept no count, so a flaw that its samples show, or that nearly every record has, may be the site's habit.
    const mayBeHabit =
      flaw === "garbled"
        ? profile.samples.some((text) => GARBLED.test(text))
        : (flaw === "struck" || flaw === "undercut") && found > 0.9;
    if (found === 0 || (!profile.flaws && mayBeHabit)) continue;
    const usual = profile.flaws?.[flaw] ?? 0;
    const count = now.profile.filled || 1;
    // A few things are free, though not all, but one placeholder or one struck price is one too many.
    const isNew = usual === 0 && (flaw !== "zero" || (found === 1 && count > 1));
    if (isNew || isSurprising(found * count, count, usual, profile.filled)) return `${wording}: ${quote(sample)}`;
  }
  return undefined;
}

/** `mates` fill the same column, so a record that has one of them lacks nothing. */
export function checkFill(
  old: FieldView,
  mates: readonly ShownField[],
  page: Survey,
  isEssential: boolean,
): string | undefined {
  const { field, profile } = old;
  const { records } = page.reading;
  const isTyped = field.type === "money" || field.type === "number";
  const lacking = records.filter((_, n) => {
    if (mates.some(({ values }) => values[n] !== null)) return false;
    // "Sold out" may stand in other markup than the price did.
    return !(
      isTyped &&
      isEssential &&
      page.areas.records[n]?.some(({ text }) => !/\d/.test(text) && isNotice("standIn", text))
    );
  });
  // A page with one group of records may have no heading.
  if (lacking.length === 0 || (field.heading && !isEssential)) return undefined;
  const finding = `is empty in ${lacking.length} of ${counted(records.length, "record")}`;
  // A baseline with no records belongs to a wrapper written by hand.
  if (profile.records === 0) return lacking.length === records.length ? finding : undefined;
  if (fillOf(profile) < (isEssential ? 0.5 : USUALLY_FILLED)) return undefined;

  const usual = 1 - fillOf(profile);
  const change = `${finding}, but was filled in ${percent(1 - usual)}`;
  // A short list proves little by its counts, but one that has lost every price is not to be published.
  const isGone = isEssential && usual === 0 && lacking.length === records.length && records.length > 1;
  const isThinner = isGone || isSurprising(lacking.length, records.length, usual, profile.records);
  const isNewGap = isEssential && usual < 0.05 && lacking.length > usual * records.length + 0.01;
  const unread = field.source === "text" && (isThinner || isNewGap) ? unreadValues(old, lacking, page) : [];
  // One price is plain to see, where one text may be any other.
  if (unread.length > (isThinner ? lacking.length / 2 : Number(field.type === "text")))
    return `${change}; those records show ${quote(unread[0])}, which no column takes`;
  return isThinner && (isEssential || lacking.length === records.length) ? change : undefined;
}

/** Whatever the matcher makes of a field, a column of prices may not hold dates. */
export function checkType({ field, profile }: FieldView, now: ShownField, { reading }: Survey): string | undefined {
  const { type } = now.field;
  // One word among few prices is a value, and a rare field may hold anything.
  const isTelling =
    now.profile.filled >= (type === "text" ? FEWEST_VALUES : 1) && (profile.records === 0 || isSteady({ profile }));
  if (
    type === field.type ||
    !isTelling ||
    (shareOfType(field.type, now.values, valueContext(reading.page)) ?? 1) >= 0.5
  )
    return undefined;
  return `held ${TYPE_NAMES[field.type]} and now holds ${TYPE_NAMES[type]}, such as ${quote(now.profile.samples[0])}`;
}

/**
 * Words in place of a price are the site's own, unless their record shows a price that is left unread, as beside a
 * label, or the records that have a price show the words too, as a button.
 */
export function checkIntruder(old: FieldView, { values }: ShownField, page: Survey): string | undefined {
  const { field, profile } = old;
  if (field.type !== "money") return undefined;
  const hasNumber = (value: unknown): boolean => /\d/.test(String(value));
  const words = new Set(values.filter((value) => value !== null && !hasNumber(value)));
  if (words.size === 0 || Object.hasOwn(profile.patterns, "a")) return undefined;
  const priced = page.areas.records.filter((_, n) => hasNumber(values[n]));
  for (const word of words) {
    // A sign such as "-" is its own pattern.
    if (isNotice("standIn", String(word)) || Object.hasOwn(profile.patterns, String(word))) continue;
    const holds = `holds ${quote(String(word))}`;
    const [unread] = unreadValues(
      old,
      page.reading.records.filter((_, n) => values[n] === word),
      page,
    );
    if (unread) return `${holds} in records that show ${quote(unread)}, which no column takes`;
    if (share(priced, (pairs) => pairs.some(({ text }) => text === word)) > 0.5)
      return `${holds}, which the other records show beside their prices`;
  }
  return undefined;
}

function unreadValues({ profile }: FieldView, lacking: Survey["reading"]["records"], { leftovers }: Survey): string[] {
  const wanting = new Set(lacking);
  return leftovers
    .filter(({ record }) => wanting.has(record))
    .flatMap(({ pairs }) => pairs.find(({ text }) => !isPlaceholder(text) && couldBelong(text, profile))?.text ?? []);
}
