// What a schema says about which of a page's lists is meant.
import { BadSchemaError } from "../../errors.ts";
import { sum } from "../../model/statistics.ts";
import { compileCondition } from "../../schema/condition.ts";
import { quote } from "../../schema/faults.ts";
import type { TableRules, TableSchema } from "../../schema/types.ts";

/** In log-odds: a list that has an asked column is about twelve times likelier to be the one. */
const PER_COLUMN = 2.5;
/** Every menu has these. */
const EVERYWHERE = /^(?:title|name|url|link|image)$/i;

export function evidenceOf(found: ReadonlyMap<string, number>): number {
  return sum([...found], ([name, probability]) => (EVERYWHERE.test(name) ? 0 : PER_COLUMN * probability));
}

export function mostEvidence({ columns }: TableSchema): number {
  return evidenceOf(new Map(columns.map(({ name }) => [name, 1])));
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
