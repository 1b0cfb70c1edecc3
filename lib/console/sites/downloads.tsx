import type { VNode } from "preact";
import { saveFile, whenReady } from "../api/client.ts";
import { ActionButton } from "../ui/parts.tsx";

/** All records of a site. */
export function RecordDownloads({ path, name }: { path: string; name: string }): VNode {
  const download = async (format: string): Promise<void> =>
    saveFile(`${name}.${format}`, await (await whenReady(`${path}/records?format=${format}`)).blob());
  return (
    <>
      {["csv", "json", "jsonl"].map((format) => (
        <ActionButton key={format} work={() => download(format)}>
          ↓ {format.toUpperCase()}
        </ActionButton>
      ))}
    </>
  );
}
