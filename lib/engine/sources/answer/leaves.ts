import { isJsonObject, type Json, type JsonObject } from "../../json.ts";
import { plainText } from "../fields.ts";

/** What a record holds under one key. Several values come from arrays on the way. */
export interface Leaf {
  texts: string[];
  /** JSON wrote it as a number, so its point is a decimal mark. */
  isNumber: boolean;
}

const MAX_NESTING = 8;
const HIDDEN_MARKUP = /<(script|style)\b.*?(?:<\/\1>|$)|<!--.*?(?:-->|$)/gis;
/** With none of these, a tag is only spoken of, as in the title "Why <script> blocks rendering". */
const MARKUP = /<\/|<br|-->|<(?:script|style) [^<>]*=/i;
const UNCLOSED_TAG = /<(?:p|img|hr|li)\b[^<>]*>/i;
const TIME_KEY =
  /(?:_at|[a-z]At|_ts|(?:[tT]ime(?:stamp)?|[dD]ate|utc|[cC]reated|[uU]pdated|[mM]odified|[pP]ublished)(?:_?[mM]s)?)$/;
/** Keys that only end as those of times do. */
const OTHER_KEY = /(?:\b|_)(?:up|down|run|life|play|cpu|total|elapsed|response)_?time(?:_?ms)?$|(?:candi|man)date$/i;
/** Seconds since 1970 that lie between 2001 and 2096. */
const EPOCH = { from: 1e9, to: 4e9 };
const IN_FULL: Intl.NumberFormatOptions = { useGrouping: false, maximumSignificantDigits: 17 };

/** A record's values by their paths, such as `offers.price`. A key with a null or an empty list has a leaf with no texts. */
export function leavesOf(record: JsonObject): Map<string, Leaf> {
  const leaves = new Map<string, Leaf>();
  const visit = (value: Json, key: string, depth: number): void => {
    if (depth > MAX_NESTING) return;
    if (isJsonObject(value)) {
      for (const [name, inner] of Object.entries(value)) {
        if (!isBookkeeping(name, value)) visit(inner, key ? `${key}.${name}` : name, depth + 1);
      }
    } else if (Array.isArray(value) && value.length > 0) for (const item of value) visit(item, key, depth + 1);
    else {
      const leaf = leaves.get(key) ?? { texts: [], isNumber: false };
      const text = typeof value === "object" ? "" : (timeOf(value, key) ?? textOf(value));
      if (text) leaf.texts.push(text);
      leaf.isNumber ||= typeof value === "number" && !text.endsWith("Z");
      leaves.set(key, leaf);
    }
  };
  visit(record, "", 0);
  return leaves;
}

/** An edge's cursor and a hit's score belong to the query, and would look like changes of the record. */
function isBookkeeping(key: string, holder: JsonObject): boolean {
  if (key === "cursor") return "node" in holder;
  return (
    /^(?:__typename|@context|_highlightResult)$/.test(key) ||
    (/^(?:_score|_index|sort)$/.test(key) && "_source" in holder)
  );
}

/** Under a key that names a time, a count of seconds or milliseconds since 1970 is that time. */
function timeOf(value: Json, key: string): string | undefined {
  if (typeof value !== "number" || value < EPOCH.from || !TIME_KEY.test(key) || OTHER_KEY.test(key)) return undefined;
  const seconds = [value, value / 1000].find((count) => count >= EPOCH.from && count < EPOCH.to);
  return seconds === undefined ? undefined : new Date(Math.round(seconds * 1000)).toISOString().replace(".000", "");
}

function textOf(value: string | number | boolean): string {
  const text = String(value);
  if (typeof value === "number") return text.includes("e") ? value.toLocaleString("en", IN_FULL) : text;
  const isUnclosed = UNCLOSED_TAG.test(text);
  if (!isUnclosed && !MARKUP.test(text)) return plainText(text);
  // An end tag is what tells `plainText` that this is HTML.
  return plainText(text.replace(HIDDEN_MARKUP, " ") + (isUnclosed ? "</p>" : ""));
}
