import { isCurrency } from "../../dom/amounts.ts";
import { tokensOf } from "../../dom/class-tokens.ts";
import { HEADING_TAG, hasWords, isShown, textIn } from "../../dom/content.ts";
import { BLOCK_TAGS } from "../../dom/query.ts";
import { raisedAs } from "../../dom/raised.ts";
import { isFormerPrice } from "../../dom/struck.ts";
import type { Element, Node } from "../../dom/tree.ts";
import type { Features } from "../../model/linear.ts";
import { flatten, groupBy, mean, mode, share, tally, variety } from "../../model/statistics.ts";
import { isInline } from "../apply/items.ts";
import { HIGHLIGHT } from "../apply/plan.ts";
import { decide, featuresOf } from "./decide.ts";

const EMPHASIS = /^(?:b|strong|em|i|u|font|sup|sub|code|abbr|q|tt|var|kbd|nobr)$/;
const DECIMALS = /^[.,](?:\d\d|-+|–)?$/;
const SIGN_AND_CENTS = /^€\d\d$/;
const FIGURE = /^\p{Sc}?\s?\d[\d.,'’\s]*$/u;

/** An inline element among its siblings. */
interface Inline {
  element: Element;
  instance: number;
  text: string;
  /** The loose text on each side, up to the next element. */
  before: string;
  after: string;
  /** The nearest text on each side, loose or not. */
  neighbours: [string, string];
  /** Whether it is a power or cents, or is followed at once by such. */
  isRaised: boolean;
}

function keyOf(element: Element): string {
  return element.tag + (tokensOf(element)[0] ?? "");
}

/**
 * Decides which inline elements are part of the text around them (highlighted terms, links in a sentence, the pieces
 * of a price) rather than fields. It takes the children of one slot in each sample.
 */
export function chooseFlow(instances: readonly (readonly Node[])[]): ((element: Element) => boolean) | undefined {
  // Without loose text or a second inline element, there is nothing to flow with.
  if (instances.every(isAlone)) return undefined;
  const inlines = flatten(instances.map(inlinesIn));
  if (inlines.length === 0) return undefined;
  const flowing = new Set<string>();
  for (const [key, group] of groupBy(inlines, ({ element }) => keyOf(element))) {
    const isWhole = share(group, (one) => one.isRaised || isPricePiece(one)) >= 0.6 || group.some(isCents);
    if (isWhole || isPartOfText(group, instances.length)) flowing.add(key);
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

function inlinesIn(nodes: readonly Node[], instance: number): Inline[] {
  const inlines: Inline[] = [];
  let loose = "";
  let previous: Inline | undefined;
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
    const isRaised = raisedAs(node) !== undefined;
    if (previous && isRaised && loose.trim() === "") previous.isRaised = true;
    const neighbours: [string, string] = [loose.trim() || (previous?.text ?? ""), ""];
    previous =
      text === "" ? undefined : { element: node, instance, text, before: loose, after: "", neighbours, isRaised };
    if (previous) inlines.push(previous);
    loose = "";
  }
  settle("");
  return inlines;
}

/** Only some prices of a list may have cents, and then they are still part of all. */
function isCents({ element, text, isRaised }: Inline): boolean {
  return raisedAs(element) === "cents" || (isRaised && /\p{Sc}/u.test(text));
}

function isPricePiece({ text, before, after, neighbours: [left, right] }: Inline): boolean {
  // "CHF" set beside its amount by style alone would run into it.
  const isWord = (part: string): boolean => /^\p{L}+$/u.test(part) && isCurrency(part);
  if (before === "" && after === "" && [left, text, right].some(isWord)) return false;
  if (isCurrency(text)) return /^\d/.test(right) || /\d$/.test(left) || DECIMALS.test(left);
  if (DECIMALS.test(text)) return /\d$/.test(left) && (text.length > 1 || /^\d\d\b/.test(right));
  // French shops write 35€90, with the sign and the cents in an element of their own.
  if (SIGN_AND_CENTS.test(text) && !/\s$/.test(before) && FIGURE.test(left)) return true;
  if (FIGURE.test(text) && !/^\s/.test(after) && SIGN_AND_CENTS.test(right)) return true;
  if (/^\d\d$/.test(text) && /^[.,]$|\d[.,]$/.test(left)) return true;
  const hasDecimals = DECIMALS.test(right) && (right.length > 1 || after === right);
  return FIGURE.test(text) && (isCurrency(left) || isCurrency(right) || hasDecimals);
}

function isPartOfText(group: Inline[], instances: number): boolean {
  const amid = group.filter(hasLooseNeighbour);
  const [{ element }] = group as [Inline];
  if (element.tag === "mark" || (amid.length > 0 && tokensOf(element).some((token) => HIGHLIGHT.test(token))))
    return true;
  if (amid.length === 0 || group.every((one) => isFormerPrice(one.element))) return false;
  const quoted = ({ before, text, after }: Inline): string =>
    `${before.trim().slice(-30)}‹${text}›${after.trim().slice(0, 30)}`;
  const example = (): string => [...amid.slice(0, 2).map(quoted), `<${element.tag}`].join("\n");
  return decide("flows", flowFeatures(group, amid, instances), example);
}

/** `amid` holds the inlines that have loose words beside them. */
function flowFeatures(group: Inline[], amid: Inline[], instances: number): Features {
  const [{ element }] = group as [Inline];
  const counts = [...tally(group.map(({ instance }) => instance)).values()];
  const sides = mode(group.map(({ before, after }) => `${hasWords(before)} ${hasWords(after)}`));
  const presence = counts.length / instances;
  const isBare = tokensOf(element).length === 0;
  const isEmphasis = isBare && EMPHASIS.test(element.tag);
  // Text that is the same in every record is a label or a link word, not a sentence.
  const around = amid.map(({ before, after }) => `${before}|${after}`.replace(/[\d\s]+/g, ""));
  const fixed = 1 - variety(group.map(({ text }) => text.toLowerCase()));
  // A table's cell is one value where it reads on after a comma.
  const readsOn = element.parent?.tag === "td" && share(group, ({ after }) => /^, ?\p{L}/u.test(after)) > 0.5;
  const steadyValue = presence > 0.9 && sides.value !== "true true" && !readsOn ? mode(counts).share * (1 - fixed) : 0;
  return featuresOf({
    bias: 1,
    presence,
    regular: presence * mode(counts).share * sides.share,
    steadyValue,
    amidText: amid.length / group.length,
    betweenWords: share(amid, ({ before, after }) => hasWords(before) && hasWords(after)),
    sentenceGoesOn: share(amid, ({ after }) => /^[,.]? ?\p{Ll}/u.test(after)),
    textAround: mean(amid, ({ before, after }) => Math.min(1, (before.trim().length + after.trim().length) / 100)),
    variedAround: amid.length > 1 ? variety(around) : 0.5,
    separated: share(
      amid,
      ({ before, after }) => /\s[-–—|·•/]\s*$/.test(before.slice(-40)) || /^\s*[-–—|·•/]\s/.test(after),
    ),
    isLabel: share(group, ({ text, after }) => /[:：]$/.test(text) || /^\s?:/.test(after)),
    labelled: share(amid, ({ before }) => /[:：]\s*$/.test(before)),
    fixedAtEdge: sides.value === "true true" || (isEmphasis && presence < 0.9) ? 0 : fixed * sides.share,
    figures: share(group, ({ text }) => /\d/.test(text)),
    wordless: share(group, ({ text }) => !hasWords(text)),
    emphasis: isEmphasis ? 1 - steadyValue : 0,
    emphasisInTitle:
      EMPHASIS.test(element.tag) && (element.parent?.tag === "a" || HEADING_TAG.test(element.parent?.tag ?? "")),
    classed: !isBare,
  });
}

function hasLooseNeighbour({ before, after }: Inline): boolean {
  return hasWords(before) || hasWords(after);
}
