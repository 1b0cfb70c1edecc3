// What a key and its values mean, in a JSON answer and in a page's embedded data alike.
import { decodeHTMLStrict } from "entities/decode";
import { collapseSpace } from "../dom/query.ts";
import type { ValueSource } from "../values/types.ts";

const ENVELOPE = /^(?:nodes?|edges|attributes|fields|properties|data|_source|item|rendered)$/;
/** Under such a key, "/kg" and "/month" are no paths. */
const UNIT_KEY = /(?:unit|suffix|period|interval|frequency)[^.]*$/i;

/** Whether a key only wraps what is inside it, and so is no part of a name. */
export function isEnvelope(step: string): boolean {
  return ENVELOPE.test(step);
}

/** The words of some keys: `priceRange` and `min` give "price Range min". */
export function spellKeys(steps: readonly string[]): string {
  return steps.join(" ").replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2");
}

export function depthOf(key: string): number {
  return key.split(".").length;
}

export function sourceOf(key: string, values: readonly string[]): ValueSource {
  const most = (pattern: RegExp): boolean => values.filter((value) => pattern.test(value)).length > 0.8 * values.length;
  if (!most(UNIT_KEY.test(key) ? /^https?:\/\/\S*$/ : /^(?:https?:\/)?\/\S*$/)) return "text";
  const pictured = /image|thumb|photo|picture|logo|avatar/i.test(key) || most(/\.(?:jpe?g|png|gif|webp|avif|svg)\b/i);
  return pictured ? "image" : "link";
}

export function plainText(text: string): string {
  const stripped =
    text.includes("</") || text.includes("<br") ? text.replace(/<\/?([a-z]\w{0,9})[^<>]*>/gi, gapFor) : text;
  return collapseSpace(stripped.includes("&") ? decodeHTMLStrict(stripped) : stripped);
}

function gapFor(_: string, tag: string): string {
  return /^(?:a|b|i|em|strong|span|mark)$/i.test(tag) ? "" : " ";
}
