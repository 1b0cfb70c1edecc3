import type { VNode } from "preact";
import type { RepairPreview, Row, Site } from "../../api/types.ts";
import { cellText } from "../../format/cell.ts";
import { call, get, sitePath } from "../api/client.ts";
import { useLoad } from "../api/hooks.ts";
import { detailColumn } from "../drift/layout.ts";
import { Badge, Rows } from "../ui/parts.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { counted, percent } from "../ui/words.ts";
import type { TabProps } from "./site-view.tsx";

const JUDGED_RECORDS = 1000;

interface ColumnHealth {
  name: string;
  state: string;
  reason?: string;
  filled: number;
  sample: string;
}

/** How each column is doing: in the records that are served, and on a page that drifted. */
export function Columns({ site, version }: TabProps): VNode {
  const state = useLoad([version], async () => {
    const path = sitePath(site.name);
    const [{ records }, preview] = await Promise.all([
      get<{ records: Row[] }>(`${path}/records`, { limit: JUDGED_RECORDS }),
      site.status.drift && call<RepairPreview>("POST", `${path}/repair-preview`),
    ]);
    const columns = site.status.displayOrder.map((name) => healthOf(name, site, records, preview?.verdict));
    return { columns, count: records.length };
  });
  return (
    <Loaded state={state}>
      {({ columns, count }) =>
        columns.length === 0 ? (
          <Empty title="No columns yet">The first list page gives them.</Empty>
        ) : (
          <Rows
            items={columns}
            columns={{
              Column: ({ name }) => <strong>{name}</strong>,
              Health: ({ state: health, reason }) => (
                <>
                  <Badge state={health} />
                  <small>{reason}</small>
                </>
              ),
              [`Filled, of ${counted(count, "record")}`]: ({ filled }) => (
                <span class="nowrap">
                  <progress value={filled} /> {percent(filled)}
                </span>
              ),
              "One value": ({ sample }) => <div class="samples clip">{sample}</div>,
            }}
          />
        )
      }
    </Loaded>
  );
}

function healthOf(name: string, { status }: Site, records: Row[], drifted?: RepairPreview["verdict"]): ColumnHealth {
  const values = records.map((record) => cellText(record[name])).filter(Boolean);
  const facts = { name, filled: values.length / (records.length || 1), sample: values[0] ?? "" };
  const detail = detailColumn(status, name);
  const { missing, repaired } = (detail && status.details) || status;
  if (detail && status.details?.drift) return { ...facts, state: "held", reason: "The detail pages drifted." };
  if (missing?.includes(detail ?? name)) {
    return repaired?.lost.includes(detail ?? name)
      ? { ...facts, state: "lost", reason: "The new layout does not have it." }
      : { ...facts, state: "not found", reason: "It was asked for, and the page does not have it." };
  }
  const onNewPage = drifted?.columns.find((column) => column.name === name);
  if (drifted && onNewPage?.health !== "ok")
    return { ...facts, state: onNewPage?.health ?? "held", reason: onNewPage?.reason };
  const reason = status.notices.find((notice) => notice.includes(JSON.stringify(name)));
  if (drifted) return { ...facts, state: "held", reason: "Its values are from before the drift." };
  return { ...facts, state: values.length === 0 ? "empty" : reason ? "noted" : "ok", reason };
}
