import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Row, Upload } from "../../api/types.ts";
import { link } from "../address.ts";
import { call, get, saveFile, sitePath, whenReady } from "../api/client.ts";
import { useList, useLoad } from "../api/hooks.ts";
import { ColumnsDialog } from "../extract/columns-dialog.tsx";
import { type ColumnEdit, editsBetween } from "../extract/edits.ts";
import { Dialog, Field, Form } from "../ui/forms.tsx";
import { ActionButton } from "../ui/parts.tsx";
import { RecordTable } from "../ui/record-table.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { counted } from "../ui/words.ts";
import type { TabProps } from "./site-view.tsx";

const POLL_MS = 2000;

const asColumns = (names: string[]): ColumnEdit[] => names.map((name) => ({ source: name, name }));

export function Records({ site, version, changed }: TabProps): VNode {
  const path = `${sitePath(site.name)}/records`;
  const [dialog, setDialog] = useState<"columns" | "add">();
  const arrivals = useLoad(
    [site.name],
    () => latestUploads(site.name),
    () => POLL_MS,
  );
  const list = useList<Row>(path, "records", { query: { limit: 2000 }, version: [version, arrivals.value] });
  const served = (list.first?.columns ?? []) as string[];
  const names = [...new Set([...site.status.displayOrder.filter((name) => served.includes(name)), ...served])];
  const columns = useMemo(() => asColumns(names), [names.join()]);
  const editable = asColumns(site.status.displayOrder);
  // The site is polled less often than its uploads, and the first of them gives it its columns.
  const isStale = names.length > 0 && site.status.columns.length === 0;
  useEffect(() => {
    if (isStale) changed();
  }, [isStale]);
  const download = async (format: string): Promise<void> =>
    saveFile(`${site.name}.${format}`, await (await whenReady(`${path}?format=${format}`)).blob());

  const edit = async (edits: object | undefined): Promise<void> => {
    if (edits) await call("PUT", `${sitePath(site.name)}/wrapper`, edits);
    setDialog(undefined);
    changed();
  };

  return (
    <Loaded state={list}>
      {(records) =>
        records.length === 0 ? (
          <NoRecords site={site.name} latest={arrivals.value?.[0]} />
        ) : (
          <section class="card pane tall">
            <header>
              <span class="muted">
                {list.more ? `The first ${counted(records.length, "record")}` : counted(records.length, "record")}
              </span>
              <span class="actions">
                <button type="button" disabled={isStale} onClick={() => setDialog("columns")}>
                  Columns
                </button>
                <button type="button" disabled={isStale} onClick={() => setDialog("add")}>
                  Add a column
                </button>
                {["csv", "json", "jsonl"].map((format) => (
                  <ActionButton key={format} work={() => download(format)}>
                    ↓ {format.toUpperCase()}
                  </ActionButton>
                ))}
              </span>
            </header>
            <RecordTable columns={columns} records={records} onNearEnd={list.more} />
            {dialog === "add" && (
              <Dialog title="Add a column" close={() => setDialog(undefined)}>
                <Form action="Add" submit={({ name, example }) => edit({ add: [{ name, example }] })}>
                  <Field label="Name" name="name" required />
                  <Field
                    label="One of its values"
                    name="example"
                    hint="As the page shows it. Without one, the column is looked for by its name."
                  />
                </Form>
              </Dialog>
            )}
            {dialog === "columns" && (
              <ColumnsDialog
                columns={editable}
                sample={records}
                apply={(edited) => edit(editsBetween(editable, edited))}
                close={() => setDialog(undefined)}
              />
            )}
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

/** A site's status shows its runs but not its uploads, so this is how new records of theirs are noticed. */
async function latestUploads(site: string): Promise<Upload[]> {
  return (await get<{ uploads: Upload[] }>(`${sitePath(site)}/uploads`, { limit: 10 })).uploads;
}
