import { type Command, InvalidArgumentError } from "commander";
import type { ColumnRule, WrapperEdits } from "../engine/records/index.ts";
import { assignments, names } from "./arguments.ts";

/** Options of the form `--pattern COLUMN=VALUE`, each of which sets the key of its own name. */
const SETTINGS = [
  "example",
  "css",
  "attribute",
  "from",
  "pattern",
  "value",
  "type",
  "dateOrder",
  "decimalMark",
] as const;
/** Options that list columns, and turn that key on for each. */
const SWITCHES = ["list", "stripTracking", "required"] as const;

export type EditOptions = Pick<WrapperEdits, "rename" | "drop" | "order" | "key" | "where" | "split"> &
  Partial<Record<(typeof SETTINGS)[number], Record<string, string>>> &
  Partial<Record<(typeof SWITCHES)[number] | "add", string[]>>;

export function withEditOptions(command: Command): Command {
  return command
    .optionsGroup("The table:")
    .option("--rename <old=new>", "rename a column; may be repeated", assignments)
    .option("--drop <names>", "drop these columns, parted by commas", names)
    .option("--order <names>", "put these columns first, parted by commas", names)
    .option("--split <name=a,b>", 'put the parts of values such as "3 beds · 80 m²" in columns a and b', parts)
    .option("--key <names>", "the columns that tell one record from another", names)
    .option("--where <condition>", "keep only the rows that meet this, such as 'price < 100'")
    .optionsGroup("Adding or changing a column (options that name the same column make one rule):")
    .option("--add <names>", "find these by their names", names)
    .option("--example <name=text>", "find it by one of its values", assignments)
    .option("--css <name=selector>", "read it from this element of each record", assignments)
    .option("--attribute <name=attribute>", "read this attribute, such as data-id", assignments)
    .option("--from <name=a,b>", "take it from another column, or join several", assignments)
    .option("--pattern <name=regex>", "keep the first group of this regular expression", assignments)
    .option("--value <name=text>", "give it this constant", assignments)
    .option("--type <name=type>", "text, number, money, date, link or image", assignments)
    .option("--date-order <name=order>", "day-first or month-first", assignments)
    .option("--decimal-mark <name=mark>", "a dot or a comma", assignments)
    .option("--list <names>", "give every match of the selector or pattern", names)
    .option("--strip-tracking <names>", "take tracking parameters off these links", names)
    .option("--required <names>", "call a page drifted only for trouble in these", names)
    .optionsGroup("Options:");
}

/** Undefined where the options change nothing. The engine checks the values. */
export function editsOf(options: EditOptions): WrapperEdits | undefined {
  const rules = new Map<string, ColumnRule>();
  const set = (name: string, keys: object): unknown => rules.set(name, { name, ...rules.get(name), ...keys });
  for (const name of options.add ?? []) set(name, {});
  for (const key of SETTINGS)
    for (const [name, value] of Object.entries(options[key] ?? {}))
      set(name, { [key]: key === "from" ? names(value) : value });
  for (const key of SWITCHES) for (const name of options[key] ?? []) set(name, { [key]: true });
  const { rename, drop, order, split, key, where } = options;
  const edits = { rename, drop, order, split, key, where, add: rules.size > 0 ? [...rules.values()] : undefined };
  return Object.values(edits).some((edit) => edit !== undefined) ? edits : undefined;
}

function parts(text: string, earlier: Record<string, string[]> = {}): Record<string, string[]> {
  const [name = "", list = ""] = Object.entries(assignments(text))[0] ?? [];
  if (names(list).length < 2) throw new InvalidArgumentError("Give two or more names, such as facts=rooms,area.");
  return { ...earlier, [name]: names(list) };
}
