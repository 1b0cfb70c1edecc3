import { collect, groupBy, sum } from "../model/statistics.ts";
import type { PlacedPair } from "./pairs.ts";

/** One pass of the trail through a block: a record, by its first and last item. */
export interface Pass {
  first: number;
  last: number;
  /** In a nested block, the item of the outer block that the record stands under. */
  heading?: number;
}

/** How the trail runs through a block of long rows. */
interface Cycle {
  /** The start tags of each record's first item. */
  opening: number | undefined;
  /** By row, 1 where most passes visit it. */
  rows: Uint8Array;
  /** The same by start tags, by which a field is known even after a hole. */
  fields: Uint8Array;
  /** The items in a middling pass. */
  length: number;
}

/** For each item, its row, and a number for the start tags of its tagSet. */
interface Trail {
  rows: number[];
  /** A hole changes the end tags before the next text, but not the start tags. */
  openings: number[];
  /** How many rows there are. The start tags are no more. */
  height: number;
}

const LONGEST_PASS = 80;
const MOST_OPENERS = 80;
const SAMPLE_PASSES = 60;
/** With more items than this between two records, the trail has left the block for good. */
const LONGEST_HEADING = 2;
/** The least share of a usual pass that a record keeps when another row seems to open one inside it. */
const SHORTEST_PASS = 0.6;

/**
 * The paper's finder. Each long row is tried as the one that opens records, and the trail is cut there. Cut at any
 * other row, a block has holes in its first and last record, so the fullest reading of each stretch is the right one.
 * Gives blocks that do not overlap, the largest first.
 */
export function findGridBlocks(pairs: readonly PlacedPair[]): Pass[][] {
  const rows = numbered(pairs.map(({ key }) => key));
  const itemsByRow = groupBy(rows.keys(), (item) => rows[item]);
  const trail = { rows, openings: numbered(pairs.map(({ tags }) => tags.opening)), height: itemsByRow.size };
  const longRows = [...itemsByRow.values()]
    .filter((items) => items.length > 1)
    .sort((a, b) => b.length - a.length)
    .slice(0, MOST_OPENERS);
  const readings = longRows.flatMap((items) => {
    const cycle = cycleOf(items, trail);
    if (!cycle) return [];
    const blocks = nest(cut(startsOf(items, cycle, trail), cycle, trail));
    const tags = pairs[items[0] ?? 0]?.key.length ?? 0;
    return blocks.map((passes) => ({ passes, tags, fullness: fullness(passes, cycle, trail) }));
  });
  // There are more tags between records than between their fields.
  readings.sort((a, b) => b.fullness - a.fullness || b.passes.length - a.passes.length || b.tags - a.tags);
  const taken = new Uint8Array(pairs.length);
  return readings.flatMap(({ passes, fullness }) => {
    const [from, to] = [passes[0]?.first ?? 0, (passes.at(-1)?.last ?? 0) + 1];
    if (fullness <= 0 || taken.subarray(from, to).includes(1)) return [];
    taken.fill(1, from, to);
    return [passes];
  });
}

function numbered(keys: string[]): number[] {
  const numbers = new Map<string, number>();
  return keys.map((key) => numbers.get(key) ?? numbers.set(key, numbers.size).size - 1);
}

/** Follows the trail from each item of a row to the next. */
function cycleOf(items: number[], { rows, openings, height }: Trail): Cycle | undefined {
  const passes = items
    .map((first, n) => ({ first, end: items[n + 1] ?? first }))
    .filter(({ first, end }) => end - first > 1 && end - first <= LONGEST_PASS)
    .slice(0, SAMPLE_PASSES);
  if (passes.length === 0) return undefined;
  const usual = (steps: number[]): Uint8Array => {
    const isUsual = new Uint8Array(height);
    const visits = new Array<number>(height).fill(0);
    const lastVisitor = new Array<number>(height).fill(-1);
    for (const { first, end } of passes) {
      for (let item = first; item < end; item++) {
        const step = steps[item] as number;
        if (lastVisitor[step] === first) continue;
        lastVisitor[step] = first;
        visits[step] = (visits[step] as number) + 1;
        if (2 * visits[step] > passes.length) isUsual[step] = 1;
      }
    }
    return isUsual;
  };
  const lengths = passes.map(({ first, end }) => end - first).sort((a, b) => a - b);
  const length = lengths[(lengths.length - 1) >> 1] ?? 0;
  return { opening: openings[items[0] ?? 0], rows: usual(rows), fields: usual(openings), length };
}

