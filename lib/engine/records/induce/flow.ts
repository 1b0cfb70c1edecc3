import { hasWords, isShown, textIn } from "../../dom/content.ts";
import { marksOf } from "../../dom/marks.ts";
import { BLOCK_TAGS } from "../../dom/query.ts";
import type { Element, Node } from "../../dom/tree.ts";
import { flatten, groupBy, mode, share, variety } from "../../model/statistics.ts";
import { isInline } from "../apply/items.ts";
import { HIGHLIGHT } from "../apply/plan.ts";

const EMPHASIS_TAGS: ReadonlySet<string> = new Set(
  "b strong em i mark u font span sup sub code small abbr q s strike tt var kbd nobr".split(" "),
);
const CURRENCY = /^(?:[A-Z]{0,3}\p{Sc}|EUR|USD|GBP|CHF|zł|kr\.?|Kč|Ft|lei|руб\.?|元|円)$/u;
const LONGEST_SIGN = 5;
const DECIMALS = /^[.,](?:\d\d|-+|–)?$/;
/** An element is a field of its own if this share of the samples have it, as often and in the same place. */
const STEADY = 0.7;

/** An inline element among its siblings. */
interface Sighting {
  element: Element;
  instance: number;
  text: string;
  /** The loose text on each side, up to the next element. */
  before: string;
  after: string;
  /** The nearest text on each side, loose or not. */
  neighbours: [string, string];
}

function keyOf(element: Element): string {
  return element.tag + (marksOf(element)[0] ?? "");
}

/**
 * Decides which inline elements are part of the text around them (highlighted terms, links in a sentence, the pieces
 * of a price) rather than fields. It takes the children of one slot in each sample.
 */
export function chooseFlow(instances: readonly (readonly Node[])[]): ((element: Element) => boolean) | undefined {
  // Without loose text or a second inline element, there is nothing to flow with.
  if (instances.every(isAlone)) return undefined;
  const sightings = flatten(instances.map(sight));
  if (sightings.length === 0) return undefined;
  const flowing = new Set<string>();
  for (const [key, group] of groupBy(sightings, ({ element }) => keyOf(element))) {
    if (share(group, isPricePiece) >= 0.6 || isPartOfText(group, instances.length)) flowing.add(key);
  }
  return flowing.size === 0 ? undefined : (element) => isInline(element) && flowing.has(keyOf(element));
}

function isAlone(nodes: readonly Node[]): boolean {
  let count = 0;
  for (const node of nodes) {
    if (node.kind === "element" ? node.tag === "mark" : node.kind === "text" && node.text.trim() !== "") return false;
    if (node.kind === "element" && !BLOCK_TAGS.has(node.tag)) count++;
  }
  return count < 2;
}

function sight(nodes: readonly Node[], instance: number): Sighting[] {
  const sightings: Sighting[] = [];
  let loose = "";
  let previous: Sighting | undefined;
  const settle = (next: string): void => {
    if (!previous) return;
    previous.after = loose;
    previous.neighbours[1] = loose.trim() || next;
  };
  for (const node of nodes) {
    if (node.kind === "text") loose += node.text;
    if (node.kind !== "element" || !isShown(node)) continue;
    const text = isInline(node) ? textIn(node) : "";
    settle(text);
    const neighbours: [string, string] = [loose.trim() || (previous?.text ?? ""), ""];
    previous = text === "" ? undefined : { element: node, instance, text, before: loose, after: "", neighbours };
    if (previous) sightings.push(previous);
    loose = "";
  }
  settle("");
  return sightings;
}

function isPricePiece({ element, text, before, after, neighbours: [left, right] }: Sighting): boolean {
  if (!/\d/.test(text) && text.length > LONGEST_SIGN) return false;
  // "CHF" set beside its amount by style alone would run into it.
  const isWord = (part: string): boolean => /^\p{L}+$/u.test(part) && CURRENCY.test(part);
  if (before === "" && after === "" && [left, text, right].some(isWord)) return false;
  const isAmount = (part: string): boolean => /^\d[\d.,'’\s]*$/.test(part);
  const hasDigitAt = (part: string, end: 0 | -1): boolean => /\d/.test(part.at(end) ?? "");
  if (CURRENCY.test(text)) return hasDigitAt(right, 0) || hasDigitAt(left, -1) || DECIMALS.test(left);
  if (DECIMALS.test(text)) return hasDigitAt(left, -1) && (text.length > 1 || /^\d\d\b/.test(right));
  const isCents = element.tag === "sup" || /cents|fraction|decimal/i.test(marksOf(element).join());
  if (/^\d\d$/.test(text) && (/^[.,]$|\d[.,]$/.test(left) || (isCents && hasDigitAt(left, -1)))) return true;
  if (!isAmount(text.replace(/^\p{Sc}\s?/u, ""))) return false;
  return CURRENCY.test(left) || CURRENCY.test(right) || (DECIMALS.test(right) && (right.length > 1 || after === right));
}

function isPartOfText(group: Sighting[], instances: number): boolean {
  const [{ element }] = group as [Sighting];
  const marks = marksOf(element);
  if (element.tag === "mark" || marks.some((mark) => HIGHLIGHT.test(mark) && group.some(hasLooseNeighbour)))
    return true;
  if (share(group, ({ text, after }) => /[:：]$/.test(text) || /^\s?:/.test(after)) >= 0.5) return false;
  const amid = group.filter(hasLooseNeighbour);
  // Text that is the same in every record is a label or a link word, not a sentence.
  const around = amid.map(({ before, after }) => `${before}|${after}`.replace(/[\d\s]+/g, ""));
  const isEmphasis = marks.length === 0 && EMPHASIS_TAGS.has(element.tag);
  if (amid.length === 0 || (amid.length > 1 && new Set(around).size <= Math.min(4, amid.length / 2))) return false;

  const counts = [...groupBy(group, ({ instance }) => instance).values()].map(({ length }) => length);
  const sides = mode(group.map(({ before, after }) => `${hasWords(before)} ${hasWords(after)}`));
  const isRegular = mode(counts).share >= 0.8 && (sides.share >= 0.8 || (mode(counts).value ?? 1) > 1);
  if (isRegular && counts.length >= STEADY * instances) {
    const isLabel =
      sides.value === "false true" && element.tag !== "em" && !/^(?:a|h[1-6])$/.test(element.parent?.tag ?? "");
    const isQueryTerm = variety(group.map(({ text }) => text.toLowerCase())) < 0.2 && !isLabel;
    return isEmphasis && isQueryTerm;
  }
  const isAtEdge = isRegular && sides.value !== "true true";
  return isEmphasis || !(isAtEdge || (marks.length > 0 && amid.length < group.length / 2));
}

function hasLooseNeighbour({ before, after }: Sighting): boolean {
  return hasWords(before) || hasWords(after);
}
