import { isArticleType, type LinkedItem, type Metadata } from "../dom/metadata.ts";
import type { ParsedPage } from "../dom/page.ts";
import { attribute, ownText } from "../dom/query.ts";
import { labelOfName } from "./labels.ts";
import { readDate, readStamp, scanDates } from "./read.ts";
import type { Label, Sighting } from "./sighting.ts";
import type { ReadDateOptions } from "./types.ts";

const STANDARD_META =
  /^(?:og:)?article:(?:published|modified)(?:_time)?$|^date(?:published|modified)$|^citation_(?:publication_)?date$/;
const DATE_META = /date|time|publi|creat|issued|modif|revis|datum/;
/** Names that mean the day of publication without saying so. */
const PLAIN_META = /(?:^|[.:_-])date$/;

const SCHEMA_LABELS: Readonly<Record<string, Label>> = {
  datePublished: "published",
  dateCreated: "published",
  datePosted: "published",
  uploadDate: "published",
  dateModified: "modified",
};
/** Types whose dates can be the page's own. */
const PAGE_TYPE = /(?:Page|Posting|Question|Blog|CreativeWork|HowTo|Episode)$/;

const SCRIPT_DATE = /["']?:\s?\\?["']((?:(?:19|20)\d\d[-/]\d\d[-/]\d\d|[A-Z][a-z]{2}, \d\d? )[^"'\\]{0,25})/g;
const SCRIPT_KEY = /([\w.-]{1,40})\\?$/;

/** The dates that a page states outside its visible text. */
export function declaredDates(page: ParsedPage, metadata: Metadata, options: ReadDateOptions): Sighting[] {
  const absolute = { ...options, fetchedAt: undefined };
  const title = metadata.title ?? "";
  const header = readDate(page.headers["last-modified"] ?? "", absolute);
  const linked = metadata.linkedData.flatMap((item) => linkedDates(item, absolute));
  return [
    ...scanDates(title, absolute).map(({ value }): Sighting => ({ value, source: "title", context: title })),
    ...metaDates(metadata, absolute),
    ...linked,
    ...scriptDates(page, linked.length === 0, absolute),
    ...(header
      ? [{ value: header, source: "last-modified", context: "Last-Modified", label: "modified" } as const]
      : []),
  ];
}

export function schemaLabel(property: string): Label | undefined {
  return Object.hasOwn(SCHEMA_LABELS, property) ? SCHEMA_LABELS[property] : undefined;
}

function metaDates({ meta }: Metadata, options: ReadDateOptions): Sighting[] {
  return [...meta].flatMap(([name, contents]) => {
    if (!DATE_META.test(name)) return [];
    const label = labelOfName(name) ?? (PLAIN_META.test(name) ? "published" : undefined);
    return contents.flatMap((content): Sighting | [] => {
      const value = readStamp(content, options);
      return value ? { value, source: "meta", context: name, label, standard: STANDARD_META.test(name) } : [];
    });
  });
}

function linkedDates(item: LinkedItem, options: ReadDateOptions): Sighting[] {
  return Object.entries(item.properties).flatMap(([property, stated]): Sighting | [] => {
    const text: unknown = Array.isArray(stated) ? stated[0] : stated;
    const value = typeof text === "string" && /^date|Date$/.test(property) ? readStamp(text, options) : undefined;
    if (!value) return [];
    const label = (describesPage(item) && schemaLabel(property)) || "other";
    const standard = property === "datePublished" || property === "dateModified";
    return { value, source: "json-ld", context: `${item.types[0]}.${property}`, label, standard };
  });
}

/** False for a page's comments, reviews, images and the articles that it lists. */
function describesPage({ types, owner }: LinkedItem): boolean {
  if (owner && !(/^mainEntity/.test(owner.property) && !owner.item.owner)) return false;
  return types.some((type) => isArticleType(type) || PAGE_TYPE.test(type) || /article|video/i.test(type));
}

/**
 * The first publication and change dates in the state that scripts carry. Later ones belong to other pages.
 * JSON-LD that gave no date may be too broken to parse, and is then read as any script.
 */
function scriptDates(page: ParsedPage, withLinkedData: boolean, options: ReadDateOptions): Sighting[] {
  const found = new Map<Label, Sighting>();
  for (const element of page.document.elements) {
    if (element.tag !== "script" || (!withLinkedData && /ld\+json/i.test(attribute(element, "type") ?? ""))) continue;
    const source = ownText(element);
    for (const match of source.matchAll(SCRIPT_DATE)) {
      const key = SCRIPT_KEY.exec(source.slice(Math.max(0, match.index - 41), match.index))?.[1] ?? "";
      const label = labelOfName(key);
      const value = label && label !== "other" && !found.has(label) && readDate(match[1] ?? "", options);
      if (value) found.set(label, { value, source: "script", context: key, label });
      if (found.size === 2) return [...found.values()];
    }
  }
  return [...found.values()];
}
