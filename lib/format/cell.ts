/** A cell as one piece of text, for formats that have no nesting: lists are joined, and anything deeper is JSON. */
export function cellText(cell: unknown): string {
  if (cell === null || cell === undefined) return "";
  if (typeof cell !== "object") return String(cell);
  if (Array.isArray(cell) && cell.every((item) => item === null || typeof item !== "object")) return cell.join("; ");
  return JSON.stringify(cell);
}

/** Own properties only, as a page may well have a column called "constructor". */
export function cellsOf(columns: readonly string[], record: object): unknown[] {
  return columns.map((column) => (Object.hasOwn(record, column) ? Reflect.get(record, column) : null));
}
