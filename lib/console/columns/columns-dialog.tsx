import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Row } from "../../api/types.ts";
import { cellText } from "../../format/cell.ts";
import { Dialog, Form } from "../ui/forms.tsx";
import type { Edit } from "./edits.ts";

interface Props {
  names: string[];
  sample: Row[];
  edit: Edit;
  close(): void;
}

/** Renames, drops and moves many columns at once. */
export function ColumnsDialog({ names, sample, edit, close }: Props): VNode {
  const [draft, setDraft] = useState(names.map((name) => ({ old: name, name, isKept: true })));
  const change = (at: number, changes: Partial<(typeof draft)[number]>): void =>
    setDraft((all) => all.map((column, place) => (place === at ? { ...column, ...changes } : column)));
  const move = (at: number, by: number): void => {
    if (draft[at + by]) setDraft(draft.toSpliced(at, 1).toSpliced(at + by, 0, ...draft.slice(at, at + 1)));
  };
  const submit = async (): Promise<void> => {
    const kept = draft.filter(({ isKept }) => isKept).map(({ old, name }) => ({ old, name: name.trim() }));
    const renamed = kept.filter(({ old, name }) => old !== name);
    const drop = names.filter((name) => !kept.some(({ old }) => old === name));
    const isMoved = draft.some(({ old }, at) => old !== names[at]);
    // Renames come first, so a dropped column must give up a name that another is to have.
    const displaced = drop.filter((old) => renamed.some(({ name }) => name === old));
    const aside = (old: string): string => (displaced.includes(old) ? `${old}_dropped` : old);
    const rename = [...renamed.map(({ old, name }) => [old, name]), ...displaced.map((old) => [old, aside(old)])];
    const order = isMoved ? kept.map(({ name }) => name) : undefined;
    if (isMoved || renamed.length + drop.length > 0)
      await edit({ rename: Object.fromEntries(rename), drop: drop.map(aside), order }, "Changed the columns");
    close();
  };
  return (
    <Dialog title="Columns" close={close}>
      <Form action="Apply" submit={submit}>
        <ol class="columns">
          {draft.map(({ old, name, isKept }, at) => (
            <li key={old}>
              <input
                type="checkbox"
                aria-label={`Keep ${old}`}
                checked={isKept}
                onChange={() => change(at, { isKept: !isKept })}
              />
              <input
                type="text"
                aria-label={`Name of ${old}`}
                value={name}
                disabled={!isKept}
                onInput={(event) => change(at, { name: event.currentTarget.value })}
              />
              <span class="muted clip">{cellText(sample.find((record) => record[old])?.[old])}</span>
              <button type="button" class="quiet" aria-label={`Move ${old} up`} onClick={() => move(at, -1)}>
                ↑
              </button>
              <button type="button" class="quiet" aria-label={`Move ${old} down`} onClick={() => move(at, 1)}>
                ↓
              </button>
            </li>
          ))}
        </ol>
      </Form>
    </Dialog>
  );
}
