// The ledger and the uploads as they are stored, read under the names that the site's columns have now.
import type { Row } from "../../engine/records/index.ts";
import { type ColumnSet, projection } from "../../store/columns.ts";
import { isRejected } from "../../store/layout.ts";
import type { Site } from "../../store/sites.ts";
import { type Arrival, ledgerKey } from "../../store/upload-changes.ts";
import { readLines, writeLines } from "../changes/lines.ts";
import type { Services } from "../ports.ts";
import type { StoredRecord } from "../records/publish.ts";
import { renameColumns, withoutProvenance } from "../typed/annex.ts";
import { loadVersion } from "../wrappers/versions.ts";
import type { UploadedPage } from "./known-pages.ts";
import type { LedgerState } from "./ledger.ts";

/** The file's first line. Each further one is a page. */
interface Header extends Omit<LedgerState, "pages"> {
  names: ColumnSet;
}

/** Every comparison reads them all. */
const MAX_RECORDS = 100_000;

export async function readLedger({ objects }: Services, site: Site, id: string | undefined): Promise<LedgerState> {
  const lines: unknown[] = [];
  for await (const { text } of id ? readLines(objects, ledgerKey(site.name, id)) : []) lines.push(JSON.parse(text));
  const [header, ...pages] = lines as [Header?, ...UploadedPage[]];
  if (!header) return { key: [], positions: [], pages: [] };
  const { names: then, key, positions, ...rest } = header;
  const names = projection(then, site.layout);
  const present = (page: UploadedPage): UploadedPage => {
    if (isRejected(site.layout, page.wrapper)) return { ...page, records: [], isVoid: true };
    return renamed(page, names);
  };
  return { ...rest, key: namesIn(key, names), positions: namesIn(positions, names), pages: pages.map(present) };
}

/** Beyond the limit it forgets the pages that were uploaded longest ago. */
export async function writeLedger(
  { objects, log }: Services,
  site: Site,
  id: string,
  state: LedgerState,
): Promise<void> {
  const { pages, ...rest } = state;
  const { columns, firstNames, dropped } = site.layout;
  let records = 0;
  const kept = pages
    .toSorted((a, b) => b.at - a.at)
    .filter((page, place) => {
      records += Math.max(page.records.length, 1);
      return place === 0 || records <= MAX_RECORDS;
    });
  if (kept.length < pages.length) {
    log.warn("Too many uploaded records to find changes in all", { site: site.name, limit: MAX_RECORDS });
  }
  const header: Header = { ...rest, names: { columns, firstNames, dropped } };
  await writeLines(objects, ledgerKey(site.name, id), [header, ...kept.reverse()]);
}

/** Undefined if its records have been withdrawn since. */
export async function readUpload(services: Services, site: Site, arrival: Arrival): Promise<UploadedPage | undefined> {
  const { snapshot, path, url, isUrlGiven, fetchedAt, order, at, file, types, emptied } = arrival;
  const stored: StoredRecord[] = [];
  for await (const { text } of readLines(services.objects, file.key)) stored.push(JSON.parse(text));
  // The file says who wrote it, in case the page has just been read again.
  const wrapper = stored[0]?._wrapper ?? arrival.wrapper ?? 0;
  if ((stored.length === 0 && file.records > 0) || isRejected(site.layout, wrapper)) return undefined;
  const then = wrapper ? await loadVersion(services, site, wrapper) : site.layout;
  const page = { snapshot, path, url, isUrlGiven, fetchedAt, order, at, wrapper, types, emptied };
  const records: Row[] = stored.map(withoutProvenance);
  return renamed({ ...page, columns: then.columns, records }, projection(then, site.layout));
}

const namesIn = (columns: string[], names: Map<string, string>): string[] =>
  columns.flatMap((column) => names.get(column) ?? []);

function renamed(page: UploadedPage, names: Map<string, string>): UploadedPage {
  if (page.columns.every((column) => names.get(column) === column)) return page;
  const nameOf = (column: string): string | undefined => names.get(column);
  return {
    ...page,
    columns: namesIn(page.columns, names),
    emptied: page.emptied && namesIn(page.emptied, names),
    types: page.types && renameColumns(page.types, nameOf),
    records: page.records.map((record) => renameColumns(record, nameOf)),
  };
}
