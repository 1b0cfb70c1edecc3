import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { Edits } from "../../api/types.ts";
import { faultIn } from "../api/client.ts";
import { useAction } from "../api/hooks.ts";
import { Choice, Dialog, Field, type Fields, Form, optionsOf } from "../ui/forms.tsx";
import type { TableColumn } from "../ui/record-table.tsx";
import { Failure } from "../ui/states.tsx";
import { namesIn } from "../ui/words.ts";
import { type Edit, joined, moved } from "./edits.ts";

const TYPES = optionsOf(["text", "number", "money", "date", "link", "image"]);

type ColumnType = NonNullable<Edits["add"]>[number]["type"];

/** A heading that was clicked. */
export interface OpenColumn {
  name: string;
  place: DOMRect;
}

interface Props {
  column: OpenColumn;
  columns: TableColumn[];
  /** One of its values. */
  sample: string;
  edit: Edit;
  close(): void;
  /** More buttons. */
  children?: ComponentChildren;
}

/** All that can be done to one column, under its heading. */
export function ColumnMenu({ column: { name, place }, columns, sample, edit, close, children }: Props): VNode {
  const [step, setStep] = useState<"split" | "join">();
  const apply: Edit = (edits, done) => edit(edits, done).then(close);
  const { run, busy, error } = useAction(apply);
  const names = columns.map((column) => column.name);
  const at = names.indexOf(name);
  const type = columns[at]?.type;

  const rename = async ({ name: next = name }: Fields): Promise<unknown> =>
    next === name ? close() : apply({ rename: { [name]: next } }, `Renamed ${name} to ${next}`);
  const split = async ({ parts }: Fields): Promise<unknown> => {
    if (namesIn(parts).length < 2) throw faultIn("parts", "Give two names or more, with commas between them.");
    return apply({ split: { [name]: namesIn(parts) } }, `Split ${name}`);
  };
  const join = ({ other = "", name: whole = name }: Fields): Promise<unknown> =>
    apply(joined(names, name, other, whole), `Joined ${name} and ${other}`);
  const item = (label: string, onClick: () => void, disabled = false): VNode => (
    <button type="button" disabled={busy || disabled} onClick={onClick}>
      {label}
    </button>
  );
  const move = (by: number) => () => run({ order: moved(names, name, by) }, `Moved ${name}`);

  return (
    <Dialog title={`Column ${name}`} anchor={place} close={close}>
      {step === "split" && (
        <Form action="Split" submit={split}>
          <Field label="Names of its parts" name="parts" placeholder="size, colour" hint={`It holds “${sample}”.`} />
        </Form>
      )}
      {step === "join" && (
        <Form action="Join" submit={join}>
          <Choice
            label={`Put after ${name}`}
            name="other"
            options={optionsOf(names.toSpliced(at, 1))}
            value={names[at + 1]}
          />
          <Field label="Name of the whole" name="name" value={name} required />
        </Form>
      )}
      {!step && (
        <>
          <Form inline action="Rename" submit={rename}>
            <Field label="Name" name="name" value={name} required />
          </Form>
          <Choice
            label="Type"
            name="type"
            value={type}
            options={TYPES}
            onChoose={(next) => run({ add: [{ name, type: next as ColumnType }] }, `Made ${name} a ${next} column`)}
          />
          <div class="items">
            {children}
            {type === "link" &&
              item("Take tracking off its links", () =>
                run({ add: [{ name, stripTracking: true }] }, `Cleaned ${name}`),
              )}
            {item("Split…", () => setStep("split"))}
            {item("Join with another…", () => setStep("join"), names.length < 2)}
            {item("Move left", move(-1), at === 0)}
            {item("Move right", move(1), at === names.length - 1)}
            {item("Drop", () => run({ drop: [name] }, `Dropped ${name}`), names.length < 2)}
          </div>
          <Failure error={error} />
        </>
      )}
    </Dialog>
  );
}
