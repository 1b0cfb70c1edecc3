import type { VNode } from "preact";
import type { Snapshot } from "../../api/types.ts";
import { type Address, go, link } from "../address.ts";
import { get } from "../api/client.ts";
import { useList, useLoad } from "../api/hooks.ts";
import { Field, Form } from "../ui/forms.tsx";
import { Badge, Heading } from "../ui/parts.tsx";
import { Empty, Listed, Loaded } from "../ui/states.tsx";
import { Replay } from "./replay.tsx";

export function SnapshotsView({ query: { url, site, at } }: { query: Address["query"] }): VNode {
  return (
    <div class="page">
      <Heading
        title={site && !url ? `Snapshots of ${site}` : "Snapshots"}
        about="A page as it was, each time that it was kept"
        up={{ name: "Archive", href: "#/archive" }}
      />
      <Form key={url} inline action="Show" submit={async (fields) => go(["snapshots"], fields)}>
        <Field label="Address" name="url" value={url} placeholder="https://example.com/page" required />
      </Form>
      {(url || site) && <Timeline url={url} site={site} at={at} />}
    </div>
  );
}

function Timeline({ url, site, at }: Address["query"]): VNode {
  const list = useList<Snapshot>("/v1/snapshots", "snapshots", { query: { url, site } });
  const current = at ?? list.value?.[0]?.id;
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
              {snapshot.origin}:{" "}
              {url && snapshot.sha256 === snapshots[place + 1]?.sha256
                ? "as before"
                : (snapshot.upload ?? snapshot.title ?? snapshot.url)}
            </small>
          </a>
        </li>
      ))}
    </ol>
  );
  return (
    <div class={current ? "snapshots" : ""}>
      <div>
        <Listed list={list} empty={<Empty title="No snapshot has been kept of this" />}>
          {timeline}
        </Listed>
      </div>
      {current && <Shown id={current} />}
    </div>
  );
}

function Shown({ id }: { id: string }): VNode {
  const path = `/v1/snapshots/${encodeURIComponent(id)}`;
  const state = useLoad([id], () => get<Snapshot>(path));
  const original = (
    <a class="button" href={`${path}/original`} download>
      ↓ Original
    </a>
  );
  return (
    <Loaded state={state}>
      {({ forms, replay }) =>
        forms.includes("restored") ? (
          <Replay src={replay ?? `${path}/restored`}>
            {original}
            <a class="button" href={`${path}/xtm`} download={`${id}.xtm`}>
              ↓ XTM
            </a>
          </Replay>
        ) : (
          <Empty title="This file is not a web page">{forms.includes("original") && original}</Empty>
        )
      }
    </Loaded>
  );
}
