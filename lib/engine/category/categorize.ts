import type { PageDates } from "../dates/types.ts";
import type { Outline } from "../dom/outline.ts";
import type { ParsedPage } from "../dom/page.ts";
import { contentSignals } from "./content-signals.ts";
import type { Signal, Weights } from "./signal.ts";
import { stageSignals } from "./stage-signals.ts";
import { surveyPage } from "./survey.ts";
import { CATEGORIES, type Category, type CategoryEvidence, type CategoryOptions } from "./types.ts";
import { FITTED_WEIGHTS } from "./weights.ts";
import { firstMatchSignals, userWordSignals, wordSignals } from "./word-signals.ts";
import { checkCategoryWords } from "./words.ts";

const MATCH_LENGTH = 80;

let signals: Signal[] | undefined;

export function builtInSignals(): readonly Signal[] {
  signals ??= [...wordSignals(), ...firstMatchSignals(), ...stageSignals(), ...contentSignals()];
  return signals;
}

/**
 * Weighs all the evidence, where the paper stops at the first match: a shop's menu has a "Blog" link too.
 * @throws TpgridError if `categoryWords` is malformed
 */
export function categorize(
  page: ParsedPage,
  outline: Outline,
  dates: PageDates,
  options: CategoryOptions = {},
): Category {
  const userSignals = userWordSignals(checkCategoryWords(options.categoryWords ?? {}));
  const survey = surveyPage(page, outline, dates);
  const evidence = [...builtInSignals(), ...userSignals].flatMap((signal) => {
    const match = signal.find(survey);
    return match ? evidenceOf(signal, match.slice(0, MATCH_LENGTH), FITTED_WEIGHTS[signal.name] ?? signal.prior) : [];
  });
  const scores = CATEGORIES.map((label) =>
    evidence.reduce((sum, each) => sum + (each.label === label ? each.weight : 0), 0),
  );
  const top = Math.max(...scores);
  const label = CATEGORIES[scores.lastIndexOf(top)] ?? "other";
  const confidence = 1 / scores.reduce((sum, score) => sum + Math.exp(score - top), 0);
  evidence.sort((a, b) => Number(b.label === label) - Number(a.label === label) || b.weight - a.weight);
  return { label, confidence: Math.round(confidence * 100) / 100, evidence };
}

function evidenceOf({ name, stage }: Signal, match: string, weights: Weights): CategoryEvidence[] {
  return CATEGORIES.flatMap((label) => {
    const weight = weights[label];
    return weight ? { stage, label, signal: name, match, weight } : [];
  });
}
