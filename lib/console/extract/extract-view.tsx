import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Address } from "../address.ts";
import { useLoad } from "../api/hooks.ts";
import { Heading } from "../ui/parts.tsx";
import { Loaded } from "../ui/states.tsx";
import { openFile, type Source, sourceAt } from "./source.ts";
import { Start } from "./start.tsx";
import { Workbench } from "./workbench.tsx";

export function ExtractView({ query }: { query: Address["query"] }): VNode {
  const isDragging = useFileDrop();
  const source = sourceAt(query);
  const { example, file, url, snapshot, n } = query;
  return (
    <div class={isDragging ? "extract dragging" : "extract"}>
      {source ? (
        <Inspected key={[example, file, url, snapshot, n].join()} source={source} query={query} />
      ) : (
        <Start url={url} lostFile={file} />
      )}
    </div>
  );
}

function Inspected({ source, query }: { source: Source; query: Address["query"] }): VNode {
  const { schema, collection, version } = query;
  const grid = query.view === "grid" || undefined;
  const state = useLoad([schema, collection, version, grid], () =>
    source.inspect({ schema, collection, version, grid }),
  );
  return (
    <>
      {!state.value && <Heading title={source.name} up={{ name: "Another page", href: "#/" }} />}
      <Loaded state={state}>
        {(inspection) => <Workbench source={source} inspection={inspection} query={query} pending={state.pending} />}
      </Loaded>
    </>
  );
}

function useFileDrop(): boolean {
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
      openFile(file);
    };
    addEventListener("dragover", over, { signal });
    addEventListener("dragleave", (event) => event.relatedTarget || setDragging(false), { signal });
    addEventListener("drop", drop, { signal });
    return () => listeners.abort();
  }, []);
  return isDragging;
}
