import { decodeHTMLStrict } from "entities/decode";
import { collapseSpace } from "../../dom/query.ts";
import type { ValueSource } from "../../values/types.ts";
import { type EmbeddedField, isObject, type Json, type JsonObject } from "./types.ts";

/** A record's values by key. A value reached through an array is a list. */
export type Leaves = Map<string, string | string[]>;

const MAX_NESTING = 4;
const MAX_FIELDS = 40;
const MIN_FILL = 0.1;
/** Envelopes that say nothing about the value inside. */
const ENVELOPES: ReadonlySet<string> = new Set("item node edges attributes fields data offers rendered".split(" "));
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
    else if (isObject(value)) {
      for (const [name, inner] of Object.entries(value)) {
        if (!isBookkeeping(name)) visit(inner, key ? `${key}.${name}` : name, depth + 1, listed);
      }
    } else {
      const text = plainText(String(value));
      const earlier = leaves.get(key);
      if (Array.isArray(earlier) && text) earlier.push(text);
      else if (text) leaves.set(key, listed ? [text] : text);
    }
  };
  visit(record, "", 0, false);
  return leaves;
}

export function chooseFields(records: readonly Leaves[]): EmbeddedField[] {
  const columns = new Map<string, string[]>();
  for (const leaves of records) {
    for (const [key, value] of leaves) {
      const column = columns.get(key) ?? [];
      column.push(typeof value === "string" ? value : (value[0] ?? ""));
      columns.set(key, column);
    }
  }
  const contents = new Set<string>();
  const useful = [...columns].filter(([, values]) => {
    const content = values.join("\n");
    return values.length >= MIN_FILL * records.length && !contents.has(content) && contents.add(content);
  });
  const depthOf = (key: string): number => key.split(".").length;
  const shallowest = new Set(useful.toSorted(([a], [b]) => depthOf(a) - depthOf(b)).slice(0, MAX_FIELDS));
  const taken = new Set(useful.map(([key]) => nameOf(key)));
  const names = new Set<string>();
  return useful
    .filter((column) => shallowest.has(column))
    .map(([key, values]) => {
      const synonym = SYNONYMS.get(nameOf(key));
      const wanted = synonym && !taken.has(synonym) && !names.has(synonym) ? synonym : nameOf(key);
      let name = wanted;
      for (let n = 2; names.has(name); n++) name = `${wanted}_${n}`;
      names.add(name);
      return { key, name, source: sourceOf(key, values) };
    });
}

function isBookkeeping(key: string): boolean {
  return key.startsWith("__") || (key.startsWith("@") && key !== "@id" && key !== "@value");
}

export function plainText(text: string): string {
  const stripped =
    text.includes("</") || text.includes("<br") ? text.replace(/<\/?([a-z]\w{0,9})[^<>]*>/gi, gapFor) : text;
  return collapseSpace(stripped.includes("&") ? decodeHTMLStrict(stripped) : stripped);
}

function gapFor(_: string, tag: string): string {
  return /^(?:a|b|i|em|strong|span|mark)$/i.test(tag) ? "" : " ";
}

/** `item.author.name` is `author`, and `offers.priceCurrency` is `price_currency`. */
function nameOf(key: string): string {
  const steps = key.split(".").filter((step, n, all) => n === all.length - 1 || !ENVELOPES.has(step));
  if (steps.length > 1 && /^(?:name|@?value|text|rendered)$/.test(steps.at(-1) ?? "")) steps.pop();
  const words = steps
    .slice(-2)
    .join(" ")
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu);
  return [...new Set(words ?? ["value"])].join("_");
}

export function sourceOf(key: string, values: readonly string[]): ValueSource {
  const most = (pattern: RegExp): boolean => values.filter((value) => pattern.test(value)).length > 0.8 * values.length;
  if (!most(/^(?:https?:\/)?\/\S*$/)) return "text";
  const pictured = /image|thumb|photo|picture|logo|avatar/i.test(key) || most(/\.(?:jpe?g|png|gif|webp|avif|svg)\b/i);
  return pictured ? "image" : "link";
}
