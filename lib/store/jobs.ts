import type { Paged } from "./cursor.ts";
import { sitePartition } from "./keys.ts";
import type { Entry, Key, Range, Table } from "./table.ts";

/** What the item of a run or a crawl holds for the job engine. Times are in milliseconds since 1970. */
export interface JobState {
  /** The number of the latest message that took it up; earlier ones are leftovers. */
  turn?: number;
  /** The worker that may change it, and until when. */
  lease?: { holder: string; until: number };
  /** When a worker last wrote it, or a message was last sent to wake it. */
  touchedAt?: number;
  /** It waits until then, for a host or before another try. */
  notBefore?: number;
  /** Workers that took it up since it last got anywhere. */
  attempts?: number;
}

/** How far a job is through its frontier. */
export interface Place {
  step: number;
  /** The position of the last request that is done with. */
  cursor: string;
  /** Times that the first waiting request was put off. */
  pauses: number;
}

export interface JobRef {
  type: "crawl" | "run";
  site: string;
  id: string;
}

/** One kind of a job's items, by name. */
export class JobItems<T> {
  readonly #table: Table;
  readonly #range: { pk: string; prefix: string };
  readonly #expiresAt: number | undefined;

  constructor(table: Table, { type, site, id }: JobRef, kind: string, expiresAt?: number) {
    this.#table = table;
    this.#range = { pk: sitePartition(site), prefix: `${type}-${kind}#${id}#` };
    this.#expiresAt = expiresAt;
  }

  key(name: string): Key {
    return { pk: this.#range.pk, sk: this.#range.prefix + name };
  }

  entry(name: string, value: T): Entry<T> {
    return { ...this.key(name), value, expiresAt: this.#expiresAt };
  }

  get(names: string[]): Promise<(T | undefined)[]> {
    return this.#table.getMany<T>(names.map((name) => this.key(name)));
  }

  put(named: [name: string, value: T][]): Promise<void> {
    return this.#table.putMany(named.map(([name, value]) => this.entry(name, value)));
  }

  delete(names: string[]): Promise<void> {
    return this.#table.deleteMany(names.map((name) => this.key(name)));
  }

  /** In the order of their names. */
  async page(range: Omit<Range, "pk" | "prefix">): Promise<Paged<T>> {
    const { items, cursor } = await this.#table.query<T>({ ...range, ...this.#range });
    return { items: items.map(({ value }) => value), cursor };
  }

  async *all(): AsyncGenerator<T> {
    for await (const { value } of this.#table.all<T>(this.#range)) yield value;
  }

  async names(): Promise<Set<string>> {
    const names = new Set<string>();
    for await (const { sk } of this.#table.all(this.#range)) names.add(sk.slice(this.#range.prefix.length));
    return names;
  }

  /** Deletes up to `limit` of them, and tells whether that was all. */
  async clearSome(limit: number): Promise<boolean> {
    const { items, cursor } = await this.#table.query({ ...this.#range, limit });
    await this.#table.deleteMany(items);
    return cursor === undefined;
  }
}
