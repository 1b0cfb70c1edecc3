// From fields to columns: joins, patterns, constants, types and the condition.
import { findIn } from "../../dom/content.ts";
import { resolveLink } from "../../dom/page.ts";
import { attribute } from "../../dom/query.ts";
import type { Element } from "../../dom/tree.ts";
import { compileCondition } from "../../schema/condition.ts";
import { quote } from "../../schema/faults.ts";
import { cut } from "../../schema/pattern.ts";
import { columnsOf, sourcesOf } from "../../schema/rules.ts";
import type { Column, Field, Reading, TableRules, TypedRow } from "../../schema/types.ts";
import {
  isAddress,
  itemsOf,
  type Locale,
  type Notation,
  provenNotation,
  statedContext,
  type TypedColumn,
  typeColumn,
  type ValueContext,
  valueContext,
  withoutTracking,
} from "../../values/index.ts";

type Text = string | string[] | null;

/** A page's values by column, each worked out when it is first wanted. */
export class Table {
  readonly #rules: TableRules;
  readonly #reading: Reading;
  readonly #given: Locale;
  readonly #columns: Map<string, Column>;
  readonly #texts = new Map<Column, Text[]>();
  readonly #typed = new Map<Column, TypedColumn>();
  #context: ValueContext | undefined;

  /** `given` is what the user states for all columns. */
  constructor(rules: TableRules, reading: Reading, given: Locale = {}) {
    this.#given = given;
    this.#rules = rules;
    this.#reading = reading;
    this.#columns = new Map(columnsOf(rules).map((column) => [column.name, column]));
  }

  /** The places, among the records read, of those that meet the condition. */
  kept(): number[] {
    const all = [...this.#reading.records.keys()];
    if (this.#rules.where === undefined) return all;
    const { names, test } = compileCondition(this.#rules.where);
    const rows = this.#rowsOf(
      names.flatMap((name) => this.#columns.get(name) ?? []),
      all,
      true,
    );
    return all.filter((n) => test(rows[n] ?? {}));
  }

  rows(typed = false): TypedRow[] {
    return this.#rowsOf(this.#rules.columns, this.kept(), typed);
  }

  /** The columns that the user asked for and that no record fills. */
  missing(): string[] {
    const { columns, closed, fields } = this.#rules;
    // One item may well lack what others have, such as a former price.
    const mayLack = ({ fill }: Field): boolean => !closed || (this.#reading.isItem === true && fill > 0);
    const isLearned = ({ fields: [id], pattern }: Column): boolean =>
      pattern === undefined &&
      fields.some((field) => field.id === id && !(field.css ?? field.attribute) && mayLack(field));
    const isEmpty = (column: Column): boolean => !this.texts(column).some((text) => text !== null);
    if (this.#reading.records.length === 0) return [];
    return columns.filter((column) => !isLearned(column) && isEmpty(column)).map(({ name }) => name);
  }

  /** About the values that have been typed so far. */
  warnings(): string[] {
    return [...this.#typed].flatMap(([{ name }, { doubts }]) =>
      doubts.map((doubt) => `Some values of column ${quote(name)} are left as text: ${doubt}`),
    );
  }

  texts(column: Column): Text[] {
    const texts = this.#texts.get(column) ?? this.#sources(column).map((text) => this.#refine(column, text));
    this.#texts.set(column, texts);
    return texts;
  }

  /** What this page's values prove of how a column is written. */
  notation(column: Column): Notation {
    // A page's data may give a number that the next page shows, in its own notation.
    if (this.#reading.path && this.#holdsJsonNumbers(column)) return { decimalMark: "." };
    return provenNotation(column.type, this.texts(column));
  }

  #holdsJsonNumbers({ fields: [id = ""] }: Column): boolean {
    return this.#reading.records.some(({ cells }) => cells[id]?.isNumber);
  }

  #rowsOf(columns: readonly Column[], places: readonly number[], typed: boolean): TypedRow[] {
    const rows = places.map((): TypedRow => ({}));
    for (const column of columns) {
      const values = typed ? this.#type(column).values : this.texts(column);
      rows.forEach((row, n) => {
        row[column.name] = values[places[n] ?? 0] ?? null;
      });
    }
    return rows;
  }

  #sources(column: Column): Text[] {
    const { records } = this.#reading;
    if (column.value !== undefined) return records.map(() => column.value ?? null);
    const others = sourcesOf(column).flatMap((name) => this.#columns.get(name) ?? []);
    const sources =
      others.length > 0
        ? others.map((other) => this.texts(other))
        : column.fields.map((id) => records.map(({ cells }) => cells[id]?.value ?? null));
    if (sources.length === 1 && sources[0]) return sources[0];
    return records.map((_, n) => sources.flatMap((texts) => texts[n] ?? []).join(" ") || null);
  }

  #refine({ pattern, list, type, stripTracking }: Column, text: Text): Text {
    if (text === null || (pattern === undefined && !stripTracking && !list)) return text;
    let items = [...itemsOf(text)];
    if (pattern !== undefined) items = items.flatMap((item) => cut(pattern, item, list ? undefined : 1));
    if (pattern !== undefined && isAddress(type)) items = items.map((item) => resolveLink(this.#reading.page, item));
    if (stripTracking) items = items.map(withoutTracking);
    const isList = list || (pattern === undefined && typeof text !== "string");
    return isList && items.length > 0 ? items : (items[0] ?? null);
  }

  #type(column: Column): TypedColumn {
    const known = this.#typed.get(column);
    if (known) return known;
    const { name, meaning = name, type, fields, pattern } = column;
    const stated = statedContext(this.#given, column);
    if (this.#holdsJsonNumbers(column)) stated.decimalMark = ".";
    this.#context ??= { ...valueContext(this.#reading.page), nearby: this.#sharedNotation() };
    const isWhole = type === "date" && pattern === undefined;
    const stamps = isWhole ? this.#reading.records.map(({ cells }) => datetimeOf(cells[fields[0] ?? ""]?.element)) : [];
    const typed = typeColumn(type, this.texts(column), { ...this.#context, ...stated, meaning }, stamps);
    this.#typed.set(column, typed);
    return typed;
  }

  /** Prices and dates are written as the site writes. Other numbers prove little: a German shop shows ratings of "4.5". */
  #sharedNotation(): Notation {
    const telling = [...this.#columns.values()].filter(({ type }) => type === "money" || type === "date");
    const notations = telling.map((column): Notation => ({ ...column, ...this.notation(column) }));
    const agreed = <K extends keyof Notation>(key: K): Notation[K] => {
      const votes = new Set(notations.flatMap((notation) => notation[key] ?? []));
      return votes.size === 1 ? ([...votes][0] as Notation[K]) : undefined;
    };
    return { dateOrder: agreed("dateOrder"), decimalMark: agreed("decimalMark") };
  }
}

function datetimeOf(element: Element | undefined): string | undefined {
  const stampOf = (candidate: Element): string | undefined =>
    attribute(candidate, "datetime") ?? (attribute(candidate, "itemprop") && attribute(candidate, "content"));
  return element && (findIn([element], stampOf) ?? (element.parent ? stampOf(element.parent) : undefined));
}
