/**
 * Fits the category weights and prints their accuracy, cross-validated by site.
 * Usage: npx tsx scripts/fit/category.ts CORPUS [--write] [--errors]
 */
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { getDomain } from "tldts";
import { readPage } from "../../lib/engine/article/read.ts";
import { builtInSignals } from "../../lib/engine/category/categorize.ts";
import { surveyPage } from "../../lib/engine/category/survey.ts";
import { CATEGORIES, type CategoryLabel } from "../../lib/engine/category/types.ts";
import { findDates } from "../../lib/engine/dates/index.ts";
import type { Page } from "../../lib/engine/dom/page.ts";
import { type Example, fitModel, type Model, predict, priorModel } from "./category-model.ts";
import { readPages, readSites } from "./corpus.ts";

interface Labelled extends Example {
  url: string;
  site: string;
  /** From the list pages, which have no category label of their own. */
  isList: boolean;
}

const FOLDS = 10;
/** List pages are labelled only by being list pages, so they count for less. */
const LIST_WEIGHT = 0.6;
const WEIGHTS_FILE = new URL("../../lib/engine/category/weights.ts", import.meta.url);

const signals = builtInSignals();

function example(id: string, input: Page, labels: CategoryLabel[], isList: boolean): Labelled {
  const { page, outline } = readPage(input);
  const survey = surveyPage(page, outline, findDates(page, outline));
  return {
    signals: signals.flatMap((signal, at) => (signal.find(survey) ? at : [])),
    labels,
    weight: isList ? LIST_WEIGHT : 1,
    url: input.url ?? id,
    site: getDomain(survey.host, { allowPrivateDomains: true }) ?? id,
    isList,
  };
}

function articles(corpus: string): Labelled[] {
  return [...readPages<{ category?: CategoryLabel }>(corpus, "articles")].flatMap(({ id, truth, page }) =>
    truth.category ? example(id, page, [truth.category], false) : [],
  );
}

function listPages(corpus: string): Labelled[] {
  return [...readSites(corpus)].flatMap(({ id, pages }) =>
    pages.slice(0, 1).map(({ page }) => example(id, page, ["listing", "forum"], true)),
  );
}

function foldOf({ site }: Labelled): number {
  return createHash("sha256").update(site).digest().readUInt16BE() % FOLDS;
}

function report(title: string, examples: readonly Labelled[], guess: (example: Labelled) => CategoryLabel): void {
  const figure = (name: string, cases: readonly Labelled[]): string =>
    `${name} ${(cases.filter((each) => each.labels.includes(guess(each))).length / cases.length).toFixed(3)} (${cases.length})`;
  const labelled = examples.filter(({ isList }) => !isList);
  const paper = labelled.filter(({ labels }) => labels.some((label) => ["news", "blog", "forum"].includes(label)));
  const lists = examples.filter(({ isList }) => isList);
  console.log(
    `${title}: ${figure("category", labelled)}, ${figure("newsBlogForum", paper)}, ${figure("list pages", lists)}`,
  );
  console.log(
    `  ${CATEGORIES.map((label) =>
      figure(
        label,
        labelled.filter(({ labels }) => labels[0] === label),
      ),
    ).join(", ")}`,
  );
}

function writeWeights(model: Model): void {
  const rows = signals.map(({ name }, signal) => {
    const weights = CATEGORIES.flatMap((label, at) => (model[signal]?.[at] ? `${label}: ${model[signal][at]}` : []));
    return `  ${/^\w+$/.test(name) ? name : `"${name}"`}: { ${weights.join(", ")} },\n`;
  });
  writeFileSync(
    WEIGHTS_FILE,
    `// Written by scripts/fit/category.ts. Change a signal's prior and fit again rather than editing this.
import type { Weights } from "./signal.ts";

export const FITTED_WEIGHTS: Readonly<Record<string, Weights>> = {\n${rows.join("")}};\n`,
  );
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { write: { type: "boolean" }, errors: { type: "boolean" } },
});
const [corpus = "../shared/corpus"] = positionals;
const examples = [...articles(corpus), ...listPages(corpus)];
const prior = priorModel(signals);
const models = Array.from({ length: FOLDS }, (_, fold) =>
  fitModel(
    examples.filter((each) => foldOf(each) !== fold),
    prior,
  ),
);
const unseen = (each: Labelled): CategoryLabel => predict(each, models[foldOf(each)] ?? prior);
const model = fitModel(examples, prior);

report("Priors alone", examples, (each) => predict(each, prior));
report("Cross-validated by site", examples, unseen);
report("Fitted on all", examples, (each) => predict(each, model));
for (const each of values.errors ? examples.filter((one) => !one.labels.includes(unseen(one))) : []) {
  console.log(
    `${each.labels[0]} taken for ${unseen(each)}: ${each.url}\n  ${each.signals.map((at) => signals[at]?.name).join(" ")}`,
  );
}
if (values.write) writeWeights(model);
