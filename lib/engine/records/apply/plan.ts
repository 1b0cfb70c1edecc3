import {
  type ClassTokens,
  type Pattern,
  parsePattern,
  sharedTokens,
  TEXT_TAG,
  tokensOf,
} from "../../dom/class-tokens.ts";
import type { Element } from "../../dom/tree.ts";
import { collect } from "../../model/statistics.ts";
import type { Slot } from "../../schema/types.ts";
import { isInline } from "./items.ts";

/** A slot made ready for matching. */
export interface Plan extends Pick<Pattern, "tag" | "tokens"> {
  slot: Slot;
  children: Level;
  /** The ids of the fields in it and below it. */
  fields: string[];
}

/** Sibling slots. */
export interface Level {
  plans: Plan[];
  /** Their labels and signs. */
  labels: ReadonlySet<string>;
  /** Set where there is a slot for text: inline elements without a slot of their own are part of that text. */
  flows: ((element: Element) => boolean) | undefined;
  /** Whether the slots are a table's columns. */
  tabular: boolean;
}

const NO_SLOTS: Level = { plans: [], labels: new Set(), flows: undefined, tabular: false };

/** Slots come in dozens of shapes, and V8 reads objects of one shape several times as fast. */
const BLANK_SLOT: Record<keyof Slot, undefined> = {
  match: undefined,
  classes: undefined,
  optional: undefined,
  repeats: undefined,
  label: undefined,
  sign: undefined,
  parted: undefined,
  cues: undefined,
  column: undefined,
  header: undefined,
  spanned: undefined,
  text: undefined,
  link: undefined,
  image: undefined,
  prefix: undefined,
  hidden: undefined,
  children: undefined,
};

export function planLevel(slots: readonly Slot[]): Level {
  return levelOf(slots.map(planSlot));
}

export function levelOf(plans: Plan[]): Level {
  const hasSlot = (element: Element): boolean =>
    plans.some(({ tag, tokens }) => tag === element.tag && (tokens.length === 0 || agrees(tokensOf(element), tokens)));
  return {
    plans,
    labels: new Set(collect(plans, ({ slot }) => slot.label ?? slot.sign)),
    flows: plans.some(({ tag }) => tag === TEXT_TAG) ? (element) => isInline(element) && !hasSlot(element) : undefined,
    tabular: plans.some(({ slot }) => slot.column !== undefined),
  };
}

/** An element with unknown classes may be a slot's, renamed, unless it looks like a highlight. */
function agrees(found: ClassTokens, wanted: ClassTokens): boolean {
  return sharedTokens(found, wanted) > 0 || (found.length > 0 && !found.some((token) => HIGHLIGHT.test(token)));
}

export const HIGHLIGHT = /highl|hilite|^\.hl$|match|keyword|search-?(?:term|word)|^\.(?:hit|term|query)/i;

function planSlot(slot: Slot): Plan {
  const children = slot.children ? planLevel(slot.children) : NO_SLOTS;
  const own = [slot.link, slot.image, slot.text].filter((id) => id !== undefined);
  const { tag, tokens } = parsePattern(slot.match);
  return {
    tag,
    tokens,
    slot: { ...BLANK_SLOT, ...slot },
    children,
    fields: own.concat(...children.plans.map(({ fields }) => fields)),
  };
}

export function allPlans({ plans }: Level, found: Plan[] = []): Plan[] {
  for (const plan of plans) {
    found.push(plan);
    allPlans(plan.children, found);
  }
  return found;
}

/** The slots that every sample record had. */
export function requiredPlans({ plans }: Level, found: Plan[] = []): Plan[] {
  for (const plan of plans) {
    if (plan.slot.optional) continue;
    found.push(plan);
    requiredPlans(plan.children, found);
  }
  return found;
}
