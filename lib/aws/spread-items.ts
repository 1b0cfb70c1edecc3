import { shardOf } from "../store/keys.ts";
import { type ItemPage, mergePages } from "../store/merge-pages.ts";
import type { Expected, Item, ItemRange, ItemStore, Key } from "../store/table-port.ts";

/**
 * Spreads one partition over several, since DynamoDB takes 1,000 writes a second for each. An item that an earlier
 * release stored under the plain key stays there, as nothing could move it atomically.
 */
export class SpreadItems implements ItemStore {
  readonly #store: ItemStore;
  readonly #pk: string;
  readonly #shards: number;
  /** The sort keys that were last found under the plain key. */
  readonly #unspread = new Set<string>();

  constructor(store: ItemStore, pk: string, shards: number) {
    this.#store = store;
    this.#pk = pk;
    this.#shards = shards;
  }

  async read(key: Key): Promise<Item | undefined> {
    if (key.pk !== this.#pk) return this.#store.read(key);
    const places = [this.#inShard(key), key];
    for (const place of this.#unspread.has(key.sk) ? places.reverse() : places) {
      const item = await this.#store.read(place);
      if (!item) continue;
      if (place === key) this.#unspread.add(key.sk);
      else this.#unspread.delete(key.sk);
      return this.#plain(item);
    }
    this.#unspread.delete(key.sk);
    return undefined;
  }

  async readMany(keys: Key[]): Promise<Item[]> {
    return (await this.#store.readMany(this.#everywhere(keys))).map((item) => this.#plain(item));
  }

  async write(item: Item, expected?: Expected): Promise<boolean> {
    if (item.pk !== this.#pk) return this.#store.write(item, expected);
    // A revision comes from a read, which has found the place.
    if (typeof expected !== "number") await this.read({ pk: item.pk, sk: item.sk });
    return this.#store.write(this.#unspread.has(item.sk) ? item : this.#inShard(item), expected);
  }

  async writeMany(items: Item[]): Promise<void> {
    for (const item of items) if (item.pk === this.#pk) await this.write(item);
    await this.#store.writeMany(items.filter(({ pk }) => pk !== this.#pk));
  }

  async delete(key: Key): Promise<void> {
    for (const place of this.#everywhere([key])) await this.#store.delete(place);
  }

  deleteMany(keys: Key[]): Promise<void> {
    return this.#store.deleteMany(this.#everywhere(keys));
  }

  async query(range: ItemRange): Promise<ItemPage<Item>> {
    if (range.pk !== this.#pk) return this.#store.query(range);
    const partitions = [...Array.from({ length: this.#shards }, (_, shard) => `${this.#pk}#${shard}`), this.#pk];
    const pages = await Promise.all(partitions.map((pk) => this.#store.query({ ...range, pk })));
    const { items, more } = mergePages(pages, range);
    return { items: items.map((item) => this.#plain(item)), more };
  }

  #everywhere(keys: Key[]): Key[] {
    return keys.flatMap((key) => (key.pk === this.#pk ? [this.#inShard(key), key] : [key]));
  }

  #inShard<Each extends Key>(each: Each): Each {
    return { ...each, pk: `${this.#pk}#${shardOf(each.sk, this.#shards)}` };
  }

  #plain(item: Item): Item {
    return item.pk.startsWith(`${this.#pk}#`) ? { ...item, pk: this.#pk } : item;
  }
}
