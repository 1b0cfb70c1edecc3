import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { cellText } from "../../format/cell.ts";
import { useAction } from "../api/hooks.ts";
import { ColumnMenu, type OpenColumn } from "../columns/column-menu.tsx";
import { ColumnsDialog } from "../columns/columns-dialog.tsx";
import type { Edit } from "../columns/edits.ts";
import { RowsDialog } from "../columns/rows-dialog.tsx";
import { READY_MADE, SchemaField, schemaIn } from "../columns/schema-field.tsx";
import { Dialog, Form } from "../ui/forms.tsx";
import { ActionButton, Toast } from "../ui/parts.tsx";
import { type CellAt, RecordTable } from "../ui/record-table.tsx";
import { Empty } from "../ui/states.tsx";
import { counted } from "../ui/words.ts";
import * as steps from "./steps.ts";
import type { Bench } from "./workbench.tsx";

interface Props {
  bench: Bench;
  marked?: CellAt;
  onPoint(cell: CellAt | undefined): void;
}

type Open = { dialog: "schema" | "columns" } | { dialog: "rows"; row?: number } | ({ dialog: "column" } & OpenColumn);

/** The records, and the means to mend them. */
export function TablePanel({ bench, marked, onPoint }: Props): VNode {
  const { draft, editing, step, table } = bench;
  const { wrapper, order } = step;
  const { records, missing = [], leftOut } = table;
  const [open, setOpen] = useState<Open>();
  const close = (): void => setOpen(undefined);
  const edit: Edit = (edits, done) => editing.take((present) => steps.edit(draft, present, edits, done));
  const typing = useAction((typed: boolean) => editing.take((present) => steps.showTyped(draft, present, typed)));
  const columns = useMemo(
    () => order.map((name) => ({ name, type: wrapper?.columns.find((column) => column.name === name)?.type })),
    [step],
  );
  if (!wrapper) return <NoRecords bench={bench} />;

  return (
    <>
      <div class="tools">
        <button type="button" onClick={() => setOpen({ dialog: "schema" })}>
          Ask for…
        </button>
        <button type="button" onClick={() => setOpen({ dialog: "columns" })}>
          Columns
        </button>
        <button type="button" onClick={() => setOpen({ dialog: "rows" })}>
          {leftOut ? `${counted(leftOut, "row")} left out` : "Rows"}
        </button>
        <label class="check" title="Numbers, amounts and dates, parsed">
          <input type="checkbox" checked={Boolean(step.typed)} onChange={() => typing.run(!step.typed)} /> Typed
        </label>
        <Toast error={typing.error} />
      </div>
      {missing.length > 0 && (
        <div class="notice warn">
          <p>
            Found {order.length - missing.length} of {counted(order.length, "column")}. Not found, and left empty:{" "}
            {missing.join(", ")}.
          </p>
          {missing.length < order.length && (
            <ActionButton work={() => edit({ drop: missing }, "Dropped the empty columns")}>Drop them</ActionButton>
          )}
        </div>
      )}
      {[...(draft.warnings ?? []), ...(table.warnings ?? [])].map((warning) => (
        <p key={warning} class="notice warn">
          {warning}
        </p>
      ))}
      <RecordTable
        key={JSON.stringify(step.choice)}
        columns={columns}
        records={table.typed ?? records}
        marked={marked}
        onPoint={onPoint}
        onHeading={(name, place) => setOpen({ dialog: "column", name, place })}
        rowAction={{ label: "Leave out row", sign: "✕", run: (row) => setOpen({ dialog: "rows", row }) }}
      />
      {open?.dialog === "schema" && <SchemaDialog bench={bench} close={close} />}
      {open?.dialog === "columns" && <ColumnsDialog names={order} sample={records} edit={edit} close={close} />}
      {open?.dialog === "rows" && (
        <RowsDialog
          row={records[open.row ?? -1]}
          columns={columns}
          records={records}
          where={wrapper.where}
          edit={edit}
          close={close}
        />
      )}
      {open?.dialog === "column" && (
        <ColumnMenu
          column={open}
          columns={columns}
          sample={cellText(records.find((record) => record[open.name])?.[open.name])}
          edit={edit}
          close={close}
        />
      )}
    </>
  );
}

function NoRecords({ bench: { draft } }: { bench: Bench }): VNode {
  const isUnsure = draft.collections.length > 0 && !draft.needsBrowser;
  return (
    <Empty title="No records">
      {isUnsure ? "No list stands out on this page. Click one in the page, or choose one above it." : draft.notice}
    </Empty>
  );
}

function SchemaDialog({ bench: { draft, editing, step }, close }: { bench: Bench; close(): void }): VNode {
  const ask = (text: string | undefined): Promise<void> => {
    const done = `Asked for ${text ?? "all columns"}`;
    return editing
      .take((present) => steps.choose(draft, present, { ...present.choice, schema: schemaIn(text) }, done))
      .then(close);
  };
  return (
    <Dialog title="Ask for your own columns" close={close}>
      <Form action="Find them" submit={({ schema }) => ask(schema)}>
        <SchemaField value={[step.choice.schema ?? []].flat().join(", ")} />
        <div class="actions">
          {READY_MADE.map((name) => (
            <ActionButton key={name} work={() => ask(name)}>
              {name}
            </ActionButton>
          ))}
        </div>
      </Form>
    </Dialog>
  );
}
