import type { VNode } from "preact";
import type { Snapshot } from "../../api/types.ts";
import { withQuery } from "../../client/query.ts";
import { type Address, go, link } from "../address.ts";
import { get } from "../api/client.ts";
import { useList, useLoad } from "../api/hooks.ts";
import { Field, Form } from "../ui/forms.tsx";
import { Badge, Heading } from "../ui/parts.tsx";
import { Empty, Listed, Loaded } from "../ui/states.tsx";
import { webAddress } from "../ui/words.ts";
import { CrawlReplay, LoneReplay, NotArchived } from "./replay.tsx";

const SAME_MARKUP = "same markup";

const snapshotPath = (id: string): string => `/v1/snapshots/${encodeURIComponent(id)}`;

export function SnapshotsView({ query: { url, site, at } }: { query: Address["query"] }): VNode {
  return (
    <div class="page">
      <Heading
        title={site && !url ? `Snapshots of ${site}` : "Snapshots"}
        about="A page as it was, each time that it was kept"
        up={{ name: "Archive", href: "#/archive" }}
      />
      <Form
        key={url}
        inline
        action="Show"
        submit={async ({ url: typed = "" }) => go(["snapshots"], { url: webAddress(typed) })}
      >
        <Field label="Address" name="url" value={url} placeholder="https://example.com/page" required />
      </Form>
      {url && !/^https?:\/\/./i.test(url) ? (
        <NotArchived url={url} />
      ) : (
        (url || site) && <Timeline key={[url, site].join()} url={url} site={site} at={at} />
      )}
    </div>
  );
}

function Timeline({ url, site, at }: Address["query"]): VNode {
  const list = useList<Snapshot>("/v1/snapshots", "snapshots", { query: { url, site } });
  const current = at ?? list.value?.[0]?.id;
  const about = ({ id, sha256, upload, title, url: own }: Snapshot, before?: Snapshot): VNode | string | undefined => {
    if (!url || !sha256 || sha256 !== before?.sha256) return upload ?? title ?? own;
    return id === current ? <Likeness key={id} ids={[id, before.id]} /> : SAME_MARKUP;
  };
  const timeline = (snapshots: Snapshot[]): VNode => (
    <ol class="timeline">
      {snapshots.map((snapshot, place) => (
        <li key={snapshot.id}>
          <a
            href={link(["snapshots"], { url, site, at: snapshot.id })}
            aria-current={snapshot.id === current ? "true" : undefined}
          >
            <strong>
              {new Date(snapshot.fetchedAt).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" })}
            </strong>{" "}
            {snapshot.state && <Badge state={snapshot.state} />}
            <small class="clip">
              {snapshot.origin}: {about(snapshot, snapshots[place + 1])}
            </small>
          </a>
        </li>
      ))}
    </ol>
  );
  return (
    <div class={current ? "snapshots" : ""}>
      <div>
        <Listed list={list} empty={url ? <NotArchived url={url} /> : <Empty title="No page has been kept yet" />}>
          {timeline}
        </Listed>
      </div>
      {current && <Shown id={current} />}
    </div>
  );
}

/** For a page whose markup is that of the snapshot before it. Looking further reads both, so it is done only for the one shown. */
function Likeness({ ids }: { ids: string[] }): string {
  const { value: [now, before] = [] } = useLoad(ids, () =>
    Promise.all(ids.map(async (id) => (await get<{ checksum?: string }>(`${snapshotPath(id)}/appearance`)).checksum)),
  );
  if (!now || !before) return SAME_MARKUP;
  return now === before ? "as before" : "other pictures or styles";
}

function Shown({ id }: { id: string }): VNode {
  const path = snapshotPath(id);
  const state = useLoad([id], () => get<Snapshot>(path));
  const original = (
    <a class="button" href={`${path}/original?unzip=true`} download>
      ↓ Original
    </a>
  );
  const downloads = (
    <>
      {original}
      <a class="button" href={`${path}/xtm`} download={`${id}.xtm`}>
        ↓ XTM
      </a>
    </>
  );
  return (
    <Loaded state={state}>
      {({ id: loaded, forms, site, crawl, url }) => {
        if (!forms.includes("restored"))
          return <Empty title="This file is not a web page">{forms.includes("original") && original}</Empty>;
        return crawl && url ? (
          <CrawlReplay crawl={{ site, id: crawl }} url={url}>
            {downloads}
          </CrawlReplay>
        ) : (
          <LoneReplay
            src={withQuery(`${snapshotPath(loaded)}/restored`, { viewer: `/${link(["snapshots"])}` })}
            url={url}
          >
            {downloads}
          </LoneReplay>
        );
      }}
    </Loaded>
  );
}
