import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { withQuery } from "../../client/query.ts";
import { saveFile, whenReady } from "../api/client.ts";
import { Check, Choice, Dialog, type Fields, Form } from "../ui/forms.tsx";
import { ActionButton } from "../ui/parts.tsx";

const FORMATS = { "csv-excel": "CSV for Excel", csv: "CSV", json: "JSON", jsonl: "JSON Lines", parquet: "Parquet" };

/** All records of the site or the dataset at `path`. */
export function RecordDownloads({ path, name }: { path: string; name: string }): VNode {
  const [isChoosing, setChoosing] = useState(false);
  const close = (): void => setChoosing(false);
  const download = async ({ format = "csv", typed }: Fields): Promise<void> => {
    const file = await whenReady(withQuery(`${path}/records`, { format, typed: Boolean(typed) }));
    saveFile(`${name}.${format.replace("-excel", "")}`, await file.blob());
  };
  return (
    <>
      <ActionButton work={() => download({})}>↓ CSV</ActionButton>
      <button type="button" onClick={() => setChoosing(true)}>
        ↓ Other…
      </button>
      {isChoosing && (
        <Dialog title="Download all records" close={close}>
          <Form action="Download" submit={(fields) => download(fields).then(close)}>
            <Choice label="Format" name="format" options={FORMATS} />
            <Check label="Numbers, amounts and dates parsed" name="typed" checked />
          </Form>
        </Dialog>
      )}
    </>
  );
}
