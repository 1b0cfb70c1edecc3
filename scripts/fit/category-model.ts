/** Multinomial logistic regression over yes-or-no signals, pulled towards each signal's prior. */
import type { Signal } from "../../lib/engine/category/signal.ts";
import { CATEGORIES, type CategoryLabel } from "../../lib/engine/category/types.ts";

export interface Example {
  /** Positions of the signals that the page shows. */
  signals: number[];
  /** Any of these is right. */
  labels: CategoryLabel[];
  weight: number;
}

/** A weight for each signal and category. */
export type Model = number[][];

const STEPS = 400;
const RATE = 0.02;
/** How hard a weight is pulled to its prior. */
const PULL = 1.5;
/** The cost of a weight that the prior does not foresee. It keeps the evidence short and plausible. */
const SURPRISE = 0.7;
/** A signal keeps this share of its prior, so that it still speaks on pages unlike the corpus. */
const FLOOR = 0.5;

export function priorModel(signals: readonly Signal[]): Model {
  return signals.map(({ prior }) => CATEGORIES.map((label) => prior[label] ?? 0));
}

export function fitModel(examples: readonly Example[], prior: Model): Model {
  let model = prior;
  for (let step = 0; step < STEPS; step++) {
    const slopes = gradient(examples, model);
    model = model.map((row, signal) =>
      row.map((weight, category) => {
        const start = prior[signal]?.[category] ?? 0;
        const slope = (slopes[signal]?.[category] ?? 0) + PULL * (weight - start) + (start === 0 ? SURPRISE : 0);
        return Math.max(start * FLOOR, weight - RATE * slope);
      }),
    );
  }
  return model.map((row) => row.map((weight) => Math.round(weight * 10) / 10));
}

export function predict(example: Example, model: Model): CategoryLabel {
  const shares = sharesOf(example, model);
  return CATEGORIES[shares.lastIndexOf(Math.max(...shares))] ?? "other";
}

function sharesOf({ signals }: Example, model: Model): number[] {
  return normalized(
    CATEGORIES.map((_, at) => Math.exp(signals.reduce((sum, signal) => sum + (model[signal]?.[at] ?? 0), 0))),
  );
}

function normalized(values: number[]): number[] {
  const total = values.reduce((sum, value) => sum + value, 0);
  return values.map((value) => value / total);
}

function gradient(examples: readonly Example[], model: Model): Model {
  const slopes = model.map((row) => row.map(() => 0));
  for (const example of examples) {
    const shares = sharesOf(example, model);
    const wanted = normalized(CATEGORIES.map((label, at) => (example.labels.includes(label) ? (shares[at] ?? 0) : 0)));
    for (const row of example.signals.map((signal) => slopes[signal] ?? [])) {
      for (const [at, share] of shares.entries())
        row[at] = (row[at] ?? 0) + example.weight * (share - (wanted[at] ?? 0));
    }
  }
  return slopes;
}
