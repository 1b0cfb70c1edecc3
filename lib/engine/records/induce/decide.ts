import { type Features, score } from "../../model/linear.ts";
import { flows, isField, isList, isVariant } from "./weights.ts";

export const MODELS = { flows, isList, isField, isVariant };

/** The yes-or-no questions that induction puts to a fitted model. docs/fields.md describes each. */
export type Question = keyof typeof MODELS;

/** `example` gives the page's values that the question is about, by which a label is found. */
export type Oracle = (question: Question, features: Features, example: () => string) => boolean;

let oracle: Oracle = (question, features) => score(MODELS[question], features) > 0;

export const decide: Oracle = (question, features, example) => oracle(question, features, example);

/** Does some work with another's answers. Fitting collects its examples so, and tries weights on sites held out. */
export function withOracle<T>(other: Oracle, work: () => T): T {
  const usual = oracle;
  oracle = other;
  try {
    return work();
  } finally {
    oracle = usual;
  }
}

/** Features from tests and shares alike. */
export function featuresOf(traits: Record<string, number | boolean | undefined>, prefix = "", scale = 1): Features {
  const features: Features = {};
  for (const name in traits) if (traits[name] && scale > 0) features[prefix + name] = scale * Number(traits[name]);
  return features;
}
