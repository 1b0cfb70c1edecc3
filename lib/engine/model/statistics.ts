// These see arrays of every kind, for which V8 runs a counted loop much faster than `for...of`.

export function sum<T>(items: readonly T[], measure: (item: T) => number): number {
  let total = 0;
  for (let n = 0; n < items.length; n++) total += measure(items[n] as T);
  return total;
}

/** 0 for no items. */
export function mean<T>(items: readonly T[], measure: (item: T) => number): number {
  return items.length === 0 ? 0 : sum(items, measure) / items.length;
}

export function share<T>(items: readonly T[], test: (item: T) => unknown): number {
  let count = 0;
  for (let n = 0; n < items.length; n++) if (test(items[n] as T)) count++;
  return items.length === 0 ? 0 : count / items.length;
}

export function tally<T>(values: Iterable<T>): Map<T, number> {
  const counts = new Map<T, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

/** The commonest value and its share. Ties go to the earliest. */
export function mode<T>(values: readonly T[]): { value: T | undefined; share: number } {
  let value = values[0];
  if (values.every((other) => other === value)) return { value, share: Math.sign(values.length) };
  let most = 0;
  for (const [candidate, count] of tally(values)) if (count > most) [value, most] = [candidate, count];
  return { value, share: most / values.length };
}

/** 1 where all values differ, 0 where all are the same. */
export function variety<T>(values: readonly T[]): number {
  return values.length < 2 ? values.length : (new Set(values).size - 1) / (values.length - 1);
}

/** Ties go to the earliest. */
export function best<T>(items: Iterable<T>, measure: (item: T) => number): T | undefined {
  let winner: T | undefined;
  let top = Number.NEGATIVE_INFINITY;
  for (const item of items) {
    const value = measure(item);
    if (value > top) [winner, top] = [item, value];
  }
  return winner;
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** As `lists.flat()`, which V8 runs several times slower. */
export function flatten<T>(lists: readonly (readonly T[])[]): T[] {
  const all: T[] = [];
  for (const list of lists) for (let n = 0; n < list.length; n++) all.push(list[n] as T);
  return all;
}

/** What `read` gives for each item, where it gives anything. */
export function collect<T, V>(items: Iterable<T>, read: (item: T) => V | undefined | null): V[] {
  const values: V[] = [];
  for (const item of items) {
    const value = read(item);
    if (value !== undefined && value !== null) values.push(value);
  }
  return values;
}

export function rounded(value: number): number {
  return Math.round(value * 100) / 100;
}
