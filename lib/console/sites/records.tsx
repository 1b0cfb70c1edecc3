import type { VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Row, Upload } from "../../api/types.ts";
import { link } from "../address.ts";
import { call, get, saveFile, sitePath, whenReady } from "../api/client.ts";
import { useList, useLoad } from "../api/hooks.ts";
import { ColumnsDialog } from "../extract/columns-dialog.tsx";
import type { ColumnEdit } from "../extract/edits.ts";
import { ActionButton } from "../ui/parts.tsx";
import { RecordTable } from "../ui/record-table.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { counted } from "../ui/words.ts";
import type { TabProps } from "./site-view.tsx";

const POLL_MS = 2000;
/** After an edit, the kept pages are extracted again in the background. */
const FOLLOW_EDIT_MS = 30_000;

const asColumns = (names: string[]): ColumnEdit[] => names.map((name) => ({ source: name, name }));

export function Records({ site, version, changed }: TabProps): VNode {
  const path = `${sitePath(site.name)}/records`;
  const [isEditing, setEditing] = useState(false);
  const editedAt = useRef(0);
  const arrivals = useLoad(
    [site.name],
    () => latestUploads(site.name),
    () => POLL_MS,
  );
  const list = useList<Row>(path, "records", {
    query: { limit: 2000 },
    version: [version, arrivals.value],
    pollMs: () => Date.now() - editedAt.current < FOLLOW_EDIT_MS && POLL_MS,
  });
  const names = (list.first?.columns ?? []) as string[];
  const columns = useMemo(() => asColumns(names), [names.join()]);
  // The site is polled less often than its uploads, and the first of them gives it its columns.
  const isStale = names.length > 0 && site.status.columns.length === 0;
  useEffect(() => {
    if (isStale) changed();
  }, [isStale]);
  const download = async (format: string): Promise<void> =>
    saveFile(`${site.name}.${format}`, await (await whenReady(`${path}?format=${format}`)).blob());

  const edit = async (edited: ColumnEdit[]): Promise<void> => {
    const kept = edited.filter(({ dropped }) => !dropped);
    await call("PUT", `${sitePath(site.name)}/wrapper`, {
      rename: Object.fromEntries(
        kept.filter(({ source, name }) => source !== name).map(({ source, name }) => [source, name]),
      ),
      drop: edited.filter(({ dropped }) => dropped).map(({ source }) => source),
      order: kept.map(({ name }) => name),
    });
    await call("POST", `${sitePath(site.name)}/extractions`);
    editedAt.current = Date.now();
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
                <button type="button" disabled={isStale} onClick={() => setEditing(true)}>
                  Columns
                </button>
                {["csv", "json", "jsonl"].map((format) => (
                  <ActionButton key={format} work={() => download(format)}>
                    ↓ {format.toUpperCase()}
                  </ActionButton>
                ))}
              </span>
            </header>
            <RecordTable columns={columns} records={records} onNearEnd={list.more} />
            {isEditing && (
              <ColumnsDialog
                columns={asColumns(site.status.columns)}
                sample={records}
                apply={edit}
                close={() => setEditing(false)}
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
