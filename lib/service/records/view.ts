import type { Wrapper } from "../../engine/records/index.ts";
import type { Locale } from "../../engine/values/index.ts";
import { type ColumnTypes, typesOf } from "../../format/column-types.ts";
import { projection } from "../../store/columns.ts";
import type { PlacedPart } from "../../store/record-parts.ts";
import type { Repeat } from "../../store/repeats.ts";
import type { Site } from "../../store/sites.ts";
import { getWrapper } from "../../store/wrappers.ts";
import type { Services } from "../ports.ts";
import { renameColumns } from "../typed/annex.ts";
import { localeOf, outdatedColumns } from "../typed/tables.ts";
import type { StoredRecord } from "./publish.ts";

/** A part with its columns as the site calls them now. Its file has them as they were when the page was read. */
export interface ViewedPart extends PlacedPart {
  /** From the file's names to the present ones. A dropped column has no entry. Absent where nothing has changed. */
  names?: Map<string, string>;
  /** The site's locale, where the file's values were parsed by another, or not at all. */
  parseBy?: Locale;
  /** Set for the records that `appendOnly` has kept. They share the position of the part that they follow. */
  isKept?: boolean;
  previous?: string;
  /** The wrapper versions whose records are passed over. Only kept records are of several. */
  rejected?: number[];
  /** The site's published run, if a later one has repeated it. */
  repeated?: { run: string; by: Repeat };
}

export async function* viewParts(
  services: Services,
  site: Site,
  parts: AsyncIterable<PlacedPart> | PlacedPart[],
): AsyncGenerator<ViewedPart> {
  const { layout, published } = site;
  const repeated = published?.repeat && { run: published.run, by: published.repeat };
  const locale = localeOf(site.settings);
  // The first release noted no renames, so what it stored shows as it was written until the wrappers change.
  const present = layout.firstNames || layout.revision ? layout.columns : [];
  const byVersion = new Map<number, Map<string, string> | undefined>([[layout.active[0] ?? 0, undefined]]);
  const typesByVersion = new Map<number, ColumnTypes>();
  for await (const part of withKept(parts, layout.rejected)) {
    if (part.records === 0) continue;
    const { wrapper: version = 0 } = part;
    if (!byVersion.has(version)) {
      const stored = await getWrapper(services.table, site.name, version);
      byVersion.set(version, stored && projection(stored, layout));
    }
    if (!part.types && !typesByVersion.has(version)) {
      typesByVersion.set(version, await wrapperTypes(services, site, version));
    }
    const listed = byVersion.get(version);
    const names = listed && new Map([...(part.joined ?? []).map((name) => [name, name] as const), ...listed]);
    const columns = names ? part.columns.flatMap((column) => names.get(column) ?? []) : part.columns;
    const written = part.types ?? typesByVersion.get(version) ?? {};
    const types = names ? renameColumns(written, (column) => names.get(column)) : written;
    const isParsed = part.types && outdatedColumns(types, part.locale, locale).length === 0;
    const parseBy = isParsed ? undefined : locale;
    yield { ...part, names, types, parseBy, repeated, columns: [...new Set([...present, ...columns])] };
  }
}

async function* withKept(
  parts: AsyncIterable<PlacedPart> | PlacedPart[],
  rejected: number[] | undefined,
): AsyncGenerator<ViewedPart> {
  for await (const part of parts) {
    yield part;
    if (part.kept) yield { ...part.kept, snapshot: "", order: "", position: part.position, isKept: true, rejected };
  }
}

export function isShown({ rejected }: ViewedPart, { _wrapper }: StoredRecord): boolean {
  return _wrapper === null || !rejected?.includes(_wrapper);
}

export function viewRecord({ names, repeated }: ViewedPart, stored: StoredRecord): StoredRecord {
  const repeat = repeated?.run === stored._run ? repeated.by : undefined;
  const record = repeat ? { ...stored, _run: repeat.run, _fetched_at: repeat.fetchedAt } : stored;
  return names ? renameColumns(record, (column) => names.get(column)) : record;
}

/** For the parts of the first release, which noted no types. */
export async function wrapperTypes({ table, objects }: Services, site: Site, version: number): Promise<ColumnTypes> {
  const stored = await getWrapper(table, site.name, version);
  const json = stored && ("json" in stored ? stored.json : await objects.get(stored.object));
  if (!json) return {};
  const { columns, fields } = JSON.parse(Buffer.from(json).toString()) as Wrapper;
  const lists = fields.flatMap(({ id, list }) => (list ? id : []));
  return typesOf(
    columns.map((column) => ({ list: lists.includes(column.fields.join()), ...column })),
    [],
  );
}
