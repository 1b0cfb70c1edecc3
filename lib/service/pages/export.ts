// Analysed pages in bulk. Each page's Markdown is made afresh, so a large export is the work of several jobs.
import { randomUUID } from "node:crypto";
import { toJsonLines } from "../../format/jsonl.ts";
import { PREFIX, stableId } from "../../store/keys.ts";
import { type AnalysedPage, cursorAfter, type PageFilter, searchPages } from "../../store/pages.ts";
import { batches, expiryAfter, type Key } from "../../store/table.ts";
import { NotFoundError } from "../errors.ts";
import type { Delivery, ExportPagesJob } from "../messages.ts";
import type { Services } from "../ports.ts";
import { analysisOf, shownPage } from "./read-page.ts";

export type PagesFile =
  | { state: "inline"; body: string; mediaType: string; filename: string }
  | { state: "ready"; url: string }
  | { state: "preparing" };

interface Export {
  id: string;
  /** When a job last got further. */
  touchedAt: number;
}

const FILE = { filename: "pages.jsonl", contentType: "application/x-ndjson" };
/** Well inside the 30 seconds that an answer may take. */
const WHILE_WAITING = { pages: 500, ms: 15_000 };
const PAGES_A_PART = 500;
const PAGES_AT_ONCE = 4;
/** Enough for a few of the largest pages. */
const RESERVE_MS = 45_000;
/** After this long an export has died, or is too old to give out. */
const STALE_MS = 15 * 60_000;

const markerOf = ({ site = "", category, from = "", to = "", q = "" }: PageFilter): Key => ({
  pk: `pages-export#${stableId(site, category ?? "", from, to, q)}`,
  sk: "export",
});
const fileKey = (id: string): string => `${PREFIX.exports}pages/${id}.jsonl`;
const partKey = (id: string, cursor: string): string => `${PREFIX.exports}pages/${id}/${stableId(cursor)}`;

/** The file at once if it is small. Otherwise the caller asks again, with the same filter, until it is ready. */
export async function downloadPages(services: Services, filter: PageFilter): Promise<PagesFile> {
  const { table, objects, queues } = services;
  const began = services.now().getTime();
  const running = await table.get<Export>(markerOf(filter));
  if (running && began - running.touchedAt < STALE_MS) {
    if ((await objects.size(fileKey(running.id))) === undefined) return { state: "preparing" };
    await table.delete(markerOf(filter));
    return { state: "ready", url: await objects.downloadUrl(fileKey(running.id), FILE) };
  }
  const { items, cursor } = await searchPages(table, { ...filter, limit: WHILE_WAITING.pages });
  const hasTime = (): boolean => services.now().getTime() - began < WHILE_WAITING.ms;
  const lines = cursor ? undefined : await linesOf(services, items, hasTime);
  if (lines?.length === items.length) {
    return { state: "inline", body: lines.join(""), mediaType: FILE.contentType, filename: FILE.filename };
  }
  const id = randomUUID();
  await queues.send("ingest", [{ kind: "export-pages", id, filter }]);
  await touch(services, filter, () => id);
  return { state: "preparing" };
}

/**
 * Writes one part, and sends the job for the next. The last joins them all. A part's first line says where the next
 * begins, so they join with no gap even if a repeated job got further than the first.
 */
export async function exportPages(services: Services, job: ExportPagesJob, delivery: Delivery): Promise<void> {
  const { table, objects, queues } = services;
  const { id, filter, cursor } = job;
  const found = await searchPages(table, { ...filter, cursor, limit: PAGES_A_PART });
  const lines = await linesOf(services, found.items, () => delivery.remainingMs() > RESERVE_MS);
  const last = found.items[lines.length - 1];
  const next = last && lines.length < found.items.length ? cursorAfter(last) : found.cursor;
  await objects.put(partKey(id, cursor ?? ""), `${next ?? ""}\n${lines.join("")}`, FILE);
  await touch(services, filter, (current) => (current === id ? id : undefined));
  if (next) await queues.send("ingest", [{ ...job, cursor: next }]);
  else await objects.putStream(fileKey(id), joinedParts(services, id), FILE);
}

async function* joinedParts({ objects }: Services, id: string): AsyncGenerator<Uint8Array> {
  let cursor = "";
  do {
    const part = await objects.get(partKey(id, cursor));
    if (!part) throw new Error(`The export ${id} lacks a part.`);
    const end = part.indexOf("\n".charCodeAt(0));
    cursor = Buffer.from(part.subarray(0, end)).toString();
    yield part.subarray(end + 1);
  } while (cursor);
}

async function touch({ table, now }: Services, filter: PageFilter, idAfter: (id?: string) => string | undefined) {
  const edit = (current: Export | undefined): Export | undefined => {
    const id = idAfter(current?.id);
    return id ? { id, touchedAt: now().getTime() } : undefined;
  };
  await table.change(markerOf(filter), edit, { expiresAt: expiryAfter(now(), 1) });
}

/** Of the first pages, and of as many more as there is time for. */
async function linesOf(services: Services, pages: AnalysedPage[], hasTime: () => boolean): Promise<string[]> {
  const lineOf = async (page: AnalysedPage): Promise<string> =>
    toJsonLines([{ ...shownPage(page), markdown: await markdownOf(services, page) }]);
  const lines: string[] = [];
  for (const batch of batches(pages, PAGES_AT_ONCE)) {
    lines.push(...(await Promise.all(batch.map(lineOf))));
    if (!hasTime()) break;
  }
  return lines;
}

/** Null once the kept page has expired. */
async function markdownOf(services: Services, page: AnalysedPage): Promise<string | null> {
  try {
    return (await analysisOf(services, page)).markdown;
  } catch (error) {
    if (error instanceof NotFoundError) return null;
    throw error;
  }
}
