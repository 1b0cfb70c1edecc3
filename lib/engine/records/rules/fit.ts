// Fits a user's rules to what was read from sample pages.
import { matchByName, matchColumns, type Wanted } from "../../match/index.ts";
import { rounded, share } from "../../model/statistics.ts";
import { cut } from "../../schema/pattern.ts";
import {
  bindRules,
  columnsOf,
  type DraftColumn,
  knownType,
  namesUsed,
  needsField,
  withPattern,
} from "../../schema/rules.ts";
import type { Column, ColumnRule, Reading, TableRules, TableSchema } from "../../schema/types.ts";
import { inferType, isAddress, valueContext } from "../../values/index.ts";
import { fieldNamed } from "../answers.ts";
import { findExample } from "./example.ts";
import { isPicked, withPicked } from "./picked.ts";
import { Table } from "./table.ts";

export type Readings = [Reading, ...Reading[]];

export interface Fitted {
  rules: TableRules;
  /** With the fields that the rules added. */
  readings: Readings;
}

/** A shorter example, such as "3", could be anywhere in the markup, so the column's name is asked first. */
export const TELLING_EXAMPLE = 3;

/** `found` gives, for each column that the records have values for, the probability that they are the right ones. */
export function fitSchema(schema: TableSchema, readings: Readings): Fitted & { found: Map<string, number> } {
  const { rules: columns, probabilities } = placeRules(rulesAsked(schema), readings);
  const fitted = complete({ ...schema, columns, closed: true, fields: readings[0].fields }, columns, readings);
  const table = new Table(fitted.rules, merged(fitted.readings));
  const found = columnsOf(fitted.rules)
    .filter((column) => column.value === undefined && table.texts(column).some(Boolean))
    .map(({ name }): [string, number] => [name, probabilities.get(name) ?? 1]);
  return { ...fitted, found: new Map(found) };
}

/** With the columns that rules use and the schema does not list. */
export function rulesAsked(schema: TableSchema): DraftColumn[] {
  const unlisted = [...namesUsed(schema)].filter((name) => !schema.columns.some((rule) => rule.name === name));
  return [...schema.columns, ...unlisted.map((name) => ({ name, hidden: true }))];
}

/** The records of all samples, as if the first had them. */
export function merged(readings: Readings): Reading {
  return { ...readings[0], records: readings.flatMap(({ records }) => records) };
}

/**
 * Says where each rule that does not say so itself is to read from. `taken` are fields that other columns have.
 * A rule may come back as two: see `withPattern`.
 */
export function placeRules(
  rules: readonly DraftColumn[],
  readings: Readings,
  taken: readonly string[] = [],
): { rules: DraftColumn[]; probabilities: Map<string, number> } {
  const open = rules.filter((rule) => needsField(rule) && !rule.fields?.length);
  const places = new Map(
    open.map((rule) => [rule, placeOfExample(rule, readings, TELLING_EXAMPLE) ?? placeOfKey(rule, readings)]),
  );
  const whole = [...places.values()].flatMap((place) => (place?.part ? [] : (place?.fields ?? [])));
  const fields = readings[0].fields.filter((field) => ![...taken, ...whole].includes(field.id) && !isPicked(field));
  const asked = open.filter((rule) => !places.get(rule));
  const match = readings[0].isItem ? matchByName : matchColumns;
  const matches = asked.length > 0 ? match(asked.map(asWanted), { ...merged(readings), fields }) : [];
  const probabilities = new Map<string, number>();
  for (const [n, rule] of asked.entries()) {
    const { probability, margin: _, ...place } = matches[n] ?? {};
    if (probability !== undefined) probabilities.set(rule.name, probability);
    places.set(rule, matches[n] ? markPart(place) : placeOfExample(rule, readings, 1));
  }
  const placed = rules.flatMap((rule) => withPattern({ name: rule.name, ...places.get(rule) }, rule));
  return { rules: placed, probabilities };
}

export function placeOfExample(
  { example = "", pattern }: ColumnRule,
  readings: Readings,
  shortest = 1,
): Partial<DraftColumn> | undefined {
  for (const reading of example.length >= shortest ? readings : []) {
    const place = findExample(example, reading);
    // An example that the user's pattern does not fit is what that pattern gives, so it needs no other.
    if (place && pattern !== undefined && cut(pattern, example, 1).length === 0) return { ...place, pattern };
    if (place) return markPart(place);
  }
  return undefined;
}

function placeOfKey(rule: ColumnRule, [reading]: Readings): Partial<DraftColumn> | undefined {
  const field = fieldNamed(rule, reading);
  return field && { fields: [field.id] };
}

function markPart<T extends Partial<DraftColumn>>(place: T): T {
  return place.pattern === undefined ? place : { ...place, part: true };
}

/** What a pattern keeps has another type than the field that it is cut from. */
function asWanted({ type, ...rule }: DraftColumn): Wanted {
  return rule.pattern === undefined ? { ...rule, type } : rule;
}

/** Binds a table's rules, and gives the `fresh` ones the type and notation that their values show. */
export function complete(
  draft: Parameters<typeof bindRules>[0],
  fresh: readonly DraftColumn[],
  samples: Readings,
): Fitted {
  const bound = bindRules(draft);
  const readings = samples.map((reading) => withPicked(reading, bound.fields)) as Readings;
  const all = merged(readings);
  const table = new Table(bound, all);
  const context = valueContext(readings[0].page);
  const finish = (column: Column): Column => {
    const rule = fresh.find(({ name }) => name === column.name);
    if (!rule) return column;
    const isKnown = knownType(rule) !== undefined || isAddress(column.type);
    const isLearned = needsField(rule) && rule.pattern === undefined;
    const type = isKnown || isLearned || isCode(rule) ? column.type : inferType(table.texts(column), "text", context);
    return { ...column, ...table.notation({ ...column, type }), ...pick(rule), type };
  };
  const fields = bound.fields.map((field) =>
    isPicked(field) ? { ...field, fill: rounded(share(all.records, ({ cells }) => cells[field.id])) } : field,
  );
  const hidden = bound.hidden?.map(finish);
  return { rules: { ...bound, columns: bound.columns.map(finish), ...(hidden && { hidden }), fields }, readings };
}

/** Finishes the columns that no user asked for. Their notation serves later pages that do not prove their own. */
export function completeLearned(rules: TableRules, readings: Readings): TableRules {
  const table = new Table(rules, merged(readings));
  return { ...rules, columns: rules.columns.map((column) => ({ ...markPart(column), ...table.notation(column) })) };
}

/** What the user said of the notation stands. */
function pick({ dateOrder, decimalMark }: DraftColumn): Partial<Column> {
  return { ...(dateOrder && { dateOrder }), ...(decimalMark && { decimalMark }) };
}

/** Nobody adds up ids, and as numbers they would lose their leading zeros. */
function isCode({ name, attribute = "" }: DraftColumn): boolean {
  return [name, attribute].some((word) => /(?:^|[-_ ])id$/i.test(word));
}
