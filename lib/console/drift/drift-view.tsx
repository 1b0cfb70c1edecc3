import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { RepairPreview, Site } from "../../api/types.ts";
import { go, link } from "../address.ts";
import { call, get, sitePath } from "../api/client.ts";
import { useLoad } from "../api/hooks.ts";
import { Confirm } from "../ui/forms.tsx";
import { ActionButton, Heading } from "../ui/parts.tsx";
import { RecordTable } from "../ui/record-table.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { GridDifference } from "./grid-difference.tsx";
import { KeptPage } from "./kept-page.tsx";
import { type Layout, layoutsOf } from "./layout.ts";
import { type Corrections, MappingTable } from "./mapping-table.tsx";
import { UseVersion } from "./rollback.tsx";

export function DriftView({ name, version, of }: { name: string; version?: string; of?: string }): VNode {
  const state = useLoad([name], async () => {
    const [list, details] = layoutsOf(await get<Site>(sitePath(name)));
    const onlyDetailsDrifted = !version && !list.drift && details?.drift;
    return (of === "details" || onlyDetailsDrifted ? details : undefined) ?? list;
  });
  return (
    <div class="page">
      <Loaded state={state}>
        {(layout) =>
          version || layout.drift || layout.proposal ? (
            <Review layout={layout} version={version ? Number(version) : undefined} />
          ) : (
            <Empty title="Nothing to review">
              No drift of <a href={link(["sites", name])}>{name}</a> waits for a decision.
            </Empty>
          )
        }
      </Loaded>
    </div>
  );
}

function Review({ layout, version }: { layout: Layout; version?: number }): VNode {
  const [mapping, setMapping] = useState<Corrections>({});
  const state = useLoad([mapping], () =>
    call<RepairPreview>("POST", `${layout.path}/repair-preview`, { version, mapping }),
  );
  return (
    <Loaded state={state}>
      {(preview) => {
        const { before, after, verdict, repair, sample } = preview;
        return (
          <>
            <Heading
              title={layout.isDetails ? "Drift review of the detail pages" : "Drift review"}
              about={`The page no longer fitted wrapper version ${before.version}.`}
              up={{ name: layout.site, href: link(["sites", layout.site]) }}
            >
              <Decision
                layout={layout}
                preview={preview}
                mapping={mapping}
                pending={state.pending || Boolean(state.error)}
              />
            </Heading>
            <ul class="notice warn reasons">
              {verdict.reasons.map((reason) => (
                <li key={reason}>{reason}</li>
              ))}
            </ul>
            <div class="split even">
              <KeptPage title="Before" snapshot={before.snapshot} wrapperOf={{ version: before.version }} />
              <KeptPage title="After" snapshot={after.snapshot} wrapperOf={{ wrapper: repair.wrapper }} />
            </div>
            <h2>Column mapping</h2>
            <p class="muted">{repair.confident ? "The repair is confident." : repair.reasons.join(" ")}</p>
            {repair.wrapper && <MappingTable repair={repair} corrections={mapping} correct={setMapping} />}
            {sample && (
              <>
                <h2>Records with this mapping</h2>
                <div class="card pane short" aria-busy={state.pending}>
                  <RecordTable columns={sample.columns.map((column) => ({ name: column }))} records={sample.records} />
                </div>
              </>
            )}
            <h2>Difference of the grids</h2>
            <GridDifference diff={verdict.diff} />
          </>
        );
      }}
    </Loaded>
  );
}

interface DecisionProps {
  layout: Layout;
  preview: RepairPreview;
  mapping: Corrections;
  /** The preview is not yet that of this mapping. */
  pending: boolean;
}

function Decision({ layout, preview, mapping, pending }: DecisionProps): VNode {
  const { rollsBackTo, corrects, repair, after } = preview;
  const isCorrected = Object.keys(mapping).length > 0;
  const isInUse = corrects !== undefined && corrects === layout.wrapper;
  const done = (): void => go(["sites", layout.site, "wrappers"]);
  const approval = isCorrected || corrects === undefined ? { version: corrects, mapping } : { version: corrects };
  return (
    <>
      {layout.drift && (
        <Confirm
          label="Dismiss"
          title="Dismiss this drift?"
          action="Dismiss it"
          work={() => call("DELETE", `${layout.path}/drift`).then(done)}
        >
          <p>
            This is for a stray page, such as a wrong file. It repairs nothing: version {layout.wrapper} stays in use,
            any proposed repair is set aside, and the pages that did not fit stay held back and give no records.
          </p>
          <p>If the site has really changed, its next page raises the drift again.</p>
        </Confirm>
      )}
      {isInUse && rollsBackTo && (
        <UseVersion
          layout={layout}
          version={rollsBackTo}
          snapshot={layout.isDetails ? after.snapshot : undefined}
          label={`Roll back to version ${rollsBackTo}`}
          done={done}
        />
      )}
      <ActionButton
        primary
        disabled={pending || !repair.wrapper || (isInUse && !isCorrected)}
        work={() => call("PUT", `${layout.path}/wrapper`, approval).then(done)}
      >
        {isCorrected ? "Approve with corrections" : isInUse ? "In use" : "Approve"}
      </ActionButton>
    </>
  );
}
