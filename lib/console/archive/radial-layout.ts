import type { GraphPage } from "../../api/types.ts";

export interface Placed extends GraphPage {
  x: number;
  y: number;
  /** The page that first led to it. */
  parent?: Placed;
  children: Placed[];
  linkedFrom: Placed[];
}

/** Lays pages, given in the order of fetching, on rings around the first, within a circle of radius 1. */
export function radialLayout(pages: GraphPage[]): Map<string, Placed> {
  const placed = new Map(
    pages.map((page): [string, Placed] => [page.key, { ...page, x: 0, y: 0, children: [], linkedFrom: [] }]),
  );
  const [root] = placed.values();
  if (!root) return placed;
  const adopt = (parent: Placed, child: Placed): void => {
    child.parent = parent;
    parent.children.push(child);
  };
  for (const page of placed.values()) {
    // A page that only a sitemap names hangs from the start page.
    if (page !== root && !page.parent) adopt(root, page);
    for (const target of [...new Set(page.links)].flatMap((key) => placed.get(key) ?? [])) {
      if (target !== page) target.linkedFrom.push(page);
      if (target !== root && !target.parent) adopt(page, target);
    }
  }
  const leaves = new Map<Placed, number>();
  for (const page of [...placed.values()].reverse()) {
    leaves.set(page, page.children.reduce((sum, child) => sum + (leaves.get(child) ?? 1), 0) || 1);
  }
  const sectors = new Map([[root, { from: 0, width: 2 * Math.PI, ring: 0 }]]);
  for (const [page, { from, width, ring }] of sectors) {
    let start = from;
    for (const child of page.children) {
      const share = (width * (leaves.get(child) ?? 1)) / (leaves.get(page) ?? 1);
      sectors.set(child, { from: start, width: share, ring: ring + 1 });
      start += share;
    }
  }
  const rings = Math.max(1, ...[...sectors.values()].map(({ ring }) => ring));
  for (const [page, { from, width, ring }] of sectors) {
    page.x = (Math.cos(from + width / 2) * ring) / rings;
    page.y = (Math.sin(from + width / 2) * ring) / rings;
  }
  return placed;
}
