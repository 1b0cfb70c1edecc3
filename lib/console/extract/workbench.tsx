import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Inspection } from "../../api/types.ts";
import { type Address, link } from "../address.ts";
import { useLoad } from "../api/hooks.ts";
import { Heading, Tabs } from "../ui/parts.tsx";
import type { CellAt } from "../ui/record-table.tsx";
import { Loaded } from "../ui/states.tsx";
import { counted } from "../ui/words.ts";
import { columnsOf } from "./details.ts";
import { Downloads } from "./downloads.tsx";
import type { Draft, History, Step } from "./drafts.ts";
import { GridPanel } from "./grid-panel.tsx";
import { PagePane } from "./page-pane.tsx";
import { pointingIn } from "./pointing.ts";
import { SaveDialog } from "./save-dialog.tsx";
import { tableOf } from "./steps.ts";
import { TablePanel } from "./table-panel.tsx";
import { type Editing, useHistory } from "./use-history.ts";

interface Props {
  draft: Draft;
  history: History;
  query: Address["query"];
  onFile(file: File): void;
}

/** What the parts of the workbench work on. `step` and `table` always belong together. */
export interface Bench {
  draft: Draft;
  editing: Editing;
  step: Step;
  table: Inspection;
}

/** The page beside its records or its grid, each pointing into the other. */
export function Workbench({ draft, history, ...rest }: Props): VNode {
  const editing = useHistory(draft, history);
  const { step } = editing;
  const state = useLoad([step.id], async () => ({ step, table: await tableOf(draft, step) }));
  return <Loaded state={state}>{(shown) => <Panes bench={{ draft, editing, ...shown }} {...rest} />}</Loaded>;
}

function Panes({ bench, query, onFile }: Pick<Props, "query" | "onFile"> & { bench: Bench }): VNode {
  const { draft, editing, step, table } = bench;
  const { undo, redo } = editing;
  const pointing = useMemo(() => pointingIn(table, draft.collections, step.rank), [table]);
  const [isSaving, setSaving] = useState(false);
  const [onPage, setOnPage] = useState<number[]>([]);
  const [focus, setFocus] = useState<number[]>();
  const [picked, setPicked] = useState<CellAt>();
  useEffect(() => setFocus(undefined), [table]);
  const view = query.view === "grid" ? "grid" : "records";
  const isSettled = !editing.busy && editing.step === step;
  const isReady = isSettled && step.wrapper !== undefined;

  return (
    <div class="workbench" aria-busy={!isSettled}>
      <Heading title={draft.name} up={{ name: "Another page", href: link([], { url: draft.fetched?.url }) }}>
        <button type="button" disabled={!undo} title={undo && `Undo: ${step.done}`} aria-label="Undo" onClick={undo}>
          ↶ <span class="roomy">Undo</span>
        </button>
        <button type="button" disabled={!redo} aria-label="Redo" onClick={redo}>
          ↷
        </button>
        <Downloads bench={bench} disabled={!isReady} />
        <button type="button" class="primary" disabled={!isReady} onClick={() => setSaving(true)}>
          Save as a site
        </button>
      </Heading>
      <div class="split">
        <PagePane
          bench={bench}
          pointing={pointing}
          under={onPage}
          focus={focus}
          onPoint={setOnPage}
          onCell={setPicked}
          onFile={onFile}
        />
        <section class="card pane" aria-label="Its records">
          <header>
            <Tabs
              names={["records", "grid"]}
              current={view}
              href={(name) => link([], { ...query, view: name === "grid" ? name : undefined })}
            />
            <span class="muted hint">
              {counted(table.records.length, "record")}, {counted(columnsOf(step).length, "column")}
              {(table.next ?? table.more) && ", and the list goes on"}
            </span>
          </header>
          {view === "grid" ? (
            <GridPanel key={JSON.stringify(step.choice)} bench={bench} under={onPage} onPoint={setFocus} />
          ) : (
            <TablePanel
              bench={bench}
              marked={picked ?? pointing.cellAt(onPage)}
              onPoint={(cell) => {
                setPicked(undefined);
                setFocus(cell && pointing.elementsOf(cell));
              }}
            />
          )}
        </section>
      </div>
      {isSaving && <SaveDialog draft={draft} step={step} close={() => setSaving(false)} />}
    </div>
  );
}
