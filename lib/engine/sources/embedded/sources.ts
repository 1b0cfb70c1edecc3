import { attribute, ownText } from "../../dom/query.ts";
import type { Document, Element } from "../../dom/tree.ts";
import { isJsonObject, type Json } from "../../json.ts";
import { readJson, readLiteral } from "./literal.ts";

export const JSON_LD = "json-ld";

/** `window.STATE = {`, `window["state"] = [`, `const state = JSON.parse(` and the like. */
const ASSIGNMENT = /(?<![\w$])([\w$]{1,80})(?:["']\])?\s{0,9}=\s{0,99}(?=[{[]|JSON\.parse\()/g;
/** Attributes in which frameworks hand a page its data. */
const STATE_ATTRIBUTES: ReadonlySet<string> = new Set(["data-page", "data-props", "data-react-props", "data-state"]);

/**
 * A page's embedded data by source: "json-ld", "#id" for a JSON script, "$name" for a variable, "@name" for an
 * attribute. Each source is the list of its occurrences. With `only`, most others are left unread.
 */
export function readSources(document: Document, only?: string): Map<string, Json[]> {
  const sources = new Map<string, Json[]>();
  for (const element of document.elements) {
    for (const [name, value] of dataOf(element, only)) {
      if (typeof value !== "object" || value === null) continue;
      const occurrences = sources.get(name) ?? [];
      for (const item of name === JSON_LD ? linkedItems(value) : [value]) occurrences.push(item);
      sources.set(name, occurrences);
    }
  }
  return sources;
}

function* dataOf(element: Element, only: string | undefined): Generator<[string, Json | undefined]> {
  for (const { name, value } of element.attributes) if (STATE_ATTRIBUTES.has(name)) yield [`@${name}`, readJson(value)];
  if (element.tag !== "script") return;
  const type = attribute(element, "type")?.toLowerCase() ?? "";
  const text = ownText(element);
  if (type.includes("json")) {
    const name = type.includes("ld+json") ? JSON_LD : `#${attribute(element, "id") ?? ""}`;
    if (name === (only ?? name)) yield [name, readJson(unwrapped(text))];
  } else if (only === undefined || (only.startsWith("$") && text.includes(only.slice(1)))) yield* assignments(text);
}

function* assignments(script: string): Generator<[string, Json | undefined]> {
  const pattern = new RegExp(ASSIGNMENT);
  for (let match = pattern.exec(script); match; match = pattern.exec(script)) {
    const { value, end } = readLiteral(script, pattern.lastIndex);
    // Going on from where reading stopped, even after a failure, keeps the scan linear.
    pattern.lastIndex = end;
    yield [`$${match[1]}`, value];
  }
}

function unwrapped(text: string): string {
  return text.trim().replace(/^(?:<!--|<!\[CDATA\[)|(?:-->|\]\]>)$/g, "");
}

/** JSON-LD lists its things in several scripts, in an array or in a `@graph`, to the same effect. */
function linkedItems(value: Json): Json[] {
  return [value]
    .flat()
    .flatMap((item) => (isJsonObject(item) && Array.isArray(item["@graph"]) ? item["@graph"] : [item]))
    .filter(isContent);
}

/** A breadcrumb trail has the same keys as a list of results, and would be read as part of it. */
function isContent(item: Json): boolean {
  return isJsonObject(item) && item["@type"] !== "BreadcrumbList";
}
