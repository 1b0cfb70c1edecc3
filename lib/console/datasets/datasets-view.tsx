import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Dataset, Row } from "../../api/types.ts";
import { link } from "../address.ts";
import { get } from "../api/client.ts";
import { useList, useLoad } from "../api/hooks.ts";
import { ChangeList } from "../sites/changes.tsx";
import { RecordDownloads } from "../sites/downloads.tsx";
import { RecordDialog } from "../sites/record-history.tsx";
import { Badge, Facts, Heading, Notices, Rows, Tabs, When } from "../ui/parts.tsx";
import { RecordTable } from "../ui/record-table.tsx";
import { Empty, Listed, Loaded } from "../ui/states.tsx";
import { counted } from "../ui/words.ts";

const POLL_MS = 5000;

export function DatasetsView(): VNode {
  const list = useList<Dataset>("/v1/datasets", "datasets", { pollMs: () => POLL_MS });
  const empty = (
    <Empty title="No datasets yet">
      Give <a href="#/sites">sites</a> the same columns and the same dataset in their settings, and they fill one table.
    </Empty>
  );
  return (
    <div class="page">
      <Heading title="Datasets" about="Tables that several sites fill" />
      <Listed list={list} empty={empty}>
        {(datasets) => (
          <Rows
            items={datasets}
            columns={{
              Dataset: ({ name, notices }) => (
                <>
                  <a class="name" href={link(["datasets", name])}>
                    {name}
                  </a>
                  <small>{notices[0]}</small>
                </>
              ),
              Sites: ({ sites }) => sites.length,
              Records: ({ records }) => records.toLocaleString("en"),
              Updated: (dataset) => <Updated dataset={dataset} />,
            }}
          />
        )}
      </Listed>
    </div>
  );
}

export function DatasetView({ name, tab = "records" }: { name: string; tab?: string }): VNode {
  const path = `/v1/datasets/${encodeURIComponent(name)}`;
  const state = useLoad(
    [path],
    () => get<Dataset>(path),
    () => POLL_MS,
  );
  return (
    <div class="page">
      <Loaded state={state}>
        {(dataset) => (
          <>
            <Heading
              title={name}
              up={{ name: "Datasets", href: "#/datasets" }}
              about={dataset.sites.map((site, at) => [
                at > 0 && ", ",
                <a key={site} href={link(["sites", site])}>
                  {site}
                </a>,
              ])}
            >
              <RecordDownloads path={path} name={name} />
            </Heading>
            <Notices notices={dataset.notices} />
            <Facts
              facts={{
                Records: dataset.records.toLocaleString("en"),
                "Duplicates left out": dataset.key && dataset.duplicates,
                Key: dataset.key?.join(", "),
                Updated: <Updated dataset={dataset} />,
              }}
            />
            <Tabs names={["records", "changes"]} current={tab} href={(each) => link(["datasets", name, each])} />
            {tab === "changes" ? (
              <ChangeList path={path} version={dataset.updatedAt} />
            ) : (
              <Records path={path} dataset={dataset} />
            )}
          </>
        )}
      </Loaded>
    </div>
  );
}

function Updated({ dataset: { updating, updatedAt } }: { dataset: Dataset }): VNode {
  return updating ? <Badge state="pending" /> : <When time={updatedAt} />;
}

function Records({ path, dataset }: { path: string; dataset: Dataset }): VNode {
  const list = useList<Row>(`${path}/records`, "records", { query: { limit: 2000 }, version: dataset.updatedAt });
  const names = [...dataset.columns, "_site"];
  const columns = useMemo(() => names.map((name) => ({ name })), [names.join()]);
  const [opened, open] = useState<Row>();
  return (
    <Listed
      list={{ ...list, more: undefined }}
      empty={<Empty title="No records yet">They come with its sites' first runs.</Empty>}
    >
      {(records) => (
        <section class="card pane tall">
          <header class="muted">{`${list.more ? "The first " : ""}${counted(records.length, "record")}`}</header>
          <RecordTable
            columns={columns}
            records={records}
            onNearEnd={list.more}
            rowAction={{ label: "Open record", sign: "›", run: (at) => open(records[at]) }}
          />
          {opened && (
            <RecordDialog
              path={path}
              record={opened}
              columns={names}
              keyColumns={dataset.key}
              close={() => open(undefined)}
            />
          )}
        </section>
      )}
    </Listed>
  );
}
