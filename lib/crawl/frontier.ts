// The order of a crawl, as pure functions.
import { addressKey } from "../engine/xtm/index.ts";
import type { Link, Role } from "./links.ts";
import { type JobRequest, type Mark, padded, roundOf } from "./request.ts";
import { MAX_URL_LENGTH, type Scope } from "./scope.ts";
import type { CrawlPlan } from "./settings.ts";
import type { Budget, Skip } from "./skips.ts";

/** A crawl's request, whose key is the `addressKey` of its address. */
export interface Entry extends JobRequest<Role>, Pick<Link, "pageEncoding"> {
  /** Links away from the start page. */
  depth: number;
  /** How far a chain of redirects, imports and frames has run since the last link. */
  chain: number;
  via?: string;
  redirected?: boolean;
  /** The keys of the addresses whose redirects led here. */
  trail?: string[];
  /** The start page, or where it redirects to. */
  isStart?: boolean;
  /** Nothing named this address, so that nothing is there is no news. */
  guessed?: boolean;
}

export interface Discovery extends Link {
  redirected?: boolean;
  guessed?: boolean;
}

/** An entry to queue or, with `skip`, to refuse. */
export interface Candidate {
  entry: Entry;
  mark: Mark;
  skip?: Skip;
}

export interface Spent {
  pages: number;
  /** Pages that sitemaps have named. */
  listed: number;
  bytes: number;
  spentMs: number;
  /** Something did not fit in what the byte budget had left. */
  full?: boolean;
}

/** An address refused as a link is still fetched if a page needs it, and then without waiting for its turn. */
export const CLAIM = { refused: 0, linked: 1, needed: 2 } as const;

const MIN_SITEMAP_SHARE = 1000;
/** The limit of the sitemap protocol. */
const MAX_SITEMAP_ENTRIES = 50_000;
const MAX_CHAIN = 10;
/** Frames can multiply at each level, so they use up a chain sooner. */
const FRAME_CHAIN_COST = 3;

const linkPosition = (depth: number, step: number, index: number): string =>
  `${padded(depth, 5)}-${padded(step, 8)}-${padded(index, 7)}`;

export function startCandidate(address: string): Candidate {
  const url = new URL(address).href.split("#", 1)[0] ?? address;
  const position = linkPosition(0, 0, 0);
  const entry: Entry = { url, key: addressKey(url), label: "page", position, depth: 0, chain: 0, isStart: true };
  return { entry, mark: { claim: CLAIM.needed, step: 0 } };
}

/** One candidate for each distinct address that visiting `parent` in `step` brought to light. */
export function candidatesOf(parent: Entry, discoveries: Discovery[], scope: Scope, step: number): Candidate[] {
  const candidates = new Map<string, Candidate>();
  for (const [index, discovery] of discoveries.entries()) {
    const entry = childEntry(parent, discovery, step, index);
    const reason = entry.chain > MAX_CHAIN ? "chain-too-long" : refusal(entry, scope);
    const claim = reason ? CLAIM.refused : entry.label === "page" && !entry.isStart ? CLAIM.linked : CLAIM.needed;
    if (entry.key === parent.key || claim <= (candidates.get(entry.key)?.mark.claim ?? -1)) continue;
    const skip = reason && { url: entry.url.slice(0, MAX_URL_LENGTH), reason, via: parent.url };
    candidates.set(entry.key, { entry, mark: { claim, step }, skip });
  }
  return [...candidates.values()];
}

/** The start page need not match `include`, nor lie in a scope that it is about to define. */
function refusal({ url, label, isStart, depth }: Entry, scope: Scope): Skip["reason"] | undefined {
  return scope.refusal({ url, role: isStart ? "requisite" : label }, depth);
}

/** A link waits for the next level. Everything else is placed right behind its parent, to keep a page whole. */
function childEntry(parent: Entry, { role, ...discovery }: Discovery, step: number, index: number): Entry {
  const common = { ...discovery, label: role, key: addressKey(discovery.url), via: parent.url };
  if (role === "page" && !discovery.redirected) {
    const depth = parent.depth + 1;
    return { ...common, depth, chain: 0, position: roundOf(parent.position) + linkPosition(depth, step, index) };
  }
  return {
    ...common,
    depth: parent.depth,
    chain: parent.chain + (role === "frame" && !discovery.redirected ? FRAME_CHAIN_COST : 1),
    position: `${parent.position}.${padded(index, 7)}`,
    isStart: discovery.redirected && parent.isStart,
    trail: discovery.redirected ? [...(parent.trail ?? []), parent.key] : undefined,
  };
}

/** A link that waited outside the queue, placed behind all that the crawl has visited. */
export function recalledCandidate(
  { url, key, via, depth }: Pick<Entry, "url" | "key" | "via" | "depth">,
  reached: { cursor: string; depth: number },
  step: number,
  index: number,
): Candidate {
  const position = roundOf(reached.cursor) + linkPosition(Math.max(depth, reached.depth), step, index);
  return { entry: { url, key, via, depth, label: "page", chain: 0, position }, mark: { claim: CLAIM.linked, step } };
}

/** The budget that forbids a visit, if any. The page budget spares what the pages within it need. */
export function spentBudget(plan: CrawlPlan, spent: Spent, role: Role): Budget | undefined {
  if (spent.spentMs >= plan.maxSeconds * 1000) return "time";
  if (spent.full || spent.bytes >= plan.maxBytes) return "bytes";
  if (role === "sitemap") return Math.max(spent.pages, spent.listed) >= plan.maxPages ? "pages" : undefined;
  return role === "page" && spent.pages >= plan.maxPages ? "pages" : undefined;
}

/**
 * `candidatesOf` for a sitemap, which can name millions of pages. A share of them is queued, as many again are recorded
 * as refused, and one record stands for the rest.
 */
export function sitemapCandidates(
  sitemap: Entry,
  links: Link[],
  scope: Scope,
  step: number,
  maxPages: number,
): Candidate[] {
  const most = Math.max(MIN_SITEMAP_SHARE, 2 * maxPages);
  const candidates = candidatesOf(sitemap, links.slice(0, MAX_SITEMAP_ENTRIES), scope, step);
  const [wanted, refused] = [candidates.filter(({ skip }) => !skip), candidates.filter(({ skip }) => skip)];
  const taken = [...wanted.slice(0, most), ...refused.slice(0, most)];
  const count = candidates.length - taken.length + Math.max(0, links.length - MAX_SITEMAP_ENTRIES);
  const first = (wanted[most] ?? refused[most])?.entry ?? links[MAX_SITEMAP_ENTRIES];
  if (!first) return taken;
  const detail = `${count} of its entries went unread, such as ${first.url.slice(0, MAX_URL_LENGTH)}`;
  const skip: Skip = { url: sitemap.url, reason: "sitemap-limit", detail, via: sitemap.via };
  // The sitemap itself was captured, so the record needs a key that is no address's.
  return [...taken, { entry: { ...sitemap, key: `${sitemap.key}-rest` }, mark: { claim: CLAIM.refused, step }, skip }];
}
