// What the tpGrid adds: the models that choose a list, fitted and cross-validated with each finder and with both.
import { extractByGrid } from "../lib/engine/grid/index.ts";
import { share } from "../lib/engine/model/statistics.ts";
import { DEFAULT_CORPUS } from "../scripts/fit/corpus.ts";
import { labelledLists, labelledTexts, plain, readExamples, recordsF1 } from "../scripts/fit/list-examples.ts";
import { describe, fitModels } from "../scripts/fit/list-models.ts";
import { report } from "./support/measure.ts";

const FINDERS = {
  "the tree and the grid": { tree: true, grid: true },
  "the tree alone": { tree: true, grid: false },
  "the grid alone": { tree: false, grid: true },
};
const SETS = new Set(["records", "drift", "shortened"]);

export async function run([corpus = DEFAULT_CORPUS]: string[]): Promise<void> {
  for (const [name, finders] of Object.entries(FINDERS)) {
    const { outcomes } = fitModels([...readExamples(corpus, finders)]);
    for (const line of describe(outcomes.filter(({ set }) => SETS.has(set)))) report(`${name}, ${line}`);
  }
  const scores = Array.from(labelledLists(corpus), ({ page, records }) =>
    extractByGrid(page).map((table) =>
      recordsF1(
        table.map((row) => plain(row.join())),
        records.map(labelledTexts),
      ),
    ),
  );
  const largest = share(scores, ([f1 = 0]) => f1 >= 0.9).toFixed(3);
  const some = share(scores, (blocks) => blocks.some((f1) => f1 >= 0.9)).toFixed(3);
  report(
    `extractByGrid (${scores.length}): the list is its largest block on ${largest}, and one of its blocks on ${some}`,
  );
}
