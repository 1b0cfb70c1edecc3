// What a site knows of the pages and files that its records link to. It outlasts runs, so that each is fetched once.

import type { LinkedFile } from "../archive/linked-file.ts";
import type { DetailState, Link } from "../crawl/join.ts";
import type { Row } from "../engine/schema/index.ts";
import type { Locale } from "../engine/values/index.ts";
import type { Validators } from "../fetch/types.ts";
import { sitePartition, sitePrefix, stableId } from "./keys.ts";
import type { Key, Table, WriteOptions } from "./table.ts";

export type LinkKind = "details" | "files";

/** How far a run is with its records' links. Part of the run's item. */
export interface Following {
  stage:
    | "plan-details"
    | "reread"
    | "fetch-details"
    | "read"
    | "judge"
    | "plan-files"
    | "fetch-files"
    | "tidy"
    | "done";
  step: number;
  /** Stands for the settings and the detail wrappers that it goes by. */
  basis?: string;
  /** While planning: the list page, and the first record on it that is left. */
  planned: [page: number, record: number];
  /** In the queue that the stage reads from. */
  cursor: string;
  lanes: Lane[];
  /** The hosts that this run asks for nothing more. */
  abandoned: string[];
  details?: LinkTally;
  files?: LinkTally;
  /** Of files, against their budget. */
  bytes: number;
  /** Of the joined records that have been written. */
  joinedBytes?: number;
  /** The pages that a wrapper in use has read, those that none could, and the tries to repair it for them. */
  fits: number;
  misfits: number;
  repairs: number;
  notices: string[];
}

/** Requests that are made one after another, while other lanes make theirs. */
export interface Lane {
  /** The host that it was opened for. Once all lanes are open, further hosts share them. */
  host: string;
  /** Absent when nothing is left in it. */
  cursor?: string;
  notBefore?: number;
  /** The failures in a row at one host. */
  streak?: { host: string; failures: number };
}

export interface LinkTally extends Partial<Record<Exclude<DetailState, "ok">, number>> {
  /** The requests that the run set out to make, and those that it is done with. The other counts are of records. */
  due: number;
  fetched: number;
}

export interface LinkEntry {
  /** The run that last asked for it, and when. */
  run: string;
  askedAt: string;
  /** Stands for the list's record as it was then. */
  listed?: string;
  validators?: Validators;
  /** Why the last try gave nothing. What an earlier one gave stays. */
  trouble?: Trouble;
  /** The tries in a row that gave nothing. */
  failures?: number;
  /** The detail page as it last came. */
  page?: DetailPage;
  details?: Details;
  file?: LinkedFile;
  /** When that page or file was stored, from which its time to live counts. */
  keptAt?: string;
}

export interface Trouble {
  state: Exclude<DetailState, "ok" | "pending">;
  reason: string;
  /** For a page that no wrapper fitted, the version that was current. */
  under?: number;
}

export interface DetailPage {
  snapshot: string;
  sha256: string;
  url: string;
  /** When it was last seen to be as the snapshot has it. */
  fetchedAt: string;
  /** Whether it has yet to give its details. */
  unread?: boolean;
}

/** An item's cells, and the page and wrapper that they came from. */
export interface Details extends Pick<DetailPage, "snapshot" | "url" | "fetchedAt"> {
  wrapper: number;
  /** What its values were parsed by. */
  locale?: Locale;
  /** Without the columns that the wrapper could not read. A text is the key of an object that holds them. */
  cells: Row | string;
}

export interface LinkRef {
  site: string;
  kind: LinkKind;
  /** See `linkId`. */
  id: string;
}

export const linkId = ({ identity }: Link): string => stableId(identity);

const linkKey = ({ site, kind, id }: LinkRef): Key => ({ pk: sitePartition(site), sk: `link-${kind}#${id}` });

export function getLink(table: Table, ref: LinkRef): Promise<LinkEntry | undefined> {
  return table.get(linkKey(ref));
}

/** By id, of those that are known. */
export async function getLinks(
  table: Table,
  site: string,
  kind: LinkKind,
  ids: string[],
): Promise<Map<string, LinkEntry>> {
  const entries = await table.getMany<LinkEntry>(ids.map((id) => linkKey({ site, kind, id })));
  return new Map(ids.flatMap((id, at) => (entries[at] ? [[id, entries[at]]] : [])));
}

/** Only the site's one working run writes these. */
export function putLink(table: Table, ref: LinkRef, entry: LinkEntry, options: WriteOptions): Promise<void> {
  return table.put(linkKey(ref), entry, options);
}

export function fileKey(site: string, sha256: string): string {
  return sitePrefix("files", site) + sha256;
}
