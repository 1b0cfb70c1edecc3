import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { cellsOf } from "../../format/cell.ts";
import { toCsv } from "../../format/csv.ts";
import { faultIn, saveFile } from "../api/client.ts";
import { Dialog, Field, type Fields, Form } from "../ui/forms.tsx";
import { counted } from "../ui/words.ts";
import { type Gathered, gatherPages, isFetchable } from "./gather.ts";
import type { Bench } from "./workbench.tsx";

const FORMATS = ["csv", "json"] as const;
type Format = (typeof FORMATS)[number];

/** One click, unless there is more to fetch. */
export function Downloads({ bench, disabled }: { bench: Bench; disabled: boolean }): VNode {
  const [asked, ask] = useState<Format>();
  const { table } = bench;
  const download = (format: Format): void =>
    isFetchable(table.next) ? ask(format) : save(bench, format, table.typed ?? table.records);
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
  const [progress, setProgress] = useState<Gathered>();
  const stopper = useRef(new AbortController()).current;
  useEffect(() => () => stopper.abort(), []);
  const finish = (records: object[]): void => {
    save(bench, format, records);
    close();
  };
  const gather = async ({ maxPages }: Fields): Promise<void> => {
    if (!(Number(maxPages) >= 1)) throw faultIn("maxPages", "must be at least 1");
    const gathered = await gatherPages(bench, {
      maxPages: Number(maxPages),
      signal: stopper.signal,
      onProgress: setProgress,
    });
    if (gathered.cut) setProgress(gathered);
    else if (!stopper.signal.aborted) finish(gathered.records);
  };
  const { records, pages, cut } = progress ?? { records: bench.table.typed ?? bench.table.records, pages: 1 };
  return (
    <Dialog title={`Download ${format.toUpperCase()}`} close={close}>
      <div class={cut ? "notice warn" : "notice"}>
        <p role="status">
          {counted(records.length, "record")} from {counted(pages, "page")}. {cut ?? "The list goes on."}
        </p>
        <button type="button" onClick={() => finish(records)}>
          Download these
        </button>
      </div>
      <Form inline action="Fetch all and download" submit={gather}>
        <Field label="Pages, at most" name="maxPages" type="number" value={50} required />
      </Form>
    </Dialog>
  );
}

function save({ draft, step: { order } }: Bench, format: Format, records: object[]): void {
  const inOrder = (record: object): object =>
    Object.fromEntries(cellsOf(order, record).map((cell, at) => [order[at], cell]));
  const text = format === "csv" ? toCsv(order, records) : `${JSON.stringify(records.map(inOrder), null, 2)}\n`;
  saveFile(`${draft.shortName}.${format}`, new Blob([text]));
}
