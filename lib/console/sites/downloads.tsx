import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { withQuery } from "../../client/query.ts";
import { get, saveFile, whenReady } from "../api/client.ts";
import { useLoad } from "../api/hooks.ts";
import { Check, Choice, Dialog, type Fields, Form } from "../ui/forms.tsx";
import { ActionButton, Notices } from "../ui/parts.tsx";

const FORMATS = { "csv-excel": "CSV for Excel", csv: "CSV", json: "JSON", jsonl: "JSON Lines", parquet: "Parquet" };
const JUDGED_RECORDS = 1000;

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
            <TypingWarnings path={path} />
          </Form>
        </Dialog>
      )}
    </>
  );
}

/** Which values would stay text, since a file has no room to say so. */
function TypingWarnings({ path }: { path: string }): VNode {
  const { value } = useLoad([path], () =>
    get<{ warnings?: string[] }>(`${path}/records`, { typed: true, limit: JUDGED_RECORDS }),
  );
  return <Notices notices={value?.warnings ?? []} />;
}
