// Is this candidate that column?
import { assign } from "../../match/assign.ts";
import { MAJOR, MEANINGS, type Shape } from "../../match/meanings.ts";
import { likeness, meaningOf, type Wanted } from "../../match/wanted.ts";
import { meaningsIn, wordsIn } from "../../match/words.ts";
import { type Features, score, type Weights } from "../../model/linear.ts";
import { remembering } from "../../text/remember.ts";
import type { ColumnType } from "../../values/index.ts";
import { firstFact } from "./align.ts";
import { toFeatures } from "./context.ts";
import { PLACES, type Profile } from "./profile.ts";
import { COLUMN_WEIGHTS } from "./roles/weights.ts";
import { synonymsOf } from "./synonyms.ts";

const SHAPES: Partial<Record<ColumnType, Shape>> = { number: "count", money: "amount", date: "date" };
/** Words that a user adds to a name and a page leaves out: "Case" labels a case_number. */
const GENERIC = /[-_ ](?:number|no|name|id|count|code|title|text)$|^(?:number[-_ ]of|num|total)[-_ ]/i;
/** A word this long that ends another is no accident: "Hoofduitgeverij" is a publisher. */
const SHORTEST_STEM = 6;

/** A label, or a template's placeholder. */
const NO_VALUE = /[:：]$|\{\{|^\$\{?[a-z_]/i;
const BARCODE = /(?:\d[ -]?){8}(?!\d*\.)/;

const wordsOf = remembering(wordsIn);

/** Gives the evidence that a candidate is a column, or nothing where there is none. */
export function evidenceFor(wanted: Wanted): (profile: Profile) => Features | undefined {
  const meaning = meaningOf(wanted);
  const names = [wanted.name, ...(wanted.aliases ?? [])];
  const says = listenFor(names, meaning);
  const shape = SHAPES[wanted.type ?? "text"] ?? (meaning ? MEANINGS.get(meaning)?.shape : shapeOfName(wanted.name));
  const isNumeric = shape === "count" || shape === "grade" || shape === "amount";
  const isSingle = isNumeric || /^(?:brand|company|date|gtin|isbn|sku)$/.test(meaning ?? "");
  return ({ said, fits, shows, standing, traits, type, candidate }) => {
    if ((type === "image") !== (wanted.type === "image") || wanted.type === "link") return undefined;
    const mentions = PLACES.map((key): [string, number] => [`says ${key}`, Math.max(0, ...said[key].map(says))]);
    const loudest = Math.max(...mentions.map(([, value]) => value));
    const form = Math.max(shows.get(meaning ?? "") ?? 0, shape === "date" ? (fits.date ?? 0) : 0);
    const isOpen = meaning !== undefined && Object.hasOwn(MAJOR, meaning) && standing["in page title"];
    if (loudest === 0 && form === 0 && !isOpen) return undefined;
    const value = firstFact(candidate)?.value ?? "";
    if (isSingle && candidate.place.all && candidate.facts.some((facts) => facts[1] ?? facts[0]?.all)) return undefined;
    if (NO_VALUE.test(value) || (/^(?:gtin|isbn)$/.test(meaning ?? "") && !BARCODE.test(value))) return undefined;
    return toFeatures({
      ...standing,
      ...Object.fromEntries(mentions),
      said: loudest,
      "exact label": said.label.some((label) => names.some((name) => likeness(name, label) === 1)),
      "other label": said.label.length > 0 && !said.label.some(says),
      "is its label": !/\d/.test(value) && value.length < 40 && says(value) >= 0.6,
      form,
      misfit: shape && 1 - (fits[shape] ?? 0),
      "other form": (shape === "words" || !shape) && Math.max(fits.date ?? 0, traits.money ?? 0),
      wordy: isNumeric && value.split(" ").length > 5,
      "several numbers": isNumeric && /\d[^\d.,/]+\d/.test(value),
      long: shape !== "prose" && !candidate.place.all && standing.long,
    });
  };
}

/** From 0 to 1: how plainly a text names a column. */
function listenFor(names: readonly string[], meaning: string | undefined): (text: string) => number {
  const synonyms = names.flatMap(synonymsOf);
  const cores = names.map((name) => name.replace(GENERIC, ""));
  const isSynonym = (word: string): boolean =>
    synonyms.some((one) => one === word || (one.length >= SHORTEST_STEM && word.endsWith(one)));
  return remembering((text) => {
    const words = wordsOf(text);
    const isMentioned = (meaning !== undefined && meaningsIn(text).at(-1) === meaning) || words.some(isSynonym);
    return Math.max(
      ...names.map((name) => likeness(name, text)),
      ...cores.map((core) => (likeness(core, text) === 1 ? 0.8 : 0)),
      synonyms.includes(words.join("")) ? 0.9 : isMentioned ? 0.5 + 0.3 / words.length : 0,
    );
  });
}

/** Gives each column its likeliest candidate, if that is likelier than none. */
export function matchProfiles(
  columns: readonly Wanted[],
  profiles: readonly Profile[],
  weights: Weights = COLUMN_WEIGHTS,
): ({ profile: Profile; odds: number } | undefined)[] {
  const odds = columns.map(evidenceFor).map((evidence) =>
    profiles.map((profile) => {
      const features = evidence(profile);
      const value = features ? score(weights, features) : 0;
      return value > 0 ? value : Number.NEGATIVE_INFINITY;
    }),
  );
  return assign(odds).map(
    (found, n) => found && { profile: profiles[found.field] as Profile, odds: odds[n]?.[found.field] ?? 0 },
  );
}

function shapeOfName(name: string): Shape | undefined {
  const last = wordsIn(name).at(-1) ?? "";
  if (/^(?:date|deadline)$/.test(last)) return "date";
  return /^(?:year|pages|votes|servings|count|time|weight|mileage)$/.test(last) ? "count" : undefined;
}
