import { type PageInput, parsePage } from "../../dom/page.ts";
import { best, share } from "../../model/statistics.ts";
import {
  addField,
  bindRules,
  columnsOf,
  type DraftColumn,
  needsField,
  rulesOf,
  withPattern,
} from "../../schema/rules.ts";
import type { Field, Reading, Wrapper } from "../../schema/types.ts";
import { claimName } from "../../text/to-name.ts";
import { readRecords } from "../read.ts";
import { placeRules } from "./fit.ts";
import { isPicked, withPicked } from "./picked.ts";
import { withPrints } from "./prints.ts";

/** From the id of a field of the old wrapper to that of the new field, or fields, that take its place. */
export type Successors = ReadonlyMap<string, string | readonly string[]>;

/** The share of a field's values that another must have, in any order, to be the same field. */
const SAME_VALUES = 0.8;

/**
 * Gives a wrapper newly learned from `page` the columns and rules of an older one. The old columns come first, in
 * their order, and one that is lost stays, always null, so that whatever reads the table finds what it knows. Unless
 * the old wrapper is closed, new fields follow as new columns; one that succeeds a dropped field stays dropped.
 */
export function carryRules<W extends Wrapper>(old: Wrapper, learned: W, input: PageInput, given?: Successors): W {
  const { hidden: _hidden, key: _key, where: _where, closed: _closed, ...base } = learned;
  const reading = readRecords(learned, parsePage(input));
  const fields = [...learned.fields];
  const successors = new Map(given ?? sameFields(old, reading));
  for (const field of old.fields.filter(isPicked)) {
    const works = withPicked(reading, [{ ...field, id: "old" }]).records.some(({ cells }) => cells.old);
    if (works || !successors.has(field.id)) successors.set(field.id, addField(field, fields));
  }
  const taken = [...successors.values()].flat();
  const rules = rulesOf(old);
  const moved = rules.map((rule) => move(rule, successors, learned));
  // Whoever gives the successors has decided what is lost. A column that the old layout never had may be on this one.
  const isSought = (rule: DraftColumn, n: number): boolean =>
    needsField(rule) && rule.fields?.length === 0 && (!given || rules[n]?.fields?.length === 0);
  const sought = moved.flatMap((rule, n) => (isSought(rule, n) ? describe(rules[n] ?? rule, old) : []));
  const dropped = given ? [] : droppedBy(old).filter(({ id }) => !successors.has(id));
  const found = placeRules([...sought, ...dropped.map(asRule)], [reading], taken).rules;
  const carried = moved.flatMap((rule) => {
    const place = found.find(({ name, fields, css, attribute }) => name === rule.name && (fields ?? css ?? attribute));
    return place ? resettle(rule, place) : rule;
  });
  const used = new Set([...taken, ...[...carried, ...found].flatMap((rule) => rule.fields ?? [])]);
  const names = new Set(carried.map(({ name }) => name));
  const added = (old.closed ? [] : learned.columns)
    .filter((column) => column.fields.length > 0 && !column.fields.some((id) => used.has(id)))
    .map((column) => ({ ...column, name: claimName(column.name, names) }));
  const { key, where, closed } = old;
  const table = { ...(key && { key }), ...(where && { where }), ...(closed && { closed }) };
  return withPrints({ ...base, ...bindRules({ columns: [...carried, ...added], ...table, fields }) } as W, reading);
}

/** Where the new layout shows a column in several markups, such as sale prices, it gets them all. */
function move(rule: DraftColumn, successors: Successors, { columns }: Wrapper): DraftColumn {
  const ids = [...new Set(rule.fields?.flatMap((id) => successors.get(id) ?? []))];
  const taken = new Set([...successors.values()].flat());
  const alike =
    needsField(rule) && ids.length > 0 && columns.find(({ fields }) => ids.every((id) => fields.includes(id)));
  return { ...rule, fields: [...ids, ...(alike ? alike.fields.filter((id) => !taken.has(id)) : [])] };
}

/** A learned pattern goes with the field that it was for. The user's stays. */
function resettle({ fields: _, part, pattern, ...rule }: DraftColumn, place: DraftColumn): DraftColumn[] {
  const { aliases: _aliases, ...source } = place;
  return withPattern(source, { ...rule, ...(!part && pattern !== undefined && { pattern }) });
}

/** By their values, where the old wrapper still reads the page. */
function sameFields(old: Wrapper, reading: Reading): Successors {
  const before = readRecords(old, reading.page);
  const valuesOf = ({ records }: Reading, { id }: Field): string[] =>
    records.flatMap(({ cells }) => (cells[id] ? String(cells[id].value) : []));
  const free = new Map(reading.fields.map((field) => [field.id, new Set(valuesOf(reading, field))]));
  const successors = new Map<string, string>();
  for (const field of old.fields) {
    const values = valuesOf(before, field);
    const likeness = (id: string): number => share(values, (value) => free.get(id)?.has(value));
    const id = best(free.keys(), likeness);
    if (id !== undefined && likeness(id) >= SAME_VALUES && free.delete(id)) successors.set(field.id, id);
  }
  return successors;
}

function droppedBy(wrapper: Wrapper): Field[] {
  return wrapper.fields.filter(({ id }) => !columnsOf(wrapper).some(({ fields }) => fields.includes(id)));
}

/** A column is looked for by what its field was called, whatever it has been renamed to. */
function describe(
  { name, meaning, aliases = [], example, type, fields = [], pattern }: DraftColumn,
  old: Wrapper,
): DraftColumn {
  const field = pattern === undefined ? old.fields.find(({ id }) => id === fields[0]) : undefined;
  const words = [...aliases, ...(field ? wordsFor(field) : [])];
  return {
    name,
    aliases: words,
    ...(meaning && { meaning }),
    ...(example && { example }),
    ...(pattern === undefined && { type }),
  };
}

/** Under a name that no column can have. */
function asRule(field: Field): DraftColumn {
  return { name: `_${field.id}`, aliases: wordsFor(field), type: field.type };
}

/** A numbered name such as `label_3` says only where a field stood, so it is no clue. */
function wordsFor({ name, label }: Field): string[] {
  return [name, label].flatMap((word) => (word && !/_\d+$/.test(word) ? word : []));
}
