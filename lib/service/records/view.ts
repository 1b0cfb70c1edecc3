import { projection } from "../../store/columns.ts";
import type { PlacedPart } from "../../store/record-parts.ts";
import type { Site } from "../../store/sites.ts";
import type { Table } from "../../store/table.ts";
import { getWrapper } from "../../store/wrappers.ts";
import { renameColumns } from "../typed/annex.ts";
import type { StoredRecord } from "./publish.ts";

/** A part with its columns as the site calls them now. Its file has them as they were when the page was read. */
export interface ViewedPart extends PlacedPart {
  /** From the file's names to the present ones. A dropped column has no entry. Absent where nothing has changed. */
  names?: Map<string, string>;
}

export async function* viewParts(
  table: Table,
  site: Site,
  parts: AsyncIterable<PlacedPart>,
): AsyncGenerator<ViewedPart> {
  const { layout } = site;
  // The first release noted no renames, so what it stored shows as it was written until the wrappers change.
  const present = layout.firstNames || layout.revision ? layout.columns : [];
  const byVersion = new Map<number, Map<string, string> | undefined>([[layout.active[0] ?? 0, undefined]]);
  for await (const part of parts) {
    if (part.records === 0) continue;
    const { wrapper: version = 0 } = part;
    if (!byVersion.has(version)) {
      const stored = await getWrapper(table, site.name, version);
      byVersion.set(version, stored && projection(stored, layout));
    }
    const names = byVersion.get(version);
    const columns = names ? part.columns.flatMap((column) => names.get(column) ?? []) : part.columns;
    yield { ...part, names, columns: [...new Set([...present, ...columns])] };
  }
}

export function viewRecord({ names }: ViewedPart, record: StoredRecord): StoredRecord {
  return names ? renameColumns(record, (column) => names.get(column)) : record;
}
