import { type ClassTokens, landmarksOf, sharedTokens, tokensOf } from "../../dom/class-tokens.ts";
import { findIn, linkOf, shownText } from "../../dom/content.ts";
import { childElements } from "../../dom/query.ts";
import { filledCells, isAllHeaderCells, tableOf } from "../../dom/tables.ts";
import type { Element } from "../../dom/tree.ts";
import { groupBy } from "../../model/statistics.ts";
import { remembering } from "../../text/remember.ts";
import type { Outline } from "./outline.ts";

/**
 * Elements that play one part on the page: they have one tag, parents of one cluster, and like classes or a like shape.
 * A large cluster is where records may be, and the clusters inside its members are their columns.
 */
export interface Cluster {
  parent: Cluster | undefined;
  /** In page order. */
  members: Element[];
}

export interface Clusters {
  all: Cluster[];
  /** By `Element.index`. Elements without content have none. */
  of: (Cluster | undefined)[];
}

/** How alike two shapes must be for one cluster, by what their classes say. */
const LIKENESS = {
  sameClasses: 0.2,
  someClasses: 0.45,
  noClasses: 0.4,
  otherClasses: 0.7,
  /** Rows of a table that have the same cells, and rows that do not. */
  sameCells: 0.15,
  otherCells: 0.7,
} as const;
const LEAST_LIKENESS = Math.min(...Object.values(LIKENESS));
/** Shapes with fewer steps are alike by chance. */
const TELLING_COMPLEXITY = 4;
/** Among this many siblings, even simple shapes are alike by design. */
const CROWD = 16;
const MOST_EXAMPLES = 5;
const MOST_COMPARED = 40;

interface Example {
  element: Element;
  tokens: ClassTokens;
  /** For a table row, its number of cells; 0 for a header row. */
  cells: number | undefined;
}

interface Growing extends Cluster {
  examples: Example[];
}

export function findClusters(outline: Outline): Clusters {
  const { body, elements } = outline.document;
  const clusters: Clusters = {
    all: [{ parent: undefined, members: [body] }],
    of: new Array(elements.length).fill(undefined),
  };
  for (const cluster of clusters.all) {
    const children: Element[] = [];
    for (const member of cluster.members) {
      clusters.of[member.index] = cluster;
      for (const child of member.children) {
        if (child.kind === "element" && outline.hasContent(child)) children.push(child);
      }
    }
    if (children.length === 0) continue;
    const isOneTag = children.every(({ tag }) => tag === children[0]?.tag);
    for (const sameTag of isOneTag ? [children] : groupBy(children, ({ tag }) => tag).values()) {
      if (sameTag.length === 1) clusters.all.push({ parent: cluster, members: sameTag });
      else for (const found of partition(sameTag, cluster, outline)) clusters.all.push(...splitAlternating(found));
    }
  }
  return clusters;
}

function partition(elements: Element[], parent: Cluster, outline: Outline): Cluster[] {
  const clusters: Growing[] = [];
  const many = elements.length > 3;
  let previous: { example: Example; home: Growing } | undefined;
  for (const element of elements) {
    const example = { element, tokens: landmarksOf(element), cells: countCells(element) };
    let home = previous && isTwin(example, previous.example, outline) ? previous.home : undefined;
    home ??= join(example, clusters, many, outline);
    if (home) home.members.push(element);
    else {
      home = { parent, members: [element], examples: [example] };
      clusters.push(home);
    }
    previous = { example, home };
  }
  return clusters;
}

/** Rows with the same cells are still two clusters if they take turns, and differ in two columns every time. */
function splitAlternating(cluster: Cluster): Cluster[] {
  const { members } = cluster;
  const first = members[0];
  if (first?.tag !== "tr" || members.length < 6 || members.length % 2 === 1 || tableOf(first).headers.length > 0)
    return [cluster];
  const formOf = (cell: Element): string =>
    (findIn(cell.children, linkOf) ? "link " : "") +
    shownText(cell.children).slice(0, 1).replace(/\p{L}/u, "a").replace(/\d/, "9");
  const forms = members.slice(0, 12).map((row) => childElements(row).map(formOf));
  const [even = [], odd = []] = forms;
  const telling = even.filter(
    (form, column) =>
      form !== "" &&
      odd[column] &&
      form !== odd[column] &&
      forms.every((row, n) => row[column] === (n % 2 ? odd[column] : form)),
  );
  return telling.length < 2
    ? [cluster]
    : [0, 1].map((turn) => ({ parent: cluster.parent, members: members.filter((_, n) => n % 2 === turn) }));
}

