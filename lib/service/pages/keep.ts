import type { Summary } from "../../engine/article/index.ts";
import type { CategoryWords } from "../../engine/category/index.ts";
import type { Page } from "../../engine/dom/index.ts";
import { BadPageError } from "../../engine/errors.ts";
import { nextInLinkHeader } from "../../engine/pagination/index.ts";
import { getSnapshot, type Origin, type Outcome, putSnapshot, type Snapshot } from "../../store/snapshots.ts";
import { expiryAfter } from "../../store/table.ts";
import type { OpenPage } from "../engine.ts";
import { NotFoundError } from "../errors.ts";
import type { Services } from "../ports.ts";
import { clip, indexPage, indexUnchanged } from "./index-page.ts";
import { type Received, storedPage, storeOriginal } from "./original.ts";
import { provideXtm } from "./xtm.ts";

export interface IncomingPage extends Received {
  /** The same on every try, so that nothing is kept twice. */
  id: string;
  origin: Origin;
  url?: string;
  headers: Record<string, string>;
  /** When absent, the time that the file itself states, else `receivedAt`. */
  fetchedAt?: string;
  receivedAt?: string;
  /** The result of `tryParse`, where the caller needed it first. */
  parsed?: OpenPage | BadPageError;
  encoding?: string;
  categoryWords?: CategoryWords;
  siteCreatedAt?: string;
  /** The caller is about to record its outcome, and that write will do for its snapshot's item too. */
  isOutcomeNear?: boolean;
}

export interface KeptPage {
  snapshot: Snapshot;
  /** Absent when there is a refusal. */
  page?: OpenPage;
  analysis?: Summary;
  refusal?: BadPageError;
}

const KEPT_HEADER = /^(?:content-type|last-modified|x-(?:wp-)?total(?:-?(?:count|pages))?|x-next-page)$/;
const MAX_URL_LENGTH = 4096;

/** Keeps a page's bytes, then its analysis, and last its snapshot item. Bytes that are no page are kept too. */
export async function keepPage(services: Services, incoming: IncomingPage): Promise<KeptPage> {
  const known = await getSnapshot(services.table, incoming.id);
  return known?.original ? reopenPage(services, known) : keepNewPage(services, incoming, known);
}

export async function keepNewPage(services: Services, incoming: IncomingPage, previous?: Snapshot): Promise<KeptPage> {
  const { id, site, origin, bytes, url, encoding } = incoming;
  const original = await storeOriginal(services, incoming);
  const headers = keptHeaders(incoming.headers);
  const parsed =
    incoming.parsed ??
    (await tryParse(services, { html: bytes, url, headers, encoding, fetchedAt: incoming.fetchedAt }));
  const stated = parsed instanceof BadPageError ? incoming : parsed;
  const fetchedAt = new Date(stated.fetchedAt ?? incoming.receivedAt ?? services.now()).toISOString();
  const expiresAt = origin.kind === "crawl" ? undefined : expiryAfter(services.now(), services.config.pageDays);
  const address = stated.url?.slice(0, MAX_URL_LENGTH);
  const snapshot: Snapshot = { id, site, origin, url: address, fetchedAt, headers, encoding, original, expiresAt };
  // A last attempt has written its failure ahead, which stands until there is a better outcome.
  if (previous?.outcome) snapshot.outcome = previous.outcome;
  if (parsed instanceof BadPageError) {
    await putSnapshot(services.table, snapshot, previous);
    return { snapshot, refusal: parsed };
  }
  const page = { ...parsed, fetchedAt };
  const analysis = await services.engine.run("summarize", page, { categoryWords: incoming.categoryWords });
  snapshot.title = clip(analysis.title);
  await indexPage(services, snapshot, analysis, incoming.siteCreatedAt);
  snapshot.xtm = await provideXtm(services, snapshot, page, analysis);
  // It is listed by now.
  if (previous || !incoming.isOutcomeNear) await putSnapshot(services.table, snapshot, previous ?? snapshot);
  return { snapshot, page, analysis };
}

/** Keeps a page as evidence alone: it is not analysed, and no search finds it. */
export async function keepOriginal(services: Services, page: IncomingPage & { fetchedAt: string }): Promise<Snapshot> {
  const { id, site, origin, fetchedAt, encoding } = page;
  const original = await storeOriginal(services, page);
  const expiresAt = expiryAfter(services.now(), services.config.pageDays);
  const [url, headers] = [page.url?.slice(0, MAX_URL_LENGTH), keptHeaders(page.headers)];
  const snapshot: Snapshot = { id, site, origin, url, fetchedAt, headers, encoding, original, expiresAt };
  await putSnapshot(services.table, snapshot);
  return snapshot;
}

/** Keeps a page that is just as it was in an earlier snapshot, without parsing it. */
export async function keepUnchanged(
  services: Services,
  earlier: Snapshot,
  own: Pick<Snapshot, "id" | "origin" | "fetchedAt">,
): Promise<Snapshot> {
  const snapshot = { ...earlier, ...own, outcome: undefined };
  await indexUnchanged(services, snapshot);
  await putSnapshot(services.table, snapshot);
  return snapshot;
}

/** What `keepPage` gave for a page that is kept already. */
export async function reopenPage(services: Services, snapshot: Snapshot): Promise<KeptPage> {
  const page = await tryParse(services, await storedPage(services, snapshot));
  if (page instanceof BadPageError) return { snapshot, refusal: page };
  return { snapshot, page, analysis: await services.engine.run("summarize", page) };
}

export async function openPage(services: Services, snapshot: Snapshot): Promise<OpenPage> {
  return services.engine.open(await storedPage(services, snapshot));
}

export async function loadSnapshot({ table }: Services, id: string): Promise<Snapshot> {
  const snapshot = await getSnapshot(table, id);
  if (!snapshot) throw new NotFoundError(`There is no snapshot ${id}.`);
  return snapshot;
}

export async function recordOutcome({ table }: Services, snapshot: Snapshot, outcome: Outcome): Promise<Snapshot> {
  const { state, code, reasons, wrapper, records } = outcome;
  const judged = { ...snapshot, outcome: { state, code, reasons, wrapper, records } };
  await putSnapshot(table, judged, snapshot);
  return judged;
}

export async function tryParse({ engine }: Services, page: Page): Promise<OpenPage | BadPageError> {
  try {
    return await engine.open(page);
  } catch (error) {
    if (error instanceof BadPageError) return error;
    throw error;
  }
}

/** Of a `Link` header, which may be long, only the next page's address is wanted. */
export function keptHeaders(headers: Record<string, string>): Record<string, string> {
  const named = new Map(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
  const kept = [...named].flatMap(([name, value]) => (KEPT_HEADER.test(name) ? [[name, value.slice(0, 200)]] : []));
  const next = nextInLinkHeader(named.get("link"));
  return { ...Object.fromEntries(kept), ...(next && { link: `<${next.slice(0, MAX_URL_LENGTH)}>; rel="next"` }) };
}
