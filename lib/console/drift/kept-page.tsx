import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Inspection, Wrapper } from "../../api/types.ts";
import { call } from "../api/client.ts";
import { useLoad } from "../api/hooks.ts";
import { PageFrame } from "../ui/page-frame.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { counted } from "../ui/words.ts";

interface Props {
  title: string;
  snapshot?: string;
  /** A stored version, or a wrapper that is only proposed. */
  wrapperOf: { version?: number; wrapper?: Wrapper };
}

/** A kept page, with the records that a wrapper finds on it. */
export function KeptPage({ title, snapshot, wrapperOf }: Props): VNode {
  const { version } = wrapperOf;
  const state = useLoad([snapshot, version], async () =>
    snapshot ? call<Inspection>("POST", "/v1/inspect", { snapshot, ...wrapperOf }) : null,
  );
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
            <Empty title="No page that it read is kept" />
          )
        }
      </Loaded>
    </section>
  );
}
