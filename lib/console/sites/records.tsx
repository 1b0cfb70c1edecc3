import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Row, Upload, Wrapper, WrapperVersion } from "../../api/types.ts";
import { cellText } from "../../format/cell.ts";
import { link } from "../address.ts";
import { call, get, sitePath } from "../api/client.ts";
import { useList, useLoad } from "../api/hooks.ts";
import { ColumnMenu, type OpenColumn } from "../columns/column-menu.tsx";
import { ColumnsDialog } from "../columns/columns-dialog.tsx";
import type { Edit } from "../columns/edits.ts";
import { FollowDialog } from "../columns/follow-dialog.tsx";
import { RowsDialog } from "../columns/rows-dialog.tsx";
import { detailColumn, type Layout, layoutsOf } from "../drift/layout.ts";
import { Dialog, Field, Form } from "../ui/forms.tsx";
import { RecordTable, type TableColumn } from "../ui/record-table.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { counted } from "../ui/words.ts";
import { RecordDownloads } from "./downloads.tsx";
import { RecordDialog } from "./record-history.tsx";
import type { TabProps } from "./site-view.tsx";

const POLL_MS = 2000;

type Open =
  | { dialog: "columns" | "add" | "rows" }
  | { dialog: "follow"; column: string }
  | { dialog: "record"; record: Row }
  | ({ dialog: "column" } & OpenColumn);

export function Records({ site, version, changed }: TabProps): VNode {
  const path = sitePath(site.name);
  const { displayOrder, updating } = site.status;
  const [open, setOpen] = useState<Open>();
  const arrivals = useLoad(
    [site.name],
    () => latestUploads(site.name),
    () => POLL_MS,
  );
  const list = useList<Row>(`${path}/records`, "records", {
    query: { limit: 2000 },
    version: [version, arrivals.value],
    // A failed request is tried again, or the old rows would stay under the new count.
    pollMs: () => false,
  });
  // The site is polled less often than its uploads, and its count must not lag behind the table.
  useEffect(changed, [JSON.stringify(arrivals.value)]);
  const wrappers = useLoad(
    layoutsOf(site).map(({ wrapper }) => wrapper),
    () => Promise.all(layoutsOf(site).map(wrapperOf)),
  );
  const [wrapper, details] = wrappers.value ?? [];
  const served = (list.first?.columns ?? []) as string[];
  const names = [...new Set([...displayOrder.filter((name) => served.includes(name)), ...served])];
  const columns = useMemo(() => {
    const all = [wrapper, details].flatMap((each) => each?.columns ?? []);
    return names.map((name) => ({ name, type: all.find((each) => each.name === name)?.type }));
  }, [names.join(), wrappers.value]);
  const opener = (dialog: "columns" | "add" | "rows", label: string): VNode => (
    <button type="button" disabled={!wrapper} onClick={() => setOpen({ dialog })}>
      {label}
    </button>
  );

  return (
    <Loaded state={list}>
      {(records) =>
        // A condition that leaves no row must still be within reach.
        records.length === 0 && !wrapper?.where ? (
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
              onHeading={(name, place) => setOpen({ dialog: "column", name, place })}
              rowAction={{
                label: "Open record",
                sign: "›",
                run: (at) => setOpen({ dialog: "record", record: records[at] ?? {} }),
              }}
            />
            {open && <Opened {...{ open, setOpen, site, changed, records, columns, wrapper, details }} />}
          </section>
        )
      }
    </Loaded>
  );
}

async function wrapperOf({ path, wrapper }: Layout): Promise<Wrapper | undefined> {
  return wrapper ? (await get<WrapperVersion>(`${path}/wrappers/${wrapper}`)).wrapper : undefined;
}

interface OpenedProps extends Omit<TabProps, "version"> {
  open: Open;
  setOpen(open: Open | undefined): void;
  records: Row[];
  columns: TableColumn[];
  wrapper?: Wrapper;
  details?: Wrapper;
}

function Opened({ open, setOpen, site, changed, records, columns, wrapper, details }: OpenedProps): VNode {
  const path = sitePath(site.name);
  const close = (): void => setOpen(undefined);
  const edit: Edit = (edits) => call("PUT", `${path}/wrapper`, edits).then(changed);
  const own = columns.filter(({ name }) => wrapper?.columns.some((column) => column.name === name));
  const names = own.map(({ name }) => name);
  switch (open.dialog) {
    case "add":
      return (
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
      );
    case "columns":
      return <ColumnsDialog names={names} sample={records} edit={edit} close={close} />;
    case "rows":
      return <RowsDialog columns={own} records={records} where={wrapper?.where} edit={edit} close={close} />;
    case "record":
      return (
        <RecordDialog
          path={path}
          record={open.record}
          columns={columns.map(({ name }) => name)}
          keyColumns={site.status.key}
          close={close}
        />
      );
    case "follow":
      return (
        <FollowDialog
          column={open.column}
          records={records}
          names={names}
          render={Boolean(site.render)}
          wrapper={open.column === site.follow?.column ? details : undefined}
          apply={async ({ column, wrapper: given }) => {
            await call("PATCH", path, { follow: { column, wrapper: given, schema: null } });
            await call("POST", `${path}/runs`).then(changed);
          }}
          close={close}
        />
      );
    case "column": {
      const { name } = open;
      const sample = cellText(records.find((record) => record[name])?.[name]);
      if (!names.includes(name)) {
        const detail = detailColumn(site.status, name);
        const editDetails: Edit = (edits) => call("PUT", `${path}/details/wrapper`, edits).then(changed);
        return detail && details ? (
          <ColumnMenu
            column={{ ...open, name: detail }}
            columns={details.columns}
            sample={sample}
            edit={editDetails}
            close={close}
          />
        ) : (
          <Dialog title={`Column ${name}`} anchor={open.place} close={close}>
            <p>The site's settings make this column, so it is changed there.</p>
          </Dialog>
        );
      }
      return (
        <ColumnMenu column={open} columns={own} sample={sample} edit={edit} close={close}>
          {site.url && !site.declared && own.some((column) => column.name === name && column.type === "link") && (
            <button type="button" onClick={() => setOpen({ dialog: "follow", column: name })}>
              Add values from its pages…
            </button>
          )}
        </ColumnMenu>
      );
    }
  }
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
