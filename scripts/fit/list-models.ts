/** Fits the ranking of blocks and the confidence in the best one, and measures both on sites that they never saw. */
import { type Features, score, sigmoid, type Weights } from "../../lib/engine/model/linear.ts";
import { best, groupBy, mean, share } from "../../lib/engine/model/statistics.ts";
import { CONFIDENT } from "../../lib/engine/records/detect/discover.ts";
import { addressFeatures } from "../../lib/engine/records/detect/page-features.ts";
import { type Choice, crossValidate, type FitOptions, fitWeights, yesOrNo } from "./linear.ts";
import type { Example } from "./list-examples.ts";

export interface Outcome extends Example {
  /** The F1 of the block that was ranked first. */
  f1: number;
  confidence: number;
}

const RANKING: FitOptions = { pull: 0.5, leastSites: 3 };
/** What wins a block its rank also speaks for its being a list, so confidence is pulled to this share of the ranking. */
const CONFIDENCE = { shareOfRanking: 0.3, blockPull: 2, pagePull: 0.7 } as const;
/** A sole list has no rivals, so the ranking says nothing of what that feature is worth. Nor does it meet many forms. */
const OWN_PULLS: Record<string, number> = { constant: 0, soleList: 0.05, labels: 0.3 };
/** Few of the corpus's pages are decided by these, so they are pulled to the side that they plainly speak for. */
const LEANINGS: Weights = {
  aboveHeadline: -1.5,
  linkGroups: -1.5,
  sideLead: -1.5,
  pricedHeadline: -1,
  describesItem: -1,
  errand: -1,
};
/** A block is right if it comes this near to the page's best, and that is any good. */
const RIGHT = { margin: 0.03, least: 0.6 } as const;
/** How much a site counts, if not 1. To refuse a list is worse than to take an article's teasers, and articles are many. */
const SITE_WEIGHTS: Record<string, number> = {
  records: 6,
  drift: 6,
  drills: 12,
  "drills without a list": 10,
  "no-list": 3,
  landing: 2,
  emptied: 0.3,
  threads: 0.4,
  shortened: 2,
  notices: 0.3,
  articles: 0.7,
};

export function fitModels(examples: Example[]): { models: Record<string, Weights>; outcomes: Outcome[] } {
  const groups = groupBy(examples, ({ site, set }) => `${site} ${set}`);
  const weightOf = ({ site, set }: Example): number =>
    (SITE_WEIGHTS[set] ?? 1) / (groups.get(`${site} ${set}`)?.length ?? 1);
  const rankings = examples.flatMap((example) => rankingChoice(example, weightOf(example)));
  const rankingFor = crossValidate(rankings, RANKING);
  const outcomes = [...groupBy(examples, ({ site }) => rankingFor(site))].flatMap(([ranking, heldOut]) => {
    const others = examples.filter(({ site }) => rankingFor(site) !== ranking);
    const confidence = fitConfidence(others, ranking, weightOf);
    return heldOut.map((example): Outcome => {
      const top = topOf(example, ranking);
      return {
        ...example,
        f1: top?.f1 ?? 0,
        confidence: top ? sigmoid(score(confidence, evidence(example, top))) : 0,
      };
    });
  });
  const ranking = fitWeights(rankings, RANKING);
  return { models: { RANKING: ranking, CONFIDENCE: fitConfidence(examples, ranking, weightOf) }, outcomes };
}

function rankingChoice(example: Example, weight: number): Choice[] {
  const { site, blocks } = example;
  const right = blocks.flatMap(({ f1 }, n) => (isBest(f1, example) ? n : []));
  return right.length > 0 ? [{ site, options: blocks.map(({ features }) => features), right, weight }] : [];
}

function fitConfidence(examples: Example[], ranking: Weights, weightOf: (example: Example) => number): Weights {
  const choices = examples.flatMap((example) => {
    const top = topOf(example, ranking);
    if (!top || (example.hasList && top.f1 < RIGHT.least)) return [];
    const features = evidence(example, top);
    // A saved file often comes without its address.
    return [features, { ...features, ...addressFeatures(undefined) }].map((known) =>
      yesOrNo(example.site, known, example.hasList, weightOf(example) / 2),
    );
  });
  return fitWeights(choices, {
    prior: {
      ...Object.fromEntries(
        Object.entries(ranking).map(([name, weight]) => [name, CONFIDENCE.shareOfRanking * weight]),
      ),
      ...LEANINGS,
    },
    pull: (name) => OWN_PULLS[name] ?? (name in ranking ? CONFIDENCE.blockPull : CONFIDENCE.pagePull),
    leastSites: 3,
  });
}

function evidence({ page }: Example, { features, purpose }: Example["blocks"][number]): Features {
  return { ...page, ...features, ...purpose, constant: 1 };
}

function topOf({ blocks }: Example, ranking: Weights): Example["blocks"][number] | undefined {
  return best(blocks, ({ features }) => score(ranking, features));
}

function isBest(f1: number, { blocks }: Example): boolean {
  return f1 >= RIGHT.least && blocks.every((block) => f1 >= block.f1 - RIGHT.margin);
}

export function isRight(outcome: Outcome): boolean {
  const isTaken = outcome.confidence >= CONFIDENT;
  return outcome.hasList ? isTaken && isBest(outcome.f1, outcome) : !isTaken;
}

/** A line of figures for each set of pages. */
export function describe(outcomes: Outcome[]): string[] {
  return [...groupBy(outcomes, ({ set }) => set)]
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([set, pages]) => {
      const figures = pages[0]?.hasList
        ? {
            found: share(pages, ({ blocks }) => blocks.some(({ f1 }) => f1 >= RIGHT.least)),
            first: share(pages, (page) => isBest(page.f1, page)),
            taken: share(pages, isRight),
            f1: mean(pages, ({ f1, confidence }) => (confidence >= CONFIDENT ? f1 : 0)),
          }
        : { refused: share(pages, isRight) };
      const printed = Object.entries(figures).map(([name, value]) => `${name} ${value.toFixed(3)}`);
      return `${set} (${pages.length}): ${printed.join(", ")}`;
    });
}
