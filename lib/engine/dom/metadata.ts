import { decodeHTML } from "entities/decode";
import { noting } from "./notes.ts";
import type { ParsedPage } from "./page.ts";
import { attribute, collapseSpace, ownText } from "./query.ts";
import { type Document, type Element, HTML_NAMESPACE } from "./tree.ts";

/** What a page says about itself, outside its visible text. */
export interface Metadata {
  /** The `<title>`. */
  readonly title: string | undefined;
  /** `<meta>` contents in page order, by lower-case `name`, `property`, `itemprop` and `http-equiv`. */
  readonly meta: ReadonlyMap<string, readonly string[]>;
  /** Every typed JSON-LD object, nested ones included, outer before inner. */
  readonly linkedData: readonly LinkedItem[];
  /** Elements with an `itemtype`, and that type's short name. */
  readonly microdata: readonly { readonly type: string; readonly element: Element }[];
}

export interface LinkedItem {
  /** Short names, such as "NewsArticle". */
  readonly types: readonly string[];
  readonly properties: Readonly<Record<string, unknown>>;
  /** The typed object that holds this one, and under which property. Absent at the top and in a top `@graph`. */
  readonly owner?: { readonly item: LinkedItem; readonly property: string };
}

const META_KEYS = new Set(["name", "property", "itemprop", "http-equiv"]);
const LINKED_DATA_DEPTH = 12;

const metadataOf = noting(({ elements }: Document) => collect(elements));

/** Reads once for each parsed page, however often it is asked. */
export function readMetadata(page: ParsedPage): Metadata {
  return metadataOf(page.document);
}

/** The content of the first of these meta tags that the page has. */
export function firstMeta({ meta }: Metadata, ...names: string[]): string | undefined {
  return names.map((name) => meta.get(name)?.[0]).find(Boolean);
}

/** A JSON-LD string as a reader would see it: publishers often leave HTML entities in them. */
export function linkedText(value: unknown): string | undefined {
  return typeof value === "string" ? collapseSpace(decodeHTML(value)) || undefined : undefined;
}

export function isArticleType(type: string): boolean {
  return /Article$|^(BlogPosting|LiveBlogPosting|Report|Review|Recipe)$/.test(type);
}

function collect(elements: readonly Element[]): Metadata {
  let title: string | undefined;
  const meta = new Map<string, string[]>();
  const linkedData: LinkedItem[] = [];
  const microdata: { type: string; element: Element }[] = [];
  for (const element of elements) {
    if (element.tag === "meta") addMeta(element, meta);
    else if (element.tag === "title") {
      if (element.namespace === HTML_NAMESPACE) title ||= collapseSpace(ownText(element)) || undefined;
    } else if (element.tag === "script") {
      if (/ld\+json/i.test(attribute(element, "type") ?? "")) addLinked(parseJson(ownText(element)), linkedData);
    } else {
      const type = attribute(element, "itemtype");
      if (type) microdata.push({ type: shortType(type), element });
    }
  }
  return { title, meta, linkedData, microdata };
}

function addMeta(element: Element, meta: Map<string, string[]>): void {
  const content = collapseSpace(attribute(element, "content") ?? "");
  if (!content) return;
  const keys = element.attributes.filter(({ name }) => META_KEYS.has(name));
  for (const key of new Set(keys.map(({ value }) => value.trim().toLowerCase()))) {
    const contents = meta.get(key);
    if (contents) contents.push(content);
    else meta.set(key, [content]);
  }
}

/** Forgives what templates commonly get wrong: comment wrappers, HTML escaping, raw line breaks, trailing commas. */
function parseJson(source: string): unknown {
  try {
    return JSON.parse(source);
  } catch {
    const body = (source.includes('"') ? source : decodeHTML(source))
      .replace(/<!\[CDATA\[|\]\]>/g, "")
      .replace(/\s+/g, " ");
    const end = Math.max(body.lastIndexOf("}"), body.lastIndexOf("]")) + 1;
    try {
      return JSON.parse(body.slice(body.search(/[[{]/), end).replace(/, ?(?=[}\]])/g, ""));
    } catch {
      return undefined;
    }
  }
}

function addLinked(value: unknown, items: LinkedItem[], owner?: LinkedItem["owner"], depth = 0): void {
  if (typeof value !== "object" || value === null || depth > LINKED_DATA_DEPTH) return;
  if (Array.isArray(value)) {
    for (const entry of value) addLinked(entry, items, owner, depth + 1);
    return;
  }
  const properties = value as Record<string, unknown>;
  const types = [properties["@type"]].flat().flatMap((type) => (typeof type === "string" ? shortType(type) : []));
  const item = types.length > 0 ? { types, properties, owner } : undefined;
  if (item) items.push(item);
  for (const [property, child] of Object.entries(properties)) {
    addLinked(child, items, item && property !== "@graph" ? { item, property } : owner, depth + 1);
  }
}

function shortType(type: string): string {
  return type.trim().split(/[/:#]/).findLast(Boolean) ?? "";
}
