import type { Key } from "./table-port.ts";

export interface ItemPage<Item> {
  items: Item[];
  more: boolean;
}

/** As DynamoDB orders them: by their UTF-8 bytes. */
export const compareKeys = (a: string, b: string): number => Buffer.compare(Buffer.from(a), Buffer.from(b));

/** The pages that several partitions gave for one range, as one page. Of items with one sort key, the first stands. */
export function mergePages<Item extends Key>(
  pages: ItemPage<Item>[],
  { descending, limit }: { descending?: boolean; limit?: number },
): ItemPage<Item> {
  const order = (a: Key, b: Key): number => compareKeys(a.sk, b.sk) * (descending ? -1 : 1);
  // Beyond the nearest end of a page, its partition may hold something that comes first.
  const [end] = pages.flatMap(({ items, more }) => (more && items.at(-1)) || []).sort(order);
  const merged = pages.flatMap(({ items }) => items).sort(order);
  const found = merged.filter((item, at) => item.sk !== merged[at - 1]?.sk && (!end || order(item, end) <= 0));
  return { items: found.slice(0, limit), more: end !== undefined || found.length > (limit ?? Infinity) };
}
