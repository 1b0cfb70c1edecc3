/** What is known of one thing, by name. A feature that is left out counts as 0. */
export type Features = Record<string, number>;

/** A fitted model: what each feature is worth. `scripts/fit` writes these. */
export type Weights = Readonly<Record<string, number>>;

/** The log-odds that a model gives. */
export function score(weights: Weights, features: Features): number {
  let total = 0;
  for (const name in features) {
    const weight = weights[name];
    // Names may hold a page's words, such as "constructor".
    if (typeof weight === "number") total += weight * (features[name] ?? 0);
  }
  return total;
}

export function sigmoid(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

/** Turns the scores of options, of which one is right, into probabilities. */
export function softmax(scores: readonly number[]): number[] {
  const top = scores.reduce((a, b) => Math.max(a, b), Number.NEGATIVE_INFINITY);
  const odds = scores.map((value) => Math.exp(value - top));
  const total = odds.reduce((a, b) => a + b, 0);
  return odds.map((value) => value / total);
}
