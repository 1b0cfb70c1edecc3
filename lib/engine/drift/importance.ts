import type { Column, LearnedWrapper } from "../schema/types.ts";

/**
 * An `essential` column holds the page whatever its trouble. A `wanted` one does too, unless the site has plainly
 * stopped showing it. A `minor` one never does.
 */
export type Importance = "essential" | "wanted" | "minor";

/** By column. */
export function weighColumns({ columns, fields, fingerprint }: LearnedWrapper): Importance[] {
  if (columns.some(({ required }) => required))
    return columns.map(({ required }) => (required ? "essential" : "minor"));
  const printOf = (column: Column) => fingerprint.fields[column.fields[0] ?? ""];
  const steady = columns.filter((column) => {
    const print = printOf(column);
    return print && print.filled > print.records / 2;
  });
  const nameOf = (column: Column): string => fields.find(({ id }) => id === column.fields[0])?.name ?? column.name;
  const leading = ["text", "link", "money", "date"].map((type) => steady.find((column) => column.type === type));
  return columns.map((column) => {
    if (!steady.includes(column)) return "minor";
    if (leading.includes(column) || /^(?:title|url|price|date)$/.test(nameOf(column))) return "essential";
    return printOf(column)?.column === undefined ? "minor" : "wanted";
  });
}
