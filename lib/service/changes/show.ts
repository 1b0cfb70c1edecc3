import type { TypedRow } from "../../engine/records/index.ts";
import type { Site } from "../../store/sites.ts";
import type { Services } from "../ports.ts";
import { wrapperTypes } from "../records/view.ts";
import { ANNEX, asText, asTyped } from "../typed/annex.ts";
import { localeOf, parseRecords } from "../typed/tables.ts";
import type { Change } from "./diff.ts";

export type Shown<Line extends Change> = Omit<Line, "record" | "before"> & { record: TypedRow; before?: TypedRow };

/** A stored change as users get it: with its texts, or typed. The key stays text, as it names the record. */
export function showChange<Line extends Change>(change: Line, typed = false): Shown<Line> {
  const show = typed ? asTyped : asText;
  return { ...change, record: show(change.record), ...(change.before && { before: show(change.before) }) };
}

/** As `showChange`, but also types the lines of the first release, by the site's present wrapper. */
export async function showSiteChanges<Line extends Change>(
  services: Services,
  site: Site,
  lines: Line[],
  typed = false,
): Promise<Shown<Line>[]> {
  const isParsed = ({ record }: Change): boolean => ANNEX in record;
  if (!typed || lines.every(isParsed)) return lines.map((line) => showChange(line, typed));
  const types = await wrapperTypes(services, site, site.layout.active[0] ?? 0);
  const rows = parseRecords(
    lines.flatMap(({ record, before = {} }) => [record, before]),
    types,
    localeOf(site.settings),
  );
  return lines.map((line, at) =>
    showChange({ ...line, record: rows[2 * at], before: line.before && rows[2 * at + 1] }, true),
  );
}
