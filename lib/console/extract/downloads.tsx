import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { cellsOf } from "../../format/cell.ts";
import type { ColumnTypes } from "../../format/column-types.ts";
import { toCsv } from "../../format/csv.ts";
import { splitAmounts } from "../../format/flat.ts";
import { faultIn, saveFile } from "../api/client.ts";
import { Dialog, Field, type Fields, Form } from "../ui/forms.tsx";
import { counted } from "../ui/words.ts";
import { columnsOf, withDetails } from "./details.ts";
import { atHand, type Gathered, gather, goesOn, linksToRead } from "./gather.ts";
import type { Bench } from "./workbench.tsx";

const FORMATS = ["csv", "json"] as const;
type Format = (typeof FORMATS)[number];

/** One click, unless there is more to fetch. */
export function Downloads({ bench, disabled }: { bench: Bench; disabled: boolean }): VNode {
  const [asked, ask] = useState<Format>();
  const download = (format: Format): void => {
    const gathered = atHand(bench);
    if (goesOn(bench) || bench.table.more || linksToRead(bench, gathered).length > 0) ask(format);
    else save(bench, format, gathered);
  };
  return (
    <>
      {FORMATS.map((format) => (
        <button
          key={format}
          type="button"
          disabled={disabled}
          aria-label={`Download ${format.toUpperCase()}`}
          onClick={() => download(format)}
        >
          ↓ {format.toUpperCase()}
        </button>
      ))}
      {asked && <GatherDialog bench={bench} format={asked} close={() => ask(undefined)} />}
    </>
  );
}

function GatherDialog({ bench, format, close }: { bench: Bench; format: Format; close(): void }): VNode {
  const [gathered, onProgress] = useState(() => atHand(bench));
  const stopper = useRef(new AbortController()).current;
  useEffect(() => () => stopper.abort(), []);
  const finish = (all: Gathered): void => {
    save(bench, format, all);
    close();
  };
  const fetchAll = async ({ maxPages = "1" }: Fields): Promise<void> => {
    if (!(Number(maxPages) >= 1)) throw faultIn("maxPages", "must be at least 1");
    const all = await gather(bench, { maxPages: Number(maxPages), signal: stopper.signal, onProgress });
    if (all.gaps.length > 0) onProgress(all);
    else if (!stopper.signal.aborted) finish(all);
  };
  const { records, pages, gaps } = gathered;
  const unread = linksToRead(bench, gathered).length;
  const hasNext = goesOn(bench);
  return (
    <Dialog title={`Download ${format.toUpperCase()}`} close={close}>
      <div class={gaps.length > 0 ? "notice warn" : "notice"}>
        <p role="status">
          {counted(records.length, "record")} from {counted(pages, "page")}
          {unread > 0 && `, with ${counted(unread, "detail page")} not read`}. {gaps.join(" ")}
        </p>
        <button type="button" onClick={() => finish(gathered)}>
          Download these
        </button>
      </div>
      {(hasNext || unread > 0) && (
        <Form action="Fetch all and download" submit={fetchAll}>
          {hasNext && (
            <Field
              label="Pages of the list, at most"
              name="maxPages"
              type="number"
              value={50}
              hint="The list goes on. One page is fetched each second."
              required
            />
          )}
        </Form>
      )}
    </Dialog>
  );
}

function save({ draft, step }: Bench, format: Format, gathered: Gathered): void {
  const shown = columnsOf(step);
  const columns = shown.map(({ name }) => name);
  const records = withDetails(step, gathered.records, gathered.details, null).map((record) =>
    Object.fromEntries(cellsOf(columns, record).map((cell, at) => [columns[at], cell])),
  );
  const types = Object.fromEntries(step.typed ? shown.map(({ name, type }) => [name, { type }]) : []) as ColumnTypes;
  const flat = splitAmounts({ columns, records }, types);
  const text = format === "csv" ? toCsv(flat.columns, flat.records) : `${JSON.stringify(records, null, 2)}\n`;
  saveFile(`${draft.shortName}.${format}`, new Blob([text]));
}
