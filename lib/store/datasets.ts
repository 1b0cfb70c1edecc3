import type { ColumnTypes } from "../format/column-types.ts";
import type { ChangeSet } from "./changes.ts";
import type { Paged, PageRequest } from "./cursor.ts";
import { sortable } from "./keys.ts";
import { datasetPrefix } from "./owner.ts";
import type { Key, Table } from "./table.ts";

/** One table that several sites fill. It exists for as long as a site's `dataset` setting names it. */
export interface Dataset {
  name: string;
  createdAt: string;
  /** May hold sites that have left, until the next update. Their own settings decide. */
  members: Member[];
  /** New at each change of a member's records or settings. */
  stamp: string;
  /** While a worker writes a large table. */
  claim?: { id: string; at: string };
  /** Absent until the first update. */
  table?: DatasetTable;
}

export interface Member {
  site: string;
  joinedAt: string;
  /** Its latest change set that the dataset has taken over. */
  seen?: string;
}

export interface TableFile {
  key: string;
  bytes: number;
  records: number;
  columns: string[];
  /** Those of them that came from links. */
  joined?: string[];
  types: ColumnTypes;
}

export interface DatasetTable extends TableFile {
  /** The dataset's stamp when this was begun. */
  stamp: string;
  revision: number;
  at: string;
  sites: string[];
  /** The columns that tell records apart, whatever their site. */
  keyColumns: string[];
  /** Records left out, as another with their key is in. */
  duplicates: number;
  notices: string[];
  /** The secret part of the feed's address, while all of its sites have one. */
  feedToken?: string;
  /** Kept for readers who are part of the way through it. */
  previous?: TableFile;
  changes?: ChangeSet;
  /** Whether its changes have been listed, and it has been copied to `datasetRecordsKey`. */
  delivered?: boolean;
}

const PARTITION = "datasets";
const datasetKey = (name: string): Key => ({ pk: PARTITION, sk: name });

/** For Athena and DuckDB, which need one address. */
export const datasetRecordsFolder = (name: string): string => datasetPrefix("datasets", name);
export const datasetRecordsKey = (name: string): string => `${datasetRecordsFolder(name)}records.jsonl`;

/** Revisions sort, and the files of one revision share this start. */
export const revisionPrefix = (name: string, revision: number): string =>
  `${datasetPrefix("state", name)}table-${sortable(revision)}-`;

export function getDataset(table: Table, name: string): Promise<Dataset | undefined> {
  return table.get<Dataset>(datasetKey(name));
}

/** See `Table.change`. */
export function changeDataset(
  table: Table,
  name: string,
  edit: (dataset: Dataset | undefined) => Dataset | undefined,
): Promise<Dataset | undefined> {
  return table.change<Dataset>(datasetKey(name), edit);
}

/** In name order, without those that every site has left. */
export async function listDatasets(table: Table, page: PageRequest): Promise<Paged<Dataset>> {
  const { items, cursor } = await table.query<Dataset>({ pk: PARTITION, ...page });
  return { items: items.map(({ value }) => value).filter(({ members }) => members.length > 0), cursor };
}

export async function* allDatasets(table: Table): AsyncGenerator<Dataset> {
  for await (const { value } of table.all<Dataset>({ pk: PARTITION })) yield value;
}

export function isOutdated({ stamp, table }: Dataset): boolean {
  return stamp !== table?.stamp;
}
