// Joins a list page's records with what the site knows of their links.

import { fileName } from "../../archive/linked-file.ts";
import { downloadPlan } from "../../crawl/follow-settings.ts";
import { asJoined, type DetailState, detailLink, fileCell, type Link, linksOf } from "../../crawl/join.ts";
import { type Row, readSchema } from "../../engine/records/index.ts";
import { type ColumnTypes, typesOf } from "../../format/column-types.ts";
import { detailNames, fileNames } from "../../format/joined-names.ts";
import { presentName } from "../../store/columns.ts";
import { getLinks, type LinkEntry, type LinkKind, linkId } from "../../store/links.ts";
import { detailsOf, getSite, type Site } from "../../store/sites.ts";
import type { Services } from "../ports.ts";
import type { LinkProvenance, PageRecords } from "../records/publish.ts";
import { joinRecords, renameColumns } from "../typed/annex.ts";
import { localeOf, parseAgain } from "../typed/tables.ts";
import { loadVersion } from "../wrappers/versions.ts";
import type { ListTable } from "./context.ts";
import { loadCells, wearOf } from "./entries.ts";

/** Its records lack the cells that are not known, so that a page which fails or comes late is no change. */
export interface JoinedTable extends ListTable {
  /** The columns that the list does not have. */
  joined: string[];
  /** For each record. */
  marks: LinkProvenance[];
  /** The state of each record's detail page, and of each file. */
  states: Record<LinkKind, DetailState[]>;
}

export async function joinLinks(services: Services, site: Site, table: ListTable): Promise<JoinedTable> {
  let joined = await joinDetails(services, site, table);
  for (const column of downloadPlan(site.settings.download).columns) {
    joined = await joinFiles(services, site, joined, presentName(site.layout, column));
  }
  return joined;
}

/** With every cell, and with each record's provenance. */
export function toPublish({ columns, records, types, joined, marks }: JoinedTable): PageRecords {
  const blank = Object.fromEntries(columns.map((column) => [column, null]));
  return { columns, types, joined, records: records.map((record, at) => ({ ...blank, ...record, ...marks[at] })) };
}

function filePath(site: string, name: string): string {
  return `/v1/sites/${encodeURIComponent(site)}/files/${name}`;
}

export async function joinDetails(services: Services, site: Site, table: ListTable): Promise<JoinedTable> {
  const { follow } = site.settings;
  const result: JoinedTable = { ...table, records: [], joined: [], marks: [], states: { details: [], files: [] } };
  const details = follow && (await getSite(services.table, detailsOf(site.name)));
  if (!follow || !details) return { ...result, records: table.records };
  const { active } = details.layout;
  const wrappers = await Promise.all(active.map((version) => loadVersion(services, details, version)));
  const columns = wrappers.flatMap(({ wrapper }) => wrapper.columns);
  const stated = active.length === 0 && follow.schema ? readSchema(follow.schema).columns : columns;
  const names = detailNames([...site.layout.columns, ...table.columns], [...new Set(stated.map(({ name }) => name))]);
  // The current wrapper's come last, and so count.
  const joinedColumns = asJoined(columns.toReversed(), names);
  const [kinds, locale] = [typesOf(joinedColumns, []), localeOf(site.settings)];
  const column = presentName(site.layout, follow.column);
  const links = table.records.map((record) => detailLink(record, column, table.url));
  const entryOf = await entriesOf(services, site, "details", links);

  for (const [at, record] of table.records.entries()) {
    const [link, entry] = [links[at], entryOf(links[at])];
    // What a wrapper read that is now out of use does not stand.
    const read = entry?.details && active.includes(entry.details.wrapper) ? entry.details : undefined;
    const cells = read && (await loadCells(services, read));
    const source = cells && read;
    const state = link && stateOf(entry, cells !== undefined);
    const renamed = renameColumns(cells ?? {}, (name) => names.get(name));
    const [parsed = {}] = parseAgain([renamed], kinds, source?.locale, locale, source?.fetchedAt);
    result.records.push(joinRecords(record, parsed));
    if (state) result.states.details.push(state);
    result.marks.push({
      _detail_state: state ?? null,
      _detail_url: source?.url ?? link?.url ?? null,
      _detail_snapshot: source?.snapshot ?? entry?.page?.snapshot ?? null,
      _detail_fetched_at: source?.fetchedAt ?? null,
      _detail_wrapper: source?.wrapper ?? null,
      _detail_error: entry?.trouble?.reason ?? null,
    });
  }
  const joined = [...names.values()];
  const types = { ...table.types, ...typesOf(joinedColumns, result.records) };
  return { ...result, columns: [...table.columns, ...joined], joined, types };
}

async function joinFiles(services: Services, site: Site, table: JoinedTable, column: string): Promise<JoinedTable> {
  if (!table.columns.includes(column)) return table;
  const names = fileNames(column, table.columns);
  const links = table.records.map((record) => linksOf(record, column, table.url));
  const entryOf = await entriesOf(services, site, "files", links.flat());
  const fileOf = (entry: LinkEntry | undefined) => (entry && wearOf(services, entry) < 1 ? entry.file : undefined);
  const states = links.flat().flatMap((link) => (link ? stateOf(entryOf(link), Boolean(fileOf(entryOf(link)))) : []));

  const records = table.records.map((record, at): Row => {
    const files = (links[at] ?? []).map((link) => fileOf(entryOf(link)));
    if (!files.some(Boolean)) return record;
    const paths = files.map((file) => file && filePath(site.name, fileName(file)));
    const checksums = files.map((file) => file?.sha256);
    const cells = {
      [names.file]: fileCell(record[column], paths),
      [names.sha256]: fileCell(record[column], checksums),
    };
    return { ...record, ...cells };
  });
  const marks = table.records.map((_, at): LinkProvenance => {
    const reason = links[at]?.map((link) => entryOf(link)?.trouble?.reason).find(Boolean);
    return { ...table.marks[at], _file_error: table.marks[at]?._file_error ?? reason ?? null };
  });
  const added = [names.file, names.sha256];
  const lists: ColumnTypes = Object.fromEntries(added.map((name) => [name, { type: "text", list: true }]));
  return {
    ...table,
    ...{ records, marks, columns: [...table.columns, ...added], joined: [...table.joined, ...added] },
    types: records.some((record) => Array.isArray(record[column])) ? { ...table.types, ...lists } : table.types,
    states: { ...table.states, files: table.states.files.concat(states) },
  };
}

function stateOf(entry: LinkEntry | undefined, isKnown: boolean): DetailState {
  return entry?.trouble?.state ?? (isKnown ? "ok" : "pending");
}

async function entriesOf(
  { table }: Services,
  { name }: Site,
  kind: LinkKind,
  links: (Link | undefined)[],
): Promise<(link: Link | undefined) => LinkEntry | undefined> {
  const ids = links.flatMap((link) => (link ? linkId(link) : []));
  const entries = await getLinks(table, name, kind, ids);
  return (link) => link && entries.get(linkId(link));
}
