// Is this candidate that column? And what is a field called that no column asks for?
import { linkOf } from "../../dom/content.ts";
import { landmarksOf, wordsOf } from "../../dom/marks.ts";
import { attribute, closest } from "../../dom/query.ts";
import type { Element } from "../../dom/tree.ts";
import { assign } from "../../match/assign.ts";
import { MAJOR, MEANINGS, NOUNS, type Shape } from "../../match/meanings.ts";
import { judgeValues, ramp, type ValueEvidence } from "../../match/values.ts";
import { likeness, meaningOf, type Wanted } from "../../match/wanted.ts";
import { meaningsIn, wordsIn } from "../../match/words.ts";
import { type Features, score, type Weights } from "../../model/linear.ts";
import { collect, groupBy, mean, share } from "../../model/statistics.ts";
import { toName } from "../../text/to-name.ts";
import { type ColumnType, inferType, itemsOf, valueContext } from "../../values/index.ts";
import { type Candidate, fillOf, firstFact, isConstant } from "./align.ts";
import { essence, isWithin, nearness, toFeatures } from "./context.ts";
import { toCell } from "./find.ts";
import { couldBeLabel } from "./labels.ts";
import { neighbour } from "./pieces.ts";
import { COLUMN_WEIGHTS } from "./roles/weights.ts";
import { synonymsOf } from "./synonyms.ts";
import type { Fact, Sheet } from "./types.ts";

/**
 * Where a page may say what a value is: its label, the fixed words before it and after it, the classes of its own
 * elements and of those around, the keys under which data repeats it, and the folders of its link.
 */
const PLACES = ["label", "lead", "tail", "class", "around", "data", "link"] as const;

export interface Profile extends ValueEvidence {
  candidate: Candidate;
  type: ColumnType;
  said: Record<(typeof PLACES)[number], string[]>;
  /** The evidence that is the same for every column. */
  standing: Features;
}

const SHAPES: Partial<Record<ColumnType, Shape>> = { number: "count", money: "amount", date: "date" };
/** The last word of a key that only says which part of a thing is meant. */
const PART_KEY = /\.(?:name|value|text|title|label)$/;
const JUDGED_SAMPLES = 4;

export function profileAll(candidates: readonly Candidate[], sheets: readonly Sheet[]): Profile[] {
  const echoes = sheets.map(({ stated }) => groupBy(stated, ({ value }) => essence(value.slice(0, 200))));
  const titles = sheets.map(({ stated }) => essence(stated.find(({ label }) => label === "meta.title")?.value ?? ""));
  const context = valueContext((sheets[0] as Sheet).page);
  return candidates.map((candidate) => {
    const { place, facts } = candidate;
    const samples = collect(
      facts.keys(),
      (n) => facts[n]?.[0] && { n, fact: facts[n][0], sheet: sheets[n] as Sheet },
    ).slice(0, JUDGED_SAMPLES);
    const values = samples.map(({ n }) => itemsOf(toCell(facts[n] ?? [], place)?.value ?? null)[0] ?? "");
    const each = samples.map(({ n, fact, sheet }, m) => ({
      ...saidOf(fact, sheet),
      data: (fact.kind === "stated" ? [fact] : (echoes[n]?.get(essence(values[m]?.slice(0, 200) ?? "")) ?? [])).map(
        keyOf,
      ),
    }));
    const agreed = (key: (typeof PLACES)[number]): string[] =>
      [...new Set(each.flatMap((one) => one[key]))].filter(
        (text) => key === "label" || share(each, (one) => one[key].includes(text)) > 0.5,
      );
    const said = Object.fromEntries(PLACES.map((key) => [key, agreed(key)])) as Profile["said"];
    if (place.prefix) said.lead = [place.prefix];
    const first = firstFact(candidate) as Fact;
    const type = inferType(values, first.kind === "image" ? "image" : "text", context);
    const evidence = judgeValues(values, type, context.language);
    const of = (test: (fact: Fact, sheet: Sheet) => unknown): number =>
      share(samples, ({ fact, sheet }) => test(fact, sheet));
    const standing = toFeatures({
      ...Object.fromEntries(
        ["far", "above", "apart"].map((key) => [
          key,
          mean(samples, ({ fact, sheet }) => nearness(fact, sheet)[key] ?? 0),
        ]),
      ),
      bias: 1,
      gaps: 1 - fillOf(candidate),
      constant: isConstant(candidate),
      stated: first.kind === "stated",
      labelled: first.kind === "labelled",
      list: place.all,
      namesake: place.nth !== undefined,
      part: first.part !== undefined,
      lines: of(({ from, to }, { pieces }) => pieces[from]?.line !== pieces[to - 1]?.line),
      "holds label": of((fact, sheet) => fact.kind !== "labelled" && holdsLabel(fact, sheet)),
      "in heading": of(({ from }, { heading }) => heading && from >= heading.from && from < heading.to),
      control: of(({ element }) => isWithin(element, /^(?:button|label)$/)),
      "in page title": share(
        samples,
        ({ n, fact }) => fact.value.length > 3 && titles[n]?.includes(essence(fact.value)),
      ),
      long: ramp(
        mean(values, ({ length }) => length),
        60,
        200,
      ),
    });
    return { ...evidence, candidate, type, said, standing };
  });
}

