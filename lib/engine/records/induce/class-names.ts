import { parsePattern, wordsOf } from "../../dom/marks.ts";
import { mean, share } from "../../model/statistics.ts";
import type { Slot } from "../../schema/types.ts";
import { toName } from "../../text/to-name.ts";
import { isStruck, type TypedCandidate } from "./candidate.ts";
import { isDateLike, plural } from "./value-names.ts";
import { meaningOf, vocabulary } from "./vocabulary.ts";

const PRICE_QUALIFIER = /^(?:original|unit|min|max|compare)$/;
const COUNTED = /^(?:price|salary|rating|reviews|replies|views|votes|score|rank|phone|likes|year|day|time)$/;
/** A word that is glued to one of these is a programmer's: "greenurl". */
const GLUED = /^.{3,}(?:url|name|text|box|wrap|info|item|entry)$/;

/** From a class that is a common word for a field, where the values bear it out. */
export function knownName(field: TypedCandidate): string | undefined {
  for (const slot of nearSlots(field).reverse()) {
    const words = parsePattern(slot.match).marks.flatMap((mark) => (isStyling(mark) ? [] : ownWords(mark)));
    const name = words.map(meaningOf).findLast((meaning) => meaning !== undefined && suits(meaning, field));
    if (!name) continue;
    const qualifier =
      name === "price" ? (isStruck(field) ? "old" : words.find((word) => PRICE_QUALIFIER.test(word))) : undefined;
    return qualifier ? `${qualifier}_price` : name;
  }
  return undefined;
}

/** From the words of any class on these slots, unless they name a field that the values are not. */
export function classedName(field: TypedCandidate, slots: Slot[], shared: ReadonlySet<string>): string | undefined {
  const name = classWords(slots, shared);
  const meaning = name && meaningOf(name.split("_").at(-1) ?? "");
  if (meaning && field.type === "text" && !suits(meaning, field)) return undefined;
  return field.type === "number" ? plural(name) : name;
}

/** The last words of the innermost class that is made of real words and is not about layout. */
export function classWords(slots: Pick<Slot, "match">[], shared?: ReadonlySet<string>): string | undefined {
  const { empty } = vocabulary();
  const isWord = (word: string): boolean =>
    /^[a-z]{3,19}$/.test(word) &&
    /[aeiouy]/.test(word) &&
    !/[^aeiouy]{5}/.test(word) &&
    !GLUED.test(word) &&
    !empty.has(word) &&
    !empty.has(word.replace(/(?<=x)es$|s$/, "")) &&
    !shared?.has(word);
  for (const { match } of slots.toReversed()) {
    for (const mark of parsePattern(match).marks) {
      if (isGenerated(mark) || isStyling(mark)) continue;
      const words = new Set(ownWords(mark).filter(isWord));
      if (words.size > 0) return toName([...words].slice(-2).join(" "));
    }
  }
  return undefined;
}

/** Whether a class's word could be the name of these values: a price has digits, and an author is no number. */
function suits(name: string, field: TypedCandidate): boolean {
  const { type, values } = field;
  if (type === "date") return /^(?:date|time|day|month|year|deadline|updated)$/.test(name);
  if (type === "money") return /^(?:price|salary|shipping|discount)$/.test(name);
  if (name === "date") return isDateLike(values);
  if (name === "price" && values.every((value) => value.endsWith("%"))) return false;
  if (COUNTED.test(name)) return share(values, (value) => /\p{N}/u.test(value)) >= 0.5;
  if (/^(?:author|user|brand|company)$/.test(name)) return share(values, (value) => /^\d+(?: |$)/.test(value)) < 0.5;
  if (/^(?:badge|type|category)$/.test(name)) return field.list || mean(values, ({ length }) => length) < 60;
  return true;
}

function nearSlots({ trail }: TypedCandidate): Slot[] {
  return trail.slice(trail.length > 1 ? 1 : 0).slice(-3);
}

/** In "product-card__price", the block's name is that of the whole record. */
function ownWords(mark: string): readonly string[] {
  // Drupal starts every class of a list with "views-", and CSS modules end each with a hash.
  const [block = "", element] = mark
    .replace(/^\.views-|(?<!_)_(?=[a-z]{0,9}[A-Z\d])(?=[^_]{0,9}\d|(?:[^A-Z_]{0,9}[A-Z]){3})[\w-]{5,12}$/, "")
    .split("__");
  return wordsOf(element && !/\d/.test(element) ? element : block);
}

/** A class that sets a style, or hooks a widget, says nothing of the value in any of its words: "font-brand". */
function isStyling(mark: string): boolean {
  const { styling } = vocabulary();
  const [first = "", second = "", third] = wordsOf(mark);
  return styling.has(first) || (first.length <= 3 && third !== undefined && styling.has(second));
}

function isGenerated(mark: string): boolean {
  const [stem = ""] = mark.split("__");
  return (
    /^\.(?:css|sc|jsx|svelte|emotion|_)|[a-z]\d+[a-z]|[A-Z]{2}[a-z]|[a-z][A-Z][a-z]?[A-Z]|-\d+$/.test(stem) ||
    /^\.[a-z]{1,3}[A-Z]/.test(stem)
  );
}
