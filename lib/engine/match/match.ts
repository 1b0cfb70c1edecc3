import { type Features, score, type Weights } from "../model/linear.ts";
import { sum } from "../model/statistics.ts";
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

/** The evidence that a field is a column, or nothing where it cannot be. */
type Evidence<C> = (column: C, field: Described, description: Description) => Features | undefined;

/** Finite, so that other evidence can be added to it. */
const LEAST_ODDS = -10;
/** About nine to one. */
const SURE_ODDS = 2.2;
/** Sparse fields miss each other by chance, so they are one column only if between them they fill this share of the records. */
const LEAST_JOINT_FILL = 0.8;

/** By column and then by field, the log-odds that the field is the column rather than that the column is missing. */
export function scoreFields(columns: readonly Wanted[], reading: Reading): number[][] {
  const description = survey(reading, MATCH_WEIGHTS);
  const wholes = description.fields.slice(0, reading.fields.length);
  return columns.map((column) =>
    wholes.map((field) => Math.max(LEAST_ODDS, oddsOf(wantedFeatures(column, field, description), MATCH_WEIGHTS))),
  );
}

/** Finds each column among a page's fields. One that is not there has no match. */
export function matchColumns(
  columns: readonly Wanted[],
  reading: Reading,
  weights = MATCH_WEIGHTS,
): (Match | undefined)[] {
  return answer(columns, wantedFeatures, survey(reading, weights), weights).map((found, n) => {
    if (!found) return undefined;
    const { isPart: _, ...match } = found;
    const meaning = meaningOf(columns[n] as Wanted);
    return { ...match, ...(meaning && { meaning }) };
  });
}

export function answer<C>(
  columns: readonly C[],
  evidence: Evidence<C>,
  description: Description,
  weights: Weights,
): (Answer | undefined)[] {
  const { fields } = description;
  const odds = (column: C, field: Described): number => oddsOf(evidence(column, field, description), weights);
  const assignments = assign(columns.map((column) => fields.map((field) => odds(column, field))));
  const free = new Set(fields.filter(({ part }, n) => !part && !assignments.some((found) => found?.field === n)));
  return assignments.map((found, n) => {
    const chosen = found && fields[found.field];
    if (!chosen) return undefined;
    const { probability, margin } = found;
    const members = chosen.part ? [chosen] : withFillers(chosen, free, (field) => odds(columns[n] as C, field));
    for (const member of members) free.delete(member);
    const { fields: ids = members.map(({ field }) => field.id), pattern } = chosen.part ?? {};
    return { fields: ids, ...(pattern && { pattern }), probability, margin, isPart: chosen.part !== undefined };
  });
}

/** Some records may show a column in other markup, as goods on sale do their price. Such a field fills gaps and no more. */
function withFillers(chosen: Described, free: Iterable<Described>, odds: (field: Described) => number): Described[] {
  const members = [chosen];
  for (const other of chosen.traits.gaps && !chosen.field.list ? free : []) {
    const overlaps = members.some(({ cells }) => cells.some((cell, n) => cell && other.cells[n]));
    const full = { ...other, traits: { ...other.traits, gaps: 0, rare: 0, varied: chosen.traits.varied ?? 0 } };
    if (!other.field.list && !overlaps && odds(full) > SURE_ODDS) members.push(other);
  }
  return sum(members, ({ traits }) => 1 - (traits.gaps ?? 0)) >= LEAST_JOINT_FILL ? members : [chosen];
}

export function oddsOf(features: Features | undefined, weights: Weights): number {
  return features ? score(weights, features) : Number.NEGATIVE_INFINITY;
}