/** The evidence that a candidate is a column, or nothing where there is none. */
export function columnFeatures(wanted: Wanted, profile: Profile): Features | undefined {
  const { said, fits, shows, standing, type, candidate } = profile;
  if ((type === "image") !== (wanted.type === "image") || wanted.type === "link") return undefined;
  const meaning = meaningOf(wanted);
  const names = [wanted.name, ...(wanted.aliases ?? [])];
  const synonyms = names.flatMap(synonymsOf);
  const says = (text: string): number => {
    const words = wordsIn(text);
    const isSynonym = synonyms.includes(words.join(""));
    const isMeant = meaning !== undefined && meaningsIn(text).at(-1) === meaning;
    const isMentioned = isMeant || words.some((word) => synonyms.includes(word));
    return Math.max(
      ...names.map((name) => likeness(name, text)),
      isSynonym ? 0.9 : isMentioned ? 0.5 + 0.3 / words.length : 0,
    );
  };
  const mentions = PLACES.map((key): [string, number] => [`says ${key}`, Math.max(0, ...said[key].map(says))]);
  const loudest = Math.max(...mentions.map(([, value]) => value));
  const shape = SHAPES[wanted.type ?? "text"] ?? (meaning ? MEANINGS.get(meaning)?.shape : shapeOfName(wanted.name));
  const form = Math.max(shows.get(meaning ?? "") ?? 0, shape === "date" ? (fits.date ?? 0) : 0);
  const isOpen = meaning !== undefined && Object.hasOwn(MAJOR, meaning) && standing["in page title"];
  if (loudest === 0 && form === 0 && !isOpen) return undefined;
  const value = firstFact(candidate)?.value ?? "";
  return toFeatures({
    ...standing,
    ...Object.fromEntries(mentions),
    said: loudest,
    "exact label": said.label.some((label) => names.some((name) => likeness(name, label) === 1)),
    "other label": said.label.length > 0 && !said.label.some(says),
    "is its label": !/\d/.test(value) && value.length < 40 && says(value) >= 0.6,
    form,
    misfit: shape && 1 - (fits[shape] ?? 0),
    "other form": (shape === "words" || !shape) && Math.max(fits.date ?? 0, profile.traits.money ?? 0),
  });
}

/** Gives each column its likeliest candidate, if that is likelier than none. */
export function matchProfiles(
  columns: readonly Wanted[],
  profiles: readonly Profile[],
  weights: Weights = COLUMN_WEIGHTS,
): ({ profile: Profile; odds: number } | undefined)[] {
  const odds = columns.map((column) =>
    profiles.map((profile) => {
      const features = columnFeatures(column, profile);
      const value = features ? score(weights, features) : 0;
      return value > 0 ? value : Number.NEGATIVE_INFINITY;
    }),
  );
  return assign(odds).map(
    (found, n) => found && { profile: profiles[found.field] as Profile, odds: odds[n]?.[found.field] ?? 0 },
  );
}

