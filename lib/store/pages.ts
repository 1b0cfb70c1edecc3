import { CATEGORIES, type CategoryLabel } from "../engine/category/index.ts";
import type { FoundDate } from "../engine/dates/index.ts";
import { isCommon, sitesWithCommon } from "./common-words.ts";
import { type Paged, type PageRequest, toCursor } from "./cursor.ts";
import { shardOf, siteSegment, stableId } from "./keys.ts";
import type { Snapshot } from "./snapshots.ts";
import type { Entry, Key, Range, Table } from "./table.ts";
import { fold, titleWords } from "./title-words.ts";

/** What the latest snapshot of one uploaded key or one URL was found to be. */
export interface AnalysedPage {
  id: string;
  site: string;
  snapshot: string;
  url?: string;
  fetchedAt: string;
  /** Whose majority settles its ambiguous dates. */
  domain: string;
  title?: string;
  author?: string;
  language?: string;
  category: CategoryLabel;
  published?: FoundDate;
  modified?: FoundDate;
  /** The word starts under which it has no entry, since its site has one; see common-words.ts. */
  common?: string[];
  expiresAt?: number;
}

export interface PageFilter {
  site?: string;
  category?: CategoryLabel;
  /** Days of publication, both included. Either one leaves out undated pages. */
  from?: string;
  to?: string;
  /** Words that the title must all have. One of three letters or more may be the start of a word. */
  q?: string;
}

type PageSearch = PageFilter & PageRequest;

const UNDATED = "0000-00-00";
const MAX_INDEXED_WORDS = 64;
/** A word is indexed under its start. The first release indexed it whole, and those entries are still read. */
const START_LENGTH = 3;
const SEARCH = {
  /** It gives a cursor after reading this many index entries, however few of them matched. */
  entriesPerRead: 100,
  reads: 10,
  /** It tries so many of its words for one that is common in no more than so many sites. */
  words: 5,
  sites: 50,
};

/** DynamoDB takes 1,000 writes a second for one partition, and most pages are of one category. */
const CATEGORY_SHARDS = 4;

const INDEX = {
  site: (site: string) => `pages#site#${siteSegment(site)}`,
  /** The first shard is the whole index of the first release. */
  category: (label: string, shard = 0) => `pages#category#${label}${shard || ""}`,
  word: (word: string) => `pages#word#${word}`,
  ambiguous: (domain: string) => `pages#ambiguous#${domain}`,
};

const pageKey = (id: string): Key => ({ pk: `page#${id}`, sk: "page" });
const position = (page: AnalysedPage): string => `${page.published?.date ?? UNDATED}#${page.id}`;
const startOf = (word: string): string => [...word].slice(0, START_LENGTH).join("");
const isIndexed = (word: string): boolean => word.length > 1;

export const hasAmbiguousDate = (page: AnalysedPage): boolean =>
  Boolean(page.published?.readings ?? page.modified?.readings);

/** Where a search goes on behind a page that it found. */
export const cursorAfter = (page: AnalysedPage): string => toCursor(position(page));

export function pageId({ site, origin, url, id }: Snapshot): string {
  return stableId(site, origin.kind === "upload" ? origin.key : (url ?? id));
}

function indexedWords({ title = "" }: AnalysedPage): string[] {
  return titleWords(title).filter(isIndexed).slice(0, MAX_INDEXED_WORDS);
}

export function wordStarts(page: AnalysedPage): string[] {
  return [...new Set(indexedWords(page).map(startOf))];
}

function indexKeys(page: AnalysedPage): Key[] {
  const words = wordStarts(page).filter((start) => !page.common?.includes(start));
  const partitions = [
    INDEX.site(page.site),
    INDEX.category(page.category, shardOf(page.id, CATEGORY_SHARDS)),
    ...words.map(INDEX.word),
  ];
  const keys = partitions.map((pk) => ({ pk, sk: position(page) }));
  return hasAmbiguousDate(page) ? [...keys, { pk: INDEX.ambiguous(page.domain), sk: page.id }] : keys;
}

/** Where the first release listed a page. */
function formerKeys(page: AnalysedPage): Key[] {
  const partitions = ["pages#all", INDEX.category(page.category), ...indexedWords(page).map(INDEX.word)];
  return partitions.map((pk) => ({ pk, sk: position(page) }));
}

export function getPage(table: Table, id: string): Promise<AnalysedPage | undefined> {
  return table.get(pageKey(id));
}

/**
 * Edits a page as `Table.change` does, and brings its index entries into step. Readers check each entry against its
 * page, so one that a crash left behind shows nothing.
 * @param alongside Other items, to be written in the same request as those entries.
 */
