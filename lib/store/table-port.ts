export interface Key {
  pk: string;
  sk: string;
}

/** An item is its key and a value, which is any JSON. */
export interface Entry<T> extends Key {
  value: T;
  /** When DynamoDB may delete it, in seconds since 1970. */
  expiresAt?: number;
}

export interface Item<T = unknown> extends Entry<T> {
  format: number;
  revision: number;
}

export interface ItemRange {
  pk: string;
  /** Both are included. Keys are ordered by their UTF-8 bytes. */
  low: string;
  high: string;
  /** The sort key that the previous page ended with. */
  after?: string;
  descending?: boolean;
  limit?: number;
}

/** What a write needs the stored item to be: missing, or of this revision. */
export type Expected = "absent" | number;

/**
 * The port under `Table`: DynamoDB on AWS, SQLite locally. Reads are strongly consistent, and only the write of one
 * item is atomic. Both refuse an item over 400 KB. The keys of a batch are distinct.
 */
export interface ItemStore {
  read(key: Key): Promise<Item | undefined>;
  /** Those that exist, in any order. */
  readMany(keys: Key[]): Promise<Item[]>;
  /** False, and nothing written, if the stored item is not as expected. */
  write(item: Item, expected?: Expected): Promise<boolean>;
  writeMany(items: Item[]): Promise<void>;
  delete(key: Key): Promise<void>;
  deleteMany(keys: Key[]): Promise<void>;
  /** A page ends at `limit` items or at 1 MB. `more` may be true though nothing follows. */
  query(range: ItemRange): Promise<{ items: Item[]; more: boolean }>;
}
