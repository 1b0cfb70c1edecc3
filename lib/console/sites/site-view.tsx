import type { VNode } from "preact";
import type { Site } from "../../api/types.ts";
import { link } from "../address.ts";
import { call, get, sitePath } from "../api/client.ts";
import { useLoad } from "../api/hooks.ts";
import { layoutsOf, reviewOf } from "../drift/layout.ts";
import { Confirm } from "../ui/forms.tsx";
import { Badge, Facts, Heading, Notices, Outside, Tabs, When } from "../ui/parts.tsx";
import { Loaded } from "../ui/states.tsx";
import { ChangeList } from "./changes.tsx";
import { Columns } from "./columns.tsx";
import { Health } from "./concerns.tsx";
import { Counts } from "./counts.tsx";
import { Events, Runs, Uploads, Wrappers } from "./history.tsx";
import { Notifications } from "./notifications.tsx";
import { Records } from "./records.tsx";
import { Settings } from "./settings.tsx";
import { isFetched, PauseOrResume, RunNow, refreshMs } from "./sites-view.tsx";
import { UploadPages } from "./upload-pages.tsx";

export interface TabProps {
  site: Site;
  /** Changes whenever what a tab shows may have. */
  version: string;
  changed(): void;
}

const TABS: Record<string, (props: TabProps) => VNode> = {
  records: Records,
  columns: Columns,
  runs: Runs,
  changes: ({ site, version }) => <ChangeList path={sitePath(site.name)} version={version} />,
  uploads: Uploads,
  wrappers: Wrappers,
  events: Events,
  notifications: Notifications,
  settings: Settings,
};

export function SiteView({ name, tab = "records" }: { name: string; tab?: string }): VNode {
  const state = useLoad(
    [name],
    () => get<Site>(sitePath(name)),
    (site) => refreshMs([site]),
  );
  const Tab = TABS[tab] ?? Records;
  return (
    <div class="page">
      <Loaded state={state}>
        {(site) => (
          <>
            <Summary site={site} changed={state.reload} />
            <Tabs names={Object.keys(TABS)} current={tab} href={(each) => link(["sites", name, each])} />
            <Tab
              site={site}
              version={JSON.stringify({ ...site.status, nextRunAt: undefined })}
              changed={state.reload}
            />
          </>
        )}
      </Loaded>
    </div>
  );
}

function Summary({ site, changed }: Omit<TabProps, "version">): VNode {
  const { name, schedule, paused, declared, status } = site;
  const [url] = [site.url].flat();
  const title = (
    <>
      {name} <Health site={site} />
    </>
  );
  return (
    <>
      <Heading
        title={title}
        about={
          url ? <Outside url={url} /> : `Its ${site.urlsFrom ? "addresses are listed elsewhere" : "pages are uploaded"}`
        }
        up={{ name: "Sites", href: "#/sites" }}
      >
        <a class="button" href={link(["archive", name])}>
          Archive
        </a>
        {!isFetched(site) && <UploadPages site={name} />}
        <PauseOrResume site={site} done={changed} />
        <RunNow site={site} done={changed} primary />
      </Heading>
      {layoutsOf(site).map(
        (layout) =>
          layout.drift && (
            <div key={layout.path} class="notice warn">
              <p>
                <strong>
                  {layout.isDetails ? "The detail pages drifted, and their values" : "The layout drifted, and records"}{" "}
                  are held back.
                </strong>{" "}
                {layout.drift.reasons[0]}
              </p>
              <a class="button primary" href={reviewOf(layout)}>
                Review drift
              </a>
            </div>
          ),
      )}
      {!status.drift && status.lastRun?.error && (
        <p class="notice bad">
          <span>
            <strong>The last run failed.</strong> {status.lastRun.error.message}
          </span>
        </p>
      )}
      {paused && declared && <p class="notice">The stack declares this site as paused, so it is resumed there.</p>}
      {status.uploadProblems && !status.drift && (
        <div class="notice bad">
          <p>
            <strong>{status.uploadProblems.key} gave no records.</strong> {status.uploadProblems.reason}
          </p>
          <a class="button" href={link(["sites", name, "uploads"])}>
            See the uploads
          </a>
        </div>
      )}
      <Notices notices={status.notices} />
      {status.source && !declared && (
        <div class="actions">
          <Confirm
            label="Drop the browser"
            title="Read its JSON request instead?"
            action="Read it from now on"
            work={() => call("PATCH", sitePath(name), { request: null, ...status.source, render: null }).then(changed)}
          >
            <p>
              All the records of the last run came from {status.source.url}. The site will fetch that in place of its
              page, with no browser. Its next run takes this as a change of layout, which may need your review.
            </p>
          </Confirm>
        </div>
      )}
      {isFetched(site) && (
        <Facts
          facts={{
            Records: <Counts status={status} />,
            "Last run": status.activeRun ? <Badge state="running" /> : <When time={status.lastRun?.finishedAt} />,
            "Next run": <When time={status.nextRunAt} />,
            Schedule: schedule,
            ...(site.dataset && { Dataset: <a href={link(["datasets", site.dataset])}>{site.dataset}</a> }),
            Wrapper: status.wrapper && `version ${status.wrapper}`,
          }}
        />
      )}
    </>
  );
}