function isTwin(a: Example, b: Example, outline: Outline): boolean {
  return a.tokens === b.tokens && a.cells === b.cells && outline.shapeKey(a.element) === outline.shapeKey(b.element);
}

/** The cluster that an element fits best. One that it fits loosely keeps it as a further example. */
function join(example: Example, clusters: Growing[], many: boolean, outline: Outline): Growing | undefined {
  let home: Growing | undefined;
  let homeMargin = -Number.EPSILON;
  let homeLikeness = 0;
  for (const candidate of clusters.length > MOST_COMPARED ? likeliest(clusters) : clusters) {
    for (const other of candidate.examples) {
      const likeness = outline.likeness(example.element, other.element);
      if (likeness - LEAST_LIKENESS <= homeMargin) continue;
      const margin = likeness - likenessNeeded(example, other, many, outline);
      if (margin <= homeMargin) continue;
      home = candidate;
      homeMargin = margin;
      homeLikeness = likeness;
    }
  }
  if (home && homeLikeness < 0.8 && home.examples.length < MOST_EXAMPLES) home.examples.push(example);
  return home;
}

/** The earliest and the latest, which keeps a page of all-different elements linear. */
function likeliest(clusters: Growing[]): Growing[] {
  return [...clusters.slice(0, MOST_COMPARED / 2), ...clusters.slice(-MOST_COMPARED / 2)];
}

function likenessNeeded(a: Example, b: Example, many: boolean, outline: Outline): number {
  const never = Number.POSITIVE_INFINITY;
  const shared = sharedTokens(a.tokens, b.tokens);
  const tokens = a.tokens.length + b.tokens.length;
  if (a.cells !== undefined && b.cells !== undefined) {
    if (a.cells !== b.cells) return Math.min(a.cells, b.cells) <= 1 ? never : LIKENESS.otherCells;
    if (a.cells >= (shared > 0 || tokens === 0 ? 3 : 4)) return LIKENESS.sameCells;
  }
  if (tokens === 0) return LIKENESS.noClasses;
  if (shared > 0) return 2 * shared >= 0.66 * tokens ? LIKENESS.sameClasses : LIKENESS.someClasses;
  if (differInDigitsOnly(a.tokens, b.tokens)) return LIKENESS.someClasses;
  const telling =
    outline.complexity(a.element) >= TELLING_COMPLEXITY ||
    a.cells !== undefined ||
    (outline.of(a.element).pieces > 1 && (a.element.parent?.children.length ?? 0) > CROWD);
  return many && telling && openAlike(a.element, b.element) ? LIKENESS.otherClasses : never;
}

/** Shapes are blind to depth, so a box of cards has the shape of a card. Their first children tell them apart. */
function openAlike(a: Element, b: Element): boolean {
  const others = childElements(b).slice(0, 3);
  const isLike = (one: Element, other: Element): boolean =>
    one.tag === other.tag &&
    (tokensOf(one).length + tokensOf(other).length === 0 || sharedTokens(tokensOf(one), tokensOf(other)) > 0);
  return childElements(a)
    .slice(0, 3)
    .some((child) => others.some((other) => isLike(child, other)));
}

function differInDigitsOnly(a: ClassTokens, b: ClassTokens): boolean {
  return a.length === b.length && a.every((token, n) => withoutDigits(token) === withoutDigits(b[n] ?? ""));
}

const withoutDigits = remembering((token) => token.replace(/\d+/g, ""));

function countCells(element: Element): number | undefined {
  if (element.tag !== "tr") return undefined;
  const table = tableOf(element);
  if (table.headerRows.has(element) || isAllHeaderCells(element)) return 0;
  return filledCells(table.cells.get(element) ?? []).length;
}