export async function changePage(
  table: Table,
  { id, expiresAt }: Pick<AnalysedPage, "id" | "expiresAt">,
  edit: (current: AnalysedPage | undefined) => AnalysedPage | undefined,
  alongside: Entry<string>[] = [],
): Promise<void> {
  let before: AnalysedPage | undefined;
  const remember = (current: AnalysedPage | undefined) => {
    before = current;
    return edit(current);
  };
  const after = await table.change(pageKey(id), remember, { expiresAt });
  if (!after) return table.putMany(alongside);
  const [oldKeys, newKeys] = [before ? indexKeys(before) : [], indexKeys(after)];
  const stale = oldKeys.filter((key) => !newKeys.some(({ pk, sk }) => pk === key.pk && sk === key.sk));
  const sameEntries = stale.length === 0 && oldKeys.length === newKeys.length && before?.expiresAt === after.expiresAt;
  // The usual case of a page fetched again. The same snapshot again is a retry, and its entries may be missing.
  if (sameEntries && before?.snapshot !== after.snapshot) return table.putMany(alongside);
  await table.putMany([...newKeys.map((key) => ({ ...key, value: id, expiresAt: after.expiresAt })), ...alongside]);
  await table.deleteMany(stale);
}

export async function deletePages(table: Table, ids: string[]): Promise<void> {
  const pages = await table.getMany<AnalysedPage>(ids.map(pageKey));
  await table.deleteMany(pages.flatMap((page) => (page ? [...indexKeys(page), ...formerKeys(page)] : [])));
  await table.deleteMany(ids.map(pageKey));
}

export async function listAmbiguousPages(
  table: Table,
  domain: string,
  request: PageRequest,
): Promise<Paged<AnalysedPage>> {
  const { entries, cursor } = await readIndex(table, [INDEX.ambiguous(domain)], request);
  return { items: entries.flatMap(({ page }) => page ?? []), cursor };
}

/** Newest publication first. Reads the narrowest index that the search allows, and filters by the rest. */
export async function searchPages(table: Table, search: PageSearch): Promise<Paged<AnalysedPage>> {
  const { from, to, limit = SEARCH.entriesPerRead } = search;
  const range = { from: from ?? (to && "0001"), to, limit: SEARCH.entriesPerRead };
  const indexes = await narrowestIndexes(table, search);
  const matches = matcher(search);
  const items: AnalysedPage[] = [];
  let { cursor } = search;
  for (let read = 0; read < SEARCH.reads; read++) {
    const found = await readIndex(table, indexes, { ...range, cursor, descending: true });
    for (const { sk, page } of found.entries) {
      if (!page || position(page) !== sk || !matches(page)) continue;
      const last = items.at(-1);
      if (last && items.length === limit) return { items, cursor: cursorAfter(last) };
      items.push(page);
    }
    cursor = found.cursor;
    if (!cursor || items.length === limit) break;
  }
  return { items, cursor };
}

async function narrowestIndexes(table: Table, { q = "", site, category }: PageSearch): Promise<string[]> {
  const words = titleWords(q)
    .filter(isIndexed)
    .sort((a, b) => b.length - a.length);
  for (const word of words.slice(0, SEARCH.words)) {
    const start = startOf(word);
    const indexes = [...new Set([start, word])].map(INDEX.word);
    if (site === undefined) {
      const sites = await sitesWithCommon(table, start, SEARCH.sites);
      if (sites) return [...indexes, ...sites.map(INDEX.site)];
    } else if (!(await isCommon(table, site, start))) return indexes;
  }
  if (site !== undefined) return [INDEX.site(site)];
  const shards = Array.from({ length: CATEGORY_SHARDS }, (_, shard) => shard);
  return (category ? [category] : CATEGORIES).flatMap((label) => shards.map((n) => INDEX.category(label, n)));
}

function matcher({ q = "", site, category }: PageSearch): (page: AnalysedPage) => boolean {
  const wanted = titleWords(q);
  return (page) => {
    if ((site ?? page.site) !== page.site || (category ?? page.category) !== page.category) return false;
    const title = page.title ?? "";
    const words = wanted.length > 0 ? titleWords(title) : [];
    return wanted.every((word) => {
      if (!isIndexed(word)) return fold(title).includes(word);
      return words.some((whole) => ([...word].length < START_LENGTH ? whole === word : whole.startsWith(word)));
    });
  };
}

async function readIndex(table: Table, partitions: string[], range: Omit<Range, "pk">) {
  const { items, cursor } = await table.queryAcross<string>(partitions, range);
  const pages = await table.getMany<AnalysedPage>(items.map(({ value }) => pageKey(value)));
  return { entries: items.map(({ sk }, at) => ({ sk, page: pages[at] })), cursor };
}
