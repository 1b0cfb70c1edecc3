import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { RepairPreview, Site } from "../../api/types.ts";
import { go, link } from "../address.ts";
import { call, get, sitePath } from "../api/client.ts";
import { useLoad } from "../api/hooks.ts";
import { ActionButton, Heading } from "../ui/parts.tsx";
import { RecordTable } from "../ui/record-table.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { GridDifference } from "./grid-difference.tsx";
import { KeptPage } from "./kept-page.tsx";
import { type Corrections, MappingTable } from "./mapping-table.tsx";

export function DriftView({ name, version }: { name: string; version?: string }): VNode {
  const state = useLoad([name], () => get<Site>(sitePath(name)));
  const nothing = (
    <Empty title="Nothing to review">
      The pages of <a href={link(["sites", name])}>{name}</a> fit its wrapper.
    </Empty>
  );
  return (
    <div class="page">
      <Loaded state={state}>
        {(site) =>
          version || site.status.drift || site.status.proposal ? (
            <Review site={site} version={version ? Number(version) : undefined} />
          ) : (
            nothing
          )
        }
      </Loaded>
    </div>
  );
}

function Review({ site, version }: { site: Site; version?: number }): VNode {
  const [mapping, setMapping] = useState<Corrections>({});
  const state = useLoad([mapping], () =>
    call<RepairPreview>("POST", `${sitePath(site.name)}/repair-preview`, { version, mapping }),
  );
  return (
    <Loaded state={state}>
      {(preview) => {
        const { before, after, verdict, repair, sample } = preview;
        return (
          <>
            <Heading
              title="Drift review"
              about={`The page no longer fitted wrapper version ${before.version}.`}
              up={{ name: site.name, href: link(["sites", site.name]) }}
            >
              <Decision site={site} preview={preview} mapping={mapping} pending={state.pending} />
            </Heading>
            <ul class="notice warn reasons">
              {verdict.reasons.map((reason) => (
                <li key={reason}>{reason}</li>
              ))}
            </ul>
            <div class="split even">
              <KeptPage title="Before" snapshot={before.snapshot} version={before.version} site={site.name} />
              <KeptPage title="After" snapshot={after.snapshot} version={preview.corrects} site={site.name} />
            </div>
            <h2>Column mapping</h2>
            <p class="muted">{repair.confident ? "The repair is confident." : repair.reasons.join(" ")}</p>
            {repair.wrapper && <MappingTable repair={repair} corrections={mapping} correct={setMapping} />}
            {sample && (
              <>
                <h2>Records with this mapping</h2>
                <div class="card pane short" aria-busy={state.pending}>
                  <RecordTable
                    columns={sample.columns.map((column) => ({ source: column, name: column }))}
                    records={sample.records}
                  />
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
  site: Site;
  preview: RepairPreview;
  mapping: Corrections;
  pending: boolean;
}

function Decision({ site, preview: { rollsBackTo, corrects, repair }, mapping, pending }: DecisionProps): VNode {
  const path = sitePath(site.name);
  const isCorrected = Object.keys(mapping).length > 0;
  const isInUse = corrects !== undefined && corrects === site.status.wrapper;
  const decide = (method: string, part: string, body?: object) => () =>
    call(method, path + part, body).then(() => go(["sites", site.name, "wrappers"]));
  const approval = isCorrected || corrects === undefined ? { version: corrects, mapping } : { version: corrects };
  return (
    <>
      {site.status.drift && <ActionButton work={decide("DELETE", "/drift")}>Dismiss</ActionButton>}
      {isInUse && rollsBackTo && (
        <ActionButton work={decide("PUT", "/wrapper", { version: rollsBackTo })}>
          Roll back to version {rollsBackTo}
        </ActionButton>
      )}
      <ActionButton
        primary
        disabled={pending || !repair.wrapper || (isInUse && !isCorrected)}
        work={decide("PUT", "/wrapper", approval)}
      >
        {isCorrected ? "Approve with corrections" : isInUse ? "In use" : "Approve"}
      </ActionButton>
    </>
  );
}
