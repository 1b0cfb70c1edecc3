import { shownText } from "../dom/content.ts";
import { closest, contains } from "../dom/query.ts";

import { best, mode, share } from "../model/statistics.ts";
import { usualType } from "../schema/ready-made.ts";
import type { Column, Field, Reading } from "../schema/types.ts";
import { claimName, headerName, qualified, toName } from "../text/to-name.ts";
import { meaningFeatures } from "./features.ts";
import { type Answer, answer, oddsOf, type Question } from "./match.ts";
import { MEANINGS, NOUNS, type Shape } from "./meanings.ts";
import { survey } from "./relate.ts";
import type { Described, Description } from "./types.ts";
import { isMonth } from "./values.ts";
import { MATCH_WEIGHTS } from "./weights.ts";
import { meaningsIn, wordsIn } from "./words.ts";

const KNOWN = [...MEANINGS.keys()];
const QUESTIONS = KNOWN.map(
  (name): Question =>
    (field, description) =>
      meaningFeatures(name, field, description),
);
/** Forms that name a field which is no well-known column. */
const FORMS: [name: string, test: (value: string) => boolean][] = [
  ["weekday", (value) => /^(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?[.,]?$/i.test(value)],
  ["month", isMonth],
  ["year", (value) => /^\(?(?:19|20)\d\d\)?$/.test(value)],
  ["photos", (value) => /^1 ?\/ ?\d+$/.test(value)],
  ["percent", (value) => /^[-+−]?[\d.,]+ ?%$/.test(value)],
  ["code", (value) => /^#?(?=.*\d)(?=.*[A-Z/-])[A-Z\d][A-Z\d./-]{3,30}$/.test(value)],
];

/** Names a reading's fields, and gives the table that they make where the user has asked for no columns. */
export function nameColumns(reading: Reading, weights = MATCH_WEIGHTS): { fields: Field[]; columns: Column[] } {
  const description = survey(reading, weights);
  const wholes = description.fields.slice(0, reading.fields.length);
  const matches = answer(QUESTIONS, description, weights).flatMap((match, n) =>
    match ? { ...match, meaning: KNOWN[n] as string } : [],
  );
  const matchOf = ({ field }: Described): (Answer & { meaning: string }) | undefined =>
    matches.find(({ fields, isPart }) => !isPart && fields[0] === field.id);

  const taken = new Set<string>();
  const names = new Map<Described, string>();
  const give = (find: (one: Described) => string | undefined, group = wholes): void => {
    for (const one of group) {
      const name = names.has(one) ? undefined : find(one);
      if (name) names.set(one, claimName(name, taken));
    }
  };
  const texts = wholes.filter(({ field }) => field.source === "text");
  const headed = texts.filter((one) => isUnderHeader(one, description));
  give((one) => {
    const mates = headed.filter(({ field }) => field.label === one.field.label);
    const lead = best(mates, (mate) => (matchOf(mate)?.meaning === "title" ? 3 : Math.round(2 * mate.field.fill)));
    return one === lead ? headerName(one.field.label) : undefined;
  }, headed);
  give((one) => (one.field.heading && matchOf(one)?.meaning !== "date" ? undefined : matchOf(one)?.meaning));
  const parts = matches.filter(({ isPart, meaning }) => isPart && !taken.has(meaning) && taken.add(meaning));
  give((one) => {
    if (one.field.heading) return groupName(one, taken);
    // A second author is an author, however few records have one.
    const full = { ...one, traits: { ...one.traits, gaps: 0, rare: 0 } };
    const odds = (name: string): number =>
      name === "title" ? -1 : oddsOf(meaningFeatures(name, full, description), weights);
    const meaning = best(KNOWN, odds) ?? "";
    const isKnown = odds(meaning) > 0 && !one.traits.constant;
    const [label] = one.mentions.label;
    const own =
      headed.includes(one) && label === one.field.label
        ? isKnown && qualified(label ?? "", meaning)
        : toName(label ?? "");
    return own || (isKnown ? namesake(meaning, taken) : statedName(one)) || headerName(label) || sortName(one, texts);
  }, texts);
  give((one) => addressName(one, description, names));

  const fields = wholes.map((one) => ({ ...one.field, name: names.get(one) as string }));
  const columns = wholes.flatMap((one): Column[] => {
    const { id, type } = one.field;
    const { meaning, fields = [id] } = matchOf(one) ?? {};
    const inside = parts
      .filter((part) => part.fields[0] === id)
      .map(({ meaning, fields, pattern }) => ({
        name: meaning,
        type: usualType(meaning) ?? "text",
        fields,
        ...(pattern && { pattern }),
        meaning,
      }));
    const isFiller = matches.some((match) =>
      match.isPart
        ? parts.includes(match) && match.pattern && match.fields.length > 1 && match.fields.includes(id)
        : match.fields.indexOf(id) > 0,
    );
    return isFiller
      ? inside
      : [{ name: names.get(one) as string, type, fields, ...(meaning && { meaning }) }, ...inside];
  });
  return { columns, fields };
}

/** A header stands over the records, where a label stands in each. */
function isUnderHeader({ field: { id, label } }: Described, { records }: Description): boolean {
  const record = records.find(({ cells }) => cells[id]);
  if (!label || !record) return false;
  const cell = closest(record.cells[id]?.element ?? null, ({ tag }) => tag === "td" || tag === "th");
  const isShown = shownText(
    cell && record.elements.some((root) => contains(root, cell)) ? [cell] : record.elements,
  ).includes(label);
  return !isShown || share(records.slice(0, 9), ({ cells }) => String(cells[id]?.value).includes(label)) > 0;
}

function namesake(meaning: string, taken: ReadonlySet<string>): string {
  if (meaning === "time" && taken.has("time")) return "end_time";
  return taken.has(meaning) && !/^(?:tags|badge|description)$/.test(meaning) ? `other_${meaning}` : meaning;
}

function groupName(one: Described, taken: ReadonlySet<string>): string {
  const { values, fits } = one;
  if ((fits.date ?? 0) > 0.7) return taken.has("date") ? "group_date" : "date";
  return values.every(isMonth) ? "month" : (classNoun(one) ?? (taken.has("group") ? "subgroup" : "group"));
}

/** From microdata, the unit in the values, their form, a class, or the fixed words or tooltip beside a number. */
function statedName(one: Described): string | undefined {
  const { values, mentions, field, cells } = one;
  const unit = mode(
    values.map((value) => /^\(?\d{1,3}(?:[.,]\d+)*[km]?\s(\p{L}{3,}(?: \p{L}{3,})?)\)?$/iu.exec(value)?.[1]),
  );
  const isRank =
    one.traits.first && cells.length > 2 && cells.every((cell) => /^\W?\d+\W?$/.test(cell ?? "")) && isCounting(cells);
  const beside = field.type === "number" ? [...mentions.caption, ...mentions.hint] : [];
  // A word that we know, and that the matcher turned down, is not borne out by the values.
  const words = [...mentions.property, ...beside].find(
    (text) => /^\p{L}{2,}(?: \p{L}+)?[.:]?$/u.test(text) && meaningsIn(text).length === 0 && !isMonth(text),
  );
  if (isRank) return "rank";
  if (unit.value && unit.share * values.length >= Math.max(2, values.length / 2) && field.type !== "money")
    return toName(unit.value);
  return (
    FORMS.find(([, test]) => share(values, test) >= 0.7)?.[0] ??
    classNoun(one) ??
    toName(words?.replace(/([a-z])([A-Z])/g, "$1 $2") ?? "")
  );
}

/** A class names a column only by a word that we know, where the values have that word's shape. */
function classNoun({ mentions, fits, traits }: Described): string | undefined {
  const nouns = Object.entries(NOUNS)
    .filter(([shape]) => (fits[shape as Shape] ?? 0) >= 0.7 && !(shape === "words" && (traits.dated || traits.money)))
    .flatMap(([, words]) => words.split(/\s+/));
  return [...mentions.class, ...mentions.box, ...mentions.hint, ...mentions.data]
    .flatMap((token) => wordsIn(token).toReversed())
    .map((word) => nouns.find((noun) => noun === word || noun === `${word}s`))
    .find(Boolean);
}

function isCounting(cells: Described["cells"]): boolean {
  const numbers = cells.map((cell) => Number(cell?.replace(/\D/g, "")));
  return numbers.filter((number, n) => number === (numbers[n - 1] ?? 0) + 1).length > 0.8 * numbers.length;
}

/** Says only what sort of value it is. */
function sortName({ field, traits, values }: Described, texts: readonly Described[]): string {
  const isDay =
    values.every((value) => /^(?:[0-2]?\d|3[01])$/.test(value)) && texts.some((other) => other.values.every(isMonth));
  if (isDay) return "day";
  if (field.type !== "text") return field.type === "money" ? "amount" : field.type === "date" ? "other_date" : "number";
  if (field.list && !traits.long) return "tags";
  if (traits.heading) return "subtitle";
  return traits.compound || (traits.phrase ?? 0) > 0.7 ? "details" : "label";
}

/** A link goes by the text that it is on, or by its own fixed words. */
function addressName(
  { field, mentions }: Described,
  { records }: Description,
  names: ReadonlyMap<Described, string>,
): string {
  const [key] = mentions.label;
  const { cells, elements } = records.find(({ cells }) => cells[field.id]) ?? {};
  if (key && elements?.length === 0) return key;
  if (field.source === "image")
    return /avatar|logo|flag|icon/.exec([...mentions.class, ...mentions.box].join().toLowerCase())?.[0] ?? "image";
  const link = cells?.[field.id]?.element;
  const text = [...names].find(([other]) => {
    const element = other.field.source === "text" && cells?.[other.field.id]?.element;
    return link && element && contains(link, element);
  });
  const [words = ""] = mentions.caption;
  const folder = mentions.folder.flatMap(meaningsIn).at(-1);
  const subject = text?.[1] ?? (/^\D{2,20}$/.test(words) ? toName(words) : undefined) ?? headerName(key) ?? folder;
  return `${subject?.slice(0, 32) ?? "other"}_url`;
}
