/** Reads the labelled pages that models are fitted to and benchmarks run on. Pages are read as they are reached. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { getDomain } from "tldts";
import type { Page } from "../../lib/engine/dom/page.ts";

/** The labelled values of one record, by field. Fields that end in `_url` are links, as the page writes them. */
export type LabelledRecord = Record<string, string | null>;

export interface LabelledPage {
  page: Page;
  records: LabelledRecord[];
}

export interface Case {
  id: string;
  /** The registered domain, so that a site that stands in several sets is still one site. */
  site: string;
}

interface Side {
  file: string;
  url?: string;
  encoding?: string;
  records?: LabelledRecord[];
}

export const DEFAULT_CORPUS = "../shared/corpus";

/** Sites with one or more pages of one template: list pages in `records`, and detail pages in `items`. */
export function* readSites(
  corpus: string,
  set: "records" | "items" = "records",
): Generator<Case & { kind: string; pages: LabelledPage[] }> {
  for (const { id, truth, read } of readTruths<{ kind: string; pages: Side[] }>(join(corpus, set))) {
    yield { id, site: siteOf(truth.pages[0]?.url, id), kind: truth.kind, pages: truth.pages.map(read) };
  }
}

/** One list at two times. `change` is "same" where the records' markup stayed. */
export function* readPairs(
  corpus: string,
): Generator<Case & { change: string; before: LabelledPage; after: LabelledPage }> {
  for (const { id, truth, read } of readTruths<{ change: string; before: Side; after: Side }>(join(corpus, "drift"))) {
    const { change, before, after } = truth;
    yield { id, site: siteOf(before.url, id), change, before: read(before), after: read(after) };
  }
}

/** A list, and its site's "no results" or error page. */
export function* readNotices(corpus: string): Generator<Case & { status: string; list: Page; page: Page }> {
  for (const { id, truth, read } of readTruths<{ status: string; list: Side; page: Side }>(join(corpus, "notices"))) {
    const { status, list, page } = truth;
    yield { id, site: siteOf(list.url, id), status, list: read(list).page, page: read(page).page };
  }
}

/** The sets that keep a line of `truth.jsonl` for each page. */
export function* readPages<Truth = Record<string, unknown>>(
  corpus: string,
  set: "articles" | "no-list" | "products",
): Generator<Case & { truth: Truth; page: Page }> {
  for (const line of readFileSync(join(corpus, set, "truth.jsonl"), "utf8")
    .trim()
    .split("\n")) {
    const truth: Truth & { id: string; url?: string } = JSON.parse(line);
    const { id, url } = truth;
    const { page } = readSide(join(corpus, set, "pages"), { file: `${id}.html.gz`, url });
    yield { id, site: siteOf(url, id), truth, page };
  }
}

function* readTruths<Truth>(
  folder: string,
): Generator<{ id: string; truth: Truth; read: (side: Side) => LabelledPage }> {
  for (const { name } of readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory())) {
    const truth: Truth = JSON.parse(readFileSync(join(folder, name, "truth.json"), "utf8"));
    yield { id: name, truth, read: (side) => readSide(join(folder, name), side) };
  }
}

function readSide(folder: string, { file, url, encoding, records = [] }: Side): LabelledPage {
  const headers = encoding ? { "content-type": `text/html; charset=${encoding}` } : undefined;
  return { page: { html: gunzipSync(readFileSync(join(folder, file))), url: url || undefined, headers }, records };
}

function siteOf(url: string | undefined, id: string): string {
  return getDomain(url ?? "", { allowPrivateDomains: true }) ?? id;
}
