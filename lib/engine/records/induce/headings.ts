import { commonTokens, formatPattern, tokensOf } from "../../dom/class-tokens.ts";
import { HEADING_TAG, hasWords, isShown, piecesOf, shownText } from "../../dom/content.ts";
import { childElements } from "../../dom/query.ts";
import type { Element, Node } from "../../dom/tree.ts";
import { best, collect, flatten, groupBy, share, variety } from "../../model/statistics.ts";
import type { HeadingLocator } from "../../schema/types.ts";
import { isInline } from "../apply/items.ts";
import { ancestryOf } from "../apply/parents.ts";
import type { Span } from "../apply/spans.ts";

export interface HeadingLevel extends Omit<HeadingLocator, "field"> {
  values: string[];
}

/** A text that stands before a group of records. */
interface Heading {
  up: number;
  /** From the sibling of the records' ancestor down to the text. */
  path: Element[];
  text: string;
  /** The first record after it. */
  record: number;
}

const LONGEST_HEADING = 150;
const MOST_PIECES = 12;
const MOST_SIBLINGS = 8;
const MOST_HEADINGS = 5000;
const HEADING_CLASS = /head|title|group|categor|section|date|day|month/i;

/** The paper's nested iteration: finds the outer blocks, whose items come between runs of records. Outermost first. */
export function induceHeadings(spans: readonly Span[]): HeadingLevel[] {
  const keyOf = ({ up, path }: Heading): string =>
    `${up} ${path.map(({ tag }) => tag).join()} ${tokensOf(path.at(-1) as Element)[0]?.replace(/\d+/g, "") ?? ""}`;
  const headings = findHeadings(spans);
  const nested = nestedLevels(headings, spans);
  if (nested.length > 0) return nested;
  const groups = [...groupBy(headings, keyOf).values()].filter((group) => isHeadingLevel(group, spans.length));
  const levels: Heading[][] = [];
  const isDeclared = (group: Heading[]): number => Number(HEADING_TAG.test(group[0]?.path.at(-1)?.tag ?? ""));
  for (const group of groups.sort((a, b) => isDeclared(b) - isDeclared(a) || b.length - a.length)) {
    // Further texts at the head of the same groups are remarks on them, not another level.
    const starts = new Set(group.map(({ record }) => record));
    const isRemark = (level: Heading[]): boolean =>
      (level[0]?.path[0] === group[0]?.path[0] || !isDeclared(group)) &&
      level.length >= group.length &&
      level.filter(({ record }) => starts.has(record)).length >= 0.8 * level.length;
    if (!levels.some(isRemark)) levels.push(group);
  }
  const position = ([first]: Heading[]): number => first?.path.at(-1)?.index ?? 0;
  levels.sort((a, b) => (b[0]?.up ?? 0) - (a[0]?.up ?? 0) || position(a) - position(b));
  return levels.filter((level, n) => !levels.slice(0, n).some((outer) => isCutOff(level, outer))).map(toLevel);
}

/** A box at the end of each group heads no record: the next group's heading comes between. */
function isCutOff(level: Heading[], outer: Heading[]): boolean {
  const indexOf = ({ path }: Heading): number => path.at(-1)?.index ?? 0;
  const starts = new Map(outer.map((heading) => [heading.record, indexOf(heading)]));
  return level.every((heading) => indexOf(heading) < (starts.get(heading.record) ?? 0));
}

/** In a tree of lists, records lie at uneven depths, and one make of heading serves every level. */
function nestedLevels(headings: Heading[], spans: readonly Span[]): HeadingLevel[] {
  const depths = [...new Set(spans.map(([first]) => first?.parent?.depth ?? 0))];
  if (depths.length < 2) return [];
  const makes = groupBy(headings, ({ path }) =>
    path.map((element) => element.tag + (tokensOf(element)[0] ?? "")).join(),
  );
  const group = best(makes.values(), ({ length }) => length) ?? [];
  const owners = new Set(group.map(({ path }) => path[0]?.parent));
  const levelOf = ({ path }: Heading): number =>
    path[0] ? Math.max(0, ancestryOf(path[0]).filter((element) => owners.has(element)).length - 1) : 0;
  const levels = [...groupBy(group, levelOf)].sort(([a], [b]) => a - b);
  if (levels.length < 2) return [];
  const up = Math.max(...depths) - Math.min(...group.map(({ path }) => path[0]?.depth ?? 0)) + 1;
  const { path } = toLevel(group);
  return levels.map(([level, members]) => ({ up, level, path, values: members.map(({ text }) => text) }));
}

