// Finds the words that most of a site's titles share. A process counts only the pages that it sees, which costs no request.
import { markCommon } from "../../store/common-words.ts";
import { type AnalysedPage, wordStarts } from "../../store/pages.ts";
import type { Table } from "../../store/table.ts";

const COMMON = { pages: 10, share: 0.5 };
/** Then the count starts again, so that it follows the site's present titles. */
const COUNTED_PAGES = 500;
const MAX_SITES = 200;

interface Tally {
  pages: Set<string>;
  starts: Map<string, number>;
  marked: Set<string>;
}

const talliesByTable = new WeakMap<Table, Map<string, Tally>>();

/**
 * Those of a page's word starts under which its site is filed.
 * @param siteCreatedAt Tells the site from a purged one of its name.
 */
export async function commonStarts(table: Table, page: AnalysedPage, siteCreatedAt: string): Promise<string[]> {
  const { pages, starts, marked } = tallyOf(table, `${siteCreatedAt} ${page.site}`);
  const own = wordStarts(page);
  if (pages.size >= COUNTED_PAGES) for (const counted of [pages, starts]) counted.clear();
  if (!pages.has(page.id)) for (const start of own) starts.set(start, (starts.get(start) ?? 0) + 1);
  pages.add(page.id);
  const enough = Math.max(COMMON.pages, pages.size * COMMON.share);
  for (const start of own.filter((each) => !marked.has(each) && (starts.get(each) ?? 0) >= enough)) {
    await markCommon(table, page.site, start);
    marked.add(start);
  }
  return own.filter((start) => marked.has(start));
}

function tallyOf(table: Table, site: string): Tally {
  const tallies = talliesByTable.get(table) ?? new Map<string, Tally>();
  talliesByTable.set(table, tallies);
  if (tallies.size >= MAX_SITES && !tallies.has(site)) tallies.clear();
  const tally = tallies.get(site) ?? { pages: new Set(), starts: new Map(), marked: new Set() };
  tallies.set(site, tally);
  return tally;
}
