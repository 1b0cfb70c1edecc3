/**
 * Fits the models of item wrappers, and prints how often each chooses rightly on sites that it was not fitted to.
 * Usage: npx tsx scripts/fit/items.ts [CORPUS]
 */
import { score, type Weights } from "../../lib/engine/model/linear.ts";
import { best, groupBy, sum } from "../../lib/engine/model/statistics.ts";
import { DEFAULT_CORPUS } from "./corpus.ts";
import { type Model, readExamples } from "./items/examples.ts";
import { PRIORS } from "./items/priors.ts";
import { type Choice, crossValidate, fitWeights, writeWeights } from "./linear.ts";

const PULL = 1.5;
/** No site counts for more pages than this, however many the corpus has of it. */
const SITE_WEIGHT = 6;

const examples = groupBy(readExamples(process.argv[2] ?? DEFAULT_CORPUS), ([model]) => model);
const models = Object.entries(PRIORS).map(([name, prior]): [string, Weights] => {
  const choices = balanced((examples.get(name as Model) ?? []).map(([, choice]) => choice));
  if (choices.length === 0) return [name, prior];
  const options = { prior, pull: PULL };
  const weights = fitWeights(choices, options);
  const figures = { prior: () => prior, "cross-validated": crossValidate(choices, options), fitted: () => weights };
  const shares = Object.entries(figures).map(([label, model]) => `${label} ${accuracy(choices, model).toFixed(3)}`);
  console.log(`${name} (${choices.length}): ${shares.join(", ")}`);
  return [name, weights];
});
writeWeights("lib/engine/records/item/roles/weights.ts", "scripts/fit/items.ts", Object.fromEntries(models));

function balanced(choices: readonly Choice[]): Choice[] {
  return [...groupBy(choices, ({ site }) => site).values()].flatMap((own) => {
    const scale = Math.min(1, SITE_WEIGHT / sum(own, ({ weight = 1 }) => weight));
    return own.map((choice) => ({ ...choice, weight: scale * (choice.weight ?? 1) }));
  });
}

/** A choice whose right answer is not among its options counts as wrong. */
function accuracy(choices: readonly Choice[], weightsFor: (site: string) => Weights): number {
  const isRight = ({ site, options, right }: Choice): boolean =>
    right.includes(best(options.keys(), (n) => score(weightsFor(site), options[n] ?? {})) ?? -1);
  return (
    sum(choices, (choice) => (isRight(choice) ? (choice.weight ?? 1) : 0)) / sum(choices, ({ weight = 1 }) => weight)
  );
}
