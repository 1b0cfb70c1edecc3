// DynamoDB's limits, kept locally too, so that what works under `serve` works on AWS.
import type { Item, Key } from "../store/table-port.ts";

export const PAGE_BYTES = 1024 * 1024;
const ITEM_BYTES = 400 * 1024;
const KEY_BYTES = { pk: 2048, sk: 1024 };

export function checkKey(key: Key): void {
  for (const name of ["pk", "sk"] as const) {
    const size = Buffer.byteLength(key[name]);
    if (size === 0 || size > KEY_BYTES[name])
      throw new Error(`A key's ${name} must have 1 to ${KEY_BYTES[name]} bytes.`);
  }
}

export function checkItem(item: Item): void {
  checkKey(item);
  const size = itemSize(item);
  if (size > ITEM_BYTES)
    throw new Error(`Item size of ${item.pk} ${item.sk} is ${size} bytes, over the limit of 400 KB.`);
}

/** The bytes that DynamoDB counts: each attribute's name and value. */
export function itemSize(item: object, overhead = 0): number {
  let size = 0;
  for (const [name, value] of Object.entries(item)) {
    if (value !== undefined) size += overhead + (Array.isArray(item) ? 0 : Buffer.byteLength(name)) + valueSize(value);
  }
  return size;
}

function valueSize(value: unknown): number {
  if (typeof value === "string") return Buffer.byteLength(value);
  if (value === null || typeof value === "boolean") return 1;
  if (typeof value === "number" && Math.abs(value) <= Number.MAX_SAFE_INTEGER) {
    const digits = value.toExponential().replace(/e.*|\D/g, "");
    return 1 + Math.ceil(digits.length / 2);
  }
  if (Array.isArray(value) || isPlainObject(value)) return 3 + itemSize(value, 1);
  throw new TypeError(`An item holds only JSON, and not ${String(value)}.`);
}

function isPlainObject(value: unknown): value is object {
  return typeof value === "object" && [Object.prototype, null].includes(Object.getPrototypeOf(value));
}
