// RSS 0.9 to 2.0 and Atom, as one shape of JSON. Elements that no standard names, such as a job's salary, stay in it.
import { decodeHTMLAttribute } from "entities/decode";
import type { Json, JsonObject } from "../../json.ts";
import { groupBy } from "../../model/statistics.ts";
import { absoluteUrl } from "../address.ts";
import { elementsIn, parseXml, type XmlElement } from "./xml.ts";

/** The key of a feed's entries. */
export const FEED_ENTRIES = "entries";

const PROLOG_PART = /\s*(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE (?:rss|rdf|feed)[^[>]*(?:\[.*?\])?\s*>)/sy;
const FEED_ROOT = /\s*<(?:rss|(?:\w+:)?feed|rdf:RDF(?=[^>]*(?:purl\.org\/rss|netscape\.com\/rdf)))[\s>]/y;

/** Each column, and the elements that may hold it, best first. */
const COLUMNS = {
  title: ["title", "dc:title", "media:title"],
  date: ["pubDate", "pubdate", "published", "dc:date", "issued", "updated", "modified"],
  updated: ["updated", "modified"],
  author: ["dc:creator", "author", "itunes:author"],
  description: ["description", "summary", "media:description", "itunes:summary"],
  content: ["content:encoded", "content"],
  id: ["guid", "id"],
} as const;
const CATEGORIES = ["category", "dc:subject"];
const PICTURES = ["media:thumbnail", "itunes:image", "media:content", "enclosure"];
const KNOWN = new Set([...Object.values(COLUMNS).flat(), ...CATEGORIES, ...PICTURES, "link"]);

/** @throws BadPageError */
export function readFeed(source: string): JsonObject | undefined {
  if (!startsLikeFeed(source)) return undefined;
  const root = parseXml(source);
  const channel = childrenOf(root).find(({ name }) => name === "channel") ?? root;
  const parts = [...new Set([channel, root])].flatMap(childrenOf);
  const base = root.attributes["xml:base"];
  const isEntry = ({ name }: XmlElement): boolean => name === "item" || name === "entry";
  return {
    title: first(parts, COLUMNS.title),
    next: linkOf(parts, "next", base),
    ...objectOf(parts.filter(({ name }) => /^opensearch:/i.test(name))),
    [FEED_ENTRIES]: parts.filter(isEntry).map((entry) => entryOf(entry, base)),
  };
}

function startsLikeFeed(source: string): boolean {
  FEED_ROOT.lastIndex = PROLOG_PART.lastIndex = 0;
  while (PROLOG_PART.test(source)) FEED_ROOT.lastIndex = PROLOG_PART.lastIndex;
  return FEED_ROOT.test(source);
}

function entryOf(entry: XmlElement, outerBase: string | undefined): JsonObject {
  const parts = childrenOf(entry).flatMap((part) => (part.name === "media:group" ? childrenOf(part) : [part]));
  const base = resolved(entry.attributes["xml:base"], outerBase) ?? outerBase;
  const named = (name: string): XmlElement | undefined => parts.find((part) => part.name === name);
  const { title, date, updated, author, description, content, id } = Object.fromEntries(
    Object.entries(COLUMNS).map(([column, names]) => [column, first(parts, names)]),
  ) as Record<keyof typeof COLUMNS, string | null>;
  const guid = named("guid");
  const isPermalink = guid && guid.attributes.isPermaLink !== "false" && /^https?:/.test(id ?? "");
  const link = first(parts, ["link"]) ?? entry.attributes["rdf:about"] ?? (isPermalink ? id : undefined);
  const columns: JsonObject = {
    title,
    url: resolved(link, base) ?? linkOf(parts, "alternate", base),
    date,
    ...(first(parts, COLUMNS.date.slice(0, -COLUMNS.updated.length)) && { updated }),
    author,
    description,
    content,
    categories: parts
      .filter(({ name }) => CATEGORIES.includes(name))
      .map((part) => part.attributes.label ?? part.attributes.term ?? textOf(part)),
    image: resolved(pictureOf(parts, `${description} ${content}`), base) ?? null,
    enclosure: resolved(named("enclosure")?.attributes.url, base) ?? linkOf(parts, "enclosure", base),
    id,
  };
  return { ...columns, ...objectOf(parts.filter(({ name }) => !KNOWN.has(name) && !String(columns[name] ?? ""))) };
}

/** Atom's elements go by their bare names, under whatever prefix they came. */
function childrenOf(parent: XmlElement): XmlElement[] {
  return elementsIn(parent).map((child) => ({ ...child, name: child.name.replace(/^(?:atom\d*|a10|a):/, "") }));
}

function first(parts: readonly XmlElement[], names: readonly string[]): string | null {
  for (const wanted of names) {
    const texts = parts
      .filter(({ name }) => name === wanted)
      .map((part) => textOf((wanted === "author" && childrenOf(part).find(({ name }) => name === "name")) || part))
      .filter(Boolean);
    if (texts[0]) return (COLUMNS.author as readonly string[]).includes(wanted) ? texts.join(", ") : texts[0];
  }
  return null;
}

function linkOf(parts: readonly XmlElement[], wanted: string, base: string | undefined): string | null {
  const links = parts.filter(({ name, attributes: { href, rel = "alternate" } }) => {
    return name === "link" && href && rel === wanted;
  });
  const link = links.find(({ attributes }) => attributes.type === "text/html") ?? links[0];
  return resolved(link?.attributes.href, base) ?? null;
}

function pictureOf(parts: readonly XmlElement[], html: string): string | undefined {
  const isPicture = ({ name, attributes: { medium, type, url = "" } }: XmlElement): boolean =>
    PICTURES.includes(name) &&
    (/thumbnail|image/.test(`${name} ${medium} ${type}`) || /\.(?:jpe?g|png|gif|webp)\b/i.test(url));
  const { url, href } = parts.find(isPicture)?.attributes ?? {};
  const [, , shown] = /<img\s[^<>]*?\bsrc=(["'])(.*?)\1/i.exec(html) ?? [];
  return url ?? href ?? (shown && decodeHTMLAttribute(shown));
}

function resolved(link: string | null | undefined, base: string | undefined): string | undefined {
  return link ? (absoluteUrl(link, base) ?? link) : undefined;
}

/** Elements within a text, as XHTML content has, stay tags, just as escaped HTML does. */
function textOf({ content }: XmlElement): string {
  const written = (node: XmlElement | string): string => {
    if (typeof node === "string") return node;
    const tag = node.name.replace(/^.*:/, "");
    return `<${tag}>${node.content.map(written).join("")}</${tag}>`;
  };
  return content.map(written).join("").trim();
}

function objectOf(parts: readonly XmlElement[]): JsonObject {
  const members = [...groupBy(parts, ({ name }) => name)].map(([name, same]) => {
    const values = same.map(dataOf);
    return [name, values.length === 1 ? values[0] : values];
  });
  return Object.fromEntries(members);
}

function dataOf(element: XmlElement): Json {
  const hasText = element.content.some((node) => typeof node === "string" && node.trim() !== "");
  const attributes = Object.entries(element.attributes).filter(([name]) => !name.startsWith("xml"));
  return hasText ? textOf(element) : { ...Object.fromEntries(attributes), ...objectOf(childrenOf(element)) };
}
