/** Fits the engine's linear models: a conditional logit, of which logistic regression is the case of two options. */
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { type Features, softmax, type Weights } from "../../lib/engine/model/linear.ts";
import { minimize } from "./minimize.ts";

/** One example: options of which the model should pick a right one. "None of these" is an option with no features. */
export interface Choice {
  /** Examples of one site are never parted by cross-validation. */
  site: string;
  options: Features[];
  /** Positions in `options`. Any of them will do. */
  right: number[];
  weight?: number;
}

export interface FitOptions {
  /** How hard each weight is pulled to its prior: the strength of the L2 penalty. */
  pull?: number | ((feature: string) => number);
  /** What weights are pulled to, where that is not 0. */
  prior?: Weights;
  /** A feature with no prior is left out unless this many sites show it. */
  leastSites?: number;
}

/** An example for logistic regression. Give it a constant feature for the intercept. */
export function yesOrNo(site: string, features: Features, isYes: boolean, weight = 1): Choice {
  return { site, options: [features, {}], right: [isYes ? 0 : 1], weight };
}

export function fitWeights(
  choices: readonly Choice[],
  { pull = 1, prior = {}, leastSites = 2 }: FitOptions = {},
): Weights {
  const usable = choices.filter(({ right }) => right.length > 0);
  const names = [...new Set([...Object.keys(prior), ...sharedFeatures(usable, leastSites)])].sort();
  const positions = new Map(names.map((name, n) => [name, n]));
  const examples = usable.map(({ options, right, weight = 1 }) => ({
    options: options.map((features) => toSparse(features, positions)),
    right,
    weight,
  }));
  const start = Float64Array.from(names, (name) => (Object.hasOwn(prior, name) ? (prior[name] ?? 0) : 0));
  const pulls = names.map((name) => (typeof pull === "number" ? pull : pull(name)));

  const fitted = minimize((weights, gradient) => {
    let loss = 0;
    for (const [n, strength] of pulls.entries()) {
      const distance = (weights[n] ?? 0) - (start[n] ?? 0);
      loss += (strength * distance ** 2) / 2;
      gradient[n] = strength * distance;
    }
    for (const { options, right, weight } of examples) {
      const shares = softmax(options.map((option) => scoreSparse(option, weights)));
      const likelihood = right.reduce((total, n) => total + (shares[n] ?? 0), Number.MIN_VALUE);
      loss -= weight * Math.log(likelihood);
      shares.forEach((share, n) => {
        addSparse(gradient, weight * (share - (right.includes(n) ? share / likelihood : 0)), options[n] as Sparse);
      });
    }
    return loss;
  }, start);

  const entries = names.map((name, n): [string, number] => [name, Math.round((fitted[n] ?? 0) * 100) / 100]);
  return Object.fromEntries(entries.filter(([, weight]) => weight !== 0));
}

/** Gives, for any site, weights that were fitted without it. */
export function crossValidate(
  choices: readonly Choice[],
  options: FitOptions = {},
  folds = 5,
): (site: string) => Weights {
  const foldOf = (site: string): number => createHash("sha256").update(site).digest().readUInt16BE() % folds;
  const homes = choices.map(({ site }) => foldOf(site));
  const models = Array.from({ length: folds }, (_, fold) =>
    fitWeights(
      choices.filter((_, n) => homes[n] !== fold),
      options,
    ),
  );
  return (site) => models[foldOf(site)] ?? {};
}

/** Writes a source file that exports each model under its name. */
export function writeWeights(file: string, script: string, models: Record<string, Weights>): void {
  const exports = Object.entries(models).map(
    ([name, weights]) =>
      `export const ${name}: Readonly<Record<string, number>> = ${JSON.stringify(weights, null, 2)};\n`,
  );
  writeFileSync(
    file,
    `// Written by ${script}. Change a feature and fit again rather than editing this.\n\n${exports.join("\n")}`,
  );
  execFileSync("npx", ["biome", "format", "--write", file]);
}

function sharedFeatures(choices: readonly Choice[], leastSites: number): string[] {
  const sites = new Map<string, Set<string>>();
  for (const { site, options } of choices) {
    for (const features of options) {
      for (const name in features) if (features[name] !== 0) sites.set(name, (sites.get(name) ?? new Set()).add(site));
    }
  }
  return [...sites].filter(([, seen]) => seen.size >= leastSites).map(([name]) => name);
}

interface Sparse {
  positions: Int32Array;
  values: Float64Array;
}

function toSparse(features: Features, positions: ReadonlyMap<string, number>): Sparse {
  const known = Object.entries(features).filter(([name, value]) => value !== 0 && positions.has(name));
  const [name, value] = known.find((entry) => !Number.isFinite(entry[1])) ?? [];
  if (name !== undefined) throw new Error(`The feature "${name}" is ${value}.`);
  return {
    positions: Int32Array.from(known, (entry) => positions.get(entry[0]) ?? 0),
    values: Float64Array.from(known, (entry) => entry[1]),
  };
}

function scoreSparse({ positions, values }: Sparse, weights: Float64Array): number {
  let total = 0;
  for (let n = 0; n < values.length; n++) total += (values[n] ?? 0) * (weights[positions[n] ?? 0] ?? 0);
  return total;
}

function addSparse(target: Float64Array, factor: number, { positions, values }: Sparse): void {
  for (let n = 0; n < values.length; n++) {
    const at = positions[n] ?? 0;
    target[at] = (target[at] ?? 0) + factor * (values[n] ?? 0);
  }
}
