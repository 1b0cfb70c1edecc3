// Changes as rows, for the formats that have no nesting.
import type { Change } from "../../api/types.ts";
import { cellsOf, cellText } from "../../format/cell.ts";
import { type ColumnTypes, kindOf } from "../../format/column-types.ts";
import { partName, type Table } from "../../format/flat.ts";
import { isMoney } from "../../format/values.ts";
import { describeMovement } from "../../service/changes/movement.ts";

const NUMBER = { type: "number" } as const;

const columnsIn = (rows: (object | undefined)[]): string[] =>
  [...new Set(rows.flatMap((row) => Object.keys(row ?? {})))].filter((column) => !column.startsWith("_"));

/** A row for each change: the record, and beside each column that ever changed its `_before`, `_by` and `_percent`. */
export function wideTable(changes: Change[], known: string[], types: ColumnTypes): Table & { types: ColumnTypes } {
  const own = [...new Set([...known, ...columnsIn(changes.map(({ record }) => record))])];
  const [changed, moved] = [
    columnsIn(changes.map(({ before }) => before)),
    columnsIn(changes.map((change) => change.moved)),
  ];
  const fields = own.flatMap((column) => {
    const cellIn = (row: object | undefined): unknown => cellsOf([column], row ?? {})[0];
    const kind = kindOf(types, column);
    const movement = (["by", "percent"] as const).map((part) => ({
      name: partName(own, column, part),
      kind: NUMBER,
      read: (change: Change) => change.moved?.[column]?.[part] ?? null,
    }));
    return [
      { name: column, kind, read: ({ record }: Change) => cellIn(record) },
      ...(changed.includes(column)
        ? [{ name: partName(own, column, "before"), kind, read: ({ before }: Change) => cellIn(before) }]
        : []),
      ...(moved.includes(column) ? movement : []),
    ];
  });
  return {
    columns: ["_at", "_change", ...fields.map(({ name }) => name), ...(changes[0]?.site ? ["_site"] : []), "_run"],
    types: Object.fromEntries(fields.flatMap(({ name, kind }) => (kind ? [[name, kind]] : []))),
    records: changes.map((change) => ({
      ...{ _at: change.at, _change: change.type, _site: change.site, _run: change.run },
      ...Object.fromEntries(fields.map(({ name, read }) => [name, read(change)])),
    })),
  };
}

/** For a person: which record, and what happened to it. */
export function briefTable(changes: Change[]): Table {
  const text = (cell: unknown): string =>
    isMoney(cell) ? `${cell.amount} ${cell.currency ?? ""}`.trim() : cellText(cell);
  const records = changes.map(({ at, type, site, key, record, before = {}, moved = {} }) => {
    const differences = Object.entries(before).map(([column, was]) => {
      const movement = Object.hasOwn(moved, column) && moved[column];
      return `${column}: ${text(was) || "–"} → ${text(record[column]) || "–"}${movement ? `, ${describeMovement(movement)}` : ""}`;
    });
    const name = record.title ?? (Object.values(key).map(text).join(" · ") || Object.values(record).find(Boolean));
    return {
      when: `${at.slice(0, 16).replace("T", " ")}Z`,
      change: type,
      site,
      record: text(name),
      what: differences.join("; "),
    };
  });
  return { columns: ["when", "change", ...(changes[0]?.site ? ["site"] : []), "record", "what"], records };
}
