import { type PageInput, parsePage } from "../../dom/page.ts";
import { select } from "../../dom/select.ts";
import { BadWrapperError } from "../../errors.ts";
import { fingerprintOf } from "../../schema/baseline.ts";
import { renameInCondition } from "../../schema/condition.ts";
import { findFaults, quote } from "../../schema/faults.ts";
import { usualType } from "../../schema/ready-made.ts";
import {
  checkReferences,
  checkRules,
  columnsOf,
  type DraftColumn,
  namesUsed,
  needsField,
  rulesOf,
  sourcesOf,
  unknownColumn,
  wholeOf,
  withPattern,
} from "../../schema/rules.ts";
import { editsShape } from "../../schema/shapes.ts";
import { type ColumnRule, type Reading, WRAPPER_VERSION, type Wrapper, type WrapperEdits } from "../../schema/types.ts";
import { readWrapper } from "../../schema/validate.ts";
import { itemsOf, spread } from "../../values/index.ts";
import { readRecords } from "../read.ts";
import { complete, placeOfExample, placeRules } from "./fit.ts";
import { partPatterns } from "./parts.ts";
import { isPicked } from "./picked.ts";
import { withProfiles } from "./profiles.ts";
import { Table } from "./table.ts";

const JUDGED_TEXTS = 40;

/**
 * A copy of a wrapper with its columns changed. Dropped fields are still read, for drift to be judged by. Examples,
 * parts and types are worked out from `page`, or without one from the few values that the wrapper remembers.
 * @throws BadWrapperError
 */
export function editWrapper(given: Wrapper, edits: WrapperEdits, page?: PageInput): Wrapper {
  const [fault] = findFaults(editsShape, edits);
  if (fault) throw new BadWrapperError(`The edit's ${fault.message}.`);
  const { rename = {}, split = {}, add = [], drop = [], order = [], key, where } = edits;
  const editor = new Editor(readWrapper(given), page);
  editor.rename(rename);
  for (const [name, parts] of Object.entries(split)) editor.split(name, parts);
  for (const rule of add) editor.add(rule);
  editor.setKey(key);
  editor.setCondition(where);
  editor.drop(drop);
  editor.order(order);
  const usesRules = add.length + Object.keys(split).length > 0 || Boolean(key?.length || where);
  return editor.finish(usesRules ? WRAPPER_VERSION : given.version);
}

class Editor {
  #wrapper: Wrapper;
  #reading: Reading;
  readonly #hasPage: boolean;
  #renames = new Map<string, string>();
  #gone: ReadonlySet<string> = new Set();

