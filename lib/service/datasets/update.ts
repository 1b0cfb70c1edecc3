// Any number of workers may update a dataset at once. Each writes files of its own, and one conditional write decides.
import { randomUUID } from "node:crypto";
import { addChangeSet, type ChangeSet, changesKey } from "../../store/changes.ts";
import {
  changeDataset,
  type Dataset,
  type DatasetTable,
  datasetRecordsKey,
  getDataset,
  isOutdated,
  revisionPrefix,
} from "../../store/datasets.ts";
import { datasetPrefix, partitionOf } from "../../store/owner.ts";
import { expiryAfter } from "../../store/table.ts";
import { countChanges } from "../changes/compare.ts";
import { writeLines } from "../changes/lines.ts";
import type { UpdateDatasetJob } from "../messages.ts";
import type { Objects, Services } from "../ports.ts";
import { newFeedToken } from "../sites/feed-token.ts";
import { type DatasetChange, datasetChanges, newChanges, sitesIn } from "./changes.ts";
import { type Contribution, contributions, noticesOf, sharedKey, sizeOf } from "./members.ts";
import { mergeSites } from "./merge.ts";
import { inTurn, secondsToWait } from "./turns.ts";

/** A burst of uploads sends a job for each. The first does the work, and the others find nothing to do. */
export async function updateDataset(services: Services, job: UpdateDatasetJob): Promise<void> {
  const found = await getDataset(services.table, job.dataset);
  if (!found) return;
  const delaySeconds = isOutdated(found) ? secondsToWait(found, services.now()) : 0;
  const updated = isOutdated(found) && delaySeconds === 0 ? await rebuildInTurn(services, found) : found;
  // Any later stamp has a job of its own.
  if (isOutdated(updated) && updated.stamp === job.stamp) await services.queues.send("ingest", [job], { delaySeconds });
  await deliver(services, updated);
}

async function rebuildInTurn(services: Services, dataset: Dataset): Promise<Dataset> {
  const sites = await contributions(services, dataset);
  return (
    (await inTurn(services, dataset.name, sizeOf(sites).bytes, () => rebuild(services, dataset, sites))) ?? dataset
  );
}

/** Resolves to the dataset with its next table: this worker's, or that of one which was quicker. */
export async function rebuild(services: Services, dataset: Dataset, sites: Contribution[]): Promise<Dataset> {
  const { name, stamp, table: former } = dataset;
  const { objects } = services;
  await listChanges(services, dataset);
  const keyColumns = sharedKey(sites);
  const reported = await Promise.all(sites.map((site) => newChanges(services, site)));
  const { dropped, ...file } = await mergeSites(services, dataset, sites, keyColumns);
  const changes = await datasetChanges(objects, reported, dropped, [former, file], keyColumns);
  // Later than the last, even where two clocks disagree.
  const at = new Date(Math.max(services.now().getTime(), former ? Date.parse(former.at) + 1 : 0)).toISOString();
  const names = sites.map(({ site }) => site.name);
  const { key = "", bytes = 0, records = 0, columns = [], joined, types = {} } = former ?? {};
  const table: DatasetTable = {
    ...{ ...file, stamp, at, keyColumns, sites: names },
    revision: (former?.revision ?? 0) + 1,
    notices: noticesOf(sites, file.columns),
    feedToken:
      sites.length > 0 && sites.every(({ site }) => site.feedToken) ? (former?.feedToken ?? newFeedToken()) : undefined,
    // A site that has left may have been purged, and then no copy of its records may stay.
    previous: former?.sites.every((site) => names.includes(site))
      ? { key, bytes, records, columns, joined, types }
      : undefined,
    changes: await writeChanges(objects, name, changes, {
      at,
      key: keyColumns,
      columns: file.columns,
      since: former?.changes?.run ?? "",
    }),
  };
  const seen = new Map(reported.map(({ site, seen }) => [site, seen]));
  const updated = await changeDataset(services.table, name, (now) => {
    if (!now || now.table?.revision !== former?.revision) return undefined;
    const members = now.members
      .filter(({ site }) => seen.has(site) || now.stamp !== stamp)
      .map((member) => ({ ...member, seen: seen.get(member.site) ?? member.seen }));
    return { ...now, members, table };
  });
  await listChanges(services, updated ?? dataset);
  return updated ?? dataset;
}

async function writeChanges(
  objects: Objects,
  dataset: string,
  changes: DatasetChange[],
  facts: Pick<ChangeSet, "at" | "key" | "columns" | "since">,
): Promise<ChangeSet | undefined> {
  if (changes.length === 0) return undefined;
  const run = `${facts.at.replace(/[-:.]/g, "")}-${randomUUID().slice(0, 8)}`;
  await writeLines(objects, changesKey({ dataset, run }), changes);
  return { run, ...facts, ...countChanges(changes), sites: sitesIn(changes) };
}

/** Done again before a table is replaced, in case its worker broke off. */
async function listChanges(
  { table, config }: Services,
  { name, table: { changes } = {} as DatasetTable }: Dataset,
): Promise<void> {
  const expiresAt = changes && expiryAfter(new Date(changes.at), config.runDays);
  if (changes) await addChangeSet(table, { dataset: name }, changes, { expiresAt });
}

/** Copies the table to where Athena reads it, and deletes what no reader needs. */
async function deliver(services: Services, dataset: Dataset): Promise<void> {
  const { objects } = services;
  const { name, table } = dataset;
  if (!table || table.delivered) return;
  await listChanges(services, dataset);
  const file = table.records > 0 ? await objects.stream(table.key) : undefined;
  if (file) await objects.putStream(datasetRecordsKey(name), file, { contentType: "application/x-ndjson" });
  else if (table.records === 0) await objects.delete([datasetRecordsKey(name)]);
  const isOld = (key: string): boolean => key < revisionPrefix(name, table.revision) && key !== table.previous?.key;
  await deleteBelow(objects, datasetPrefix("state", name), isOld);
  if (table.sites.length === 0) await forgetHistory(services, name, table.at);
  const latest = await changeDataset(services.table, name, (now) =>
    // This copy may have overwritten a later table's.
    now?.table ? { ...now, table: { ...now.table, delivered: now.table.revision === table.revision } } : undefined,
  );
  if (latest) await deliver(services, latest);
}

async function forgetHistory({ table, objects }: Services, dataset: string, until: string): Promise<void> {
  for await (const entry of table.all<Partial<ChangeSet>>({ pk: partitionOf({ dataset }) })) {
    if ((entry.value.at ?? "") <= until) await table.delete(entry);
  }
  for (const area of ["datasetChanges", "exports"] as const) await deleteBelow(objects, datasetPrefix(area, dataset));
}

async function deleteBelow(objects: Objects, prefix: string, isUnwanted = (_key: string) => true): Promise<void> {
  const keys: string[] = [];
  for await (const { key } of objects.list(prefix)) if (isUnwanted(key)) keys.push(key);
  if (keys.length > 0) await objects.delete(keys);
}
