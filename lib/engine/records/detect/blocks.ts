import { sharedTokens, tokensOf } from "../../dom/class-tokens.ts";
import { findIn, HEADING_TAG, hasWords, linkOf } from "../../dom/content.ts";
import { BLOCK_TAGS, childElements } from "../../dom/query.ts";
import { filledCells, tableOf } from "../../dom/tables.ts";
import type { Element } from "../../dom/tree.ts";
import { collect, groupBy, mean, share } from "../../model/statistics.ts";
import { LONGEST_SPAN, type Span, splitAtBreaks } from "../apply/spans.ts";
import { type Cluster, type Clusters, findClusters } from "./clusters.ts";
import type { Outline } from "./outline.ts";

/** A stretch of the page, cut into records at element boundaries. */
export interface RecordBlock {
  spans: Span[];
  /** Set where records are parted by this many `<br>`s rather than started by an element. */
  breaks?: number;
  /** Set where a part of a record comes before the first one, so that the cuts are probably out of step. */
  startsLate?: boolean;
  /** Set where only the tpGrid found it. */
  isFromGrid?: boolean;
}

/** A cluster belongs to the record before it if it follows at least this share of the records. */
const FOLLOWER_SHARE = { usual: 0.5, optional: 0.15 } as const;
const CARD = { fields: 3, likeness: 0.72, compared: 16 } as const;
const FEWEST_LINES = 3;

/** Loose text between elements follows the trail like a cluster of its own. */
const LOOSE_TEXT = "text";
type Step = Cluster | typeof LOOSE_TEXT;

/** Every way in which the tree reads a stretch of the page as records. */
export function findTreeBlocks(outline: Outline): RecordBlock[] {
  const blocks: RecordBlock[] = [];
  const clusters = findClusters(outline);
  const trails = new Map<Element, Trail>();
  const trailOf = (parent: Element): Trail => {
    const trail = trails.get(parent) ?? followTrail(parent, clusters);
    trails.set(parent, trail);
    return trail;
  };
  for (const cluster of clusters.all) {
    const lines = lineBlock(cluster, outline);
    if (lines) blocks.push(lines);
    const first = cluster.members[0];
    const isCell = first?.parent?.tag === "tr" && tableOf(first.parent).headers.length > 1;
    if (first && cluster.members.length === 1 && isOnlyRow(first)) blocks.push({ spans: [[first]] });
    if (
      isCell ||
      cluster.members.length < 2 ||
      !cluster.parent ||
      !iterates(cluster, cluster.parent) ||
      isInSentences(cluster)
    )
      continue;
    blocks.push(...elementBlocks(cluster, trailOf, outline));
  }
  return blocks.flatMap(byHeaders);
}

/** Like tables are different lists unless they have most of their headers in common. */
function byHeaders(block: RecordBlock): RecordBlock[] {
  if (!isHeadedTable(block)) return [block];
  const seen: (string | undefined)[][] = [];
  const tables = groupBy(block.spans, ([row]) => {
    const headers = row?.kind === "element" && row.tag === "tr" ? tableOf(row).headers : [];
    const isLike = (other: (string | undefined)[]): boolean =>
      other === headers || headers.length === 0 || share(headers, (header) => other.includes(header)) > 0.5;
    return seen.find(isLike) ?? seen[seen.push(headers) - 1];
  });
  return [...tables.values()].map((spans) => ({ ...block, spans }));
}

/** Under headers, even one row is a list. */
function isOnlyRow(row: Element): boolean {
  if (row.tag !== "tr") return false;
  const { cells, headerRows, headers } = tableOf(row);
  return (
    headers.length > 1 &&
    cells.size === headerRows.size + 1 &&
    !headerRows.has(row) &&
    filledCells(cells.get(row) ?? []).length > 1
  );
}

/** A cluster that has one member in each parent is a field of the parents, or their lining. */
function iterates({ members }: Cluster, parents: Cluster): boolean {
  const side = members.some((member, n) => member.parent === members[n + 1]?.parent);
  return side || members.length < 0.7 * parents.members.length;
}

