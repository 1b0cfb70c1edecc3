import type { VNode } from "preact";
import type { Site } from "../../api/types.ts";
import { link } from "../address.ts";
import { call, sitePath } from "../api/client.ts";
import { useList } from "../api/hooks.ts";
import { Examples } from "../extract/start.tsx";
import { ActionButton, Badge, Heading, Rows, When } from "../ui/parts.tsx";
import { Empty, Listed } from "../ui/states.tsx";
import { counted, hostOf } from "../ui/words.ts";
import { Health, needsAttention } from "./concerns.tsx";
import { Counts } from "./counts.tsx";

export const isFetched = ({ url, urlsFrom }: Site): boolean => (url ?? urlsFrom) !== undefined;

export const refreshMs = (sites: Site[]): number =>
  sites.some(({ status }) => status.activeRun || status.updating) ? 1000 : 5000;

export function SitesView(): VNode {
  const list = useList<Site>("/v1/sites", "sites", { query: { limit: 200 }, pollMs: refreshMs });
  const sites = list.value ?? [];
  const troubled = sites.filter(needsAttention);
  const about = `${counted(sites.length, "site")}${list.more ? " so far" : ""}, ${troubled.length || "none"} in need of attention`;
  const empty = (
    <>
      <Empty title="No sites yet">Save a page as a site, or drop pages into a folder of the inbox.</Empty>
      <Examples />
    </>
  );
  return (
    <div class="page">
      <Heading title="Sites" about={sites.length > 0 && about}>
        <a class="button primary" href="#/">
          Add a site
        </a>
      </Heading>
      <Listed list={list} empty={empty}>
        {() => (
          <Rows
            items={[...troubled, ...sites.filter((site) => !needsAttention(site))]}
            columns={{
              Site: ({ name, url, urlsFrom }) => (
                <>
                  <a class="name" href={link(["sites", name])}>
                    {name}
                  </a>
                  <small>{hostOf([url].flat()[0]) ?? (urlsFrom ? "listed addresses" : "uploads")}</small>
                </>
              ),
              Health: (site) => (
                <>
                  <Health site={site} />
                  {site.status.notices.slice(0, 1).map((notice) => (
                    <small key={notice} class="roomy" title={site.status.notices.join("\n")}>
                      {notice}
                    </small>
                  ))}
                </>
              ),
              Records: ({ status }) => <Counts status={status} />,
              "Last run": ({ status }) =>
                status.activeRun ? <Badge state="running" /> : <When time={status.lastRun?.finishedAt} />,
              "Next run": ({ status }) => <When time={status.nextRunAt} />,
              "": (site) => (
                <span class="actions">
                  <NextStep site={site} done={list.reload} />
                </span>
              ),
            }}
          />
        )}
      </Listed>
    </div>
  );
}

function NextStep({ site, done }: { site: Site; done(): void }): VNode | null {
  if (!site.status.drift && !site.status.details?.drift)
    return site.paused ? <PauseOrResume site={site} done={done} /> : <RunNow site={site} done={done} />;
  return (
    <a class="button" href={link(["sites", site.name, "drift"])}>
      Review drift
    </a>
  );
}

export function RunNow({ site, done, primary }: { site: Site; done(): void; primary?: boolean }): VNode | null {
  if (!isFetched(site)) return null;
  return (
    <ActionButton
      primary={primary}
      disabled={Boolean(site.status.activeRun)}
      work={() => call("POST", `${sitePath(site.name)}/runs`).then(done)}
    >
      Run now
    </ActionButton>
  );
}

export function PauseOrResume({ site, done }: { site: Site; done(): void }): VNode | null {
  const { name, schedule, crawl, paused, declared } = site;
  if (declared || !(paused || schedule || crawl?.schedule)) return null;
  return (
    <ActionButton work={() => call("PATCH", sitePath(name), { paused: !paused }).then(done)}>
      {paused ? "Resume" : "Pause"}
    </ActionButton>
  );
}
