import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Row } from "../../api/types.ts";
import { cellText } from "../../format/cell.ts";
import { Dialog, Form } from "../ui/forms.tsx";
import { type ColumnEdit, columnsProblem } from "./edits.ts";

interface Props {
  columns: ColumnEdit[];
  sample: Row[];
  apply(columns: ColumnEdit[]): unknown;
  close(): void;
}

export function ColumnsDialog({ columns, sample, apply, close }: Props): VNode {
  const [draft, setDraft] = useState(columns);
  const change = (at: number, changes: Partial<ColumnEdit>): void =>
    setDraft((all) => all.map((column, place) => (place === at ? { ...column, ...changes } : column)));
  const move = (at: number, by: number): void => {
    if (draft[at + by]) setDraft(draft.toSpliced(at, 1).toSpliced(at + by, 0, ...draft.slice(at, at + 1)));
  };
  const submit = async (): Promise<void> => {
    const trimmed = draft.map((column) => ({ ...column, name: column.name.trim() }));
    const problem = columnsProblem(trimmed);
    if (problem) throw new Error(problem);
    await apply(trimmed);
    close();
  };
  return (
    <Dialog title="Columns" close={close}>
      <Form action="Apply" submit={submit}>
        <ol class="columns">
          {draft.map(({ source, name, dropped }, at) => (
            <li key={source}>
              <input
                type="checkbox"
                aria-label={`Keep ${source}`}
                checked={!dropped}
                onChange={() => change(at, { dropped: !dropped })}
              />
              <input
                type="text"
                aria-label={`Name of ${source}`}
                value={name}
                disabled={dropped}
                onInput={(event) => change(at, { name: event.currentTarget.value })}
              />
              <span class="muted clip">{cellText(sample.find((record) => record[source])?.[source])}</span>
              <button type="button" class="quiet" aria-label={`Move ${source} up`} onClick={() => move(at, -1)}>
                ↑
              </button>
              <button type="button" class="quiet" aria-label={`Move ${source} down`} onClick={() => move(at, 1)}>
                ↓
              </button>
            </li>
          ))}
        </ol>
      </Form>
    </Dialog>
  );
}
