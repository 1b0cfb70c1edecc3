import type { Column, Row, Wrapper } from "../../engine/records/index.ts";
import { toTable } from "../../format/table.ts";
import { counted, safeLines } from "./words.ts";

/** Each column with its rule and, where a page was tried, its first value. */
export function describeColumns(wrapper: Wrapper, records: Row[] | undefined, width: number | undefined): string {
  const { columns, hidden = [], key, where } = wrapper;
  const rows = columns.map((column) => ({
    ...column,
    rule: describeRule(column, wrapper),
    example: records?.map((record) => record[column.name]).find((value) => value !== null),
  }));
  const headings = ["name", "type", "fields"];
  if (records) headings.push("example");
  if (rows.some(({ rule }) => rule)) headings.push("rule");
  const notes = [
    hidden.length > 0 && `Hidden: ${hidden.map(({ name }) => name).join(", ")}`,
    key && `Key: ${key.join(", ")}`,
    where && `Where: ${where}`,
    records && `The page gives ${counted(records.length, "record")}.`,
  ];
  return toTable(headings, rows, width) + safeLines(notes.filter((note) => typeof note === "string"));
}

function describeRule({ fields: ids, from, pattern, value, stripTracking }: Column, { fields }: Wrapper): string {
  const field = from ? undefined : fields.find(({ id }) => id === ids[0]);
  const keys = { css: field?.css, attribute: field?.attribute, from, pattern, value };
  const parts = Object.entries(keys).flatMap(([key, text]) => (text === undefined ? [] : `${key} ${text}`));
  return [...parts, ...(stripTracking ? ["without tracking"] : [])].join(", ");
}
