import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Inspection, Snapshot } from "../../api/types.ts";
import { withQuery } from "../address.ts";
import { call, get } from "../api/client.ts";
import { useLoad } from "../api/hooks.ts";
import { PageFrame } from "../ui/page-frame.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { counted } from "../ui/words.ts";

interface Props {
  title: string;
  site: string;
  /** A wrapper that was given rather than learned has none: then the latest page with records stands in. */
  snapshot?: string;
  version?: number;
}

/** A kept page, with the records that a wrapper version finds on it. */
export function KeptPage({ title, site, snapshot, version }: Props): VNode {
  const state = useLoad([snapshot, version], async () => {
    const id = snapshot ?? (await latestExtracted(site));
    return id ? call<Inspection>("POST", withQuery("/v1/inspect", { snapshot: id, version })) : null;
  });
  const records = useMemo(() => state.value?.locations.flatMap(({ elements }) => elements), [state.value]);
  return (
    <section class="card pane" aria-label={title}>
      <header>
        <strong>{title}</strong>
        <span class="muted hint">
          {state.value && counted(state.value.records.length, "record")}
          {state.value && version && ` by version ${version}`}
        </span>
      </header>
      <Loaded state={state}>
        {(page) =>
          page ? (
            <PageFrame title={title} html={page.html} records={records} />
          ) : (
            <Empty title="No earlier page is kept" />
          )
        }
      </Loaded>
    </section>
  );
}

async function latestExtracted(site: string): Promise<string | undefined> {
  const { snapshots } = await get<{ snapshots: Snapshot[] }>("/v1/snapshots", { site, limit: 200 });
  return snapshots.find(({ state }) => state === "extracted")?.id;
}
