import type { VNode } from "preact";
import type { Change } from "../../api/types.ts";
import { cellText } from "../../format/cell.ts";
import { useList } from "../api/hooks.ts";
import { Badge, Rows, When } from "../ui/parts.tsx";
import { Empty, Listed } from "../ui/states.tsx";

/** The changes of the site or the dataset at `path`. */
export function ChangeList({ path, version }: { path: string; version: unknown }): VNode {
  const list = useList<Change>(`${path}/changes`, "changes", { query: { limit: 100 }, version });
  return (
    <Listed list={list} empty={<Empty title="No changes yet">Each run is compared with the last good one.</Empty>}>
      {(changes) => (
        <Rows
          items={changes}
          columns={{
            When: ({ at }) => <When time={at} />,
            Change: ({ type }) => <Badge state={type} />,
            Record: ({ key, record, site }) => (
              <>
                {cellText(record.title ?? record.name)}
                <small class="samples clip">
                  {[site ?? [], ...Object.values(key)].map(cellText).filter(Boolean).join(", ")}
                </small>
              </>
            ),
            Values: (change) => <Values change={change} />,
          }}
        />
      )}
    </Listed>
  );
}

/** What changed in a record, or all that an added or a removed one holds. */
export function Values({ change: { before, record, moved } }: { change: Change }): VNode {
  const filled = Object.keys(record).filter((column) => !column.startsWith("_") && record[column] !== null);
  return (
    <dl class="values">
      {(before ? Object.keys(before) : filled).map((column) => (
        <div key={column} class={before ? "changed" : "clip"} title={cellText(record[column])}>
          <dt>{column}</dt>{" "}
          {before ? (
            <dd>
              <del>{cellText(before[column]) || "empty"}</del> → <ins>{cellText(record[column]) || "empty"}</ins>{" "}
              <Movement percent={moved?.[column]?.percent} />
            </dd>
          ) : (
            <dd>{cellText(record[column])}</dd>
          )}
        </div>
      ))}
    </dl>
  );
}

function Movement({ percent }: { percent?: number | null }): VNode | null {
  if (!percent) return null;
  return (
    <span class="muted">({percent.toLocaleString("en", { signDisplay: "always", maximumFractionDigits: 1 })}%)</span>
  );
}