/**
 * Where records start. The first of a list has a tagSet of its own, the paper's single item before the block: it is
 * known by the trail's going on from it into the block's other rows.
 */
function startsOf(items: number[], cycle: Cycle, { rows, openings }: Trail): number[] {
  const room = SHORTEST_PASS * cycle.length;
  const enters = (item: number): boolean =>
    !isField(item, cycle, openings) && isField(item + 1, cycle, openings) && openings[item + 1] !== cycle.opening;
  const starts: number[] = [];
  let next = 0;
  const end = Math.min(rows.length, (items.at(-1) ?? 0) + 4 * LONGEST_PASS);
  for (let item = Math.max(0, (items[0] ?? 0) - 4 * LONGEST_PASS); item < end; item++) {
    if (item === items[next]) starts.push(items[next++] as number);
    else if (!cycle.rows[rows[item] as number] && (openings[item] === cycle.opening || enters(item))) {
      if (item - (starts.at(-1) ?? -room) >= room && (items[next] ?? Infinity) - item >= room) starts.push(item);
    }
  }
  return starts;
}

function isField(item: number, { fields }: Cycle, openings: Trail["openings"]): boolean {
  return item < openings.length && fields[openings[item] as number] === 1;
}

/** A record ends where the next goes on from it. The last of a list ends where the trail leaves the others' rows. */
function cut(starts: number[], cycle: Cycle, { rows, openings }: Trail): Pass[] {
  const goesOn = (first: number, next = Infinity): boolean =>
    openings[next] === cycle.opening && next - first <= 3 * cycle.length;
  const known = new Set<number | undefined>();
  let longest = cycle.length;
  starts.forEach((first, n) => {
    const next = starts[n + 1] as number;
    if (!goesOn(first, next)) return;
    for (let item = first + 1; item < next; item++) known.add(openings[item]);
    longest = Math.max(longest, next - first);
  });
  return collect(starts.keys(), (n) => {
    const first = starts[n] as number;
    const next = starts[n + 1] ?? rows.length;
    if (goesOn(first, next)) return { first, last: next - 1 };
    let last = first;
    while (last + 1 < Math.min(next, first + longest) && known.has(openings[last + 1])) last++;
    return last - first + 1 >= SHORTEST_PASS * cycle.length || goesOn(starts[n - 1] ?? -Infinity, first)
      ? { first, last }
      : undefined;
  });
}

/** Parts passes into blocks. Where the trail only steps out of a block and back, it has visited an outer block. */
function nest(passes: Pass[]): Pass[][] {
  const blocks: Pass[][] = [];
  passes.forEach((pass, n) => {
    const before = passes[n - 1];
    const gap = before ? pass.first - before.last - 1 : Infinity;
    if (gap > LONGEST_HEADING) blocks.push([]);
    else pass.heading = gap > 0 ? pass.first - 1 : before?.heading;
    blocks.at(-1)?.push(pass);
  });
  for (const block of blocks) {
    const start = block[0]?.first ?? 0;
    if (start > 0 && block.at(-1)?.heading !== undefined) for (const pass of block) pass.heading ??= start - 1;
  }
  return blocks.filter(({ length }) => length > 1);
}

/** The items that a reading accounts for, less two for each hole. An overlong pass is two records run together. */
function fullness(passes: Pass[], cycle: Cycle, { openings }: Trail): number {
  const headings = new Set(collect(passes, ({ heading }) => heading));
  const filled = sum(passes, ({ first, last }) => {
    let items = 1;
    for (let item = first + 1; item <= last && items < cycle.length; item++)
      if (isField(item, cycle, openings)) items++;
    return items - 2 * (cycle.length - items);
  });
  return filled + headings.size;
}
