import { type Features, score, type Weights } from "../model/linear.ts";
import type { Column, Reading } from "../schema/types.ts";
import { assign } from "./assign.ts";
import { survey } from "./relate.ts";
import type { Described, Description } from "./types.ts";
import { meaningOf, type Wanted, wantedFeatures } from "./wanted.ts";
import { MATCH_WEIGHTS } from "./weights.ts";

/** Where a column's values are. */
export interface Match extends Pick<Column, "fields" | "pattern" | "meaning"> {
  probability: number;
  /** The log-odds by which the next best reading falls short. */
  margin: number;
}

export type Answer = Match & { isPart: boolean };

/** The evidence that a field is one column, or nothing where it cannot be. */
export type Question = (field: Described, description: Description) => Features | undefined;

/** By column and then by field, the log-odds that the field is the column rather than that the column is missing. */
export function scoreFields(columns: readonly Wanted[], reading: Reading): number[][] {
  const description = survey(reading, MATCH_WEIGHTS);
  const wholes = description.fields.slice(0, reading.fields.length);
  return columns.map((column) =>
    wholes.map((field) => Math.max(LEAST_ODDS, oddsOf(wantedFeatures(column, field, description), MATCH_WEIGHTS))),
  );
}

/** Finite, so that other evidence can be added to it. */
const LEAST_ODDS = -10;

/** Finds each column among a page's fields. One that is not there has no match. */
export function matchColumns(
  columns: readonly Wanted[],
  reading: Reading,
  weights = MATCH_WEIGHTS,
): (Match | undefined)[] {
  const questions = columns.map(
    (column): Question =>
      (field, description) =>
        wantedFeatures(column, field, description),
  );
  return answer(questions, survey(reading, weights), weights).map((found, n) => {
    if (!found) return undefined;
    const { isPart: _, ...match } = found;
    const meaning = meaningOf(columns[n] as Wanted);
    return { ...match, ...(meaning && { meaning }) };
  });
}

export function answer(
  questions: readonly Question[],
  description: Description,
  weights: Weights,
): (Answer | undefined)[] {
  const { fields } = description;
  const assignments = assign(questions.map((ask) => fields.map((field) => oddsOf(ask(field, description), weights))));
  const free = new Set(fields.filter(({ part }, n) => !part && !assignments.some((found) => found?.field === n)));
  return assignments.map((found, n) => {
    const chosen = found && fields[found.field];
    if (!chosen) return undefined;
    const { probability, margin } = found;
    if (chosen.part) {
      const { fields = [chosen.field.id], pattern } = chosen.part;
      return { fields, ...(pattern && { pattern }), probability, margin, isPart: true };
    }
    // Some records may show the value in other markup, as a sale price is. Such a field fills the gaps and no more.
    const members = [chosen];
    for (const other of chosen.traits.gaps ? free : []) {
      if (
        other.field.list ||
        chosen.field.list ||
        members.some(({ cells }) => cells.some((cell, at) => cell && other.cells[at]))
      )
        continue;
      const filled = { ...other, traits: { ...other.traits, gaps: 0, rare: 0, varied: chosen.traits.varied ?? 0 } };
      if (oddsOf(questions[n]?.(filled, description), weights) > SURE_ODDS && free.delete(other)) members.push(other);
    }
    return { fields: members.map(({ field }) => field.id), probability, margin, isPart: false };
  });
}

/** About nine to one. */
const SURE_ODDS = 2.2;

export function oddsOf(features: Features | undefined, weights: Weights): number {
  return features ? score(weights, features) : Number.NEGATIVE_INFINITY;
}
