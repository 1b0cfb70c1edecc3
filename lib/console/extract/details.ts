// A draft's table together with the values of its detail pages.
import type { Row } from "../../api/types.ts";
import { detailNames } from "../../format/joined-names.ts";
import { linkIn } from "../columns/follow-dialog.tsx";
import type { TableColumn } from "../ui/record-table.tsx";
import type { Step } from "./drafts.ts";

type Cells = Record<string, unknown>;

/** The detail columns under the names that a run gives them. */
function detailColumns({ follow, order }: Step): (TableColumn & { own: string })[] {
  const columns = follow?.wrapper.columns ?? [];
  const names = detailNames(
    order,
    columns.map(({ name }) => name),
  );
  return columns.map(({ name, type }) => ({ own: name, name: names.get(name) ?? name, type }));
}

export function columnsOf(step: Step): TableColumn[] {
  const typeOf = (name: string): string | undefined => step.wrapper?.columns.find((each) => each.name === name)?.type;
  return [...step.order.map((name) => ({ name, type: typeOf(name) })), ...detailColumns(step)];
}

/** @param unknown What stands in the cells of a page that has not been read. */
export function withDetails(
  step: Step,
  records: Cells[],
  values: Record<string, Cells | Row>,
  unknown: string | null,
): Cells[] {
  const { follow } = step;
  if (!follow) return records;
  const columns = detailColumns(step);
  return records.map((record) => {
    const link = linkIn(record, follow.column);
    const cells = link === undefined ? {} : values[link];
    return {
      ...record,
      ...Object.fromEntries(columns.map(({ own, name }) => [name, cells ? (cells[own] ?? null) : unknown])),
    };
  });
}
