import { intern, remembering } from "../text/remember.ts";
import { attribute } from "./query.ts";
import type { Element } from "./tree.ts";

/** What sets an element apart from others of its tag, as CSS: ".price", "[itemprop=name]", "#main". */
export type Marks = readonly string[];

/** A compound selector: the little of CSS that wrappers are written in. */
export interface Pattern {
  tag: string;
  marks: Marks;
  /** From `:not(...)`. */
  without: Marks;
  /** From `:nth-of-type(...)`. */
  position: number | undefined;
}

export const TEXT_TAG = "#text";
export const NO_MARKS: Marks = [];

const MARKING_ATTRIBUTES: ReadonlySet<string> = new Set([
  "itemprop",
  "data-testid",
  "data-test",
  "data-qa",
  "data-cy",
  "data-field",
]);
const PLAIN_NAME = /^[a-z_][\w-]{0,79}$/i;
/** Classes that tell an element's position, its state or its framework's scope, not what it is. */
const PASSING_CLASS =
  /^(?:(?:.*[-_])?(?:odd|even)(?:[-_]?row)?|(?:views-row-|is-)?(?:first|last|active|selected|current)|alt|clearfix|(?:ng|svelte|astro|jsx)-.*|row\d)$/i;
const MARK = /[.#][\w-]+|\[[\w-]+=[\w-]+\]/g;
const PATTERN_PART = new RegExp(`:not\\(([^()]+)\\)|${MARK.source}`, "g");
const MOST_MARKS = 24;

export function marksOf(element: Element): Marks {
  element.marks ??= readMarks(element);
  return element.marks;
}

function readMarks(element: Element): Marks {
  let marks = NO_MARKS;
  for (const { name, value } of element.attributes) {
    if (name === "class") marks = marks === NO_MARKS ? classMarks(value) : [...marks, ...classMarks(value)];
    else if (MARKING_ATTRIBUTES.has(name) && PLAIN_NAME.test(value)) marks = [`[${name}=${value}]`, ...marks];
  }
  return marks;
}

/** With the id too, which helps to name a container but never holds across records. */
export function landmarksOf(element: Element): Marks {
  const id = attribute(element, "id");
  return id && !/\d\d/.test(id) && PLAIN_NAME.test(id) ? [`#${id}`, ...marksOf(element)] : marksOf(element);
}

const classMarks = remembering((value): Marks => {
  const names = value.split(/\s+/).filter((name) => PLAIN_NAME.test(name) && !PASSING_CLASS.test(name));
  return [...new Set(names)].slice(0, MOST_MARKS).map((name) => intern(`.${name}`));
});

export function sharedMarks(a: Marks, b: Marks): number {
  if (a === b) return a.length;
  let shared = 0;
  for (let n = 0; n < a.length; n++) if (holds(b, a[n] as string)) shared++;
  return shared;
}

/** On a few marks, this loop takes less time than a call to `includes`. */
function holds(marks: Marks, mark: string): boolean {
  for (let n = 0; n < marks.length; n++) if (marks[n] === mark) return true;
  return false;
}

/** The marks that at least `share` of the sets hold, in order of first use. */
export function commonMarks(sets: readonly Iterable<string>[], share: number): string[] {
  const first = sets[0];
  if (first && sets.every((marks) => marks === first)) return [...first];
  const counts = new Map<string, number>();
  for (const marks of sets) for (const mark of marks) counts.set(mark, (counts.get(mark) ?? 0) + 1);
  const common: string[] = [];
  for (const [mark, count] of counts) if (count >= share * sets.length) common.push(mark);
  return common;
}

/** The lower-case words of a mark: "productCard__old-price" has four. */
export const wordsOf = remembering((mark): readonly string[] => {
  const name = mark.slice(mark.indexOf("=") + 1).replace(/([a-z])([A-Z])/g, "$1 $2");
  return name.toLowerCase().match(/[a-z]+/g) ?? [];
});

export function formatPattern({
  tag,
  marks,
  without = NO_MARKS,
  position,
}: Pick<Pattern, "tag" | "marks"> & Partial<Pattern>): string {
  const exclusions = without.map((mark) => `:not(${mark})`).join("");
  return tag + marks.join("") + exclusions + (position ? `:nth-of-type(${position})` : "");
}

export const parsePattern = remembering((source): Readonly<Pattern> => {
  const tag = /^#?[^.#[]*?(?=[.#[]|:not\(|:nth-of-type\(|$)/.exec(source)?.[0] ?? source;
  const parts = [...source.slice(tag.length).matchAll(PATTERN_PART)];
  return {
    tag: intern(tag),
    marks: parts.filter(([, negated]) => !negated).map(([mark]) => intern(mark)),
    without: parts.flatMap(([, negated]) => negated ?? []),
    position: Number(/:nth-of-type\((\d+)\)/.exec(source)?.[1]) || undefined,
  };
});

/** A pattern or a path with other marks in the place of some. */
export function renameMarks(source: string, renaming: ReadonlyMap<string, string>): string {
  return source.replace(MARK, (mark) => renaming.get(mark) ?? mark);
}

export function parsePath(path: string): Pattern[] {
  return path === "" ? [] : path.split(" > ").map(parsePattern);
}