  constructor(wrapper: Wrapper, page: PageInput | undefined) {
    this.#wrapper = wrapper;
    this.#hasPage = page !== undefined;
    this.#reading = page === undefined ? rememberedBy(wrapper) : readRecords(wrapper, parsePage(page));
    if (this.#hasPage && this.#reading.records.length === 0)
      throw new BadWrapperError("The wrapper finds no records on the page that was given.");
  }

  rename(rename: Record<string, string>): void {
    const renames = new Map(Object.entries(rename).map(([name, next]) => [this.#rule(name).name, next]));
    const renamed = (name: string): string => renames.get(name) ?? name;
    const { key, where, version } = this.#wrapper;
    const rules = this.#rules.map(({ name, from, ...rule }) => ({
      name: renamed(name),
      ...(version > 1 && renames.has(name) && usualType(name) && { meaning: name }),
      ...rule,
      ...(from && { from: typeof from === "string" ? renamed(from) : from.map(renamed) }),
    }));
    this.#renames = renames;
    this.#update(rules, { key: key?.map(renamed), where: where && renameInCondition(where, renames) });
  }

  /** The parts take the column's place, and it stays, hidden, for them to be cut from. */
  split(name: string, parts: string[]): void {
    const { name: from } = this.#rule(name);
    const column = columnsOf(this.#wrapper).find((other) => other.name === from);
    const cells = column ? new Table(this.#wrapper, this.#reading).texts(column) : [];
    const texts = spread(cells.flatMap(itemsOf), JUDGED_TEXTS);
    const patterns = parts.length > 1 ? partPatterns(texts, parts.length) : undefined;
    if (!patterns) {
      const seen = texts[0] === undefined ? `No value of it is known. ${this.#advice}` : `It holds ${quote(texts[0])}.`;
      throw new BadWrapperError(`Column ${quote(from)} cannot be split in ${parts.length}. ${seen}`.trim());
    }
    // A part may take the name of the whole, and with it its place in the key and the condition.
    const whole = parts.includes(from) ? wholeOf(from) : from;
    const fresh = parts.map((part, n) => ({ name: part, from: whole, pattern: patterns[n] }));
    const replace = (rule: DraftColumn): DraftColumn[] => [...fresh, { ...rule, name: whole, hidden: true }];
    this.#update(
      this.#rules.flatMap((rule) => (rule.name === from ? replace(rule) : rule)),
      {},
      fresh,
    );
  }

  add(given: ColumnRule): void {
    if (given.css !== undefined) select(this.#reading.page.document, given.css);
    const rules = this.#rules;
    const old = rules.find(({ name }) => name === given.name);
    const from = given.from && sourcesOf(given).map((name) => this.#nameOf(name));
    const rule = { ...given, ...(from?.length && { from: from.length === 1 ? from[0] : from }) };
    const isSetting = old !== undefined && needsField(rule) && rule.example === undefined;
    const next = isSetting ? withPattern({ ...old, hidden: false }, rule) : this.#place(rule);
    const all = old ? rules.flatMap((other) => (other === old ? next : other)) : [...rules, ...next];
    // A new pattern may change the type, and no other setting does.
    this.#update(all, {}, isSetting ? (rule.pattern === undefined ? [] : [rule]) : next);
  }

  setKey(key: string[] | undefined): void {
    if (key) this.#update(this.#rules, { key: key.map((name) => this.#rule(name).name) });
  }

  setCondition(where: string | undefined): void {
    if (where !== undefined) this.#update(this.#rules, { where: where.trim() });
  }

  /** A column that a rule still reads is only hidden. */
  drop(names: string[]): void {
    const dropped = new Set(names.map((name) => this.#rule(name).name));
    const inKey = this.#wrapper.key?.find((name) => dropped.has(name));
    if (inKey !== undefined) throw new BadWrapperError(`Column ${quote(inKey)} is in the key. Change the key first.`);
    const kept = this.#rules.filter(({ name }) => !dropped.has(name));
    for (let count = -1; count < kept.length; ) {
      count = kept.length;
      const used = namesUsed({ columns: kept, where: this.#wrapper.where });
      for (const rule of this.#rules)
        if (used.has(rule.name) && dropped.delete(rule.name)) kept.push({ ...rule, hidden: true });
    }
    this.#gone = dropped;
    this.#update(kept);
  }

  order(names: string[]): void {
    const rules = this.#rules;
    const isGone = (name: string): boolean => this.#gone.has(this.#renames.get(name) ?? name);
    const first = names
      .filter((name) => !isGone(name))
      .map((name) => rules.find((rule) => rule.name === name) ?? this.#rule(name));
    this.#update([...new Map([...first, ...rules].map((rule) => [rule.name, rule])).values()]);
  }

  finish(version: Wrapper["version"]): Wrapper {
    const shown = new Set(this.#rules.flatMap(({ fields = [] }) => fields));
    const fields = this.#wrapper.fields.filter((field) => !isPicked(field) || shown.has(field.id));
    const wrapper = readWrapper({ ...this.#wrapper, version, fields });
    return this.#hasPage ? withProfiles(wrapper, this.#reading) : wrapper;
  }

  get #rules(): DraftColumn[] {
    return rulesOf(this.#wrapper);
  }

  get #advice(): string {
    return this.#hasPage ? "" : "Give a page of the list to look in.";
  }

  /** A column's present name, from that or from the one that it had before this edit. */
  #nameOf(name: string): string {
    return this.#rules.some((rule) => rule.name === name) ? name : (this.#renames.get(name) ?? name);
  }

  #rule(name: string): DraftColumn {
    const rule = this.#rules.find((other) => other.name === this.#nameOf(name));
    if (rule) return rule;
    throw unknownColumn(
      name,
      this.#wrapper.columns.map((column) => column.name),
    );
  }

  /** An example must be found as it stands. A bare name may bring back a field that was dropped. */
  #place(rule: ColumnRule): DraftColumn[] {
    if (!needsField(rule)) return [rule];
    const { name, example } = rule;
    const shown = this.#rules.flatMap(({ fields = [], pattern }) => (pattern === undefined ? fields : []));
    const place = placeOfExample(rule, [this.#reading]);
    if (place) return withPattern({ name, ...place }, rule);
    const { rules } = placeRules([rule], [this.#reading], shown);
    if (example === undefined && rules.some(({ fields }) => fields)) return rules;
    const reason =
      example === undefined
        ? "no field fits this name. Give an example, a selector or an attribute."
        : `no record shows ${quote(example)}. ${this.#advice}`;
    throw new BadWrapperError(`Column ${quote(name)}: ${reason}`.trim());
  }

  #update(columns: DraftColumn[], changes: Pick<Wrapper, "key" | "where"> = {}, fresh: DraftColumn[] = []): void {
    const { key, where, hidden: _, ...rest } = { ...this.#wrapper, ...changes };
    const draft = { ...rest, columns, ...(key?.length && { key }), ...(where && { where }) };
    checkRules(draft, BadWrapperError);
    checkReferences(draft);
    const { rules, readings } = complete(draft, fresh, [this.#reading]);
    this.#wrapper = { ...draft, ...rules };
    [this.#reading] = readings;
  }
}

/** The sample values in a wrapper's baseline, as records of a blank page. */
function rememberedBy(wrapper: Wrapper): Reading {
  const [fingerprint, fields] = [fingerprintOf(wrapper), wrapper.fields];
  const records: Reading["records"] = [];
  for (const { id } of fields) {
    for (const [n, value] of fingerprint?.fields[id]?.samples.entries() ?? []) {
      records[n] ??= { elements: [], cells: {} };
      records[n].cells[id] = { value };
    }
  }
  return { page: parsePage({ html: "<html></html>" }), fields, records };
}
