import { type PageInput, parsePage } from "../../dom/page.ts";
import { best, share } from "../../model/statistics.ts";
import { addField, bindRules, type DraftColumn, needsField, rulesOf } from "../../schema/rules.ts";
import type { Field, Reading, Wrapper } from "../../schema/types.ts";
import { claimName } from "../../text/to-name.ts";
import { readRecords } from "../read.ts";
import { placeRules } from "./fit.ts";
import { isPicked, withPicked } from "./picked.ts";
import { withPrints } from "./prints.ts";

/** From the id of a field of the old wrapper to that of the new field that takes its place. */
export type Successors = ReadonlyMap<string, string>;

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
  const successors = new Map(given ?? findSuccessors(old, reading));
  for (const field of old.fields.filter(isPicked)) {
    const works = withPicked(reading, [{ ...field, id: "old" }]).records.some(({ cells }) => cells.old);
    if (works || !successors.has(field.id)) successors.set(field.id, addField(field, fields));
  }
  const taken = [...successors.values()];
  const moved = rulesOf(old).map((rule) => ({
    ...rule,
    fields: rule.fields?.flatMap((id) => successors.get(id) ?? []) ?? [],
  }));
  const carried = withNewlyFound(moved, rulesOf(old), reading, taken);
  const used = new Set([...taken, ...carried.flatMap((rule) => rule.fields ?? [])]);
  const names = new Set(carried.map(({ name }) => name));
  const added = (old.closed ? [] : learned.columns)
    .filter((column) => column.fields.length > 0 && !column.fields.some((id) => used.has(id)))
    .map((column) => ({ ...column, name: claimName(column.name, names) }));
  const { key, where, closed } = old;
  const rules = { ...(key && { key }), ...(where && { where }), ...(closed && { closed }) };
  return withPrints({ ...base, ...bindRules({ columns: [...carried, ...added], ...rules, fields }) } as W, reading);
}

/** A column that the old layout never had may be on this one. */
function withNewlyFound(moved: DraftColumn[], old: DraftColumn[], reading: Reading, taken: string[]): DraftColumn[] {
  const sought = moved.filter((rule, n) => needsField(rule) && old[n]?.fields?.length === 0);
  const { rules } = placeRules(
    sought.map(({ fields: _, ...rule }) => rule),
    reading,
    taken,
  );
  return moved.map((rule) => rules[sought.indexOf(rule)] ?? rule);
}

/** By their values where the old wrapper still reads the page, and else by their names. */
function findSuccessors(old: Wrapper, reading: Reading): Successors {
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
  const rest = old.fields.filter(({ id }) => !successors.has(id));
  const { rules } = placeRules(
    rest.map((field) => describe(field, old)),
    reading,
    [...successors.values()],
  );
  for (const [n, { id }] of rest.entries()) if (rules[n]?.fields?.[0]) successors.set(id, rules[n].fields[0]);
  return successors;
}

/** A numbered name such as `field_3` says only where a field stood, so it is no clue. */
function describe({ id, name, label, type }: Field, { columns }: Wrapper): DraftColumn {
  const column = columns.find(({ fields, pattern }) => fields.join() === id && pattern === undefined);
  const words = [column?.meaning, name, column?.name, label, ...(column?.aliases ?? [])];
  const [first = id, ...aliases] = words.flatMap((word) => (word && !/_\d+$/.test(word) ? word : []));
  return { name: first, aliases, type };
}
