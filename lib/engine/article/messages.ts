import { contains } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";

import { type Block, headingLevel } from "./blocks.ts";
import { best, sum } from "./collections.ts";
import { HINT } from "./hints.ts";
import type { Layout } from "./layout.ts";
import { splitOneLiner } from "./one-liners.ts";
import { groupByName } from "./repetition.ts";
import type { Roles } from "./roles.ts";
import { readStamp, type Stamp, stampsAround, unmarkedName } from "./stamps.ts";

/** One comment or post, taken apart. */
export interface Message extends Stamp {
  readonly element: Element;
  readonly body: readonly Block[];
}

interface Item {
  readonly element: Element;
  /** Its blocks, without those of nested replies. */
  readonly blocks: Block[];
}

/** What a block that is not speech costs the element that would be a message's body, in words. */
const COST = { stamp: 8, other: 2 } as const;
/** The share of messages in which the body's name must occur. */
const BODY_PRESENCE = 0.7;
/** The share of the messages' speech that their bodies must hold. */
const BODY_SPEECH = 0.35;
/** What a name such as "content" is worth to a body, in words. */
const NAMED_BODY_WORDS = 4;

export function readMessages(elements: readonly Element[], layout: Layout, roles: Roles): Message[] {
  if (elements.length === 0) return [];
  const owners = ownersOf(elements, layout);
  const bodies = findBodies(owners, layout, roles);
  return [...new Set(owners.values())].flatMap((item) => {
    const [only, second] = item.blocks.filter(({ text }) => text);
    const oneLiner = only && !second && splitOneLiner(only, layout);
    if (oneLiner) return [{ ...oneLiner, element: item.element }];
    const name = unmarkedName(item.blocks, roles);
    const body = bodyOf(item, bodies.get(item), roles).filter((block) => block !== name);
    if (!body.some(({ text }) => text)) return [];
    const inBody = new Set(body);
    const rest = item.blocks.filter((block) => !inBody.has(block) && block.text);
    const stamps = rest.some(roles.isStamp) ? rest : stampsAround(item.element, layout, roles);
    return [{ ...readStamp(stamps, name, layout, roles), element: item.element, body }];
  });
}

/** What the body's wrapper holds; without one, all from the first words of speech to the last. */
function bodyOf({ blocks }: Item, wrapper: Element | undefined, roles: Roles): Block[] {
  const plain = blocks.filter((block) => !roles.isFurniture(block));
  // A wrapper that holds all of the stamp as well is the whole message over again.
  if (wrapper && blocks.some((block) => roles.isStamp(block) && !contains(wrapper, block.element))) {
    return plain.filter((block) => contains(wrapper, block.element));
  }
  const unstamped = plain.filter((block) => !roles.isStamp(block));
  const [first, last] = [unstamped.findIndex(roles.isSpeech), unstamped.findLastIndex(roles.isSpeech)];
  return first < 0 ? unstamped.filter(({ linkWords }) => linkWords === 0) : unstamped.slice(first, last + 1);
}

/** Each element of a message, with the innermost message around it. */
function ownersOf(elements: readonly Element[], layout: Layout): Map<Element, Item> {
  const roots = new Set(elements);
  const owners = new Map<Element, Item>();
  for (const element of layout.holders) {
    const item = roots.has(element) ? { element, blocks: [] } : element.parent && owners.get(element.parent);
    if (item) owners.set(element, item);
  }
  for (const block of layout.blocks) owners.get(block.element)?.blocks.push(block);
  return owners;
}

/** The body is the part, named alike in most messages, that holds the most speech and the least else. */
function findBodies(owners: Map<Element, Item>, layout: Layout, roles: Roles): Map<Item, Element> {
  const worth = layout.total((block) => {
    if (roles.isSpeech(block)) return block.words;
    return -(roles.isStamp(block) ? COST.stamp : COST.other);
  });
  const items = new Set(owners.values());
  const holdsReplies = (part: Element): boolean => {
    const last = layout.blocks[layout.end(part) - 1];
    return last !== undefined && owners.get(last.element) !== owners.get(part);
  };
  const parts = [...owners.keys()].filter((part) => !headingLevel(part) && !holdsReplies(part));
  // Bare paragraphs are the pieces of a body, not a body.
  const groups = [...groupByName(parts)].flatMap(([name, group]) => (name.endsWith(">p") ? [] : [group]));
  const choices = groups.map((group) => {
    const bodies = new Map<Item, Element>();
    for (const part of group) {
      const item = owners.get(part);
      const rival = item && bodies.get(item);
      if (item && (!rival || worth(part) > worth(rival))) bodies.set(item, part);
    }
    return bodies;
  });
  const speech = sum(items, ({ blocks }) => sum(blocks, (block) => (roles.isSpeech(block) ? block.words : 0)));
  const isBody = (bodies: Map<Item, Element>): boolean =>
    bodies.size >= BODY_PRESENCE * items.size && sum(bodies.values(), roles.speech) >= BODY_SPEECH * speech;
  const merit = (part: Element): number =>
    worth(part) + (layout.hints(part) & (HINT.body | HINT.content) ? NAMED_BODY_WORDS : 0);
  return best(choices.filter(isBody), (bodies) => sum(bodies.values(), merit), -Infinity) ?? new Map();
}
