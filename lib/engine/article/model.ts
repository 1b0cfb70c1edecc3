import type { Block } from "./blocks.ts";

/** Named measures of a block. */
export type Features = Readonly<Record<string, (block: Block) => number | boolean>>;

/** A leaf's log-odds, or a question: a feature's name, a threshold, and the trees for "at most" and "above". */
export type Tree = number | readonly [feature: string, threshold: number, atMost: Tree, above: Tree];

/** A column of values for each feature, with a row for each block. */
export type FeatureColumns = ReadonlyMap<string, Float32Array>;

export function tabulate(blocks: readonly Block[], features: Features): FeatureColumns {
  const entries = Object.entries(features);
  const values = new Float32Array(entries.length * blocks.length);
  const table = new Map<string, Float32Array>();
  for (const [name, feature] of entries) {
    const column = values.subarray(table.size * blocks.length, (table.size + 1) * blocks.length);
    for (const block of blocks) column[block.index] = +feature(block);
    table.set(name, column);
  }
  return table;
}

/** The log-odds of each row: the sum of its leaves in a forest of boosted trees. */
export function predict(forest: readonly Tree[], table: FeatureColumns): Float64Array {
  const [{ length } = []] = table.values();
  const odds = new Float64Array(length);
  const rows = Int32Array.from(odds.keys());

  // All rows go down a tree together, parted in place at each question as in a quicksort.
  const route = (tree: Tree, from: number, to: number): void => {
    if (from === to) return;
    if (typeof tree === "number") {
      for (let at = from; at < to; at++) (odds[rows[at] as number] as number) += tree;
      return;
    }
    const column = table.get(tree[0]);
    if (!column) throw new Error(`The trees ask for "${tree[0]}", which is no feature. Run scripts/fit/text.ts.`);
    const threshold = tree[1];
    let middle = from;
    for (let at = from; at < to; at++) {
      const row = rows[at] as number;
      rows[at] = rows[middle] as number;
      rows[middle] = row;
      middle += +((column[row] as number) <= threshold);
    }
    route(tree[2], from, middle);
    route(tree[3], middle, to);
  };

  for (const tree of forest) route(tree, 0, length);
  return odds;
}

export function probability(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}
