// Patterns that cut a part out of texts such as "3 Zi. · 80 m²", worked out from the texts themselves.
import { best, share } from "../../model/statistics.ts";
import { cut, escapePattern } from "../../schema/pattern.ts";

/** From the surest to the least sure. */
const SEPARATORS = ["·", "•", "|", ";", " – ", " — ", " - ", " / ", ", ", ": ", "–", "/", ",", "-", " "];
/** With what may follow its first digit: separators, and the rest of a range. */
const NUMBER = String.raw`\d(?:[.,–-]?\d| \d{3}| [–-] \d)*`;
/** Enough of a unit to cover both "bed" and "bedrooms". */
const STEM = 3;
const MOST_PARTS = 12;

/** A pattern for each of `count` parts, or undefined where no separator gives that many. */
export function partPatterns(texts: readonly string[], count: number): string[] | undefined {
  const fitting = (separator: string): number => share(texts, (text) => split(text, separator).length === count);
  const separator = SEPARATORS.find((one) => fitting(one) >= 0.5) ?? best(SEPARATORS.slice(0, 4), fitting);
  if (separator === undefined || fitting(separator) === 0) return undefined;
  return Array.from({ length: count }, (_, place) => patternOfPart(texts, separator, place, count));
}

/** A pattern that cuts `part` out of `text`, and its like out of the other texts. */
export function patternFor(part: string, text: string, texts: readonly string[]): string | undefined {
  const placed = SEPARATORS.slice(0, -1).flatMap((separator) => {
    const parts = split(text, separator);
    const place = parts.length <= MOST_PARTS ? parts.indexOf(part) : -1;
    return place < 0 ? [] : patternOfPart(texts, separator, place, parts.length);
  });
  const worded = /\d/.test(part) && /[^\d.,\s]/.test(part) ? [shapeOf(part)] : [];
  // Such as the 4 of the class "stars-4", whatever other classes stand beside it.
  const word = text.split(" ").find((one) => one !== part && one.includes(part));
  const inWord = word === undefined ? [] : [`(?:^| )${framed(part, word)}(?: |$)`];
  const fitting = [...inWord, ...placed, `^${framed(part, text)}$`, ...worded, ...beforeUnit(part, text)].filter(
    (pattern) => cut(pattern, text, 1)[0] === part,
  );
  return best(fitting, (pattern) => share(texts, (other) => cut(pattern, other, 1).length));
}

/** A bare number amid words that vary is known by the word after it, as in "Ada Lindqvist, 200 pages". */
function beforeUnit(part: string, text: string): string[] {
  const words = text.split(" ");
  const place = /^[\d.,]+$/.test(part) ? words.indexOf(part) : -1;
  const [unit] = (place >= 0 && /^\p{L}+/u.exec(words[place + 1] ?? "")) || [];
  return unit ? [`(?:^|\\D )(${shapeOf(part)}) ${escapePattern(unit)}(?:\\PL|$)`] : [];
}

function framed(part: string, text: string): string {
  const [before = "", ...after] = text.split(part);
  return `${shapeOf(before)}(${/\d/.test(part) ? shapeOf(part) : ".+?"})${shapeOf(after.join(part))}`;
}

/** A part is known by its unit where it has one, so that it is still found where another part is missing. */
function patternOfPart(texts: readonly string[], separator: string, place: number, count: number): string {
  const whole = texts.filter((text) => split(text, separator).length === count);
  const partOf = (text = ""): string => split(text, separator)[place] ?? "";
  const [, unit] = /^\d[\d., ]*([^\d\s]+)$/.exec(partOf(whole[0])) ?? [];
  const stem = unit && escapePattern([...unit.replace(/\.$/, "")].slice(0, STEM).join(""));
  const byUnit = `${NUMBER} ?${stem}[\\pL²³.]*`;
  if (stem && share(whole, (text) => cut(byUnit, text, 1)[0] === partOf(text)) > 0.8) return byUnit;
  // With a part missing nobody can say which is which, so then none is given.
  const any = anyBut(separator);
  const parts = Array.from({ length: count }, (_, n) => (n === place ? `(${any})` : any));
  return `^${parts.join(escapePattern(separator))}$`;
}

function anyBut(separator: string): string {
  const mark = escapePattern(separator.trim() || " ");
  if (separator.length === 1) return `[^${mark}]*`;
  // A hyphen inside a word, or a comma inside a number, separates nothing.
  return `(?:[^${mark}]|${mark}\\S)*`;
}

/** The text itself, with any number for each of its numbers. */
function shapeOf(text: string): string {
  return text
    .split(/\d+(?:[.,]\d+)*/)
    .map(escapePattern)
    .join(String.raw`\d+(?:[.,]\d+)*`);
}

function split(text: string, separator: string): string[] {
  return text.split(separator).map((part) => part.trim());
}
