// What the samples say of a candidate, whichever column is asked for.

import { landmarksOf, wordsOf } from "../../dom/class-tokens.ts";
import { linkOf } from "../../dom/content.ts";
import { attribute, closest } from "../../dom/query.ts";
import type { Element } from "../../dom/tree.ts";
import { judgeValues, ramp, type ValueEvidence } from "../../match/values.ts";
import type { Features } from "../../model/linear.ts";
import { collect, groupBy, mean, share } from "../../model/statistics.ts";
import { type ColumnType, firstOf, inferType, valueContext } from "../../values/index.ts";
import { type Candidate, fillOf, firstFact, isConstant, isFirm } from "./align.ts";
import { essence, isWithin, nearness, toFeatures } from "./context.ts";
import { toCell } from "./find.ts";
import { couldBeLabel } from "./labels.ts";
import { neighbour } from "./pieces.ts";
import type { Fact, Sheet } from "./types.ts";

/**
 * Where a page may say what a value is: its label, the fixed words before it and after it, the classes of its own
 * elements and of those around, the keys under which data repeats it, and the folders of its link.
 */
export const PLACES = ["label", "lead", "tail", "class", "around", "data", "link"] as const;

export interface Profile extends ValueEvidence {
  candidate: Candidate;
  type: ColumnType;
  said: Record<(typeof PLACES)[number], string[]>;
  /** The evidence that is the same for every column. */
  standing: Features;
}

/** The last word of a key that only says which part of a thing is meant. */
const PART_KEY = /\.(?:name|value|text|title|label)$/;
const SCALE = /^(?:\/|out of|von|sur|de|su) ?(?:5|10)\b/;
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
    const values = samples.map(({ n }) => firstOf(toCell(facts[n] ?? [], place)?.value ?? null) ?? "");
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
    // A grade's scale is often set apart from it.
    const scaled = share(
      samples,
      ({ fact, sheet }) => /^[\d.,]{1,4}$/.test(fact.value) && SCALE.test(sheet.pieces[fact.to]?.text ?? ""),
    );
    if (scaled > 0) evidence.shows.set("rating", scaled);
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
      labelled: first.kind === "labelled" && !first.isLoose,
      counted: !place.all && first.kind !== "labelled" && !isFirm(candidate, sheets),
      "far and unproven":
        sheets.length === 1 &&
        first.kind !== "labelled" &&
        said.data.length === 0 &&
        nearness(first, sheets[0] as Sheet).far,
      joined: of(({ kind, from, to }) => kind !== "labelled" && to - from > 1),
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
  const tokens = (elements: Element[]): string[] =>
    elements.flatMap(landmarksOf).map((token) => wordsOf(token.replace(/^\..*__(?=.{4})/, "")).join(" "));
  const beside = (text: string | undefined): string[] => (text && couldBeLabel(text) ? [text] : []);
  const unit = /\d\)? ?(\p{L}[\p{L} ]{1,20})\)?$/u.exec(value.length < 48 ? value : "")?.[1];
  const lead = neighbour(pieces, from, -1);
  const link = closest(pieces[from]?.element ?? null, (step) => linkOf(step) !== undefined);
  return {
    label: label ? [label] : [],
    lead: label || isWithin(lead?.element, /^button$/) ? [] : beside(lead?.text),
    tail: unit ? [unit] : /^[\d.,]+k?$/i.test(value) && !label ? beside(neighbour(pieces, to, 1)?.text) : [],
    class: [
      ...tokens(own),
      ...own.flatMap((step) =>
        beside(attribute(step, "title") ?? attribute(step, "aria-label")).filter((text) => !text.includes(value)),
      ),
      ...own.flatMap(({ tag }) => (tag === "address" ? tag : [])),
    ],
    around: tokens(steps.slice(own.length, own.length + 2)),
    link:
      (link &&
        linkOf(link)
          ?.slice(0, 200)
          .match(/(?<=(?:^|[^/])\/)[a-z_-]+(?=\/.|\.\w+\?)|(?<=[?&])[a-z_]+(?==)/gi)) ||
      [],
  };
}
