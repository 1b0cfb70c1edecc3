import { addressKey, type DublinCore, type DublinCoreElement, statementsOf } from "../../engine/xtm/index.ts";
import {
  changeAdded,
  type Derived,
  type Description,
  getAdded,
  getDerived,
  listDescriptions,
  putDerived,
} from "../../store/archive-metadata.ts";
import { BadCursorError, fromCursor, type Paged, toCursor } from "../../store/cursor.ts";
import { allSites } from "../../store/sites.ts";
import { listUrlSnapshots } from "../../store/snapshots.ts";
import { InvalidFieldError, NotFoundError } from "../errors.ts";
import { describePage } from "../pages/xtm.ts";
import type { Services } from "../ports.ts";
import { loadSite } from "../wrappers/versions.ts";
import { describeCrawl, describeSite, loadCrawl } from "./crawls.ts";

/** A site, or one crawl or one address of it. */
export interface SubjectQuery {
  site: string;
  crawl?: string;
  url?: string;
}

/** Null removes an element. */
export type MetadataPatch = Partial<Record<DublinCoreElement, string | string[] | null>>;

export interface MetadataSearch {
  site?: string;
  level?: Derived["level"];
  /** Where the words must stand; anywhere when absent. */
  element?: DublinCoreElement;
  q?: string;
  limit: number;
  cursor?: string;
}

const MAX_ADDED_BYTES = 100_000;
const SCAN_SIZE = 500;
/** One request reads no more than this many lots, and then hands out a cursor. */
const MAX_SCANS = 20;

export async function getMetadata(services: Services, query: SubjectQuery): Promise<Description> {
  const subject = await derive(services, query);
  const [added = {}] = await getAdded(services.table, [subject]);
  return { ...subject, added };
}

export async function addMetadata(services: Services, query: SubjectQuery, patch: MetadataPatch): Promise<Description> {
  const subject = await derive(services, query);
  // A search goes through the derived descriptions, and only crawls write those unasked.
  if (!(await getDerived(services.table, subject))) await putDerived(services.table, subject);
  const added = await changeAdded(services.table, subject, (current) => {
    const merged = Object.fromEntries(Object.entries({ ...current, ...patch }).filter(([, value]) => value?.length));
    if (Buffer.byteLength(JSON.stringify(merged)) <= MAX_ADDED_BYTES) return merged as DublinCore;
    throw new InvalidFieldError("body", `would make the description longer than ${MAX_ADDED_BYTES} bytes`);
  });
  return { ...subject, added };
}

async function derive(services: Services, { site: name, crawl, url }: SubjectQuery): Promise<Derived> {
  if (crawl && url) throw new InvalidFieldError("crawl", "cannot go with url: an address is described over all crawls");
  const site = await loadSite(services, name);
  if (crawl) {
    const derived = describeCrawl(await loadCrawl(services, { site: name, id: crawl }));
    return { site: name, crawl, level: "crawl", derived };
  }
  const subject = { site: name, key: url && addressKey(url) };
  const indexed = await getDerived(services.table, subject);
  if (indexed) return indexed;
  if (!url) return { ...subject, level: "site", derived: describeSite(site) };
  const { items } = await listUrlSnapshots(services.table, url, { limit: 100 });
  const snapshot = items.find((candidate) => candidate.site === name);
  if (!snapshot) throw new NotFoundError(`The site ${name} has nothing from ${url}.`);
  return { ...subject, url, level: "page", derived: describePage(snapshot) };
}

/** Descriptions that hold every word of `q`, site by site. A page may be short, or empty, and still have a cursor. */
export async function searchMetadata(services: Services, search: MetadataSearch): Promise<Paged<Description>> {
  const matches = matcher(search);
  const from = readPosition(search.cursor);
  const items: Description[] = [];
  let scans = 0;
  for await (const { name } of search.site ? [await loadSite(services, search.site)] : allSites(services.table)) {
    if (Buffer.compare(Buffer.from(name), Buffer.from(from.site)) < 0) continue;
    let position = name === from.site ? from : { site: name, cursor: undefined, skip: 0 };
    do {
      if (scans++ === MAX_SCANS) return { items, cursor: writePosition(position) };
      const lot = await listDescriptions(services.table, name, { limit: SCAN_SIZE, cursor: position.cursor });
      for (const [index, description] of lot.items.entries()) {
        if (index < position.skip || !matches(description)) continue;
        if (items.length === search.limit) return { items, cursor: writePosition({ ...position, skip: index }) };
        items.push(description);
      }
      position = { site: name, cursor: lot.cursor, skip: 0 };
    } while (position.cursor);
  }
  return { items };
}

/** A site, a lot of its descriptions, and a place in that lot. */
interface Position {
  site: string;
  cursor: string | undefined;
  skip: number;
}

function writePosition({ site, cursor = "", skip }: Position): string {
  return toCursor(`${site}/${cursor}/${skip}`);
}

function readPosition(written: string | undefined): Position {
  if (written === undefined) return { site: "", cursor: undefined, skip: 0 };
  const [, site, cursor, skip] = /^([^/]+)\/([\w-]*)\/(\d+)$/.exec(fromCursor(written)) ?? [];
  if (!site) throw new BadCursorError();
  return { site, cursor: cursor || undefined, skip: Number(skip) };
}

const fold = (text: string): string => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function matcher({ level, element, q = "" }: MetadataSearch): (description: Description) => boolean {
  const words = fold(q).match(/\S+/g) ?? [];
  return (description) => {
    if (level && description.level !== level) return false;
    const statements = statementsOf(description.derived, description.added);
    const values = statements.filter(([name]) => !element || name === element).map(([, value]) => fold(value));
    return values.length > 0 && words.every((word) => values.some((value) => value.includes(word)));
  };
}
