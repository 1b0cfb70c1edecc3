import { intern, remembering } from "../text/remember.ts";
import { attribute } from "./query.ts";
import type { Element } from "./tree.ts";

/** What sets an element apart from others of its tag, as CSS: ".price", "[itemprop=name]", "#main". */
export type ClassTokens = readonly string[];

/** A compound selector: the little of CSS that wrappers are written in. */
export interface Pattern {
  tag: string;
  tokens: ClassTokens;
  /** From `:not(...)`. */
  without: ClassTokens;
  /** From `:nth-of-type(...)`. */
  position: number | undefined;
}

export const TEXT_TAG = "#text";
export const NO_TOKENS: ClassTokens = [];

const NAMING_ATTRIBUTES: ReadonlySet<string> = new Set([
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
const TOKEN = /[.#][\w-]+|\[[\w-]+=[\w-]+\]/g;
const PATTERN_PART = new RegExp(`:not\\(([^()]+)\\)|${TOKEN.source}`, "g");
const MOST_TOKENS = 24;

export function tokensOf(element: Element): ClassTokens {
  element.marks ??= readTokens(element);
  return element.marks;
}

function readTokens(element: Element): ClassTokens {
  let tokens = NO_TOKENS;
  for (const { name, value } of element.attributes) {
    if (name === "class") tokens = tokens === NO_TOKENS ? classTokens(value) : [...tokens, ...classTokens(value)];
    else if (NAMING_ATTRIBUTES.has(name) && PLAIN_NAME.test(value)) tokens = [`[${name}=${value}]`, ...tokens];
  }
  return tokens;
}

/** With the id too, which helps to name a container but never holds across records. */
export function landmarksOf(element: Element): ClassTokens {
  const id = attribute(element, "id");
  return id && !/\d\d/.test(id) && PLAIN_NAME.test(id) ? [`#${id}`, ...tokensOf(element)] : tokensOf(element);
}

const classTokens = remembering((value): ClassTokens => {
  const names = value.split(/\s+/).filter((name) => PLAIN_NAME.test(name) && !PASSING_CLASS.test(name));
  return [...new Set(names)].slice(0, MOST_TOKENS).map((name) => intern(`.${name}`));
});

export function sharedTokens(a: ClassTokens, b: ClassTokens): number {
  if (a === b) return a.length;
  let shared = 0;
  for (let n = 0; n < a.length; n++) if (holds(b, a[n] as string)) shared++;
  return shared;
}

/** On a few tokens, this loop takes less time than a call to `includes`. */
function holds(tokens: ClassTokens, token: string): boolean {
  for (let n = 0; n < tokens.length; n++) if (tokens[n] === token) return true;
  return false;
}

/** The tokens that at least `share` of the sets hold, in order of first use. */
export function commonTokens(sets: readonly Iterable<string>[], share: number): string[] {
  const first = sets[0];
  if (first && sets.every((tokens) => tokens === first)) return [...first];
  const counts = new Map<string, number>();
  for (const tokens of sets) for (const token of tokens) counts.set(token, (counts.get(token) ?? 0) + 1);
  const common: string[] = [];
  for (const [token, count] of counts) if (count >= share * sets.length) common.push(token);
  return common;
}

/** The lower-case words of a token: "productCard__old-price" has four. */
export const wordsOf = remembering((token): readonly string[] => {
  const name = token.slice(token.indexOf("=") + 1).replace(/([a-z])([A-Z])/g, "$1 $2");
  return name.toLowerCase().match(/[a-z]+/g) ?? [];
});

export function formatPattern({
  tag,
  tokens,
  without = NO_TOKENS,
  position,
}: Pick<Pattern, "tag" | "tokens"> & Partial<Pattern>): string {
  const exclusions = without.map((token) => `:not(${token})`).join("");
  return tag + tokens.join("") + exclusions + (position ? `:nth-of-type(${position})` : "");
}

export const parsePattern = remembering((source): Readonly<Pattern> => {
  const tag = /^#?[^.#[]*?(?=[.#[]|:not\(|:nth-of-type\(|$)/.exec(source)?.[0] ?? source;
  const parts = [...source.slice(tag.length).matchAll(PATTERN_PART)];
  return {
    tag: intern(tag),
    tokens: parts.filter(([, negated]) => !negated).map(([token]) => intern(token)),
    without: parts.flatMap(([, negated]) => negated ?? []),
    position: Number(/:nth-of-type\((\d+)\)/.exec(source)?.[1]) || undefined,
  };
});

/** A pattern or a path with other tokens in the place of some. */
export function renameTokens(source: string, renaming: ReadonlyMap<string, string>): string {
  return source.replace(TOKEN, (token) => renaming.get(token) ?? token);
}

export function parsePath(path: string): Pattern[] {
  return path === "" ? [] : path.split(" > ").map(parsePattern);
}
