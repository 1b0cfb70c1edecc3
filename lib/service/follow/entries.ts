import type { Row } from "../../engine/records/index.ts";
import { sha256, sitePrefix } from "../../store/keys.ts";
import { type Details, type LinkEntry, type LinkKind, putLink, type Trouble } from "../../store/links.ts";
import { expiryAfter } from "../../store/table.ts";
import type { Services } from "../ports.ts";
import type { FollowContext, LinkRequest } from "./context.ts";

const DAY_MS = 86_400_000;
/** Every run reads every entry, so the usual item's cells lie in it. */
const MAX_INLINE_BYTES = 64_000;
const MAX_REASON_LENGTH = 300;

/** An entry lives as long as the pages do, and so is forgotten some time after its record has left the list. */
export function saveEntry(
  { services: { table, config, now }, site }: FollowContext,
  kind: LinkKind,
  { key: id }: LinkRequest,
  entry: LinkEntry,
): Promise<void> {
  return putLink(table, { site: site.name, kind, id }, entry, { expiresAt: expiryAfter(now(), config.pageDays) });
}

export function troubled(entry: LinkEntry, state: Trouble["state"], reason: string, under?: number): LinkEntry {
  const brief = reason.slice(0, MAX_REASON_LENGTH).replace(/\p{Cs}/gu, "");
  // Only a page that waits for a wrapper may be read later. Any other would hide what has happened since.
  const page = entry.page?.unread && under === undefined ? undefined : entry.page;
  return { ...entry, page, trouble: { state, reason: brief, under }, failures: (entry.failures ?? 0) + 1 };
}

export function untroubled(entry: LinkEntry): LinkEntry {
  return { ...entry, trouble: undefined, failures: undefined };
}

export function daysSince({ now }: Services, time: string): number {
  return (now().getTime() - Date.parse(time)) / DAY_MS;
}

/** The share of its time to live that an entry's page or file has used. 0 where nothing expires. */
export function wearOf(services: Services, { keptAt }: LinkEntry): number {
  const { pageDays } = services.config;
  return pageDays === undefined || keptAt === undefined ? 0 : daysSince(services, keptAt) / pageDays;
}

/** What a listed record points to is fetched again well before it expires. */
export function isWorn(services: Services, entry: LinkEntry): boolean {
  return wearOf(services, entry) > 0.5;
}

export async function storeCells({ objects }: Services, site: string, cells: Row): Promise<Details["cells"]> {
  const json = JSON.stringify(cells);
  if (Buffer.byteLength(json) <= MAX_INLINE_BYTES) return cells;
  const key = `${sitePrefix("pages", site)}${sha256(json)}.json`;
  await objects.put(key, json, { contentType: "application/json" });
  return key;
}

/** Undefined once they have expired. */
export async function loadCells({ objects }: Services, { cells }: Details): Promise<Row | undefined> {
  if (typeof cells !== "string") return cells;
  const bytes = await objects.get(cells);
  return bytes && JSON.parse(Buffer.from(bytes).toString());
}