/** Links and emphasis in running text are not records, however many there are. */
function isInSentences({ members }: Cluster): boolean {
  if (BLOCK_TAGS.has(members[0]?.tag ?? "")) return false;
  const followsWords = (member: Element): boolean => {
    const siblings = member.parent?.children ?? [];
    const before = siblings[siblings.indexOf(member) - 1];
    return (
      before?.kind === "text" && /\p{L}{2}[^\n]{0,3}$/u.test(before.text.slice(-8)) && before.text.trim().length > 8
    );
  };
  return share(members.slice(0, 20), followsWords) > 0.5;
}

/** A parent's children that have content, as clusters. */
interface Trail {
  parent: Element;
  stops: { step: Step; position: number }[];
  /** For each step, its places in `stops`. */
  visits: Map<Step, number[]>;
}

function followTrail(parent: Element, clusters: Clusters): Trail {
  const stops: Trail["stops"] = [];
  parent.children.forEach((node, position) => {
    const step = node.kind === "element" ? clusters.of[node.index] : undefined;
    if (step) stops.push({ step, position });
    else if (node.kind === "text" && hasWords(node.text)) stops.push({ step: LOOSE_TEXT, position });
  });
  return { parent, stops, visits: groupBy(stops.keys(), (n) => stops[n]?.step ?? LOOSE_TEXT) };
}

function elementBlocks(cluster: Cluster, trailOf: (parent: Element) => Trail, outline: Outline): RecordBlock[] {
  const trails = [...new Set(collect(cluster.members, ({ parent }) => parent))].map(trailOf);
  const followers = findFollowers(cluster, trails);
  for (const step of followers) {
    if (step === LOOSE_TEXT) continue;
    const isGrouped =
      (step.members.length >= 1.5 * cluster.members.length || (isHeading(cluster) && hasOwnTitle(step))) &&
      areCards(step, outline);
    if (isGrouped || areVariants(cluster, step, outline)) followers.delete(step);
  }
  const alone = { spans: cluster.members.map((member) => [member]) };
  if (followers.size === 0) return [alone];
  const startsLate = trails.every((trail) => {
    const before = stepBefore(trail, cluster);
    return before !== undefined && before !== LOOSE_TEXT && followers.has(before);
  });
  return [{ spans: trails.flatMap((trail) => cutSpans(trail, cluster, followers)), startsLate }, alone];
}

/** Whether a cluster's members each have several fields, and the same ones as their neighbours. */
function areCards({ members }: Cluster, outline: Outline): boolean {
  const some = members.slice(0, CARD.compared);
  const totals = some.map((member) => outline.of(member));
  const fields = mean(totals, ({ pieces, images, links }) => pieces + images + Math.min(1, links) / 2);
  const likeness = some.slice(1).map((member, n) => outline.likeness(member, some[n] ?? member));
  return members.length >= 3 && fields >= CARD.fields && mean(likeness, Number) >= CARD.likeness;
}

/** Two clusters of one make, such as plain and featured cards, are records side by side and not halves of one. */
function areVariants({ members: [a] }: Cluster, { members: [b] }: Cluster, outline: Outline): boolean {
  return (
    a !== undefined &&
    a.tag === b?.tag &&
    sharedTokens(tokensOf(a), tokensOf(b)) > 0 &&
    outline.likeness(a, b) > 0.4 &&
    outline.of(a).pieces > 2
  );
}

function stepBefore({ stops, visits }: Trail, cluster: Cluster): Step | undefined {
  return stops[(visits.get(cluster)?.[0] ?? 0) - 1]?.step;
}

/** The stops from one member of a cluster up to the next. */
function gapAfter({ stops }: Trail, visit: number, cluster: Cluster): Trail["stops"] {
  let end = visit + 1;
  while (end < stops.length && end - visit < LONGEST_SPAN && stops[end]?.step !== cluster) end++;
  return stops.slice(visit + 1, end);
}

