/**
 * Fits the models that choose a page's list, and prints their figures cross-validated by site.
 * Usage: npx tsx scripts/fit/lists.ts [CORPUS] [--cases]
 */
import { parseArgs } from "node:util";
import { DEFAULT_CORPUS } from "./corpus.ts";
import { writeWeights } from "./linear.ts";
import { readExamples } from "./list-examples.ts";
import { describe, fitModels, isRight } from "./list-models.ts";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { cases: { type: "boolean" } } });
const { models, outcomes } = fitModels([...readExamples(positionals[0] ?? DEFAULT_CORPUS)]);
for (const { set, id, f1, confidence } of values.cases ? outcomes.filter((outcome) => !isRight(outcome)) : []) {
  console.log(`${set} ${id}: f1 ${f1.toFixed(2)}, confidence ${confidence.toFixed(2)}`);
}
console.log(describe(outcomes).join("\n"));
writeWeights("lib/engine/records/detect/weights.ts", "scripts/fit/lists.ts", models);
