import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Row, Upload, WrapperVersion } from "../../api/types.ts";
import { cellText } from "../../format/cell.ts";
import { link } from "../address.ts";
import { call, get, sitePath } from "../api/client.ts";
import { useList, useLoad } from "../api/hooks.ts";
import { ColumnMenu, type OpenColumn } from "../columns/column-menu.tsx";
import { ColumnsDialog } from "../columns/columns-dialog.tsx";
import type { Edit } from "../columns/edits.ts";
import { RowsDialog } from "../columns/rows-dialog.tsx";
import { Dialog, Field, Form } from "../ui/forms.tsx";
import { RecordTable } from "../ui/record-table.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { counted } from "../ui/words.ts";
import { RecordDownloads } from "./downloads.tsx";
import type { TabProps } from "./site-view.tsx";

const POLL_MS = 2000;

type Open = { dialog: "columns" | "add" | "rows" } | ({ dialog: "column" } & OpenColumn);

export function Records({ site, version, changed }: TabProps): VNode {
  const path = sitePath(site.name);
  const { displayOrder, wrapper: inUse, updating } = site.status;
  const [open, setOpen] = useState<Open>();
  const close = (): void => setOpen(undefined);
  const arrivals = useLoad(
    [site.name],
    () => latestUploads(site.name),
    () => POLL_MS,
  );
  const list = useList<Row>(`${path}/records`, "records", {
    query: { limit: 2000 },
    version: [version, arrivals.value],
  });
  // The site is polled less often than its uploads, and its count must not lag behind the table.
  useEffect(changed, [JSON.stringify(arrivals.value)]);
  const wrapper =
    useLoad([inUse], async () => inUse && get<WrapperVersion>(`${path}/wrappers/${inUse}`)).value || undefined;
  const served = (list.first?.columns ?? []) as string[];
  const names = [...new Set([...displayOrder.filter((name) => served.includes(name)), ...served])];
  const columns = useMemo(
    () => names.map((name) => ({ name, type: wrapper?.wrapper.columns.find((each) => each.name === name)?.type })),
    [names.join(), wrapper],
  );
  const editable = columns.filter(({ name }) => wrapper?.columns.includes(name));
  const edit: Edit = (edits) => call("PUT", `${path}/wrapper`, edits).then(changed);

  const dialogs = (records: Row[]): VNode => (
    <>
      {open?.dialog === "add" && (
        <Dialog title="Add a column" close={close}>
          <Form action="Add" submit={({ name = "", example }) => edit({ add: [{ name, example }] }, "").then(close)}>
            <Field label="Name" name="name" required />
            <Field
              label="One of its values"
              name="example"
              hint="As the page shows it. Without one, the column is looked for by its name."
            />
          </Form>
        </Dialog>
      )}
      {open?.dialog === "columns" && (
        <ColumnsDialog names={editable.map(({ name }) => name)} sample={records} edit={edit} close={close} />
      )}
      {open?.dialog === "rows" && (
        <RowsDialog columns={editable} records={records} where={wrapper?.wrapper.where} edit={edit} close={close} />
      )}
      {open?.dialog === "column" && (
        <ColumnMenu
          column={open}
          columns={editable}
          sample={cellText(records.find((record) => record[open.name])?.[open.name])}
          edit={edit}
          close={close}
        />
      )}
    </>
  );
  const opener = (dialog: "columns" | "add" | "rows", label: string): VNode => (
    <button type="button" disabled={!wrapper} onClick={() => setOpen({ dialog })}>
      {label}
    </button>
  );

  return (
    <Loaded state={list}>
      {(records) =>
        // A condition that leaves no row must still be within reach.
        records.length === 0 && !wrapper?.wrapper.where ? (
          <NoRecords site={site.name} latest={arrivals.value?.[0]} />
        ) : (
          <section class="card pane tall" aria-busy={updating}>
            <header>
              <span class="muted">
                {list.more ? `The first ${counted(records.length, "record")}` : counted(records.length, "record")}
              </span>
              <span class="actions">
                {opener("columns", "Columns")}
                {opener("add", "Add a column")}
                {opener("rows", "Rows")}
                <RecordDownloads path={path} name={site.name} />
              </span>
            </header>
            <RecordTable
              columns={columns}
              records={records}
              onNearEnd={list.more}
              onHeading={(name, place) => wrapper?.columns.includes(name) && setOpen({ dialog: "column", name, place })}
            />
            {dialogs(records)}
          </section>
        )
      }
    </Loaded>
  );
}

function NoRecords({ site, latest }: { site: string; latest?: Upload }): VNode {
  if (!latest?.reasons[0])
    return <Empty title="No records yet">They appear here after the first good run or upload.</Empty>;
  return (
    <Empty title="No records yet">
      <a href={link(["sites", site, "uploads"])}>{latest.key}</a> gave none. {latest.reasons[0]}
    </Empty>
  );
}

/** An upload may replace records and leave their count as it was, so the site's status cannot tell of it. */
async function latestUploads(site: string): Promise<Upload[]> {
  return (await get<{ uploads: Upload[] }>(`${sitePath(site)}/uploads`, { limit: 10 })).uploads;
}
