import { loadTldts } from "../dom/lazy.cjs";
import { amountOf } from "../match/index.ts";
import { collect, share, tally } from "../model/statistics.ts";
import { readRecords } from "../records/read.ts";
import { Table } from "../records/rules/table.ts";
import { ownerOf } from "../schema/baseline/areas.ts";
import { columnsOf } from "../schema/rules.ts";
import type { Column, RecordReading, Wrapper } from "../schema/types.ts";
import type { CellValue } from "../values/types.ts";
import { type Evidence, evidenceFor } from "./evidence.ts";
import type { Examination } from "./examine.ts";
import { checkFill, checkFlaws, checkIntruder } from "./faults.ts";
import { type FieldView, isSteady } from "./fields.ts";
import type { Importance } from "./importance.ts";
import { type Survey, survey, withFields } from "./inspection.ts";
import { LIKELY, type Match, type Pins, SURE } from "./matching.ts";
import { describeMissed, findMissed } from "./reach.ts";
import { agreement } from "./recognition.ts";
import { overlap, type Successor } from "./successors.ts";
import { counted, quote } from "./wording.ts";

const FEWEST_RECORDS = 3;
/** Another list whose merit is this close may be the right one. */
const LIST_LEAD = 0.05;
/** By how much another field must agree better with the known records to gainsay a match. */
const HEIR_LEAD = 0.4;
/** With fewer records than this share of the old ones, a new wrapper has run them together. */
const MERGED = 0.85;

/** Every reason why a person should look at a repair before it is used. What a person has pinned is not doubted. */
export function findDoubts(
  examination: Examination,
  successor: Successor,
  others: readonly Successor[],
  pins: Pins,
  repaired: Wrapper,
): string[] {
  // A field that no old column takes is as good as unread: a price may have moved there.
  const taken = [...successor.matches.values()].flatMap(({ next }) => next.parts);
  const page = survey(withFields(successor.reading, (id) => taken.includes(id)));
  const table = new Table(repaired, readRecords(repaired, successor.reading.page));
  const columnDoubts = [...examination.importance].flatMap(([{ name, fields, required, part }, weight]) => {
    const column = columnsOf(repaired).find((other) => other.name === name);
    if (weight === "minor" || !column || fields.some((id) => pins.has(id))) return [];
    const isEmpty = table.texts(column).every((text) => text === null);
    // What a user's selector still reads, or the matcher has found inside a field, rests on no old field.
    const isSelected = repaired.fields.some(({ id, css, attribute }) => column.fields[0] === id && (css ?? attribute));
    const olds =
      !isEmpty && (part || isSelected) ? [] : successor.known.filter(({ field }) => fields.includes(field.id));
    const doubt =
      olds
        .filter((old, n) => n === 0 || isSteady(old))
        .map((old) => doubtAbout(old, successor, page, weight))
        .find(Boolean) ??
      (isEmpty && (required || (weight === "essential" && fields.length > 0))
        ? "would be empty in every record"
        : undefined);
    return doubt ? [`Column ${quote(name)} ${doubt}.`] : [];
  });
  const isVouchedFor = [...pins.values()].some((id) => id !== null);
  const general = isVouchedFor
    ? []
    : [...doubtsAboutList(examination, successor, others, page), ...checkSales(repaired, table)];
  return [...general, ...columnDoubts];
}

/** Prices and former prices have the same form, so only their amounts show that they have been mixed up. */
function checkSales(repaired: Wrapper, table: Table): string[] {
  const [price, former] = ["price", "old_price"].map((wanted) =>
    columnsOf(repaired).find(({ name, meaning = name }) => meaning === wanted),
  );
  if (!price || !former) return [];
  const amountsOf = (column: Column): number[] => table.texts(column).map((text) => amountOf(String(text ?? "")));
  const paid = amountsOf(price);
  const savings = amountsOf(former).flatMap((amount, n) => amount - (paid[n] ?? Number.NaN) || []);
  return share(savings, (saving) => saving < 0) > 0.5
    ? [`Column ${quote(price.name)} would be higher than ${quote(former.name)}.`]
    : [];
}

/** A wanted column is worth a question only where it is surely on the page, and it is unclear where. */
export function isInDoubt({ odds, margin, rival }: Match, importance: Importance): boolean {
  if (importance === "essential") return margin < (rival ? SURE : LIKELY);
  return importance === "wanted" && margin < (rival ? SURE : LIKELY) && odds >= SURE;
}

