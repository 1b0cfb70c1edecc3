import type { VNode } from "preact";
import type { Capture, Crawl, Skip } from "../../api/types.ts";
import { type Address, link } from "../address.ts";
import { call, get, sitePath, whenReady } from "../api/client.ts";
import { useList, useLoad } from "../api/hooks.ts";
import { ActionButton, Badge, Facts, Heading, Rows, Tabs } from "../ui/parts.tsx";
import { Empty, Listed, Loaded } from "../ui/states.tsx";
import { ago, size } from "../ui/words.ts";
import { isUnderWay, stateOf } from "./archive-view.tsx";
import { CrawlReplay, replayAt } from "./replay.tsx";
import { SiteMap } from "./site-map.tsx";

const EXPORTS = { xtm: "XTM", warc: "WARC", wacz: "WACZ" };

export function CrawlView({ site, id, query }: { site: string; id: string; query: Address["query"] }): VNode {
  const path = `${sitePath(site)}/crawls/${encodeURIComponent(id)}`;
  const state = useLoad(
    [path],
    () => get<Crawl>(path),
    (crawl) => isUnderWay(crawl) && 1000,
  );
  const download = async (format: string): Promise<void> =>
    location.assign((await (await whenReady(`${path}/exports/${format}`)).json()).url);
  const act = (action: string) => () => call("POST", `${path}/${action}`).then(state.reload);
  return (
    <div class="page">
      <Loaded state={state}>
        {(crawl) => {
          const tab = query.tab ?? (crawl.state === "done" ? "replay" : "captures");
          const replayOf = (url: string): string => replayAt(crawl, url);
          const version = [crawl.state, crawl.pages, crawl.resources, crawl.skipped];
          return (
            <>
              <Heading
                title={
                  <>
                    {crawl.url} <Badge state={stateOf(crawl)} />
                  </>
                }
                about={crawl.stoppedBy && `Its budget of ${crawl.stoppedBy} ran out.`}
                up={{ name: `Archive of ${site}`, href: link(["archive", site]) }}
              >
                {isUnderWay(crawl) && <ActionButton work={act("cancel")}>Stop</ActionButton>}
                {(crawl.state === "cancelled" ||
                  crawl.state === "failed" ||
                  (crawl.state === "done" && Boolean(crawl.retryable))) && (
                  <ActionButton work={act("resume")}>Resume</ActionButton>
                )}
                {Object.entries(crawl.pages > 0 ? EXPORTS : {}).map(([format, name]) => (
                  <ActionButton key={format} disabled={isUnderWay(crawl)} work={() => download(format)}>
                    ↓ {name}
                  </ActionButton>
                ))}
              </Heading>
              {crawl.error && <p class="notice bad">{crawl.error}</p>}
              {crawl.pause && (
                <p class="notice warn" role="status">
                  {crawl.pause.cause}{" "}
                  {stateOf(crawl) === "waiting"
                    ? `The crawl goes on ${ago(crawl.pause.until)}.`
                    : "It is being tried again."}
                </p>
              )}
              {isUnderWay(crawl) && (
                <progress
                  aria-label="Progress"
                  value={crawl.pages + crawl.resources}
                  max={crawl.pages + crawl.resources + crawl.pending || 1}
                />
              )}
              <Facts
                facts={{
                  Pages: crawl.pages,
                  "Files and redirects": crawl.resources,
                  [isUnderWay(crawl) ? "To fetch" : "Not fetched"]: crawl.pending,
                  Skipped: crawl.skipped,
                  Depth: crawl.depth,
                  Size: size(crawl.bytes),
                }}
              />
              <Tabs
                names={["replay", "map", "captures", "skipped"]}
                current={tab}
                href={(name) => link(["archive", site, id], { tab: name })}
              />
              {tab === "replay" && (
                <CrawlReplay key={crawl.state} crawl={crawl} url={query.url ?? crawl.url} framing={query.framing} />
              )}
              {tab === "map" && <SiteMap path={`${path}/graph`} version={version} replayAt={replayOf} />}
              {tab === "captures" && <Captures path={path} version={version} replayAt={replayOf} />}
              {tab === "skipped" && <Skipped path={path} version={version} />}
            </>
          );
        }}
      </Loaded>
    </div>
  );
}

function Captures({
  path,
  version,
  replayAt,
}: {
  path: string;
  version: unknown;
  replayAt(url: string): string;
}): VNode {
  const list = useList<Capture>(`${path}/captures`, "captures", { version });
  return (
    <Listed list={list} empty={<Empty title="Nothing has been captured yet" />}>
      {(captures) => (
        <Rows
          items={captures}
          columns={{
            Address: ({ url, title }) => (
              <>
                <a href={replayAt(url)}>{url}</a>
                <small>{title}</small>
              </>
            ),
            Depth: ({ depth }) => depth,
            Status: ({ status }) => status,
            Type: ({ type }) => type,
            Size: (capture) => <span class="nowrap">{size(capture.size)}</span>,
            "": ({ url, snapshot }) => snapshot && <a href={link(["snapshots"], { url, at: snapshot })}>History</a>,
          }}
        />
      )}
    </Listed>
  );
}

function Skipped({ path, version }: { path: string; version: unknown }): VNode {
  const list = useList<Skip>(`${path}/skipped`, "skipped", { version });
  return (
    <Listed list={list} empty={<Empty title="Nothing was skipped" />}>
      {(skips) => (
        <Rows
          items={skips}
          columns={{
            Address: ({ url }) => url,
            Reason: ({ reason }) => <Badge state={reason} />,
            Detail: ({ detail }) => detail,
          }}
        />
      )}
    </Listed>
  );
}
