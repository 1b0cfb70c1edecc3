import * as z from "zod";
import * as store from "../../store/datasets.ts";
import { atomFeed } from "../changes/feed.ts";
import { readHistory } from "../changes/history.ts";
import { readChanges } from "../changes/read.ts";
import { showChange } from "../changes/show.ts";
import { datasetTable, loadDataset, readDatasetRecords, upToDate } from "../datasets/read.ts";
import { NotFoundError } from "../errors.ts";
import { download } from "../records/download.ts";
import { datasetFeedPath, isFeedToken } from "../sites/feed-token.ts";
import { showTypes } from "../typed/tables.ts";
import { operation } from "./operation.ts";
import { Cursor, paging, SiteName, Texts } from "./schemas/common.ts";
import {
  CHANGES_WISH,
  ChangesPage,
  ColumnTypes,
  FILE_WISH,
  HISTORY_WISH,
  History,
  PAGE_WISH,
  PROVENANCE,
  RecordsFile,
  recordsPage,
} from "./schemas/data.ts";
import { TypedCell } from "./schemas/records.ts";

const NAME = { name: SiteName.describe("The dataset's name") };
const FEED = { ...NAME, address: z.string().describe("Where the feed is read, for its link to itself") };
/** The others are listed as they stand, which bounds the time of a list. */
const UPDATES_IN_A_LIST = 4;

const DatasetView = z
  .object({
    name: z.string(),
    sites: Texts,
    columns: Texts,
    types: ColumnTypes,
    key: Texts.optional().describe("The schema's key, by which duplicates are left out"),
    records: z.number(),
    duplicates: z.number().describe("Records that are left out, as another with their key is in"),
    updatedAt: z.string().optional(),
    updating: z.boolean().describe("Whether a site has changed since then"),
    notices: Texts,
    feedPath: z.string().optional().describe("The feed's secret address, while all of its sites have secretFeed set"),
  })
  .meta({ id: "Dataset" });

const DatasetRecord = z
  .object({ _site: z.string(), ...PROVENANCE })
  .catchall(TypedCell)
  .meta({ id: "DatasetRecord", description: "A site's record, with the site's name" });

function viewOf(dataset: store.Dataset): z.infer<typeof DatasetView> {
  const {
    columns = [],
    types = {},
    keyColumns = [],
    records = 0,
    duplicates = 0,
    notices = [],
    at,
  } = dataset.table ?? {};
  return {
    name: dataset.name,
    sites: dataset.members.map(({ site }) => site).sort(),
    ...{ columns, types: showTypes(types), records, duplicates, notices },
    key: keyColumns.length > 0 ? keyColumns : undefined,
    updatedAt: at,
    updating: store.isOutdated(dataset),
    feedPath: datasetFeedPath(dataset),
  };
}

export const listDatasets = operation({
  id: "listDatasets",
  summary: "The tables that several sites fill, by name",
  input: paging(),
  output: z.object({ datasets: z.array(DatasetView), cursor: Cursor }),
  async run(services, page) {
    const { items, cursor } = await store.listDatasets(services.table, page);
    const due = new Set(items.filter(store.isOutdated).slice(0, UPDATES_IN_A_LIST));
    const datasets = await Promise.all(items.map((item) => (due.has(item) ? upToDate(services, item) : item)));
    return { datasets: datasets.filter(({ members }) => members.length > 0).map(viewOf), cursor };
  },
});

export const getDataset = operation({
  id: "getDataset",
  summary: "A dataset's sites, columns and size",
  input: NAME,
  output: DatasetView,
  run: async (services, { name }) => viewOf(await loadDataset(services, name)),
});

export const listDatasetRecords = operation({
  id: "listDatasetRecords",
  summary: "The records of a dataset's sites, each key once",
  input: { ...NAME, ...PAGE_WISH },
  output: recordsPage(DatasetRecord),
  async run(services, { name, ...wish }) {
    const page = await readDatasetRecords(services, await loadDataset(services, name), wish);
    return { ...page, records: page.records as z.infer<typeof DatasetRecord>[] };
  },
});

export const exportDatasetRecords = operation({
  id: "exportDatasetRecords",
  summary: "All of a dataset's records as one file",
  input: { ...NAME, ...FILE_WISH },
  output: RecordsFile,
  run: async (services, { name, ...wish }) => download(services, datasetTable(await loadDataset(services, name)), wish),
});

export const listDatasetChanges = operation({
  id: "listDatasetChanges",
  summary: "Records added to a dataset, changed and removed, the newest first",
  input: { ...NAME, ...CHANGES_WISH },
  output: ChangesPage,
  async run(services, { name, typed, ...query }) {
    await loadDataset(services, name);
    const { items, cursor } = await readChanges(services, { dataset: name }, query);
    return { changes: items.map((change) => showChange(change, typed)), cursor };
  },
});

export const getDatasetRecordHistory = operation({
  id: "getDatasetRecordHistory",
  summary: "One record of a dataset, and its changes",
  input: { ...NAME, ...HISTORY_WISH },
  output: History,
  async run(services, { name, ...wish }) {
    const dataset = await loadDataset(services, name);
    const { items, ...history } = await readHistory(services, datasetTable(dataset), dataset.table?.keyColumns, wish);
    return { ...history, changes: items.map((change) => showChange(change, wish.typed)) };
  },
});

export const getDatasetFeed = operation({
  id: "getDatasetFeed",
  summary: "A dataset's changes as an Atom feed",
  input: FEED,
  output: z.string(),
  async run(services, { name, address }) {
    const { createdAt } = await loadDataset(services, name);
    return atomFeed(services, { owner: { dataset: name }, createdAt }, address);
  },
});

export const getSecretDatasetFeed = operation({
  id: "getSecretDatasetFeed",
  summary: "A dataset's Atom feed with no signature, while all of its sites have secretFeed set",
  input: { ...FEED, token: z.string().max(100) },
  output: z.string(),
  async run(services, { name, token, address }) {
    const found = await store.getDataset(services.table, name);
    // A stranger's guess causes no work, and an address that has just been revoked no longer answers.
    const dataset = found && isFeedToken(found.table ?? {}, token) ? await upToDate(services, found) : undefined;
    if (!dataset || !isFeedToken(dataset.table ?? {}, token))
      throw new NotFoundError("There is no feed at this address.");
    return atomFeed(services, { owner: { dataset: name }, createdAt: dataset.createdAt }, address);
  },
});
