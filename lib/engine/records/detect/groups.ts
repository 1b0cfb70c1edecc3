import type { Element } from "../../dom/tree.ts";
import { mean, sum } from "../../model/statistics.ts";
import type { Cluster, Clusters } from "./clusters.ts";
import type { Outline } from "./outline.ts";

const CARD = { fields: 3, likeness: 0.72, compared: 16 } as const;
/** A cluster is a group of cards if there are this many to each member, holding this share of what it says. */
const GROUP = { cards: 1.8, share: 0.6 } as const;

/** The outer blocks of the paper's nested iteration: clusters that do little but hold cards. */
export function findGroups({ all }: Clusters, outline: Outline): Set<Cluster> {
  const masses = new Map<Cluster, number>();
  const massOf = (cluster: Cluster): number => {
    const mass = masses.get(cluster) ?? sum(cluster.members, (member) => outline.mass(member));
    masses.set(cluster, mass);
    return mass;
  };
  const held = new Map<Cluster, number>();
  for (const cluster of all) {
    if (
      !cluster.parent ||
      cluster.members.length < GROUP.cards * cluster.parent.members.length ||
      !areCards(cluster, outline)
    )
      continue;
    for (let outer: Cluster | undefined = cluster.parent; outer && outer.members.length > 1; outer = outer.parent) {
      held.set(outer, (held.get(outer) ?? 0) + massOf(cluster));
    }
  }
  return new Set([...held].flatMap(([cluster, mass]) => (mass >= GROUP.share * massOf(cluster) ? cluster : [])));
}

/** Whether a cluster's members each have several fields, and the same ones as their neighbours. */
export function areCards({ members }: Cluster, outline: Outline): boolean {
  if (members.length < 3) return false;
  const some = members.slice(0, CARD.compared);
  const fields = mean(
    some,
    (member) => outline.pieces(member) + outline.images(member) + Math.min(1, outline.links(member)) / 2,
  );
  const neighbours = some.slice(1).map((member, n): [Element, Element] => [member, some[n] as Element]);
  return fields >= CARD.fields && mean(neighbours, ([a, b]) => outline.likeness(a, b)) >= CARD.likeness;
}
