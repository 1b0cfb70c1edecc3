import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { cellText } from "../../format/cell.ts";
import { useAction } from "../api/hooks.ts";
import { ColumnMenu, type OpenColumn } from "../columns/column-menu.tsx";
import { ColumnsDialog } from "../columns/columns-dialog.tsx";
import type { Edit } from "../columns/edits.ts";
import { FollowDialog } from "../columns/follow-dialog.tsx";
import { RowsDialog } from "../columns/rows-dialog.tsx";
import { READY_MADE, SchemaField, schemaIn } from "../columns/schema-field.tsx";
import { Dialog, Form } from "../ui/forms.tsx";
import { ActionButton, Toast } from "../ui/parts.tsx";
import { type CellAt, RecordTable } from "../ui/record-table.tsx";
import { Empty } from "../ui/states.tsx";
import { counted } from "../ui/words.ts";
import { Rendering, UseBrowser } from "./browser-offer.tsx";
import { columnsOf, withDetails } from "./details.ts";
import type { Step } from "./drafts.ts";
import * as steps from "./steps.ts";
import type { Bench } from "./workbench.tsx";

interface Props {
  bench: Bench;
  marked?: CellAt;
  onPoint(cell: CellAt | undefined): void;
}

type Open =
  | { dialog: "schema" | "columns" }
  | { dialog: "rows"; row?: number }
  | { dialog: "follow"; column: string }
  | ({ dialog: "column" } & OpenColumn);

/** The records, and the means to mend them. */
export function TablePanel({ bench, marked, onPoint }: Props): VNode {
  const { draft, editing, step, table } = bench;
  const { wrapper, order, follow, download = [] } = step;
  const { records, missing = [], leftOut } = table;
  const [open, setOpen] = useState<Open>();
  const close = (): void => setOpen(undefined);
  const edit: Edit = (edits, done) => editing.take((present) => steps.edit(draft, present, edits, done));
  const typing = useAction((typed: boolean) => editing.take((present) => steps.showTyped(draft, present, typed)));
  const columns = useMemo(() => columnsOf(step), [step]);
  const own = columns.slice(0, order.length);
  const shown = useMemo(() => withDetails(step, table.typed ?? records, follow?.values ?? {}, "…"), [step]);
  const note = (changes: Parameters<typeof steps.note>[2]): Promise<void> =>
    editing.take((present) => steps.note(draft, present, changes)).then(close);
  const onHeading = (name: string, place: DOMRect): void =>
    setOpen(
      follow && !order.includes(name) ? { dialog: "follow", column: follow.column } : { dialog: "column", name, place },
    );
  const typeOf = (name: string): string | undefined => own.find((column) => column.name === name)?.type;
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
        {draft.fetched && <UseBrowser draft={draft} />}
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
      <Rendering draft={draft} />
      {follow && records.length > Object.keys(follow.values).length && (
        <p class="notice">Only the first detail pages have been read. A download or a site reads the rest.</p>
      )}
      <RecordTable
        key={JSON.stringify(step.choice)}
        columns={columns}
        records={shown}
        marked={marked}
        onPoint={onPoint}
        onHeading={onHeading}
        rowAction={{ label: "Leave out row", sign: "✕", run: (row) => setOpen({ dialog: "rows", row }) }}
      />
      {open?.dialog === "schema" && <SchemaDialog bench={bench} close={close} />}
      {open?.dialog === "columns" && <ColumnsDialog names={order} sample={records} edit={edit} close={close} />}
      {open?.dialog === "rows" && (
        <RowsDialog
          row={records[open.row ?? -1]}
          columns={own}
          records={records}
          where={wrapper.where}
          edit={edit}
          close={close}
        />
      )}
      {open?.dialog === "column" && (
        <ColumnMenu
          column={open}
          columns={own}
          sample={cellText(records.find((record) => record[open.name])?.[open.name])}
          edit={edit}
          close={close}
        >
          {typeOf(open.name) === "link" && (
            <button type="button" onClick={() => setOpen({ dialog: "follow", column: open.name })}>
              Add values from its pages…
            </button>
          )}
          {follow?.column === open.name && (
            <button
              type="button"
              onClick={() => note({ follow: undefined, done: "Dropped the detail pages' columns" })}
            >
              Stop reading its pages
            </button>
          )}
          {["link", "image"].includes(typeOf(open.name) ?? "") && (
            <button type="button" onClick={() => note(toggledFiles(download, open.name))}>
              {download.includes(open.name) ? "Do not keep its files" : "Keep its files, once saved as a site"}
            </button>
          )}
        </ColumnMenu>
      )}
      {open?.dialog === "follow" && (
        <FollowDialog
          column={open.column}
          records={records}
          names={order}
          render={draft.fetched?.render}
          wrapper={follow?.column === open.column ? follow.wrapper : undefined}
          apply={(given) => note({ follow: given, done: `Added values from the pages of ${given.column}` })}
          close={close}
        />
      )}
    </>
  );
}

function toggledFiles(download: string[], name: string): Pick<Step, "download" | "done"> {
  return download.includes(name)
    ? { download: download.filter((each) => each !== name), done: `The site will not keep the files of ${name}` }
    : { download: [...download, name], done: `The site will keep the files of ${name}` };
}

function NoRecords({ bench: { draft } }: { bench: Bench }): VNode {
  const { needsBrowser, collections, notice } = draft;
  const unsure =
    collections.length > 0 && "No list stands out on this page. Click one in the page, or choose one above it.";
  return (
    <Empty title="No records">
      {needsBrowser ? "This page is filled by its scripts, which have not run." : unsure || notice}
      <span class="actions">
        <UseBrowser draft={draft} primary={needsBrowser} />
      </span>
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
