import { remembering } from "../text/remember.ts";
import MONTH_NAMES from "./months.json" with { type: "json" };

/**
 * The languages whose months are known by their first three to five letters on any page, and whose meaning wins where
 * languages disagree. Every other language's abbreviations count only on its own pages.
 */
const WIDESPREAD = "en de fr es pt it nl sv ca ro id tr hu fi pl cs ru uk bg el ar he hi".split(" ");
/** Languages whose abbreviations, such as "set", "out" and "pro", are everyday words elsewhere. */
const RISKY_ABBREVIATIONS = new Set(["pt", "it", "ca", "es", "tr", "fi", "pl", "cs"]);
/** Spellings that CLDR does not have. Hebrew joins "in" to the name. */
// biome-ignore format: a table
const INFORMAL: Readonly<Record<string, number>> = {
  feber: 2, maerz: 3, mrz: 3, mrt: 3, agt: 8, सितम्बर: 9, अक्टूबर: 10, अक्तूबर: 10, नवम्बर: 11, दिसम्बर: 12,
};

/** The letters of the scripts that name months, for a character class. It is much faster than `\p{L}`. */
export const LETTERS =
  "a-zA-Z\\u00c0-\\u024f\\u0259\\u0300-\\u0587\\u05d0-\\u05ea\\u0620-\\u065f\\u0671-\\u06d3\\u0900-\\u0963" +
  "\\u0980-\\u0df3\\u0e01-\\u0e3a\\u0e40-\\u0e4e\\u10d0-\\u10fa\\u1200-\\u135a\\u1e00-\\u1eff";

interface MonthName {
  /** 0 where it fits two months. */
  month: number;
  /** Not an abbreviation that could be mistaken for a word. */
  safe: boolean;
}

let table: Map<string, MonthName> | undefined;

/** The month that a word names. `strict` leaves out abbreviations that are words in their own right. */
export function monthOf(word: string, strict = false, language = ""): number | undefined {
  const folded = fold(word).replace(/^ב(?=..)/, "");
  const own = namesOf(language.toLowerCase().split("-", 1)[0] ?? "").get(folded);
  if (own && (own.safe || !strict)) return own.month;
  table ??= buildTable();
  const name = table.get(folded);
  return name?.month && (name.safe || !strict) ? name.month : undefined;
}

/** In lower case and without accents. */
export function fold(word: string): string {
  const lower = word.toLowerCase();
  return /^[a-z]*$/.test(lower)
    ? lower
    : lower
        .normalize("NFD")
        .replace(/[\u0300-\u036f\u093c\u0653-\u0655]/g, "")
        .replaceAll("ı", "i");
}

const namesOf = remembering((language): Map<string, MonthName> => {
  const line = Object.hasOwn(MONTH_NAMES, language) ? MONTH_NAMES[language as keyof typeof MONTH_NAMES] : "";
  const names = new Map<string, MonthName>();
  for (const [at, forms] of line.split(" ").entries())
    for (const form of forms.split("/")) names.set(form.replace(".", ""), { month: at + 1, safe: !form.endsWith(".") });
  return names;
});

function buildTable(): Map<string, MonthName> {
  const inFull = (language: string): [string, MonthName][] => [...namesOf(language)].filter(([, { safe }]) => safe);
  const built = new Map<string, MonthName>();
  const offer = (name: string, month: number, safe: boolean): void => {
    const known = built.get(name);
    if (!known) built.set(name, { month, safe });
    else if (known.month !== month && !known.safe) known.month = 0;
  };
  for (const language of WIDESPREAD) {
    for (const [name, { month }] of inFull(language)) {
      for (let length = 3; length < name.length && length <= 5; length++)
        offer(name.slice(0, length), month, !RISKY_ABBREVIATIONS.has(language));
    }
  }
  for (const [name, { month }] of Object.keys(MONTH_NAMES).flatMap(inFull)) offer(name, month, false);
  for (const [name, { month }] of WIDESPREAD.flatMap(inFull)) built.set(name, { month, safe: true });
  for (const [name, month] of Object.entries(INFORMAL)) built.set(name, { month, safe: true });
  return built;
}
