import { remembering } from "../text/remember.ts";
import { MEANINGS, TOPICS } from "./meanings.ts";

/** Scripts that put no spaces between words, or none before an ending. */
const UNSPACED = /[\u3040-\u9fff\uac00-\ud7af]/;
/** These end compounds, as in "Kaufpreis". Other words end longer ones by chance. */
const STEM =
  /.(price|preis|prijs|miete|title|titel|author|address|adresse|location|category|description|datum|salary|(?<![aeog]|st)rating)$/;
/** Words that a user adds to a column's name without changing what it means. */
const FILLER =
  /^(?:job|product|item|listing|property|event|article|post|page|main|number|num|nr|of|count|text|range|eur|usd|gbp|m)$/;

/** Lower case, without accents, and with the words of "oldPrice" apart. */
export function fold(text: string): string {
  const spaced = text.replace(/([a-z])([A-Z][a-z])/g, "$1 $2").toLowerCase();
  if (!/[^ -~]/.test(spaced)) return spaced;
  return spaced
    .normalize("NFKD")
    .replace(/[\u0300-\u036f\u00ad]/g, "")
    .replaceAll("ß", "ss")
    .normalize("NFC");
}

export function wordsIn(text: string): string[] {
  return fold(text).match(/[\p{L}\p{M}]+/gu) ?? [];
}

/** Finds the entries of word lists in texts. */
class Lexicon {
  readonly #names = new Map<string, string>();
  readonly #unspaced: string[];

  constructor(lists: [name: string, words: string | undefined][]) {
    for (const [name, words = ""] of lists)
      for (const word of fold(words).match(/\S+/g) ?? []) this.#names.set(word, name);
    this.#unspaced = [...this.#names.keys()].filter((word) => UNSPACED.test(word));
  }

  get(word: string): string | undefined {
    return this.#names.get(word);
  }

  /** In the text's order. A phrase counts in place of its words. */
  find(words: readonly string[]): string[] {
    const found: string[] = [];
    for (let n = 0; n < words.length; n++) {
      const word = words[n] as string;
      const ofThree = n + 2 < words.length ? this.get(word + words[n + 1] + words[n + 2]) : undefined;
      const ofTwo = n + 1 < words.length ? this.get(word + words[n + 1]) : undefined;
      const name = ofThree ?? ofTwo ?? this.get(word) ?? this.get(this.#entryIn(word) ?? "");
      if (name) found.push(name);
      n += ofThree ? 2 : ofTwo ? 1 : 0;
    }
    return found;
  }

  #entryIn(word: string): string | undefined {
    return UNSPACED.test(word) ? this.#unspaced.find((entry) => word.includes(entry)) : STEM.exec(word)?.[1];
  }
}

let built: Record<"names" | "cues" | "topics", Lexicon> | undefined;

export function lexicons(): NonNullable<typeof built> {
  built ??= {
    names: new Lexicon([...MEANINGS].map(([name, { words }]) => [name, words])),
    cues: new Lexicon([...MEANINGS].map(([name, { cues }]) => [name, cues])),
    topics: new Lexicon(Object.entries(TOPICS)),
  };
  return built;
}

/** The well-known columns that a label or a class speaks of. The one that it names is last: "company name" is no title. */
export const meaningsIn = remembering((text): readonly string[] => {
  const found = lexicons().names.find(wordsIn(text));
  const telling = found.filter((name) => !/^(?:title|url)$/.test(name));
  return telling.length > 0 ? telling : found.toSorted().slice(0, 1);
});

/** The well-known column that a user's name stands for. All of it must: "closing_date" is not just any date. */
export function meaningOfName(name: string): string | undefined {
  if (MEANINGS.has(name)) return name;
  if (/\d$/.test(name) && !/m2$/.test(name)) return undefined;
  const { names } = lexicons();
  const words = wordsIn(name);
  const core = words.filter((word) => !FILLER.test(word));
  const each = new Set(
    core.filter((word, n) => n === 0 || !/^(?:name|at|on)$/.test(word)).map((word) => names.get(word)),
  );
  return names.get(words.join("")) ?? names.get(core.join("")) ?? (each.size === 1 ? [...each][0] : undefined);
}
