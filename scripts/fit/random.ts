import { createHash } from "node:crypto";

/** Choices that depend on the seed alone. */
export class Random {
  private readonly seed: string;
  private draws = 0;

  constructor(seed: string) {
    this.seed = seed;
  }

  below(limit: number): number {
    return (
      createHash("sha1")
        .update(`${this.seed}:${this.draws++}`)
        .digest()
        .readUInt32BE() % limit
    );
  }

  pick<T>(items: readonly T[]): T | undefined {
    return items[this.below(items.length || 1)];
  }

  chance(probability: number): boolean {
    return this.below(1000) < 1000 * probability;
  }

  shuffled<T>(items: readonly T[]): T[] {
    const keyed = items.map((item) => ({ item, key: this.below(2 ** 30) }));
    return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);
  }

  /** Such as "css-1x9k2fa". */
  className(): string {
    return `css-1${this.below(36 ** 3).toString(36)}${this.below(10)}${this.below(36 ** 2).toString(36)}`;
  }
}
