import type { VNode } from "preact";
import type { Change, Row } from "../../api/types.ts";
import { cellText } from "../../format/cell.ts";
import { link } from "../address.ts";
import { get } from "../api/client.ts";
import { useList, useLoad } from "../api/hooks.ts";
import { Dialog } from "../ui/forms.tsx";
import { Badge, Outside, Rows, When } from "../ui/parts.tsx";
import { Listed, Loaded } from "../ui/states.tsx";
import { Values } from "./changes.tsx";

interface Props {
  /** Of its site or dataset. */
  path: string;
  record: Row;
  columns: string[];
  /** The columns that identify a record, once they are known. */
  keyColumns?: string[];
  close(): void;
}

/** One record whole, where it came from, and how it has changed. */
export function RecordDialog({ path, record, columns, keyColumns, close }: Props): VNode {
  const { _snapshot: snapshot, _wrapper: version, _fetched_at: fetchedAt } = record;
  const troubles = [record._detail_error, record._file_error].map(cellText).filter(Boolean);
  // Where no key is stated, any change tells which one was found.
  const key = useLoad([], async () => {
    const [change] = keyColumns ? [] : (await get<{ changes: Change[] }>(`${path}/changes`, { limit: 1 })).changes;
    const names = keyColumns ?? (change && Object.keys(change.key));
    return names ? Object.fromEntries(names.map((name) => [name, record[name]])) : null;
  });
  return (
    <Dialog title={cellText(record[columns[0] ?? ""]) || "A record"} close={close}>
      <dl class="whole">
        {columns.map((name) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>
              <Value text={cellText(record[name])} />
            </dd>
          </div>
        ))}
      </dl>
      {troubles.length > 0 && <p class="notice warn">{troubles.join(" ")}</p>}
      <p class="muted">
        Fetched <When time={cellText(fetchedAt)} /> from{" "}
        <a href={link([], { snapshot: cellText(snapshot), version: cellText(version) })}>this page</a>.
      </p>
      <h3>History</h3>
      <Loaded state={key}>{(values) => (values ? <History path={path} recordKey={values} /> : NO_CHANGES)}</Loaded>
    </Dialog>
  );
}

const NO_CHANGES = <p class="muted">No change of it has been seen.</p>;

function Value({ text }: { text: string }): VNode {
  if (/^\/v1\/sites\/[^/]+\/files\/[\w.]+$/.test(text)) return <a href={text}>The kept file</a>;
  return /^\S+$/.test(text) ? <Outside url={text} /> : <span>{text || "–"}</span>;
}

function History({ path, recordKey }: { path: string; recordKey: object }): VNode {
  const list = useList<Change>(`${path}/history`, "changes", { query: { key: JSON.stringify(recordKey), limit: 50 } });
  return (
    <Listed list={list} empty={NO_CHANGES}>
      {(changes) => (
        <Rows
          items={changes}
          columns={{
            When: ({ at }) => <When time={at} />,
            Change: ({ type }) => <Badge state={type} />,
            Values: (change) => <Values change={change} />,
          }}
        />
      )}
    </Listed>
  );
}
