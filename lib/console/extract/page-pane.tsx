import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { claimName } from "../../engine/text/index.ts";
import { PageFrame } from "../ui/page-frame.tsx";
import type { CellAt } from "../ui/record-table.tsx";
import { counted, percent } from "../ui/words.ts";
import { newId, type Step } from "./drafts.ts";
import type { Collection, Pointing } from "./pointing.ts";
import * as steps from "./steps.ts";
import type { Bench } from "./workbench.tsx";

interface Props {
  bench: Bench;
  pointing: Pointing;
  /** The element under the pointer, then its ancestors. */
  under: number[];
  focus?: number[];
  onPoint(elements: number[]): void;
  /** Gets the cell that a click came to, and nothing once the pointer has moved on. */
  onCell(cell: CellAt | undefined): void;
  onFile(file: File): void;
}

/** What a click that changed nothing has to say, for as long as the table stays as it is. */
interface Answer {
  step: Step;
  text: string;
  offers: Collection[];
}

const OFFERED_LISTS = 2;
const ADVICE = "Click a value to make it a column, or another list to take it.";

export function PagePane({ bench, pointing, under, focus, onPoint, onCell, onFile }: Props): VNode {
  const { draft, editing, step } = bench;
  const [answer, setAnswer] = useState<Answer>();
  const isInRecord = pointing.cellAt(under) !== undefined;
  const [offered] = isInRecord ? [] : pointing.otherCollectionsAt(under);
  const target = useMemo(() => (isInRecord ? under.slice(0, 1) : undefined), [under, isInRecord]);

  const takeList = (collection: number): void => {
    const next = async (present: Step): Promise<Step> => {
      const choice = { collection, schema: present.choice.schema };
      const done = `Took list ${collection}`;
      // A list that was edited before comes back with its edits.
      const before = editing.steps
        .slice(0, editing.at)
        .findLast((old) => old.rank === collection && String(old.choice.schema) === String(choice.schema));
      return before ? { ...before, id: newId(), done } : steps.choose(draft, present, choice, done);
    };
    editing.take(next).catch(({ message }) => setAnswer({ step, text: message, offers: [] }));
  };

  const onPick = (elements: number[], selected: string): void => {
    const [cell, offers] = [pointing.cellAt(elements), pointing.otherCollectionsAt(elements)];
    const say = (text: string): void => setAnswer({ step, text, offers: offers.slice(0, OFFERED_LISTS) });
    const addPart = (present: Step): Promise<Step> => {
      const { columns = [], hidden = [] } = present.wrapper ?? {};
      const name = claimName("part", new Set([...columns, ...hidden].map((column) => column.name)));
      return steps.edit(draft, present, { add: [{ name, example: selected }] }, `Added the column ${name}`);
    };
    const point = async (present: Step): Promise<Step | undefined> => {
      const { next, column } = await steps.point(draft, present, elements.find((index) => index >= 0) ?? 0);
      if (column) onCell({ record: cell?.record ?? 0, column });
      if (!next) say(`That is the column ${column}.`);
      return next;
    };
    setAnswer(undefined);
    if (!cell && offers[0]) takeList(offers[0].rank);
    else editing.take(cell && selected ? addPart : point).catch(({ message }) => say(message));
  };

  const said = answer?.step === step ? answer : undefined;
  const hint = offered
    ? `Click to take these ${counted(offered.count, "record")}.`
    : step.done
      ? `${step.done}.`
      : ADVICE;
  return (
    <section class="card pane" aria-label="The page">
      <header>
        <ListChoice collections={draft.collections} step={step} take={takeList} />
      </header>
      <PageFrame
        title="The page"
        html={draft.copy}
        records={pointing.recordElements}
        offered={offered?.elements}
        target={target}
        focus={focus}
        follow
        onPoint={(elements) => {
          onCell(undefined);
          onPoint(elements);
        }}
        onPick={onPick}
        onFile={onFile}
      />
      <footer class={said && "warn"}>
        <output>{said?.text ?? hint}</output>
        {said?.offers.map(({ rank, count }) => (
          <button key={rank} type="button" onClick={() => takeList(rank)}>
            Take the list of {count} here
          </button>
        ))}
      </footer>
    </section>
  );
}

function ListChoice({
  collections,
  step,
  take,
}: {
  collections: Collection[];
  step: Step;
  take(rank: number): void;
}): VNode {
  if (collections.length === 0) return <strong>The page</strong>;
  return (
    <select aria-label="List" value={step.rank ?? ""} onChange={(event) => take(Number(event.currentTarget.value))}>
      {step.rank === undefined && (
        <option value="" disabled>
          {step.wrapper ? "The list that you clicked" : "Choose a list"}
        </option>
      )}
      {collections.map(({ rank, count, columns, confidence }) => (
        <option key={rank} value={rank}>
          List {rank}: {count} × {columns.slice(0, 3).join(", ")} ({percent(confidence)})
        </option>
      ))}
    </select>
  );
}
