import { type PageInput, type ParsedPage, parsePage, resolveLink } from "../../dom/page.ts";
import type { JsonObject } from "../../json.ts";
import { spread } from "../../values/cells.ts";
import { chooseFields, type Leaves, leavesOf } from "./fields.ts";
import { type EmbeddedLocator, type Group, groupsIn, member, objectsAt } from "./locator.ts";
import { JSON_LD, readSources } from "./sources.ts";
import type { EmbeddedCollection, EmbeddedField, EmbeddedValue } from "./types.ts";

/** What speaks for a list being the page's results. They add up to 1. */
const WEIGHTS = {
  /** Many records. */
  length: 0.25,
  /** Many fields whose values differ between records. */
  width: 0.3,
  /** Words written for people, as against ids and switches. */
  prose: 0.2,
  /** A price, a date, a link or a picture. */
  facts: 0.15,
  /** Its path or type calls it results. */
  named: 0.1,
} as const;
/** What remains of the confidence of a list that is called a part of the site, not of its content. */
const FURNITURE_FACTOR = 0.4;
const PART_MARGIN = 0.3;
const JUDGED_RECORDS = 200;
const MAX_COLLECTIONS = 5;

const RESULTS = /result|items?$|itemList|products?|listing|posts?|articles?|jobs?|events?|hits|edges|records|entries/i;
const FURNITURE =
  /breadcrumb|nav(?:igation)?(?![a-z])|menu|footer|header|facet|filter|locale|language|countries|currencies|translation|i18n|config|setting|options|banner|experiment|consent|cookie|routes|related|recommend|variant|question|comment|author|ImageObject|Organization|WebSite|WebPage/i;
const FACT = /price|amount|salary|date|time|url|link|image|thumb/i;

interface DataList extends Group {
  fields: EmbeddedField[];
  confidence: number;
}

/** The lists of records in a page's JSON-LD and embedded state, best first. No script is run. */
export function findEmbeddedCollections(input: PageInput): EmbeddedCollection[] {
  const page = parsePage(input);
  const groups = [...readSources(page.document)].flatMap(([source, values]) => [...groupsIn(source, values)]);
  const ranked = withoutParts(groups.map(judge).filter(({ fields }) => fields.length > 1));
  ranked.sort((a, b) => b.confidence - a.confidence);
  return ranked.slice(0, MAX_COLLECTIONS).map(({ locator, objects, fields, confidence }) => {
    const records = objects
      .map((object) => cellsOf(page, object, fields))
      .map((cells) => Object.fromEntries(fields.map(({ key }) => [key, cells.get(key)?.value ?? null])));
    return { locator, fields, records, confidence };
  });
}

/** The records at a locator: none where the page no longer has them. */
export function readEmbedded(
  input: PageInput,
  locator: EmbeddedLocator,
  fields: readonly Pick<EmbeddedField, "key" | "source">[],
): Leaves[] {
  const page = parsePage(input);
  return objectsAt(readSources(page.document, locator.source).get(locator.source) ?? [], locator).map((object) =>
    cellsOf(page, object, fields),
  );
}

/** Whether a locator leads to an empty array: the data is as it was, and says that there are no records. */
export function isEmptyList(page: ParsedPage, { source, path }: EmbeddedLocator): boolean {
  const key = path.at(-1);
  const occurrences = readSources(page.document, source).get(source) ?? [];
  const holders = objectsAt(occurrences, { source, path: path.slice(0, -1) });
  const lists = key === undefined ? occurrences : holders.map((holder) => member(holder, key));
  return lists.length > 0 && lists.every((list) => Array.isArray(list) && list.length === 0);
}

/** Drops what lies inside the records of a likely list, such as their offers and tags, unless it is far likelier. */
function withoutParts(candidates: readonly DataList[]): DataList[] {
  const keyOf = ({ source, path }: EmbeddedLocator, length: number): string =>
    [source, ...path.slice(0, length)].join("\n");
  const byPath = new Map(candidates.map((candidate) => [keyOf(candidate.locator, Infinity), candidate]));
  return candidates.filter(({ locator, objects, confidence }) =>
    locator.path.every((_, length) => {
      const outer = byPath.get(keyOf(locator, length));
      // Two shelves of twenty products are a list of products, not of shelves.
      const isShelf = outer && objects.length > outer.objects.length ** 2 && confidence > outer.confidence;
      return !outer || isShelf || confidence > outer.confidence + PART_MARGIN;
    }),
  );
}

function judge(group: Group): DataList {
  const records = spread(group.objects, JUDGED_RECORDS).map(leavesOf);
  const fields = chooseFields(records);
  const varied = fields
    .map(({ key }) => ({ key, values: new Set(records.map((leaves) => String(leaves.get(key)?.value ?? ""))) }))
    .filter(({ values }) => values.size > Math.max(1, records.length / 2));
  const isProse = (values: Set<string>): boolean =>
    [...values].filter((value) => /\p{L} [\p{L}\d]|[\p{Lo}]{4}/u.test(value)).length > values.size / 2;
  const { source, path, type = "" } = group.locator;
  const name = [source, ...path, type].join(" ").trim();
  const score =
    WEIGHTS.length * Math.min(1, Math.log2(group.objects.length - 1) / 4) +
    WEIGHTS.width * Math.min(1, Math.max(0, varied.length - 1) / 4) +
    WEIGHTS.prose * Number(varied.some(({ values }) => isProse(values))) +
    WEIGHTS.facts * Number(varied.some(({ key }) => FACT.test(key))) +
    WEIGHTS.named * Number(source === JSON_LD || RESULTS.test(`${type} ${path.at(-1) ?? source}`));
  return { ...group, fields, confidence: score * (FURNITURE.test(name) ? FURNITURE_FACTOR : 1) };
}

/** An object's values under the fields' keys, with its links resolved. */
function cellsOf(
  page: ParsedPage,
  object: JsonObject,
  fields: readonly Pick<EmbeddedField, "key" | "source">[],
): Leaves {
  const leaves = leavesOf(object);
  const resolve = (link: string): string => resolveLink(page, link);
  return new Map(
    fields.flatMap(({ key, source }): [string, EmbeddedValue][] => {
      const leaf = leaves.get(key);
      if (!leaf || source === "text") return leaf ? [[key, leaf]] : [];
      return [[key, { value: typeof leaf.value === "string" ? resolve(leaf.value) : leaf.value.map(resolve) }]];
    }),
  );
}
