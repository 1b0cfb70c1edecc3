import { sharedTokens, TEXT_TAG } from "../../dom/class-tokens.ts";
import { findIn, hasWords, imageOf, linkOf, showsWords } from "../../dom/content.ts";
import { childElements, countClasses } from "../../dom/query.ts";
import type { Element } from "../../dom/tree.ts";
import { mean } from "../../model/statistics.ts";
import { AFFINITY, alignInOrder, cueAffinity, isCell, isSameTag, markupAffinity, UNMATCHED } from "./align.ts";
import type { Item } from "./items.ts";
import type { Level, Plan } from "./plan.ts";
import { restsOnClasses, signsOf } from "./signs.ts";

export interface Tolerance {
  /** Every class that the template names. An item with one of them is not another slot's, renamed. */
  vocabulary: ReadonlySet<string>;
  /** Whether the page has lost classes that every sample record had. */
  renamed: boolean;
  /** Whether an item with unknown classes is matched by its shape, as it is until the new names have been worked out. */
  byShape: boolean;
  /** The slots whose new names could not be worked out, and which are still matched so. */
  unnamed: ReadonlySet<Plan>;
}

const RESEMBLANCE_DEPTH = 3;
const TELLING_WORDS = 3;

/** Gives each item's slot, or `UNMATCHED`. */
export function assign(items: Item[], level: Level, tolerance: Tolerance): number[] {
  const { plans } = level;
  const plain =
    level.labels.size === 0 ? (assignInStep(items, plans) ?? assignByMarkup(items, plans, tolerance)) : undefined;
  if (plain) return plain;
  // A row for each item, end to end.
  const scores: number[] = [];
  for (const item of items) scoreItem(item, level, tolerance, scores);
  breakTies(scores, items, plans);
  const score = (item: number, slot: number): number => scores[item * plans.length + slot] as number;
  const matches = alignInOrder(items.length, plans.length, score);
  if (matches.includes(UNMATCHED)) placeLeftovers(matches, plans, score);
  return matches;
}

/** Each slot has its item, as in most records. */
function assignInStep(items: Item[], plans: Plan[]): number[] | undefined {
  if (items.length !== plans.length) return undefined;
  for (let n = 0; n < items.length; n++) if (!isExactly(items[n] as Item, plans[n])) return undefined;
  return items.map((_, n) => n);
}

/** Some slots are empty or repeat, but each item has the markup of one slot alone, and they come in order. */
function assignByMarkup(items: Item[], plans: Plan[], { byShape, unnamed }: Tolerance): number[] | undefined {
  if (byShape || (unnamed.size > 0 && plans.some((plan) => unnamed.has(plan)))) return undefined;
  const matches: number[] = [];
  let previous = UNMATCHED;
  for (const item of items) {
    const slot = onlySlot(item, plans);
    if (slot === undefined) return undefined;
    matches.push(slot);
    if (slot === UNMATCHED) continue;
    if (slot < previous || (slot === previous && !plans[slot]?.slot.repeats)) return undefined;
    previous = slot;
  }
  return matches;
}

/** `UNMATCHED` where no slot could take the item, and undefined where there is something to weigh. */
function onlySlot(item: Item, plans: Plan[]): number | undefined {
  let own = UNMATCHED;
  let hasRivals = false;
  for (let slot = 0; slot < plans.length; slot++) {
    const plan = plans[slot] as Plan;
    if (isExactly(item, plan)) {
      if (own !== UNMATCHED) return undefined;
      own = slot;
    } else if (sharedTokens(item.tokens, plan.tokens) > 0) return undefined;
    else hasRivals ||= isSameTag(item.tag, plan.tag);
  }
  return hasRivals && (own === UNMATCHED || item.tokens.length === 0 || isCell(item.tag)) ? undefined : own;
}

function isExactly(item: Item, plan: Plan | undefined): boolean {
  if (item.tag !== plan?.tag) return false;
  return plan.tokens.length === 0
    ? item.tokens.length === 0
    : sharedTokens(plan.tokens, item.tokens) === plan.tokens.length;
}

/** Adds its row to `scores`. */
function scoreItem(item: Item, { plans, labels }: Level, tolerance: Tolerance, scores: number[]): void {
  const start = scores.length;
  for (const plan of plans) scores.push(affinity(item, plan, tolerance));
  if (labels.size === 0 || !plans.some(({ slot }, n) => (slot.label ?? slot.sign) && scores[start + n])) return;
  const isKnown = (candidate: string): boolean => labels.has(candidate);
  const worded = item.statedLabel ?? item.impliedLabels.find(isKnown);
  const isSigned = plans.some(({ slot }) => slot.sign) && !isKnown(worded ?? "");
  const label = (isSigned ? signsOf(item).find(isKnown) : undefined) ?? worded;
  const isClaimed = label !== undefined && isKnown(label);
  const byLabel = (score: number, { slot }: Plan): number => {
    const wanted = slot.label ?? slot.sign;
    if (score === 0 || (wanted === undefined && !isClaimed)) return score;
    if (wanted === (label ?? (slot.repeats && item.runLabel))) return score + AFFINITY.label;
    if (slot.sign && !isClaimed && tolerance.renamed && restsOnClasses(slot.sign)) return score;
    // A slot that every record fills may hold "On request" for once.
    return label === undefined && !(slot.sign && slot.optional) ? score / 4 : 0;
  };
  for (let n = 0; n < plans.length; n++) scores[start + n] = byLabel(scores[start + n] as number, plans[n] as Plan);
}

