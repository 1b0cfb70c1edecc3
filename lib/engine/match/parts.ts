// Values that lie inside a larger field. Patterns are kept in wrappers, so RE2 must read them as JavaScript does.
import { collect, mean, mode, share } from "../model/statistics.ts";
import { escapePattern } from "../schema/pattern.ts";
import { remembering } from "../text/remember.ts";
import { AREA_UNIT } from "./meanings.ts";
import { fold, lexicons } from "./words.ts";

/** What is cut from a field, or else joined of several. */
export interface Part {
  pattern?: string;
  fields?: string[];
  /** Set where it was cut out as these well-known columns, and can be no other. */
  only?: string[];
}

type Cut = Part & { pattern: string };

const LONGEST_COMPOUND = 100;
const MOST_SEGMENTS = 6;
const SEPARATOR = /[·•|]| [-–—] (?!\P{L}*\d)/gu;
const NUMBER = String.raw`\d+(?:[., ]\d{3})*(?:[.,]\d+)?`;
const QUANTITY = new RegExp(String.raw`\d[ -]?(?:(${AREA_UNIT})|([^\s\d.,;/()·•|-]+))`, "gi");
const COUNTED = /^(?:rooms|bedrooms|bathrooms|reviews)$/;
const AMOUNT = /\p{Sc} ?\d|\d[kK]? ?\p{Sc}|\b(?:USD|EUR|GBP|CHF|PLN)\b/u;
const BYLINE = String.raw`(?:^| )(?:[Bb]y|[Vv]on|[Pp]ar|[Pp]or) (\p{Lu}[^,|·•»\d]*?)(?: (?:on|in|am|le|el|em|[|·•»–-]) |,|$)`;
const PAY = `[^·•|]*(?:${AMOUNT.source})[^·•|]*`;

/** `values` holds the items of some of a field's cells. */
export function findParts(values: readonly (readonly string[])[]): Cut[] {
  const texts = values.map((items) => items.join(" · "));
  if (mean(texts, ({ length }) => length) > LONGEST_COMPOUND) return [];
  const isList = values.some(({ length }) => length > 1);
  const paid = share(texts, (text) => AMOUNT.test(text));
  const isMixed = paid > 0 && (paid < 0.8 || isList || texts.some((text) => /[·•|]/.test(text)));
  return [
    ...(isList ? [] : segments(texts)),
    ...quantities(texts),
    ...(isMixed ? [{ pattern: PAY, only: ["salary"] }] : []),
    ...(share(texts, (text) => /\d/.test(text) && cut(BYLINE, [text])) >= 0.8
      ? [{ pattern: BYLINE, only: ["author"] }]
      : []),
  ];
}

/** What a pattern keeps of the first item that it matches. */
export function cut(pattern: string, items: readonly string[]): string | undefined {
  const expression = compiled(pattern);
  const [found] = collect(items, (item) => expression.exec(item.slice(0, 3 * LONGEST_COMPOUND)));
  return (found?.[1] ?? found?.[0])?.trim() || undefined;
}

const compiled = remembering((pattern) => new RegExp(pattern, "u"));

/** "Acme · Leeds · Full time", where every value has as many pieces. */
function segments(texts: readonly string[]): Cut[] {
  const { value = "", share: agreement } = mode(texts.map((text) => text.match(SEPARATOR)?.join("\n") ?? ""));
  const separators = value.split("\n").map(escapePattern);
  const [separator] = separators;
  const isRegular =
    agreement >= 0.9 && texts.length > 2 && separators.length < MOST_SEGMENTS && new Set(separators).size === 1;
  if (!separator || !isRegular) return [];
  return [...separators, "$"].map((end, n) => ({ pattern: `^${`.*?${separator}`.repeat(n)}(.*?)${end}` }));
}

/** The "80 m²" of "3 Zi., 80 m²". */
function quantities(texts: readonly string[]): Cut[] {
  if (share(texts, (text) => /\d[^\d.,]*[^\d\s.,-]\D+\d/.test(text)) < 0.3) return [];
  const units = new Map<string, Set<string>>();
  for (const text of texts) {
    for (const [, area, word = ""] of text.matchAll(QUANTITY)) {
      const meaning = area ? "area" : (lexicons().names.get(fold(word)) ?? "");
      if (area || COUNTED.test(meaning))
        units.set(meaning, (units.get(meaning) ?? new Set()).add(escapePattern(area ?? word)));
    }
  }
  return [...units].map(([meaning, words]) => ({
    pattern: String.raw`(${NUMBER}[ -]?(?:${[...words].join("|")})s?)(?:\P{L}|$)`,
    only: [meaning],
  }));
}
