import { isJsonObject, type Json, type JsonObject } from "../../json.ts";
import { claimName } from "../../text/to-name.ts";
import { firstOf } from "../../values/cells.ts";
import { depthOf, isEnvelope, plainText, sourceOf, spellKeys } from "../fields.ts";
import type { EmbeddedField, EmbeddedValue } from "./types.ts";

/** A record's values by key. */
export type Leaves = Map<string, EmbeddedValue>;

const MAX_NESTING = 4;
const MAX_FIELDS = 40;
const MIN_FILL = 0.1;
const SYNONYMS: ReadonlyMap<string, string> = new Map([
  ["name", "title"],
  ["headline", "title"],
  ["href", "url"],
  ["link", "url"],
  ["image_url", "image"],
  ["date_published", "date"],
  ["price_currency", "currency"],
]);

export function leavesOf(record: JsonObject): Leaves {
  const leaves: Leaves = new Map();
  const visit = (value: Json, key: string, depth: number, listed: boolean): void => {
    if (value === null || depth > MAX_NESTING) return;
    if (Array.isArray(value)) for (const item of value) visit(item, key, depth + 1, listed || value.length > 1);
    else if (isJsonObject(value)) {
      for (const [name, inner] of Object.entries(value)) {
        if (!isBookkeeping(name)) visit(inner, key ? `${key}.${name}` : name, depth + 1, listed);
      }
    } else {
      const text = plainText(String(value));
      const earlier = leaves.get(key)?.value;
      if (Array.isArray(earlier) && text) earlier.push(text);
      else if (text)
        leaves.set(key, { value: listed ? [text] : text, ...(typeof value === "number" && { isNumber: true }) });
    }
  };
  visit(record, "", 0, false);
  return leaves;
}

export function chooseFields(records: readonly Leaves[]): EmbeddedField[] {
  const columns = new Map<string, string[]>();
  for (const leaves of records) {
    for (const [key, { value }] of leaves) {
      const column = columns.get(key) ?? [];
      column.push(firstOf(value) ?? "");
      columns.set(key, column);
    }
  }
  const contents = new Set<string>();
  const useful = [...columns].filter(([, values]) => {
    const content = values.join("\n");
    return values.length >= MIN_FILL * records.length && !contents.has(content) && contents.add(content);
  });
  const shallowest = new Set(useful.toSorted(([a], [b]) => depthOf(a) - depthOf(b)).slice(0, MAX_FIELDS));
  const taken = new Set(useful.map(([key]) => nameOf(key)));
  const names = new Set<string>();
  return useful
    .filter((column) => shallowest.has(column))
    .map(([key, values]) => {
      const synonym = SYNONYMS.get(nameOf(key));
      const wanted = synonym && !taken.has(synonym) && !names.has(synonym) ? synonym : nameOf(key);
      return { key, name: claimName(wanted, names), source: sourceOf(key, values) };
    });
}

function isBookkeeping(key: string): boolean {
  return key.startsWith("__") || (key.startsWith("@") && key !== "@id" && key !== "@value");
}

/** `item.author.name` is `author`, and `offers.priceCurrency` is `price_currency`. */
function nameOf(key: string): string {
  const steps = key
    .split(".")
    .filter((step, n, all) => n === all.length - 1 || !(isEnvelope(step) || step === "offers"));
  if (steps.length > 1 && /^(?:name|@?value|text|rendered)$/.test(steps.at(-1) ?? "")) steps.pop();
  const words = spellKeys(steps.slice(-2))
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu);
  return [...new Set(words ?? ["value"])].join("_");
}
