import type { Element } from "../../dom/tree.ts";
import { mean, sum } from "../../model/statistics.ts";
import type { Kind, Kinds } from "./kinds.ts";
import type { Outline } from "./outline.ts";

const CARD = { fields: 3, likeness: 0.72, compared: 16 } as const;
/** A kind is a group of cards if there are this many to each member, holding this share of what it says. */
const GROUP = { cards: 1.8, share: 0.6 } as const;

/** The outer blocks of the paper's nested iteration: kinds that do little but hold cards. */
export function findGroups({ all }: Kinds, outline: Outline): Set<Kind> {
  const masses = new Map<Kind, number>();
  const massOf = (kind: Kind): number => {
    const mass = masses.get(kind) ?? sum(kind.members, (member) => outline.mass(member));
    masses.set(kind, mass);
    return mass;
  };
  const held = new Map<Kind, number>();
  for (const kind of all) {
    if (!kind.parent || kind.members.length < GROUP.cards * kind.parent.members.length || !areCards(kind, outline))
      continue;
    for (let outer: Kind | undefined = kind.parent; outer && outer.members.length > 1; outer = outer.parent) {
      held.set(outer, (held.get(outer) ?? 0) + massOf(kind));
    }
  }
  return new Set([...held].flatMap(([kind, mass]) => (mass >= GROUP.share * massOf(kind) ? kind : [])));
}

/** Whether a kind's members each have several fields, and the same ones as their neighbours. */
export function areCards({ members }: Kind, outline: Outline): boolean {
  if (members.length < 3) return false;
  const some = members.slice(0, CARD.compared);
  const fields = mean(
    some,
    (member) => outline.pieces(member) + outline.images(member) + Math.min(1, outline.links(member)) / 2,
  );
  const neighbours = some.slice(1).map((member, n): [Element, Element] => [member, some[n] as Element]);
  return fields >= CARD.fields && mean(neighbours, ([a, b]) => outline.likeness(a, b)) >= CARD.likeness;
}
