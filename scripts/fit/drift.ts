/** Fits the model of "is this field that old one?". Run: `npx tsx scripts/fit/drift.ts [CORPUS]`. */
import { score, softmax, type Weights } from "../../lib/engine/model/linear.ts";
import { mean } from "../../lib/engine/model/statistics.ts";
import { DEFAULT_CORPUS } from "./corpus.ts";
import { type Example, foreignExamples, realExamples, seededExamples } from "./drift/examples.ts";
import { crossValidate, fitWeights, writeWeights } from "./linear.ts";

/** A page's seeded examples are far from independent, and real redesigns are few. */
const WEIGHTS = { seeded: 0.1, foreign: 0.3, real: 1, redesign: 2 };

/** Most examples are decided several times over, and so understate the evidence that decides the hard ones. */
const PRIOR: Weights = {
  label: 4,
  otherLabel: -1,
  labelElsewhere: -3,
  recordsAgree: 5,
  classes: 2,
  path: 3,
  own: 3,
  ownClasses: 1,
  "typed changes": -2,
  "typed records differ": -0.5,
};
const OPTIONS = { prior: PRIOR, pull: (feature: string): number => (feature in PRIOR ? 15 : 1) };

const corpus = process.argv[2] ?? DEFAULT_CORPUS;
const seeded = [...seededExamples(corpus)].map((example) => ({ ...example, weight: WEIGHTS.seeded }));
const real = [...realExamples(corpus)].map((example) => ({
  ...example,
  weight: example.isRedesign ? WEIGHTS.redesign : WEIGHTS.real,
}));
const foreign = [...foreignExamples(corpus)].map((example) => ({ ...example, weight: WEIGHTS.foreign }));
const all = [...seeded, ...real, ...foreign];

const seededOnly = crossValidate(seeded, OPTIONS);
const both = crossValidate(all, OPTIONS);
for (const task of ["verify", "repair"]) {
  const ofTask = (examples: readonly Example[]): Example[] => examples.filter((example) => example.task === task);
  report(`${task}, seeded changes`, ofTask(seeded), both);
  report(`${task}, real pairs, fitted to none of them`, ofTask(real), seededOnly);
  report(`${task}, real pairs`, ofTask(real), both);
  report(
    `${task}, real redesigns`,
    ofTask(real).filter(({ isRedesign }) => isRedesign),
    both,
  );
}
writeWeights("lib/engine/drift/weights.ts", "scripts/fit/drift.ts", { DRIFT_WEIGHTS: fitWeights(all, OPTIONS) });

/** Each example is judged by weights that were fitted without its site. */
function report(title: string, examples: readonly Example[], weightsOf: (site: string) => Weights): void {
  const chances = examples.map(({ site, options }) =>
    softmax(options.map((features) => score(weightsOf(site), features))),
  );
  const accuracy = mean(chances, (shares) => Number(shares[0] === Math.max(...shares)));
  const loss = mean(chances, ([right = 0]) => -Math.log(right));
  console.log(`${title}: ${accuracy.toFixed(3)} right, log loss ${loss.toFixed(3)} (${examples.length} fields)`);
}