export function affinity(item: Item, plan: Plan, { vocabulary, byShape, unnamed }: Tolerance): number {
  const score = markupAffinity(item, plan.tag, plan.tokens);
  if (
    (byShape || unnamed.has(plan)) &&
    isSameTag(item.tag, plan.tag) &&
    !item.tokens.some((token) => vocabulary.has(token))
  ) {
    if (lacksWording(item, plan) && classLikeness(item.element, plan) <= 1) return 0;
    const lacksClass = plan.tokens.length > 0 && item.tokens.length === 0;
    const gainsClass = plan.tokens.length === 0 && item.tokens.length > 0;
    const likeness = lacksClass ? 0.1 : gainsClass ? 0.5 : classLikeness(item.element, plan);
    return likeness * AFFINITY.plain * resemblance(item.element, plan) + 0.05;
  }
  if (score !== undefined)
    return item.nodes.length === 0 && item.tag !== "img" && !isCell(item.tag) ? score * 0.9 : score;
  const isForeign = !item.tokens.some((token) => vocabulary.has(token));
  return isCell(item.tag) || (isForeign && !plan.slot.optional) ? AFFINITY.remarked : 0;
}

/** Renaming leaves the number of an element's classes as it was. */
export function classLikeness(element: Element | undefined, { slot: { classes } }: Plan): number {
  if (!element || classes === undefined) return 1;
  return countClasses(element) === classes ? 1.6 : 0.4;
}

/** With its class gone, an optional slot whose samples shared their wording is known by that. */
function lacksWording(item: Item, { slot }: Plan): boolean {
  const words = slot.optional ? (slot.cues ?? []).filter((cue) => /^\p{L}/u.test(cue)) : [];
  return words.length >= TELLING_WORDS && words.filter((word) => item.cues.has(word)).length * 2 < words.length;
}

/** How well an element fits a slot by tags and content alone, from 0 to 1. */
export function resemblance(element: Element | undefined, plan: Plan, depth = RESEMBLANCE_DEPTH): number {
  if (!element) return 1;
  const prior = plan.slot.optional ? 0.9 : 1;
  const { plans } = plan.children;
  const hasText = showsWords(element.children);
  if (plans.length === 0) {
    const { text, image, link } = plan.slot;
    const lacks =
      (text && !hasText && element.tag !== "img") ||
      (image && findIn([element], imageOf) === undefined) ||
      (link && findIn([element], linkOf) === undefined);
    return prior * (lacks ? 0.05 : text || image || link ? 0.8 : 0.6);
  }
  if (depth === 0) return prior * 0.7;
  const children = childElements(element).slice(0, 12);
  const matchOf = (child: Plan): number =>
    child.tag === TEXT_TAG
      ? Number(element.children.some((node) => node.kind === "text" && hasWords(node.text)))
      : Math.max(
          0,
          ...children
            .filter(({ tag }) => tag === child.tag)
            .map(
              (other) => 0.3 + 0.7 * resemblance(other, child, depth - 1) * Math.min(1, classLikeness(other, child)),
            ),
        );
  const required = plans.filter(({ slot }) => !slot.optional);
  const needed = required.filter(({ tag }) => tag !== TEXT_TAG).length;
  const excess = element.tag === "tr" ? Math.min(1, plans.length / children.length) : 1;
  const size = Math.min(1, (children.length + 0.1) / (Math.min(needed, 12) + 0.1)) * excess;
  return (
    prior * size * (required.length > 0 ? mean(required, matchOf) : Math.max(hasText ? 0 : 0.3, ...plans.map(matchOf)))
  );
}

/** Cues take reading an item's text, so they are consulted only where there is a choice. */
function breakTies(scores: number[], items: Item[], plans: Plan[]): void {
  const width = plans.length;
  const hasSuitors = plans.map((_, slot) => isTied(scores, slot, width, items.length));
  for (let n = 0; n < items.length; n++) {
    const hasChoice = isTied(scores, n * width, 1, width);
    for (let slot = 0; slot < width; slot++) {
      const score = scores[n * width + slot] as number;
      if (score === 0) continue;
      const cues = hasChoice || hasSuitors[slot] ? plans[slot]?.slot.cues : undefined;
      scores[n * width + slot] = score + cueAffinity(items[n] as Item, cues);
    }
  }
}

/** Whether cues could decide between the best two scores of a row or a column. */
function isTied(scores: number[], start: number, step: number, count: number): boolean {
  let top = 0;
  let second = 0;
  for (let n = 0; n < count; n++) {
    const score = scores[start + n * step] as number;
    if (score > second) second = Math.min(score, top);
    if (score > top) top = score;
  }
  return second > 0 && second > top - AFFINITY.cues;
}

/** An item left over joins a slot that repeats, or takes a free one that is surely its own, out of order. */
function placeLeftovers(matches: number[], plans: Plan[], score: (item: number, slot: number) => number): void {
  const used = new Set(matches);
  const usual = plans.map((_, slot) => (used.has(slot) ? score(matches.indexOf(slot), slot) : AFFINITY.sure));
  matches.forEach((match, item) => {
    if (match !== UNMATCHED) return;
    let top = 0;
    plans.forEach((plan, slot) => {
      const gain = score(item, slot);
      const open = plan.slot.repeats
        ? gain >= Math.min((usual[slot] ?? 0) / 2, AFFINITY.plain)
        : !used.has(slot) && gain >= AFFINITY.plain;
      if (open && gain > top) [matches[item], top] = [slot, gain];
    });
    used.add(matches[item] ?? UNMATCHED);
  });
}
