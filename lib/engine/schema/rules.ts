import { BadWrapperError, type TpgridError } from "../errors.ts";
import { claimName } from "../text/to-name.ts";
import type { ColumnType } from "../values/index.ts";
import { compileCondition } from "./condition.ts";
import { quote } from "./faults.ts";
import { compilePattern } from "./pattern.ts";
import { usualType } from "./ready-made.ts";
import type { Column, ColumnRule, Field, TableRules, TableSchema } from "./types.ts";

/** The same rules stand in schemas and in wrappers, and each has its own error. */
type Refusal = new (message: string) => TpgridError;

/** A rule on its way to being a column. */
export type DraftColumn = ColumnRule & Partial<Column>;

type Draft = Omit<TableRules, "columns" | "hidden"> & { columns: DraftColumn[]; hidden?: DraftColumn[] };

const LONGEST_NAME = 100;
/** Joins of joins double in length at every step. */
const MOST_JOINED = 100;

/** The shown columns, then the hidden ones. */
export function columnsOf({ columns, hidden = [] }: Pick<TableRules, "columns" | "hidden">): Column[] {
  return [...columns, ...hidden];
}

/** The same as rules, which say for themselves whether they are hidden. */
export function rulesOf({ columns, hidden = [] }: Pick<Draft, "columns" | "hidden">): DraftColumn[] {
  return [...columns, ...hidden.map((column) => ({ ...column, hidden: true }))];
}

/** The other columns that a rule is made from. */
export function sourcesOf({ name, from = [] }: ColumnRule): string[] {
  return from === name ? [] : [from].flat();
}

/** The columns that other rules or the condition read. */
export function namesUsed({ columns, where }: TableSchema): Set<string> {
  return new Set([...columns.flatMap(sourcesOf), ...(where === undefined ? [] : compileCondition(where).names)]);
}

/** Whether a rule leaves it to tpgrid to find its values. */
export function needsField(rule: ColumnRule): boolean {
  return (rule.css ?? rule.attribute ?? rule.value) === undefined && sourcesOf(rule).length === 0;
}

export function checkRules({ columns, key = [], where }: TableSchema, Refuse: Refusal): void {
  const shown = columns.filter(({ hidden }) => !hidden).map(({ name }) => name);
  if (shown.length === 0) throw new Refuse("There must be at least one column.");
  const names = new Set<string>();
  for (const rule of columns) {
    const { name } = rule;
    const fault = faultOfName(name) ?? (names.has(name) ? "is used twice" : undefined);
    if (fault) throw new Refuse(`The column name ${quote(name)} ${fault}.`);
    names.add(name);
    const reason = faultOfRule(rule) ?? faultOfSources(rule, columns);
    if (reason) throw new Refuse(`Column ${quote(name)}: ${reason}.`);
  }
  const stranger = key.find((name) => !shown.includes(name));
  if (stranger !== undefined) throw new Refuse(`The key names ${quote(stranger)}, which is not a column.`);
  const reason = syntaxFault(compileCondition, where);
  if (reason) throw new Refuse(`${reason}.`);
}

/** A schema may use columns that it does not list, as they are looked for on the page. A wrapper may not. */
export function checkReferences(table: TableSchema): void {
  const names = table.columns.map(({ name }) => name);
  const stranger = [...namesUsed(table)].find((name) => !names.includes(name));
  if (stranger !== undefined) throw unknownColumn(stranger, names);
}

export function unknownColumn(name: string, names: readonly string[]): BadWrapperError {
  return new BadWrapperError(`The wrapper has no column ${quote(name)}. It has: ${names.join(", ")}.`);
}

function faultOfName(name: string): string | undefined {
  if (name.trim() === "") return "is empty";
  if (name.startsWith("_")) return 'starts with "_", which is kept for provenance fields';
  if (name.length > LONGEST_NAME) return `is longer than ${LONGEST_NAME} characters`;
  return /\p{Cc}/u.test(name) ? "holds a control character" : undefined;
}

function faultOfRule({ css, attribute, from, value, pattern }: ColumnRule): string | undefined {
  if ([css ?? attribute, from, value].filter((source) => source !== undefined).length > 1)
    return "give only one of css or attribute, from, and value";
  return syntaxFault(compilePattern, pattern);
}

