// What the table's controls ask of a wrapper.
import type { Edits, Row } from "../../api/types.ts";
import type { TableColumn } from "../ui/record-table.tsx";

/** Applies an edit. `done` says what it did, as in "Renamed price". */
export type Edit = (edits: Edits, done: string) => Promise<unknown>;

export function moved(names: string[], name: string, by: number): string[] {
  const at = names.indexOf(name);
  return names.toSpliced(at, 1).toSpliced(at + by, 0, name);
}

/** The new column takes the place of the first, and may take its name. */
export function joined(names: string[], first: string, second: string, name: string): Edits {
  const part = (old: string): string => (old === name ? `${old}_part` : old);
  const from = [first, second].map(part);
  return {
    rename: name === first || name === second ? { [name]: part(name) } : {},
    add: [{ name, from }],
    drop: from,
    order: names.flatMap((each) => (each === first ? name : each === second ? [] : each)),
  };
}

/** A condition, and the rows that it leaves out in words. */
export interface Exclusion {
  rows: string;
  keep: string;
  /** How many of the records that is. */
  count: number;
}

const LONGEST_VALUE = 200;
/** Conditions read typed values, and those of other columns are not the texts that the table shows. */
const isComparable = ({ name, type }: TableColumn): boolean =>
  (type === "text" || type === "link") && name !== "availability";

/** Ways to leave out one row: by its own values, or by what sets it apart from most others. The narrowest first. */
export function exclusionsOf(row: Row, columns: TableColumn[], records: Row[]): Exclusion[] {
  const oddities = columns.flatMap(({ name }) => {
    const count = records.filter((each) => (each[name] === null) === (row[name] === null)).length;
    if (count > records.length / 2) return [];
    return row[name] === null
      ? { rows: `with no ${name}`, keep: `exists(${inCondition(name)})`, count }
      : { rows: `with any ${name}`, keep: `empty(${inCondition(name)})`, count };
  });
  const values = columns.filter(isComparable).flatMap(({ name }) => {
    const value = row[name];
    if (typeof value !== "string" || value.length > LONGEST_VALUE) return [];
    const count = records.filter((each) => each[name] === value).length;
    return { count, rows: `whose ${name} is “${value}”`, keep: `${inCondition(name)} != ${JSON.stringify(value)}` };
  });
  return [...oddities, ...values].sort((a, b) => a.count - b.count);
}

export function bothOf(present: string | undefined, added: string): string {
  if (!present) return added;
  return `${/\bor\b|\|\|/.test(present) ? `(${present})` : present} and ${added}`;
}

function inCondition(name: string): string {
  const isWord = /^[a-z]\w*$/i.test(name) && !/^(?:and|or|not|in|null|true|false|this)$/.test(name);
  return isWord ? name : `column(${JSON.stringify(name)})`;
}