function toLevel(group: Heading[]): HeadingLevel {
  const [{ up, path }] = group as [Heading];
  const steps = path.map(({ tag }, n) => {
    const tokens = commonTokens(
      group.map((heading) => tokensOf(heading.path[n] as Element)),
      1,
    );
    return formatPattern({ tag, tokens: tokens.slice(0, 2) });
  });
  return { up, path: steps.join(" > "), values: group.map(({ text }) => text) };
}

function isHeadingLevel(group: Heading[], records: number): boolean {
  const [first] = group as [Heading];
  const starts = new Set(group.map(({ record }) => record));
  const texts = group.map(({ text }) => text);
  if (starts.size < 2 || starts.size < 0.7 * group.length || new Set(texts).size < 2) return false;
  if (first.path.some(({ tag }) => HEADING_TAG.test(tag) || tag === "caption"))
    return variety(texts) > 0 && (first.record < records / 2 || starts.size > 2);
  if (starts.size > 0.9 * records + 0.5) return false;
  const isNamed = first.path.some(
    (element) => element.tag === "th" || tokensOf(element).some((token) => HEADING_CLASS.test(token)),
  );
  return (
    first.record === 0 && variety(texts) >= (isNamed ? 0 : 0.5) && share(texts, (text) => text.length <= 80) >= 0.8
  );
}

function findHeadings(spans: readonly Span[]): Heading[] {
  const taken = new Set<Node>(flatten(spans));
  const visited = new Set<Node>();
  const starts: { node: Node; up: number; record: number }[] = [];
  spans.forEach(([first], record) => {
    for (let node: Node | null | undefined = first, up = 0; node && !visited.has(node); node = node.parent, up++) {
      visited.add(node);
      taken.add(node);
      starts.push({ node, up, record });
    }
  });
  const previous = new Map<Node, Element[]>();
  for (const parent of new Set(collect(starts, ({ node }) => node.parent))) {
    let between: Element[] = [];
    for (const node of parent.children) {
      if (taken.has(node) && between.length > 0) {
        previous.set(node, between.slice(-MOST_SIBLINGS));
        between = [];
      } else if (!taken.has(node) && node.kind === "element") between.push(node);
    }
  }
  const headings: Heading[] = [];
  for (const { node, up, record } of starts) {
    for (const sibling of headings.length < MOST_HEADINGS ? (previous.get(node) ?? []) : []) {
      if (piecesOf([sibling], MOST_PIECES + 1).length > MOST_PIECES) continue;
      for (const path of textPaths(sibling)) {
        const text = shownText(path.at(-1)?.children ?? []);
        if (hasWords(text) && text.length <= LONGEST_HEADING) headings.push({ up, path, text, record });
      }
    }
  }
  return headings;
}

/** The paths to the elements that hold a sibling's texts, each whole. */
function textPaths(element: Element): Element[][] {
  if (!isShown(element) || element.tag === "button") return [];
  const children = childElements(element);
  const hasOwnText = element.children.some((node) => node.kind === "text" && hasWords(node.text));
  const isOneText = children.every(isInline) && piecesOf(element.children, 2).length === 1;
  if (HEADING_TAG.test(element.tag) || hasOwnText || isOneText) return [[element]];
  const firsts = [...groupBy(children, (child) => child.tag + tokensOf(child).join()).values()].map(
    ([child]) => child as Element,
  );
  return firsts.flatMap(textPaths).map((path) => [element, ...path]);
}
