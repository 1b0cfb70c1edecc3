import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Address } from "../address.ts";
import { useAction, useLoad } from "../api/hooks.ts";
import { Toast } from "../ui/parts.tsx";
import { Loaded } from "../ui/states.tsx";
import { draftAt, openFile } from "./source.ts";
import { Start } from "./start.tsx";
import { Workbench } from "./workbench.tsx";

interface Props {
  query: Address["query"];
  onFile(file: File): void;
}

export function ExtractView({ query }: Pick<Props, "query">): VNode {
  const opening = useAction(openFile);
  const isDragging = useFileDrop(opening.run);
  const { example, snapshot, version, draft } = query;
  return (
    <div class={isDragging ? "extract dragging" : "extract"}>
      <Opened key={[example, snapshot, version, draft].join()} query={query} onFile={opening.run} />
      {opening.busy && <p class="toast waiting">Reading the file…</p>}
      <Toast error={opening.error} />
    </div>
  );
}

function Opened({ query, onFile }: Props): VNode {
  const state = useLoad([], async () => (await draftAt(query)) ?? null);
  return (
    <Loaded state={state}>
      {(found) =>
        found ? (
          <Workbench {...found} query={query} onFile={onFile} />
        ) : (
          <Start key={query.url} url={query.url} lostFile={query.file} onFile={onFile} />
        )
      }
    </Loaded>
  );
}

function useFileDrop(onFile: Props["onFile"]): boolean {
  const [isDragging, setDragging] = useState(false);
  useEffect(() => {
    const listeners = new AbortController();
    const { signal } = listeners;
    const over = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setDragging(true);
    };
    const drop = (event: DragEvent): void => {
      const file = event.dataTransfer?.files[0];
      setDragging(false);
      if (!file) return;
      event.preventDefault();
      onFile(file);
    };
    addEventListener("dragover", over, { signal });
    addEventListener("dragleave", (event) => event.relatedTarget || setDragging(false), { signal });
    addEventListener("drop", drop, { signal });
    return () => listeners.abort();
  }, []);
  return isDragging;
}
