// The tabs that list what has happened to a site.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Announcement, Run, Upload, WrapperVersion } from "../../api/types.ts";
import { link } from "../address.ts";
import { saveFile, sitePath } from "../api/client.ts";
import { useList } from "../api/hooks.ts";
import { type Layout, layoutsOf, reviewOf } from "../drift/layout.ts";
import { UseVersion } from "../drift/rollback.tsx";
import { Badge, Rows, When } from "../ui/parts.tsx";
import { Empty, Listed } from "../ui/states.tsx";
import { ago, counted } from "../ui/words.ts";
import type { TabProps } from "./site-view.tsx";
import { isFetched } from "./sites-view.tsx";

const sentence = (text: string | undefined): VNode | null => (text ? <div class="sentence">{text}</div> : null);

export function Runs({ site, version }: TabProps): VNode {
  const list = useList<Run>(`${sitePath(site.name)}/runs`, "runs", {
    version,
    pollMs: () => Boolean(site.status.activeRun) && 1000,
  });
  return (
    <Listed
      list={list}
      empty={
        <Empty title="No runs yet">
          {isFetched(site) ? "Run it now, or wait for its schedule." : "Give it an address in its settings."}
        </Empty>
      }
    >
      {(runs) => (
        <Rows
          items={runs}
          columns={{
            Started: (run) => <When time={run.startedAt ?? run.createdAt} />,
            State: (run) => <Badge state={run.held && !run.published ? "held" : run.state} />,
            Verdict: (run) => (run.repaired ? "repaired" : run.verdict),
            Pages: (run) => (
              <>
                {run.pages}
                {linksOf(run.details, "detail page")}
                {linksOf(run.files, "file")}
              </>
            ),
            Records: (run) => run.records,
            Changes: ({ changes }) =>
              changes && (
                <span class="nowrap">{`${changes.added} added, ${changes.changed} changed, ${changes.removed} removed`}</span>
              ),
            Took: ({ durationMs }) =>
              durationMs !== undefined && <span class="nowrap">{(durationMs / 1000).toFixed(1)} s</span>,
            Note: (run) => sentence(noteOn(run)),
          }}
        />
      )}
    </Listed>
  );
}

/** How a run's detail pages or files stand. */
function linksOf(links: Run["details"], noun: string): VNode | null {
  if (!links) return null;
  const troubles = (["failed", "gone", "held", "pending"] as const).flatMap((state) =>
    links[state] ? `${links[state]} ${state}` : [],
  );
  return <small class="nowrap">{[`${links.fetched} of ${counted(links.due, noun)}`, ...troubles].join(", ")}</small>;
}

function noteOn({ error, reasons, notices = [], cut, waitsUntil }: Run): string | undefined {
  if (waitsUntil) return `It waits for the site, and goes on ${ago(waitsUntil)}.`;
  return error?.message ?? reasons[0] ?? notices[0] ?? (cut && "It did not reach the end of the list.");
}

export function Uploads({ site, version }: TabProps): VNode {
  const [onlyProblems, setOnlyProblems] = useState(false);
  const query = { only: onlyProblems ? "problems" : undefined };
  const list = useList<Upload>(`${sitePath(site.name)}/uploads`, "uploads", { query, version, pollMs: () => 3000 });
  return (
    <>
      <label class="check">
        <input type="checkbox" checked={onlyProblems} onChange={() => setOnlyProblems(!onlyProblems)} /> Only failed,
        blocked and held uploads
      </label>
      <Listed list={list} empty={<Empty title={onlyProblems ? "No upload has a problem" : "No uploads yet"} />}>
        {(uploads) => (
          <Rows
            items={uploads}
            columns={{
              File: ({ key, snapshot }) => <a href={link(["snapshots"], { site: site.name, at: snapshot })}>{key}</a>,
              Fetched: ({ fetchedAt }) => <When time={fetchedAt} />,
              State: ({ state }) => <Badge state={state} />,
              Records: ({ records, snapshot, wrapper }) =>
                records !== undefined && <a href={link([], { snapshot, version: wrapper })}>{records}</a>,
              Cause: ({ reasons }) => sentence(reasons[0]),
            }}
          />
        )}
      </Listed>
    </>
  );
}

export function Wrappers(props: TabProps): VNode {
  const [list, details] = layoutsOf(props.site);
  return (
    <>
      <Versions layout={list} {...props} />
      {details && <h2>Of its detail pages</h2>}
      {details && <Versions layout={details} {...props} />}
    </>
  );
}

function Versions({ site, layout, version: state, changed }: TabProps & { layout: Layout }): VNode {
  const list = useList<WrapperVersion>(`${layout.path}/wrappers`, "wrappers", { version: state });
  const actions = ({ version, state: use, origin, wrapper }: WrapperVersion): VNode => (
    <span class="actions">
      {origin === "repaired" && (
        <a class="button" href={reviewOf(layout, version)}>
          Review
        </a>
      )}
      {use !== "current" && use !== "proposed" && (
        <UseVersion
          layout={layout}
          version={version}
          label={version < (layout.wrapper ?? 0) ? "Roll back to this" : "Use this"}
          done={changed}
        />
      )}
      <button
        type="button"
        onClick={() => saveFile(`${site.name}-${version}.json`, new Blob([JSON.stringify(wrapper, null, 2)]))}
      >
        ↓ JSON
      </button>
    </span>
  );
  return (
    <Listed list={list} empty={<Empty title="No wrapper yet">The first page creates one.</Empty>}>
      {(wrappers) => (
        <Rows
          items={wrappers}
          columns={{
            Version: ({ version }) => version,
            State: ({ state: use }) => <Badge state={use} />,
            Made: ({ origin, createdAt }) => (
              <span class="nowrap">
                {origin} <When time={createdAt} />
              </span>
            ),
            Columns: ({ columns }) => sentence(columns.join(", ")),
            "": actions,
          }}
        />
      )}
    </Listed>
  );
}

export function Events({ site, version }: TabProps): VNode {
  const list = useList<Announcement>(`${sitePath(site.name)}/announcements`, "announcements", { version });
  return (
    <Listed
      list={list}
      empty={<Empty title="Nothing has been announced">Drifts, repairs, recoveries and changes appear here.</Empty>}
    >
      {(items) => (
        <Rows
          items={items}
          columns={{
            When: ({ at }) => <When time={at} />,
            Event: ({ type, detail }) => <Badge state={detail.dismissed ? "dismissed" : type} />,
            Summary: ({ summary }) => sentence(summary),
          }}
        />
      )}
    </Listed>
  );
}
