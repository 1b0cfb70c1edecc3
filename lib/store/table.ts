import { setTimeout as sleep } from "node:timers/promises";
import { BadCursorError, fromCursor, type Paged, type PageRequest, toCursor } from "./cursor.ts";
import { compareKeys, mergePages } from "./merge-pages.ts";
import type { Entry, Item, ItemStore, Key } from "./table-port.ts";
import { ITEM_FORMAT } from "./table-schema.ts";

export type { Entry, Key };

export interface Range extends PageRequest {
  pk: string;
  /** Sort keys that start with this... */
  prefix?: string;
  /** ...and whose remainder lies between these two prefixes, both included. */
  from?: string;
  to?: string;
  descending?: boolean;
}

export interface WriteOptions {
  expiresAt?: number;
}

const MAX_ROUNDS = 30;
/** Sorts after every character that keys hold. */
const HIGHEST = "\u{10ffff}";

/**
 * The one table, through single-item operations only. Reads are strongly consistent. A write that throws may still
 * have happened, so callers repeat safely.
 */
export class Table {
  readonly #store: ItemStore;

  constructor(store: ItemStore) {
    this.#store = store;
  }

  async get<T>(key: Key): Promise<T | undefined> {
    return (await this.#read<T>(key))?.value;
  }

  /** Values in the order of the keys. */
  async getMany<T>(keys: Key[]): Promise<(T | undefined)[]> {
    const items = (await this.#store.readMany(distinct(keys).map(keyOf))) as Item<T>[];
    const found = new Map(items.map((item) => [identity(item), item.value]));
    return keys.map((key) => found.get(identity(key)));
  }

  /** Overwrites blindly: not for items that `change` also writes. */
  async put<T>(key: Key, value: T, options?: WriteOptions): Promise<void> {
    await this.#store.write(toItem({ ...key, value, ...options }, 1));
  }

  async putMany<T>(entries: Entry<T>[]): Promise<void> {
    await this.#store.writeMany(distinct(entries).map((entry) => toItem(entry, 1)));
  }

  /** False, and nothing written, if the item exists: perhaps from an earlier try of this very call. */
  create<T>(key: Key, value: T, options?: WriteOptions): Promise<boolean> {
    return this.#store.write(toItem({ ...key, value, ...options }, 1), "absent");
  }

  /**
   * Reads, edits and writes one item atomically, and resolves to its final value. `edit` returns undefined to leave
   * the item alone. It runs again when another writer came between, and may then meet its own effect, so it must be
   * pure and idempotent.
   */
  async change<T>(
    key: Key,
    edit: (current: T | undefined) => T | undefined,
    options?: WriteOptions,
  ): Promise<T | undefined> {
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const current = await this.#read<T>(key);
      const value = edit(current?.value);
      if (value === undefined) return current?.value;
      const written = current ? this.#replace(current, value, options) : this.create(key, value, options);
      if (await written) return value;
      await backOff(round);
    }
    throw new Error(`Too many writers at once on ${key.pk} ${key.sk}.`);
  }

  async delete(key: Key): Promise<void> {
    await this.#store.delete(keyOf(key));
  }

  async deleteMany(keys: Key[]): Promise<void> {
    await this.#store.deleteMany(distinct(keys).map(keyOf));
  }

  /** One page of a partition, in sort key order. */
  async query<T>({ pk, prefix = "", from = "", to = "", descending, limit, cursor }: Range): Promise<Paged<Entry<T>>> {
    // DynamoDB refuses an empty bound.
    const [low, high] = [prefix + from || "\u0001", prefix + to + HIGHEST];
    if (!inOrder(low, high)) return { items: [] };
    const start = cursor === undefined ? undefined : fromCursor(cursor);
    if (start !== undefined && !(inOrder(low, start) && inOrder(start, high))) throw new BadCursorError();
    // One more than asked for tells whether a next page exists.
    const answer = await this.#store.query({ pk, low, high, after: start, descending, limit: limit && limit + 1 });
    const found = answer.items as Item<T>[];
    const items = found.slice(0, limit).map(({ sk, value, expiresAt }) => ({ pk, sk, value, expiresAt }));
    const last = found.length > items.length || answer.more ? items.at(-1) : undefined;
    return { items, cursor: last && toCursor(last.sk) };
  }

  /** One page of several partitions, as if they were one. */
  async queryAcross<T>(partitions: string[], range: Omit<Range, "pk">): Promise<Paged<Entry<T>>> {
    const pages = await Promise.all(partitions.map((pk) => this.query<T>({ ...range, pk })));
    const { items, more } = mergePages(
      pages.map(({ items, cursor }) => ({ items, more: cursor !== undefined })),
      range,
    );
    const last = more ? items.at(-1) : undefined;
    return { items, cursor: last && toCursor(last.sk) };
  }

  /** Every item of a range; `limit` is the size of each request. */
  async *all<T>(range: Range): AsyncGenerator<Entry<T>> {
    let { cursor } = range;
    do {
      const page = await this.query<T>({ ...range, cursor });
      yield* page.items;
      cursor = page.cursor;
    } while (cursor);
  }

  #read<T>(key: Key): Promise<Item<T> | undefined> {
    return this.#store.read(keyOf(key)) as Promise<Item<T> | undefined>;
  }

  #replace<T>(current: Item<T>, value: T, options?: WriteOptions): Promise<boolean> {
    return this.#store.write(toItem({ ...current, value, ...options }, current.revision + 1), current.revision);
  }
}

/** The `expiresAt` for something kept `days` from `now`, or for ever. */
export function expiryAfter(now: Date, days: number | undefined): number | undefined {
  return days === undefined ? undefined : Math.floor(now.getTime() / 1000) + days * 86_400;
}

const keyOf = ({ pk, sk }: Key): Key => ({ pk, sk });
const identity = ({ pk, sk }: Key): string => JSON.stringify([pk, sk]);
const distinct = <T extends Key>(keys: T[]): T[] => [...new Map(keys.map((key) => [identity(key), key])).values()];
const inOrder = (a: string, b: string): boolean => compareKeys(a, b) <= 0;

/** Waits a random time, which grows with each round that has failed. */
export function backOff(round: number): Promise<void> {
  return sleep(Math.random() * Math.min(10 * 2 ** round, 500));
}

function toItem<T>({ pk, sk, value, expiresAt }: Entry<T>, revision: number): Item<T> {
  return { pk, sk, format: ITEM_FORMAT, revision, value, expiresAt };
}

export function* batches<T>(all: T[], size: number): Generator<T[]> {
  for (let start = 0; start < all.length; start += size) yield all.slice(start, start + size);
}