/** By its label, its key in data, the fixed words beside it or a class that we know, and failing all by its type. */
export function ownName({ said, type }: Profile): string {
  const nouns = Object.values(NOUNS).join(" ").split(/\s+/);
  const classes = said.class.flatMap(
    (mark) =>
      meaningsIn(mark)
        .filter((name) => !/^(?:title|url|image)$/.test(name))
        .at(-1) ?? wordsIn(mark).filter((word) => nouns.includes(word)),
  );
  const keys = said.data.filter((key) => !/^(?:title|og title|twitter title|\d)$/.test(key));
  const texts = [
    ...said.label,
    ...keys,
    ...(type === "text" ? [] : said.tail),
    ...classes,
    ...said.lead,
    ...said.class.filter((mark) => /^[a-z]{4,}(?: [a-z]{3,}){0,2}$/.test(mark)),
  ];
  return texts.map(toName).find(Boolean) ?? (type === "money" ? "amount" : type === "text" ? "details" : type);
}

function shapeOfName(name: string): Shape | undefined {
  const last = wordsIn(name).at(-1) ?? "";
  if (/^(?:date|deadline)$/.test(last)) return "date";
  return /^(?:year|pages|votes|servings|count|time|weight|mileage)$/.test(last) ? "count" : undefined;
}

function keyOf({ label = "" }: Fact): string {
  const key = label.replace(/^\w+\./, "");
  return wordsOf(
    (key.includes(".") ? key.replace(PART_KEY, "") : key)
      .split(".")
      .slice(-2)
      .join(" ")
      .replace(/^(?:offers|aggregateRating|additionalProperty) /, ""),
  ).join(" ");
}

function holdsLabel({ from, to, value }: Fact, { shown }: Sheet): boolean {
  return value.includes(":") || to - from > 1
    ? shown.some(
        (pair) => pair.kind === "labelled" && pair.from >= from && pair.from < to && value.includes(pair.label ?? ""),
      )
    : false;
}

function saidOf({ kind, label, element, from, to, value }: Fact, { pieces }: Sheet): Omit<Profile["said"], "data"> {
  if (kind === "stated" || !element) return { label: [], lead: [], tail: [], class: [], around: [], link: [] };
  const isOwn = (step: Element): boolean =>
    kind !== "text" &&
    [pieces[from - 1], pieces[to]].every(
      (piece) => closest(piece?.element ?? null, (other) => other === step) === undefined,
    );
  const steps: Element[] = [];
  for (let step: Element | null = element; step && step.depth > 1 && steps.length < 5; step = step.parent)
    steps.push(step);
  const own = steps.filter((step) => step === element || isOwn(step));
  const marks = (elements: Element[]): string[] =>
    elements.flatMap(landmarksOf).map((mark) => wordsOf(mark.replace(/^\..*__(?=.{4})/, "")).join(" "));
  const beside = (text: string | undefined): string[] => (text && couldBeLabel(text) ? [text] : []);
  const unit = /\d\)? ?(\p{L}[\p{L} ]{1,20})\)?$/u.exec(value.length < 48 ? value : "")?.[1];
  const link = closest(pieces[from]?.element ?? null, (step) => linkOf(step) !== undefined);
  return {
    label: label ? [label] : [],
    lead: label ? [] : beside(neighbour(pieces, from, -1)?.text),
    tail: unit ? [unit] : /^[\d.,]+k?$/i.test(value) && !label ? beside(neighbour(pieces, to, 1)?.text) : [],
    class: [
      ...marks(own),
      ...own.flatMap((step) =>
        beside(attribute(step, "title") ?? attribute(step, "aria-label")).filter((text) => !text.includes(value)),
      ),
      ...own.flatMap(({ tag }) => (tag === "address" ? tag : [])),
    ],
    around: marks(steps.slice(own.length, own.length + 2)),
    link:
      (link &&
        linkOf(link)
          ?.slice(0, 200)
          .match(/(?<=(?:^|[^/])\/)[a-z_-]+(?=\/.|\.\w+\?)|(?<=[?&])[a-z_]+(?==)/gi)) ||
      [],
  };
}
