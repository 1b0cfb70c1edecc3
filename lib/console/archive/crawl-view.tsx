import type { VNode } from "preact";
import type { Capture, Crawl, Skip } from "../../api/types.ts";
import { type Address, link } from "../address.ts";
import { call, get, sitePath, whenReady } from "../api/client.ts";
import { useList, useLoad } from "../api/hooks.ts";
import { ActionButton, Badge, Facts, Heading, Rows, Tabs } from "../ui/parts.tsx";
import { Empty, Listed, Loaded } from "../ui/states.tsx";
import { size } from "../ui/words.ts";
import { isUnderWay } from "./archive-view.tsx";
import { Replay } from "./replay.tsx";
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
          const replayAt = (key: string): string => link(["archive", site, id], { tab: "replay", page: key });
          const version = isUnderWay(crawl) ? crawl.pages : crawl.state;
          return (
            <>
              <Heading
                title={
                  <>
                    {crawl.url} <Badge state={crawl.state} />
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
                {Object.entries(EXPORTS).map(([format, name]) => (
                  <ActionButton key={format} disabled={isUnderWay(crawl)} work={() => download(format)}>
                    ↓ {name}
                  </ActionButton>
                ))}
              </Heading>
              {crawl.error && <p class="notice bad">{crawl.error}</p>}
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
                  "Other files": crawl.resources,
                  Waiting: crawl.pending,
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
                <Replay
                  key={crawl.state}
                  src={query.page ? crawl.replay.replace(/[^/]+$/, encodeURIComponent(query.page)) : crawl.replay}
                />
              )}
              {tab === "map" && <SiteMap path={`${path}/graph`} version={version} replayAt={replayAt} />}
              {tab === "captures" && <Captures path={path} version={version} replayAt={replayAt} />}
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
  replayAt(key: string): string;
}): VNode {
  const list = useList<Capture>(`${path}/captures`, "captures", { version });
  return (
    <Listed list={list} empty={<Empty title="Nothing has been captured yet" />}>
      {(captures) => (
        <Rows
          items={captures}
          columns={{
            Address: ({ key, url, title }) => (
              <>
                <a href={replayAt(key)}>{url}</a>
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