function doubtAbout(old: FieldView, successor: Successor, page: Survey, importance: Importance): string | undefined {
  const { shown, matches, twins } = successor;
  const match = matches.get(old);
  if (!match) return importance === "essential" ? "has no match in the new layout" : undefined;
  const { next, rival } = match;
  const sample = quote(next.profile.samples[0]);
  if (isInDoubt(match, importance)) {
    return rival
      ? `could be the field that holds ${sample} or the one that holds ${quote(rival.profile.samples[0])}`
      : `is not plainly its best match, the field that holds ${sample}`;
  }
  const heir = shown.find(
    (other) => (agreement(twins, old, other) ?? 0) > (agreement(twins, old, next) ?? 1) + HEIR_LEAD,
  );
  if (heir)
    return `had the values that the field holding ${quote(heir.profile.samples[0])} now has in the same records`;
  const identifies = importance === "essential" && old.profile.distinct >= 0.9;
  // Prices move and links get a new form, but a title that differs in every known record has been cut otherwise.
  if (identifies && old.field.type === "text" && agreement(twins, old, next) === 0)
    return `would change in every record seen before, as to ${sample}`;
  // Sites keep a second copy of a list for small screens, hidden by a class that may have been renamed.
  if (identifies && old.field.type === "link" && isDoubled(next.values)) return "would have each of its links twice";
  // A redesign may date or label only some records, but each keeps its title, link and price.
  const mayThin =
    importance !== "essential" || (old.field.type !== "money" && old.profile.distinct < 0.9 && isSteady(next));
  return (
    checkFlaws(old, next, page) ??
    checkIntruder(old, next, page) ??
    (mayThin ? undefined : checkFill(old, [next], page, true))
  );
}

function isDoubled(values: readonly CellValue[]): boolean {
  const links = collect(values, (value) => value && String(value));
  return links.length >= 2 * FEWEST_RECORDS && [...tally(links).values()].every((count) => count > 1);
}

function doubtsAboutList(
  { inspection, missed: passedOver, shift }: Examination,
  successor: Successor,
  others: readonly Successor[],
  page: Survey,
): string[] {
  const { reading, merit, fit } = successor;
  const doubts: string[] = [];
  const count = reading.records.length;
  if (count < FEWEST_RECORDS) doubts.push(`The page has only ${counted(count, "record")} to learn from.`);
  const strays = describeMissed(findMissed(inspection, page), reading);
  if (strays) doubts.push(`The new wrapper ${strays}.`);
  if (shift && overlap(inspection.reading, reading)) doubts.push(shift);
  // Away from its old place, or without its classes, the old wrapper may read a few things too many, but not most.
  const isTrusted = !inspection.moved && inspection.agreement === 1;
  const readsFarMore = overlap(inspection.reading, reading) && inspection.reading.records.length > 2 * count;
  const stillRead = isTrusted || readsFarMore ? inspection.reading.records : [];
  const missed = stillRead.filter(({ elements: [top] }) => top && !ownerOf(page.areas, top));
  if (missed.length > 0)
    doubts.push(`The new wrapper misses ${missed.length} of the records that the old one still finds.`);
  const merging = stillRead.length > 0 && checkMerging(stillRead, passedOver, page);
  if (merging) doubts.push(merging);
  if (!isSameSubject(inspection.wrapper, successor)) {
    doubts.push("No header, link shape or record ties this list to the old one: it may be another list.");
  }
  // A list as like the old one and of some size may be more of the same records, however it ranks on the page.
  const isRival = (other: Successor): boolean =>
    other.merit > merit - LIST_LEAD || (other.fit > fit - LIST_LEAD && other.collection.count >= count / 2);
  const rival = others.find(
    (other) => isRival(other) && !overlap(reading, other.reading) && !repeats(other, successor),
  );
  if (rival) doubts.push(`Another list on the page, at ${quote(rival.collection.path)}, fits the old columns as well.`);
  return doubts;
}

/** Whether a list only shows another's records again, as a second view or a row of featured ones does. */
function repeats(list: Successor, main: Successor): boolean {
  return [...main.matches].some(([old, { next }]) => {
    if (old.field.type !== "link" || old.profile.distinct < 0.9) return false;
    const known = new Set(next.values);
    return list.matches.get(old)?.next.values.every((link) => link !== null && known.has(link));
  });
}

/** The old wrapper's records, and those that it passed over beside them, must each be a record of their own. */
function checkMerging(
  stillRead: readonly RecordReading[],
  passedOver: Examination["missed"],
  { areas }: Survey,
): string | undefined {
  const tops = [...collect(stillRead, ({ elements }) => elements[0]), ...passedOver.map(({ element }) => element)];
  const owners = collect(tops, (top) => ownerOf(areas, top));
  const merged = new Set(owners).size;
  return merged < MERGED * owners.length
    ? `The new wrapper makes ${counted(merged, "record")} of what the old one takes for ${owners.length}.`
    : undefined;
}

/** Any two lists have titles, links and dates. It takes more to show that this is the old list. */
function isSameSubject(wrapper: Wrapper, successor: Successor): boolean {
  const { matches, twins, collection, reading } = successor;
  const evidence = [...matches].flatMap(([old, { next }]) => evidenceFor(successor, old, next));
  const count = (wanted: Evidence): number => evidence.filter((each) => each === wanted).length;
  const [before, now] = [wrapper.url, reading.page.url].map(
    (url) => url && loadTldts().getDomainWithoutSuffix(url, { allowPrivateDomains: true }),
  );
  if (twins.length > 0 || count("same header or label") >= 3) return true;
  if (before && now && before !== now) return false;
  if (count("same header or label") >= 2 || count("still read by the old wrapper") >= 2) return true;
  // A site may change all its markup and all its addresses at once, but its page's main list stays its subject.
  return (
    collection.confident &&
    (count("same link shape") > 0 ||
      count("same value pattern") >= 2 ||
      (Boolean(before && now) && collection.rank === 1))
  );
}
