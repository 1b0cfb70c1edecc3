/**
 * Fits the trees that tell main text from boilerplate.
 *
 *   npx tsx scripts/fit/text.ts CORPUS                       rewrites lib/engine/article/trees.ts
 *   npx tsx scripts/fit/text.ts CORPUS --validate [--cases]  prints figures, cross-validated by site
 */
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { getDomain } from "tldts";
import { entryOf, share, sum } from "../../lib/engine/article/collections.ts";
import { isOpen, type TextModel, withContext } from "../../lib/engine/article/content.ts";
import { surveyReadable } from "../../lib/engine/article/fallback.ts";
import { blockFeatures } from "../../lib/engine/article/features.ts";
import { predict, tabulate } from "../../lib/engine/article/model.ts";
import { readPage } from "../../lib/engine/article/read.ts";
import type { Survey } from "../../lib/engine/article/survey.ts";
import { parsePage } from "../../lib/engine/dom/page.ts";
import { type Boosting, boost, type Sample } from "./boosting.ts";
import { readPages } from "./corpus.ts";

const MODEL_FILE = "lib/engine/article/trees.ts";
const FOLDS = 3;
const PAGE_WEIGHT = 10;
const SHINGLE = 4;
const BOOSTING: Boosting = {
  trees: 80,
  depth: 4,
  rate: 0.15,
  damping: 1,
  featureShare: 0.3,
  sampleShare: 0.6,
};

interface Truth {
  readonly id: string;
  readonly set: string;
  readonly url: string;
  readonly text?: string;
  readonly category?: string;
}

interface Example extends Sample {
  readonly truth: Truth;
  readonly survey: Survey;
  /** A hash of the page's site: all of a site's pages fall in one fold. */
  readonly site: number;
}

const wordsOf = (text = ""): string[] => text.toLowerCase().match(/[\p{L}\p{N}\p{M}_]+/gu) ?? [];
const shinglesOf = (words: string[]): string[] =>
  words.slice(0, Math.max(1, words.length - SHINGLE + 1)).map((_, at) => words.slice(at, at + SHINGLE).join(" "));

function loadExamples(corpus: string): Example[] {
  return [...readPages<Truth>(corpus, "articles")].flatMap(({ id, truth, page }) => {
    if (!truth.text) return [];
    const survey = surveyReadable(parsePage(page));
    const site = createHash("sha256")
      .update(getDomain(truth.url) ?? id)
      .digest()
      .readUInt32BE();
    const table = tabulate(survey.layout.blocks, blockFeatures(survey));
    return { truth, survey, site, table, ...label(survey, truth) };
  });
}

/** A block's label is the share of its words that lie in a shingle of the true text. Each page weighs about the same. */
function label(survey: Survey, truth: Truth): Pick<Sample, "labels" | "weights"> {
  const { blocks } = survey.layout;
  const wanted = wordsOf(truth.text);
  const shingles = new Set(shinglesOf(wanted));
  const lines = new Set(truth.text?.split("\n").map((line) => wordsOf(line).join(" ")));
  const words = blocks.map(({ text }) => wordsOf(text));
  const covered = new Uint8Array(sum(words, ({ length }) => length));
  shinglesOf(words.flat()).forEach((shingle, at) => {
    if (shingles.has(shingle)) covered.fill(1, at, at + SHINGLE);
  });
  let offset = 0;
  const labels = words.map((own) => {
    offset += own.length;
    if (own.length > 1 && lines.has(own.join(" "))) return 1;
    return share(sum(covered.subarray(offset - own.length, offset), Number), own.length);
  });
  // Posts are found by their repetition, so of a thread only what stands before them is left to the trees.
  const firstPost = survey.discussion.kind === "thread" ? survey.discussion.items[0] : undefined;
  const end = firstPost ? survey.layout.start(firstPost) : blocks.length;
  const size = sum(blocks, ({ words, index }) => words * (labels[index] ?? 0)) + 50;
  // The cap keeps one long block of a short page from deciding a leaf.
  const weightOf = (words: number): number => Math.min(1, (PAGE_WEIGHT * (words + 2)) / size);
  const weights = blocks.map((block) => (isOpen(survey, block) && block.index < end ? weightOf(block.words) : 0));
  return { labels, weights };
}

/** The second forest learns from verdicts on pages that the first has not seen, as those are what it will meet. */
function fitForests(examples: Example[]): TextModel {
  const halfOf = ({ site }: Example): number => (site >>> 8) % 2;
  const judges = [0, 1].map((half) =>
    boost(
      examples.filter((example) => halfOf(example) !== half),
      BOOSTING,
    ),
  );
  const inContext = examples.map((example) => {
    const odds = predict(judges[halfOf(example)] ?? [], example.table);
    return { ...example, table: withContext(example.survey, example.table, odds) };
  });
  return { first: boost(examples, BOOSTING), second: boost(inContext, BOOSTING) };
}

function textF1(found: string, wanted: string | undefined): number {
  const [ours, theirs] = [shinglesOf(wordsOf(found)), shinglesOf(wordsOf(wanted))];
  const left = new Map<string, number>();
  for (const shingle of theirs) left.set(shingle, (left.get(shingle) ?? 0) + 1);
  for (const shingle of ours) left.set(shingle, Math.max(0, (left.get(shingle) ?? 0) - 1));
  const right = theirs.length - sum(left.values(), Number);
  return share(2 * right, ours.length + theirs.length);
}

function validate(examples: Example[], listCases: boolean): void {
  const figures = new Map<string, number[]>();
  for (let fold = 0; fold < FOLDS; fold++) {
    const model = fitForests(examples.filter(({ site }) => site % FOLDS !== fold));
    for (const { truth, survey } of examples.filter(({ site }) => site % FOLDS === fold)) {
      const f1 = textF1(readPage(survey.layout.page, model).outline.text, truth.text);
      if (listCases) console.log(`${truth.id}\t${f1.toFixed(3)}`);
      for (const name of [truth.set, `${truth.set}, fold ${fold}`, `${truth.set}, ${truth.category ?? "no category"}`])
        entryOf(figures, name, () => []).push(f1);
    }
  }
  for (const [name, scores] of [...figures].sort()) {
    console.log(`${name.padEnd(22)} ${share(sum(scores, Number), scores.length).toFixed(3)} (${scores.length})`);
  }
}

function sourceOf({ first, second }: TextModel): string {
  const constants = Object.entries({ first, second }).map(([name, trees]) =>
    [
      "// biome-ignore format: one tree a line",
      `export const ${name.toUpperCase()}_PASS: readonly Tree[] = [`,
      ...trees.map((tree) => `  ${JSON.stringify(tree)},`),
      "];\n",
    ].join("\n"),
  );
  return [
    '// Written by scripts/fit/text.ts. Do not edit.\nimport type { Tree } from "./model.ts";\n',
    ...constants,
  ].join("\n");
}

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { validate: { type: "boolean", default: false }, cases: { type: "boolean", default: false } },
});
const [corpus] = positionals;
if (!corpus) {
  console.error("Usage: text.ts CORPUS [--validate] [--cases]");
  process.exit(2);
}
const examples = loadExamples(corpus);
if (options.validate) validate(examples, options.cases);
else writeFileSync(MODEL_FILE, sourceOf(fitForests(examples)));
