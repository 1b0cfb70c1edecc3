// Names for the fields that are no well-known column.
import { contains } from "../dom/query.ts";
import { mode, share } from "../model/statistics.ts";
import { headerName, toName } from "../text/to-name.ts";
import { NOUNS, type Shape } from "./meanings.ts";
import type { Described, Description } from "./types.ts";
import { isMonth } from "./values.ts";
import { meaningsIn, wordsIn } from "./words.ts";

const SENTENCE_END = /[.!?。]$/;
const FORMS: [name: string, test: (value: string) => boolean][] = [
  ["weekday", (value) => /^(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?[.,]?$/i.test(value)],
  ["month", isMonth],
  ["year", (value) => /^\(?(?:19|20)\d\d\)?$/.test(value)],
  ["photos", (value) => /^1 ?\/ ?\d+$/.test(value)],
  ["percent", (value) => /^[-+−]?[\d.,]+ ?%$/.test(value)],
  ["code", (value) => /^#?(?=.*\d)(?=.*[A-Z/-])[A-Z\d][A-Z\d./-]{3,30}$/.test(value)],
];

export function groupName(one: Described, taken: ReadonlySet<string>): string {
  const { values, fits } = one;
  if ((fits.date ?? 0) > 0.7) return taken.has("date") ? "group_date" : "date";
  return values.every(isMonth) ? "month" : (classNoun(one) ?? (taken.has("group") ? "subgroup" : "group"));
}

/** From microdata, the unit in the values, their form, a class, or the fixed words or tooltip beside a number. */
export function statedName(one: Described): string | undefined {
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
export function sortName({ field, traits, values }: Described, texts: readonly Described[]): string {
  const isDay =
    values.every((value) => /^(?:[0-2]?\d|3[01])$/.test(value)) && texts.some((other) => other.values.every(isMonth));
  if (isDay) return "day";
  if (field.type !== "text") return field.type === "money" ? "amount" : field.type === "date" ? "other_date" : "number";
  if (field.list && share(values, (value) => SENTENCE_END.test(value)) > 0.5) return "text";
  if (field.list && !traits.long) return "tags";
  if (traits.heading) return "subtitle";
  return traits.compound || (traits.phrase ?? 0) > 0.7 ? "details" : "label";
}

/** A link goes by the text that it is on, or by its own fixed words. */
export function addressName(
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
