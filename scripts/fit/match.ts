/**
 * Fits the matcher and prints its figures, cross-validated by site.
 * Usage: npx tsx scripts/fit/match.ts [CORPUS]
 */
import { createHash } from "node:crypto";
import { fileURLToPath } from "node:url";
import { type Page, parsePage } from "../../lib/engine/dom/page.ts";
import { serialize } from "../../lib/engine/dom/serialize.ts";
import { NoCollectionError } from "../../lib/engine/errors.ts";
import { describe } from "../../lib/engine/match/describe.ts";
import { meaningFeatures } from "../../lib/engine/match/features.ts";
import { matchColumns } from "../../lib/engine/match/match.ts";
import { MEANINGS } from "../../lib/engine/match/meanings.ts";
import { survey } from "../../lib/engine/match/relate.ts";
import { type Wanted, wantedFeatures } from "../../lib/engine/match/wanted.ts";
import { meaningOfName } from "../../lib/engine/match/words.ts";
import type { Features, Weights } from "../../lib/engine/model/linear.ts";
import { groupBy, share } from "../../lib/engine/model/statistics.ts";
import { learn } from "../../lib/engine/records/index.ts";
import { readRecords } from "../../lib/engine/records/read.ts";
import type { Reading } from "../../lib/engine/schema/types.ts";
import { type Case, DEFAULT_CORPUS, type LabelledPage, readPairs, readSites } from "./corpus.ts";
import { agreement, CORPUS_NAMES, unlabelledColumns } from "./labels.ts";
import { type Choice, crossValidate, type FitOptions, fitWeights, writeWeights } from "./linear.ts";
import { PRIOR } from "./match-prior.ts";

/** What is known of one column on one page. */
interface Truth {
  name: string;
  /** Positions among the described fields. Empty where the page lacks it, and "some" where it has no label. */
  right: number[] | "some";
  example?: string;
}

export interface Example extends Case {
  reading: Reading;
  truths: Truth[];
  weight: number;
  isHashed?: boolean;
}

/** Users mostly ask for columns that a page has, and most columns here are ones that it lacks. */
const ABSENT_ASKED = 0.2;
const HASHED_WEIGHT = 0.5;
const LEAST_AGREEMENT = 0.6;
const LEAST_WEIGHT = 0.2;
export const OPTIONS: FitOptions = { prior: PRIOR, pull: 1.5, leastSites: 3 };

export function readExamples(corpus: string): Example[] {
  const examples: (Example | undefined)[] = [];
  for (const { id, site, pages } of readSites(corpus)) {
    const first = pages[0] as LabelledPage;
    examples.push(toExample({ id, site }, first, true));
    const hashed = toExample({ id, site }, { ...first, page: withHashedClasses(first.page) }, true);
    examples.push(hashed && { ...hashed, isHashed: true, weight: HASHED_WEIGHT });
  }
  for (const { id, site, change, before, after } of readPairs(corpus)) {
    for (const side of change === "same" ? [after] : [before, after])
      examples.push(toExample({ id, site }, side, false));
  }
  const read = examples.filter((example) => example !== undefined);
  // Another site's own columns stand for names that this one lacks.
  return read.map((example, n) => {
    const others = read[(n + (read.length >> 2)) % read.length]?.truths ?? [];
    const strangers = others.filter(
      ({ name }) => !MEANINGS.has(name) && !example.truths.some((own) => own.name === name),
    );
    return { ...example, truths: [...example.truths, ...strangers.map((truth) => ({ ...truth, right: [] }))] };
  });
}

/** The page as a site with generated class names would send it, so that values and places must name its fields. */
function withHashedClasses(page: Page): Page {
  const hashed = (name: string): string =>
    `x${createHash("sha256")
      .update(name)
      .digest("hex")
      .slice(0, 6)
      .replace(/\d/g, (digit) => "ghjklmnpqr".charAt(Number(digit)))}`;
  const html = serialize(parsePage(page).document, (node) => {
    if (node.kind !== "element") return node;
    const attributes = node.attributes.map(({ name, value }) => ({
      name,
      value: /^(?:class|itemprop|data-(?:test|qa|cy).*)$/.test(name) ? value.replace(/\S+/g, hashed) : value,
    }));
    return { ...node, attributes };
  });
  return { url: page.url, html };
}