/** The clusters that the trail passes through between one member and the next, and that are not headings over them. */
function findFollowers(cluster: Cluster, trails: Trail[]): Set<Step> {
  const gaps = new Map<Step, number>();
  const leads = new Map<Step, number>();
  const trailing = new Set<Step>();
  for (const trail of trails) {
    const visits = trail.visits.get(cluster) ?? [];
    const before = stepBefore(trail, cluster);
    if (before) leads.set(before, (leads.get(before) ?? 0) + 1);
    for (const visit of visits) {
      if ((trail.stops[visit + 1]?.step ?? cluster) === cluster) continue;
      for (const step of new Set(gapAfter(trail, visit, cluster).map((stop) => stop.step))) {
        gaps.set(step, (gaps.get(step) ?? 0) + 1);
        if (visit === visits.at(-1)) trailing.add(step);
      }
    }
  }
  const records = cluster.members.length;
  const tag = cluster.members[0]?.tag ?? "";
  // A heading or a term is never a whole record, so whatever comes after it counts.
  const opens = tag === "dt" || HEADING_TAG.test(tag);
  const follows = ([step, count]: [Step, number]): boolean => {
    if (leads.has(step) && !trailing.has(step)) return false;
    if (step !== LOOSE_TEXT && outranks(step.members[0]?.tag ?? "", tag)) return false;
    if (count >= Math.max(2, FOLLOWER_SHARE.usual * records) && count > trails.length) return true;
    const optional = opens || (tag === "tr" && step !== LOOSE_TEXT && !leads.has(step) && count > 2);
    return optional && count > trails.length && count >= FOLLOWER_SHARE.optional * records;
  };
  return new Set([...gaps].filter(follows).map(([step]) => step));
}

function outranks(tag: string, other: string): boolean {
  return HEADING_TAG.test(tag) && HEADING_TAG.test(other) && tag < other;
}

function cutSpans(trail: Trail, cluster: Cluster, followers: Set<Step>): Span[] {
  const visits = trail.visits.get(cluster) ?? [];
  let longest = visits.length > 3 ? 0 : LONGEST_SPAN;
  return visits.map((visit) => {
    const start = trail.stops[visit]?.position ?? 0;
    const gap = gapAfter(trail, visit, cluster);
    const isLast = trail.stops[visit + gap.length + 1] === undefined;
    // Nothing marks the end of the last record, so it may be no longer than the others.
    if (!isLast) longest = Math.max(longest, gap.length);
    const stranger = gap.findIndex(
      ({ step }, n) => n >= longest || (!followers.has(step) && (isLast || isHeading(step))),
    );
    const end = (stranger < 0 ? gap : gap.slice(0, stranger)).findLast(({ step }) => followers.has(step));
    return trail.parent.children.slice(start, (end?.position ?? start) + 1);
  });
}

/** Cards with linked headings of their own are under the heading before them, even if each has only one. */
function hasOwnTitle({ members }: Cluster): boolean {
  const titleIn = (element: Element): string | undefined =>
    HEADING_TAG.test(element.tag) ? findIn(element.children, linkOf) : undefined;
  return members.slice(0, 5).every((member) => findIn(member.children, titleIn));
}

function isHeading(step: Step): boolean {
  return step !== LOOSE_TEXT && HEADING_TAG.test(step.members[0]?.tag ?? "");
}

/** Records that are only lines, or paragraphs of lines, between `<br>`s. */
function lineBlock({ members }: Cluster, outline: Outline): RecordBlock | undefined {
  const hasLines = (member: Element): boolean =>
    outline.of(member).pieces >= FEWEST_LINES &&
    childElements(member).filter(({ tag }) => tag === "br" || tag === "hr").length >= FEWEST_LINES - 1;
  if (!members.some(hasLines)) return undefined;
  for (const breaks of [2, 1]) {
    const spans = members.flatMap((member) => splitAtBreaks(member, breaks));
    if (spans.length >= FEWEST_LINES * members.length) return { spans, breaks };
  }
  return undefined;
}

export function isHeadedTable({ spans }: RecordBlock): boolean {
  const row = spans[0]?.[0];
  return row?.kind === "element" && row.tag === "tr" && tableOf(row).headers.length > 1;
}
