import type { VNode } from "preact";
import type { Site } from "../../api/types.ts";
import { link } from "../address.ts";
import { call, get, sitePath } from "../api/client.ts";
import { useLoad } from "../api/hooks.ts";
import { ActionButton, Badge, Facts, Heading, Outside, Tabs, When } from "../ui/parts.tsx";
import { Loaded } from "../ui/states.tsx";
import { Counts } from "./counts.tsx";
import { Changes, Events, Runs, Uploads, Wrappers } from "./history.tsx";
import { Records } from "./records.tsx";
import { Settings } from "./settings.tsx";
import { RunNow, refreshMs } from "./sites-view.tsx";

export interface TabProps {
  site: Site;
  /** Changes whenever what a tab shows may have. */
  version: string;
  changed(): void;
}

const TABS: Record<string, (props: TabProps) => VNode> = {
  records: Records,
  runs: Runs,
  changes: Changes,
  uploads: Uploads,
  wrappers: Wrappers,
  events: Events,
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
              version={JSON.stringify([
                site.status.lastRun,
                site.status.activeRun,
                site.status.wrapper,
                site.status.proposal,
                site.status.notices,
              ])}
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
      {name} <Badge state={status.health} />
    </>
  );
  return (
    <>
      <Heading
        title={title}
        about={url ? <Outside url={url} /> : "Its pages are uploaded"}
        up={{ name: "Sites", href: "#/sites" }}
      >
        <a class="button" href={link(["archive", name])}>
          Archive
        </a>
        {schedule && !declared && (
          <ActionButton work={() => call("PATCH", sitePath(name), { paused: !paused }).then(changed)}>
            {paused ? "Resume" : "Pause"}
          </ActionButton>
        )}
        <RunNow site={site} done={changed} primary />
      </Heading>
      {status.drift && (
        <div class="notice warn">
          <p>
            <strong>The layout drifted, and records are held back.</strong> {status.drift.reasons[0]}
          </p>
          <a class="button primary" href={link(["sites", name, "drift"])}>
            Review drift
          </a>
        </div>
      )}
      {!status.drift && status.lastRun?.error && (
        <p class="notice bad">
          <span>
            <strong>The last run failed.</strong> {status.lastRun.error.message}
          </span>
        </p>
      )}
      {status.notices.length > 0 && (
        <ul class="notice reasons" aria-label="Notices">
          {status.notices.map((notice) => (
            <li key={notice}>{notice}</li>
          ))}
        </ul>
      )}
      {url && (
        <Facts
          facts={{
            Records: <Counts status={status} />,
            "Last run": status.activeRun ? <Badge state="running" /> : <When time={status.lastRun?.finishedAt} />,
            "Next run": <When time={status.nextRunAt} />,
            Schedule: schedule,
            Wrapper: status.wrapper && `version ${status.wrapper}`,
          }}
        />
      )}
    </>
  );
}
