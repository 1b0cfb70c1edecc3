import { firstMeta } from "../dom/metadata.ts";
import type { Signal } from "./signal.ts";
import { isBare, type Survey } from "./survey.ts";
import { CATEGORIES, type CategoryLabel, type CategoryStage, type CategoryWords } from "./types.ts";
import { INPUT_WORDS, normalize, SECTION_WORDS, toWord, type Word, wordsOf } from "./words.ts";

/** Somewhere that the paper looks for a category's words. */
interface Place {
  name: string;
  stage: CategoryStage;
  weight: number;
  lists: typeof SECTION_WORDS;
  texts(survey: Survey): readonly (string | undefined)[];
}

/** A user's word counts for this much more than the place's own weight: they know their sites. */
const USER_WORD_BONUS = 3.5;
const FIRST_MATCH_WEIGHT = 3;
/** A longer part of a path is a headline, in which "news" or "guide" is just a word. */
const SECTION_NAME_WORDS = 3;

const PLACES: readonly Place[] = [
  { name: "host", stage: "url", weight: 2.5, lists: SECTION_WORDS, texts: ({ host }) => [host] },
  { name: "path", stage: "url", weight: 3, lists: SECTION_WORDS, texts: sectionsOfPath },
  { name: "site-name", stage: "metadata", weight: 1.5, lists: SECTION_WORDS, texts: siteNames },
  {
    name: "meta",
    stage: "metadata",
    weight: 1,
    lists: SECTION_WORDS,
    texts: ({ metadata }) =>
      ["keywords", "description", "og:type", "article:section", "category"].map((name) =>
        firstMeta(metadata, name)?.slice(0, 400),
      ),
  },
  {
    name: "current-menu",
    stage: "menu",
    weight: 1.5,
    lists: SECTION_WORDS,
    texts: ({ trail }) => trail.filter(isSectionName),
  },
  { name: "menu", stage: "menu", weight: 0.8, lists: SECTION_WORDS, texts: ({ menu }) => menu.filter(isSectionName) },
  { name: "input", stage: "input", weight: 1.2, lists: INPUT_WORDS, texts: ({ inputs }) => inputs },
];

const normalized = new WeakMap<Survey, Map<Place, string>>();

/** A signal for each category's list at each place, such as "path-word:blog". */
export function wordSignals(): Signal[] {
  return PLACES.flatMap((place) =>
    CATEGORIES.filter((label) => place.lists[label]).map((label) => ({
      name: `${place.name}-word:${label}`,
      stage: place.stage,
      prior: { [label]: place.weight },
      find: (survey: Survey) => findWord(survey, place, wordsOf(place.lists[label])),
    })),
  );
}

/** The paper's own rule, that the first stage to match decides. It speaks only where there is little else to weigh. */
export function firstMatchSignals(): Signal[] {
  return (["news", "blog", "forum"] as const).flatMap((label) =>
    (["url", "metadata", "menu", "input"] as const).map((stage) => ({
      name: `first-match-${stage}:${label}`,
      stage,
      prior: { [label]: FIRST_MATCH_WEIGHT },
      find: (survey: Survey) => {
        const match = isBare(survey) ? firstMatchOf(survey) : undefined;
        return match?.label === label && match.stage === stage && match.word;
      },
    })),
  );
}

function firstMatchOf(survey: Survey): { label: CategoryLabel; stage: CategoryStage; word: string } | undefined {
  for (const place of PLACES) {
    const matches = CATEGORIES.flatMap((label) => {
      const word = findWord(survey, place, wordsOf(place.lists[label]));
      return word ? { label, stage: place.stage, word } : [];
    });
    if (matches.length === 1) return matches[0];
  }
  return undefined;
}

export function userWordSignals(words: CategoryWords): Signal[] {
  return CATEGORIES.flatMap((label) => {
    const list = words[label]?.map(toWord);
    if (!list) return [];
    return PLACES.map((place) => ({
      name: `${place.name}-user-word:${label}`,
      stage: place.stage,
      prior: { [label]: place.weight + USER_WORD_BONUS },
      find: (survey: Survey) => findWord(survey, place, list),
    }));
  });
}

function findWord(survey: Survey, place: Place, words: readonly Word[]): string | undefined {
  const texts = normalized.get(survey) ?? new Map<Place, string>();
  const text = texts.get(place) ?? [...new Set(place.texts(survey))].map((each) => normalize(each ?? "")).join("|");
  normalized.set(survey, texts.set(place, text));
  return words.find(({ needle }) => text.includes(needle))?.text;
}

function isSectionName(text: string): boolean {
  return text.split(/[\s_+-]+/).length <= SECTION_NAME_WORDS;
}

function sectionsOfPath({ path = "" }: Survey): string[] {
  return path.split("/").filter(isSectionName);
}

/** The site's stated name, and what the `<title>` holds besides the headline. */
export function siteNames({ metadata, outline }: Survey): (string | undefined)[] {
  const rest =
    outline.title && metadata.title?.includes(outline.title) ? metadata.title.replace(outline.title, "") : undefined;
  return [firstMeta(metadata, "og:site_name", "application-name"), rest];
}