function toExample(which: Case, { page: input, records }: LabelledPage, isSurveyed: boolean): Example | undefined {
  const page = parsePage(input);
  let reading: Reading;
  try {
    reading = readRecords(learn(page), page);
  } catch (error) {
    if (error instanceof NoCollectionError) return undefined;
    throw error;
  }
  // The names that the present weights gave must not teach the next ones.
  if (reading.records[0]?.elements.length)
    reading.fields = reading.fields.map((field) => ({ ...field, name: field.id }));
  const { fields } = describe(reading);
  const labelled = [...new Set(records.flatMap(Object.keys))].map((label) => {
    const scores = fields.map(({ cells }) => agreement(cells, records, label, page));
    const least = Math.max(LEAST_AGREEMENT, Math.max(...scores) - 0.05);
    const right = [...scores.keys()].filter((n) => (scores[n] ?? 0) >= least);
    return { name: CORPUS_NAMES[label] ?? meaningOfName(label) ?? label, right };
  });
  const found = labelled.filter(({ right }) => right.length > 0);
  if (found.length <= labelled.length / 2) return undefined;
  const truths: Truth[] = found.map((truth) => ({ ...truth, example: fields[truth.right[0] ?? 0]?.values[0] }));
  for (const [name, isShown] of isSurveyed ? unlabelledColumns(which.id) : []) {
    if (!labelled.some((truth) => truth.name === name)) truths.push({ name, right: isShown ? "some" : [] });
  }
  return { ...which, reading, truths, weight: isSurveyed ? 1 : 0.5 };
}

/** `weights` finds each page's title, on which some traits depend. */
export function toChoices(examples: readonly Example[], weights: Weights): Choice[] {
  return examples.flatMap(({ site, reading, truths, weight }) => {
    const description = survey(reading, weights);
    const claimed = truths.flatMap(({ right }) => (right === "some" ? [] : right));
    const choice = (right: Truth["right"], all: (Features | undefined)[], part = 1): Choice => {
      const open = [...all.keys()].filter((at) => all[at]);
      const isRight = (at: number): boolean => (right === "some" ? !claimed.includes(at) : right.includes(at));
      return {
        site,
        options: [...open.map((at) => all[at] as Features), {}],
        right: right.length === 0 ? [open.length] : [...open.keys()].filter((m) => isRight(open[m] as number)),
        weight: weight * part,
      };
    };
    const asking = (wanted: Wanted): (Features | undefined)[] =>
      description.fields.map((field) => wantedFeatures(wanted, field, description));
    return [
      ...truths.flatMap(({ name, right, example }) => [
        choice(
          right,
          description.fields.map((field) => meaningFeatures(name, field, description)),
          0.5,
        ),
        choice(right, asking({ name }), right.length === 0 ? ABSENT_ASKED / 2 : 0.5),
        ...(example ? [choice(right, asking({ name: "?", example }), 0.1)] : []),
      ]),
    ].filter(({ options }) => options.length > 1);
  });
}

export function pruned(weights: Weights): Weights {
  return Object.fromEntries(Object.entries(weights).filter(([, weight]) => Math.abs(weight) >= LEAST_WEIGHT));
}

/** Asks each page for all its known columns at once. */
export function judge(
  examples: readonly Example[],
  weightsFor: (site: string) => Weights,
): { id: string; name: string; isThere: boolean; isRight: boolean; given?: string }[] {
  return examples.flatMap(({ id, site, reading, truths }) => {
    const { fields } = describe(reading);
    const matches = matchColumns(
      truths.map(({ name }) => ({ name })),
      reading,
      pruned(weightsFor(site)),
    );
    return truths.map(({ name, right }, n) => {
      const match = matches[n];
      const at = fields.findIndex(
        ({ field, part }) => (part?.fields?.[0] ?? field.id) === match?.fields[0] && part?.pattern === match.pattern,
      );
      const isRight = right === "some" ? at >= 0 : right.length === 0 ? at < 0 : right.includes(at);
      return { id, name, isThere: right.length > 0, isRight, given: fields[at]?.values[0] };
    });
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const examples = readExamples(process.argv[2] ?? DEFAULT_CORPUS);
  const choices = toChoices(examples, PRIOR);
  const weightsFor = crossValidate(choices, OPTIONS);
  const real = examples.filter(({ isHashed }) => !isHashed);
  const results = judge(real, weightsFor);
  const figure = (some: typeof results): string =>
    some.length === 0 ? "" : `${share(some, ({ isRight }) => isRight).toFixed(3)} (${some.length})`;
  const groups = groupBy(results, ({ name }) => (MEANINGS.has(name) ? name : "unknown names"));
  groups.set(
    "well-known names",
    results.filter(({ name }) => MEANINGS.has(name)),
  );
  groups.set(
    "the same, with the prior alone",
    judge(real, () => PRIOR).filter(({ name }) => MEANINGS.has(name)),
  );
  groups.set(
    "the same, with hashed classes",
    judge(
      examples.filter(({ isHashed }) => isHashed),
      weightsFor,
    ).filter(({ name }) => MEANINGS.has(name)),
  );
  const rows = [...groups].filter(([, some]) => some.length >= 20);
  console.table(
    Object.fromEntries(
      rows.map(([name, some]) => [
        name,
        {
          found: figure(some.filter(({ isThere }) => isThere)),
          "left empty": figure(some.filter(({ isThere }) => !isThere)),
        },
      ]),
    ),
  );
  writeWeights("lib/engine/match/weights.ts", "scripts/fit/match.ts", {
    MATCH_WEIGHTS: pruned(fitWeights(choices, OPTIONS)),
  });
}
