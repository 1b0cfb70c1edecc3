import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Inspection } from "../../api/types.ts";
import { type Address, go, link } from "../address.ts";
import { Dialog, type Fields, Form } from "../ui/forms.tsx";
import { PageFrame } from "../ui/page-frame.tsx";
import { Heading, Tabs } from "../ui/parts.tsx";
import { RecordTable } from "../ui/record-table.tsx";
import { Empty, Waiting } from "../ui/states.tsx";
import { counted, percent } from "../ui/words.ts";
import { ColumnsDialog } from "./columns-dialog.tsx";
import { type ColumnEdit, downloadRecords, editsBetween, uneditedColumns } from "./edits.ts";
import { GridPanel } from "./grid-panel.tsx";
import { pointingIn } from "./pointing.ts";
import { SaveDialog } from "./save-dialog.tsx";
import { SchemaField } from "./schema-field.tsx";
import type { Source } from "./source.ts";

interface Props {
  source: Source;
  inspection: Inspection;
  query: Address["query"];
  pending: boolean;
}

/** The page beside its records or its grid, each pointing into the other. */
export function Workbench({ source, inspection, query, pending }: Props): VNode {
  const { html, records, wrapper, chosen, grid } = inspection;
  const pointing = useMemo(() => pointingIn(inspection), [inspection]);
  const [edits, setEdits] = useState<Record<string, ColumnEdit[]>>({});
  const unedited = useMemo(() => uneditedColumns(inspection), [inspection]);
  const table = JSON.stringify([chosen, inspection.columns]);
  const columns = edits[table] ?? unedited;
  const shown = useMemo(() => columns.filter(({ dropped }) => !dropped), [columns]);
  const [dialog, setDialog] = useState<"schema" | "columns" | "save">();
  const [onPage, setOnPage] = useState<number[]>([]);
  const [focus, setFocus] = useState<number[]>();
  const view = query.view === "grid" ? "grid" : "records";
  useEffect(() => setFocus(undefined), [inspection]);
  const offer = pointing.otherCollectionAt(onPage);
  const pick = (collection: number | undefined): void =>
    collection === undefined ? undefined : go([], { ...query, collection });
  const close = (): void => setDialog(undefined);
  const ask = async ({ schema }: Fields): Promise<void> => {
    close();
    go([], { ...query, schema });
  };

  return (
    <div class="workbench" aria-busy={pending}>
      <Heading title={source.name} up={{ name: "Another page", href: "#/" }}>
        <button type="button" onClick={() => setDialog("schema")}>
          Ask for…
        </button>
        <button type="button" disabled={!wrapper} onClick={() => setDialog("columns")}>
          Columns
        </button>
        {(["csv", "json"] as const).map((format) => (
          <button
            key={format}
            type="button"
            disabled={!wrapper}
            aria-label={`Download ${format.toUpperCase()}`}
            onClick={() => downloadRecords(source.shortName, format, shown, records)}
          >
            ↓ {format.toUpperCase()}
          </button>
        ))}
        <button type="button" class="primary" disabled={!wrapper} onClick={() => setDialog("save")}>
          Save as a site
        </button>
      </Heading>
      <div class="split">
        <section class="card pane" aria-label="The page">
          <header>
            <CollectionChoice inspection={inspection} pick={pick} />
            <span class="muted hint">
              {offer
                ? `Click to take these ${counted(offer.count, "record")}`
                : inspection.collections.length > 1 && "or click one in the page"}
            </span>
          </header>
          <PageFrame
            title="The page"
            html={html}
            records={pointing.recordElements}
            offered={offer?.elements}
            focus={focus}
            follow
            onPoint={setOnPage}
            onPick={(elements) => pick(pointing.otherCollectionAt(elements)?.rank)}
          />
        </section>
        <section class="card pane" aria-label="Its records">
          <header>
            <Tabs
              names={["records", "grid"]}
              current={view}
              href={(name) => link([], { ...query, view: name === "grid" ? name : undefined })}
            />
            <span class="muted hint">
              {counted(records.length, "record")}, {counted(shown.length, "column")}
              {inspection.next && ", and a next page"}
            </span>
          </header>
          {view === "grid" && !grid && <Waiting />}
          {view === "grid" && grid && (
            <GridPanel
              key={chosen}
              grid={grid}
              marked={pointing.pairAt(onPage)}
              onPoint={(pair) => setFocus(pair === undefined ? undefined : grid.elements.slice(pair, pair + 1))}
            />
          )}
          {view === "records" && !wrapper && <Empty title="No records">{inspection.notice}</Empty>}
          {view === "records" && inspection.missing && (
            <p class="notice warn">Not found, and left empty: {inspection.missing.join(", ")}.</p>
          )}
          {view === "records" && wrapper && (
            <RecordTable
              key={chosen}
              columns={shown}
              records={records}
              marked={pointing.cellAt(onPage)}
              onPoint={(cell) => setFocus(cell && pointing.elementsOf(cell))}
            />
          )}
        </section>
      </div>
      {dialog === "schema" && (
        <Dialog title="Ask for your own columns" close={close}>
          <Form action="Find them" submit={ask}>
            <SchemaField value={query.schema} />
          </Form>
        </Dialog>
      )}
      {dialog === "columns" && (
        <ColumnsDialog
          columns={columns}
          sample={records}
          close={close}
          apply={(changed) => setEdits({ ...edits, [table]: changed })}
        />
      )}
      {dialog === "save" && wrapper && (
        <SaveDialog
          source={source}
          url={source.url ?? inspection.url}
          wrapper={wrapper}
          edits={editsBetween(unedited, columns)}
          close={close}
        />
      )}
    </div>
  );
}

function CollectionChoice({ inspection, pick }: { inspection: Inspection; pick(rank: number): void }): VNode {
  const { collections, chosen } = inspection;
  if (collections.length === 0) return <strong>The page</strong>;
  return (
    <select aria-label="Collection" value={chosen ?? ""} onChange={(event) => pick(Number(event.currentTarget.value))}>
      {chosen === undefined && (
        <option value="" disabled>
          Choose a collection
        </option>
      )}
      {collections.map(({ rank, count, columns, confidence }) => (
        <option key={rank} value={rank}>
          Collection {rank}: {count} × {columns.slice(0, 3).join(", ")} ({percent(confidence)})
        </option>
      ))}
    </select>
  );
}
