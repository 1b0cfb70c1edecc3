// What a schema says about which of a page's lists is meant.
import { BadSchemaError } from "../../errors.ts";
import { sum } from "../../model/statistics.ts";
import { compileCondition } from "../../schema/condition.ts";
import { quote } from "../../schema/faults.ts";
import type { TableRules, TableSchema } from "../../schema/types.ts";
import { CONFIDENT, type Discovery } from "../detect/discover.ts";

/** The asked columns that a collection has values for, each with its probability. */
type Found = ReadonlyMap<string, number>;

/** How many of a page's collections a schema may choose among. */
const RIVALS = 4;
/** In log-odds: a list that has an asked column is about twelve times likelier to be the one. */
const PER_COLUMN = 2.5;
/** Confidences are rounded, so none says more than 99 to 1. */
const MOST_ODDS = 4.6;
/** Every menu has these. */
const EVERYWHERE = /^(?:title|name|url|link|image)$/i;

/**
 * The collection that best combines its confidence with the asked columns. On a page with no confident collection, one
 * is taken only if it has most of those columns, or any product page would give its "you may also like".
 */
export function chooseBySchema<Lesson extends { found: Found }>(
  { columns }: TableSchema,
  first: Discovery,
  rest: Iterator<Discovery, void>,
  study: (discovery: Discovery) => Lesson,
): Lesson | undefined {
  const all = evidenceOf(new Map(columns.flatMap(({ name, value }) => (value === undefined ? [[name, 1]] : []))));
  const prior = ({ confidence }: Discovery): number => Math.max(-MOST_ODDS, Math.min(MOST_ODDS, logOdds(confidence)));
  const weigh = (discovery: Discovery): { discovery: Discovery; lesson: Lesson; odds: number } => {
    const lesson = study(discovery);
    return { discovery, lesson, odds: prior(discovery) + evidenceOf(lesson.found) };
  };
  let best = weigh(first);
  for (let rank = 2; rank <= RIVALS && best.odds < prior(first) + all; rank++) {
    const rival = rest.next().value;
    if (!rival || prior(rival) + all <= best.odds) break;
    const weighed = weigh(rival);
    if (weighed.odds > best.odds) best = weighed;
  }
  const present = evidenceOf(best.lesson.found);
  const isBorneOut = logOdds(best.discovery.confidence) + present - (all - present) >= logOdds(CONFIDENT);
  return first.confidence >= CONFIDENT || isBorneOut ? best.lesson : undefined;
}

function evidenceOf(found: Found): number {
  return sum([...found], ([name, probability]) => (EVERYWHERE.test(name) ? 0 : PER_COLUMN * probability));
}

function logOdds(probability: number): number {
  return Math.log(probability / (1 - probability));
}

/** A misspelt name in a condition would silently keep every row, or none. */
export function checkSought({ columns, where }: TableSchema, { hidden = [] }: TableRules): void {
  const unlisted = (where === undefined ? [] : compileCondition(where).names).filter(
    (name) => !columns.some((rule) => rule.name === name),
  );
  const stranger = hidden.find(({ name, fields }) => unlisted.includes(name) && fields.length === 0);
  if (stranger)
    throw new BadSchemaError(`The condition names ${quote(stranger.name)}, which is not in the schema or on the page.`);
}
