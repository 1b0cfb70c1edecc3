import type { VNode } from "preact";
import type { Extraction, Snapshot, WrapperVersion } from "../../api/types.ts";
import { call, get } from "../api/client.ts";
import { useLoad } from "../api/hooks.ts";
import { getSource } from "../api/pages.ts";
import { Confirm } from "../ui/forms.tsx";
import { Loaded } from "../ui/states.tsx";
import { counted, listed } from "../ui/words.ts";
import type { Layout } from "./layout.ts";

interface Props {
  layout: Layout;
  version: number;
  /** The page to try it on. By default the site's latest list page. */
  snapshot?: string;
  label: string;
  done(): void;
}

/** Puts a stored wrapper version into use, after saying what that will do. */
export function UseVersion({ label, done, ...props }: Props): VNode {
  const { layout, version } = props;
  const isBack = version < (layout.wrapper ?? 0);
  return (
    <Confirm
      label={label}
      title={isBack ? `Roll back to version ${version}?` : `Use version ${version}?`}
      action={isBack ? "Roll back" : "Use it"}
      work={() => call("PUT", `${layout.path}/wrapper`, { version }).then(done)}
    >
      <p>
        Version {version} comes into use, and the kept pages are read again with it.
        {isBack && " The records that later versions gave are withdrawn, and their repairs are not made again unasked."}{" "}
        Nothing is deleted, so you can change back.
      </p>
      <Consequences {...props} />
    </Confirm>
  );
}

function Consequences({ layout, version, snapshot }: Pick<Props, "layout" | "version" | "snapshot">): VNode {
  const state = useLoad([version], async () => {
    const { wrapper, columns } = await get<WrapperVersion>(`${layout.path}/wrappers/${version}`);
    const id = snapshot ?? (await latestListPage(layout));
    const source = id && (await getSource({ snapshot: id }));
    const trial = source ? await call<Extraction>("POST", "/v1/extract", { ...source.page, wrapper }) : undefined;
    const present = layout.wrapper ? await get<WrapperVersion>(`${layout.path}/wrappers/${layout.wrapper}`) : undefined;
    return { columns: columns.join() === present?.columns.join() ? undefined : columns, trial };
  });
  return (
    <Loaded state={state}>
      {({ columns, trial }) => (
        <>
          {columns && <p>The columns will be {listed(columns)}.</p>}
          {trial?.verdict?.status === "drifted" && (
            <p class="notice warn">
              It does not fit the latest page, which will be held back as drifted. {trial.verdict.reasons[0]}
            </p>
          )}
          {trial && ["unchanged", "cosmetic"].includes(trial.verdict?.status ?? "") && (
            <p class="notice good">
              It fits the latest page, and finds {counted(trial.records.length, "record")} there.
            </p>
          )}
        </>
      )}
    </Loaded>
  );
}

async function latestListPage({ site, isDetails }: Layout): Promise<string | undefined> {
  if (isDetails) return undefined;
  const { snapshots } = await get<{ snapshots: Snapshot[] }>("/v1/snapshots", { site });
  return snapshots.find(({ state }) => state === "extracted" || state === "held")?.id;
}