function faultOfSources(rule: ColumnRule, rules: readonly ColumnRule[]): string | undefined {
  const sources = sourcesOf(rule);
  for (const source of sources) {
    if (source === rule.name) return "it is made from itself";
    if (sources.length > MOST_JOINED) return `it is made from more than ${MOST_JOINED} columns`;
    sources.push(...rules.filter(({ name }) => name === source).flatMap(sourcesOf));
  }
  return undefined;
}

function syntaxFault(compile: (source: string) => unknown, source: string | undefined): string | undefined {
  try {
    if (source !== undefined) compile(source);
    return undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return error.message;
    throw error;
  }
}

/** Gives each of some checked rules its type and its fields. A rule's `css` and `attribute` become a field of their own. */
export function bindRules<T extends Draft>(draft: T): Omit<T, "hidden"> & TableRules {
  const fields = [...draft.fields];
  const rules = new Map(rulesOf(draft).map((rule) => [rule.name, rule]));
  const bound = new Map<string, Column>();
  const bind = (rule: DraftColumn): Column => {
    const column = bound.get(rule.name) ?? toColumn(rule, fieldsOf(rule), fields);
    bound.set(rule.name, column);
    return column;
  };
  const fieldsOf = (rule: DraftColumn): string[] => {
    if (needsField(rule)) return rule.fields ?? [];
    if ((rule.css ?? rule.attribute) !== undefined) return [addField(pickedField(rule), fields)];
    const sources = sourcesOf(rule).flatMap((name) => rules.get(name) ?? []);
    return [...new Set(sources.flatMap((source) => bind(source).fields))];
  };
  const columns = [...rules.values()].filter(({ hidden }) => !hidden).map(bind);
  const hidden = [...rules.values()].filter(({ hidden }) => hidden).map(bind);
  const { hidden: _, ...rest } = draft;
  return { ...rest, columns, ...(hidden.length > 0 && { hidden }), fields };
}

function toColumn(rule: DraftColumn, ids: string[], fields: readonly Field[]): Column {
  const { name, type: _type, css: _css, attribute: _attribute, hidden: _hidden, ...rest } = rule;
  const first = rule.pattern === undefined ? fields.find(({ id }) => id === ids[0]) : undefined;
  const isJoin = sourcesOf(rule).length > 1;
  return { name, type: knownType(rule) ?? (isJoin ? undefined : first?.type) ?? "text", ...rest, fields: ids };
}

/** The type that a rule states, or that its name or meaning always has. */
export function knownType({ type, name, meaning = name }: DraftColumn): ColumnType | undefined {
  return type ?? usualType(name) ?? usualType(meaning);
}

/** The user's pattern is for the column's value, so a learned one goes on cutting that out, in a hidden column. */
export function withPattern(place: DraftColumn, rule: ColumnRule): DraftColumn[] {
  if (!place.part || rule.pattern === undefined) return [{ ...place, ...rule }];
  const { fields: _fields, css: _css, attribute: _attribute, part: _part, ...rest } = place;
  const whole = { ...place, name: wholeOf(rule.name), hidden: true };
  return [{ ...rest, ...rule, from: whole.name }, whole];
}

/** The name under which a column is kept once a part of it has taken its own. */
export function wholeOf(name: string): string {
  return `${name}_whole`;
}

function pickedField({ name, type: given, css, attribute, pattern, list }: ColumnRule): Omit<Field, "id"> {
  const type = given ?? usualType(name) ?? typeOfAttribute(attribute);
  return {
    name,
    source: (type === "link" || type === "image") && (attribute === undefined || pattern === undefined) ? type : "text",
    type: pattern === undefined ? type : "text",
    ...(list && { list }),
    ...(css !== undefined && { css }),
    ...(attribute !== undefined && { attribute }),
    fill: 0,
  };
}

function typeOfAttribute(attribute = ""): ColumnType {
  if (/(?:^|-)(?:href|url)$/i.test(attribute)) return "link";
  return /(?:^|-)(?:src|poster)$/i.test(attribute) ? "image" : "text";
}

/** Gives the id that it got. */
export function addField(field: Omit<Field, "id">, fields: Field[]): string {
  const id = `f${fields.reduce((last, other) => Math.max(last, Number(other.id.slice(1))), 0) + 1}`;
  fields.push({ ...field, id, name: claimName(field.name, new Set(fields.map(({ name }) => name))) });
  return id;
}
