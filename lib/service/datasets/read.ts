import { type Dataset, getDataset, isOutdated, type TableFile } from "../../store/datasets.ts";
import { stableId } from "../../store/keys.ts";
import { ConflictError, NotFoundError } from "../errors.ts";
import type { ExportDatasetJob } from "../messages.ts";
import type { Services } from "../ports.ts";
import { type WholeTable, writeExport } from "../records/download.ts";
import { type PageWish, pageOf, type RecordsPage, readPlace } from "../records/read.ts";
import type { ViewedPart } from "../records/view.ts";
import { contributions, sizeOf } from "./members.ts";
import { rebuild } from "./update.ts";

/** A dataset up to this size is brought up to date while its reader waits. A larger one waits for its job. */
const WHILE_WAITING = { bytes: 10_000_000, parts: 200 };

export async function loadDataset(services: Services, name: string): Promise<Dataset> {
  const found = await getDataset(services.table, name);
  const dataset = found && (await upToDate(services, found));
  if (!dataset?.members.length) throw new NotFoundError(`There is no dataset named "${name}".`);
  return dataset;
}

/** So that whoever has seen a run end finds its records in the dataset. */
export async function upToDate(services: Services, dataset: Dataset, isRetry = false): Promise<Dataset> {
  if (!isOutdated(dataset) || (dataset.table?.bytes ?? 0) > WHILE_WAITING.bytes) return dataset;
  const sites = await contributions(services, dataset);
  const { parts, bytes } = sizeOf(sites);
  if (bytes > WHILE_WAITING.bytes || parts > WHILE_WAITING.parts) return dataset;
  const updated = await rebuild(services, dataset, sites);
  // A quicker worker may have begun before this reader came. Whoever builds on that one's table begins later.
  if (!isRetry && isOutdated(updated) && updated.table?.stamp !== dataset.stamp)
    return upToDate(services, updated, true);
  await services.queues.send("ingest", [{ kind: "update-dataset", dataset: dataset.name, stamp: updated.stamp }]);
  return updated;
}

function partsOf(file: TableFile | undefined): ViewedPart[] {
  return file?.records ? [{ ...file, digest: stableId(file.key), snapshot: "", order: "", position: "" }] : [];
}

export function datasetTable({ name, table }: Dataset): WholeTable {
  return { owner: { dataset: name }, parts: partsOf(table), columns: table?.columns ?? [], view: "" };
}

/** Paging stays in the table that it began in, for as long as that is kept. */
export async function readDatasetRecords(services: Services, { table }: Dataset, wish: PageWish): Promise<RecordsPage> {
  const place = wish.cursor === undefined ? undefined : readPlace(wish.cursor);
  const file = place ? [table, table?.previous].find((kept) => kept && stableId(kept.key) === place[2]) : table;
  if (place && !file)
    throw new ConflictError("Later updates have replaced the records that this cursor was reading. Start again.");
  return pageOf(services, partsOf(file), place ?? [null, "", "", 0], wish, table?.columns ?? []);
}

export async function exportDataset(services: Services, job: ExportDatasetJob): Promise<void> {
  const dataset = await getDataset(services.table, job.dataset);
  if (dataset) await writeExport(services, datasetTable(dataset), job, job.id);
}
