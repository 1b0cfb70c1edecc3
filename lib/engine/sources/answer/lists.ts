// Which of a JSON answer's lists holds its records.
import { FEED_ENTRIES } from "../../dom/data/feed.ts";
import type { PageData } from "../../dom/data/read.ts";
import { isJsonObject, type Json, type JsonObject } from "../../json.ts";
import { groupBy, mean, share, sum } from "../../model/statistics.ts";
import { spread } from "../../values/cells.ts";
import { ANY_KEY, isId } from "../embedded/locator.ts";
import { leavesOf } from "./leaves.ts";
import { recordsAt } from "./paths.ts";

export interface AnswerList {
  path: string[];
  /** From 0 to 1. */
  confidence: number;
}

interface ObjectArray {
  path: string[];
  objects: JsonObject[];
  /** How many values it holds in all. */
  size: number;
  /** How many values of its own a record has, outside its inner lists. */
  width: number;
}

const RESULTS =
  /^(?:data|value|rows|docs|list|nodes|edges|hits|features|children|content)$|(?:results?|items|records|entries)$/i;
/** What an answer says beside its records. An API may also serve any of these as its records. */
const SIDE_MATTER =
  /facet|filter|aggregation|refinement|breadcrumb|navigation|menu|paginat|paging|suggest|related|recommend|sort|^_?(?:links|meta|included|includes|columns|fields|headers|options)$/i;
const COMPLAINTS = /^(?:errors?|warnings)$/i;
/** By how much a list's name multiplies the weight of its values. */
const NAME_FACTOR = { results: 4, sideMatter: 0.02 };
/** A group has a name and an id, say, beside its members. */
const GROUP_WIDTH = 3;
const JUDGED_RECORDS = 50;
const MAX_DEPTH = 12;
const MAX_KEYS = 200;
const MAX_LISTS = 5;

/** Best first. A list's confidence is its share of the values in all the lists, weighed by what each is called. */
export function findLists({ format, value }: PageData): AnswerList[] {
  if (format === "feed") return recordsAt(value, [FEED_ENTRIES])[0] ? [{ path: [FEED_ENTRIES], confidence: 1 }] : [];
  // An answer may be a pair of a header and a list.
  const isTuple = Array.isArray(value) && value.some(isJsonObject) && value.some(Array.isArray);
  const tops = isTuple ? value.slice(0, MAX_LISTS).map((part, n) => listsIn([part], [`${n}`])) : [listsIn([value], [])];
  const lists = tops.flat().filter(({ size }) => size > 0);
  const weights = lists.map(weightOf);
  const [top, total] = [Math.max(...weights), sum(weights, Number)];
  // Beside an empty list of results, whatever else is listed is not the records.
  const isVacant = hasEmptyResults(value) && !lists.some(({ path }) => RESULTS.test(lastName(path)));
  return lists
    .map(({ path }, n) => {
      const weight = weights[n] as number;
      const lead = weight === top && !isVacant ? 0.5 : 0;
      return { path, confidence: lead + (0.49 * weight) / total };
    })
    .sort((a, b) => b.confidence - a.confidence)
    .slice(0, MAX_LISTS);
}

/** Whether an object is only a shelf for like objects, under their ids or names. */
export function isKeyed(object: JsonObject): boolean {
  const members = Object.entries(object).filter(([, value]) => typeof value === "object" && value !== null);
  if (members.length === 0 || members.length < 0.8 * Object.keys(object).length) return false;
  if (share(members, ([key]) => isId(key)) > 0.5) return true;
  const shapes = spread(members, JUDGED_RECORDS).map(([, value]) => (isJsonObject(value) ? Object.keys(value) : []));
  const common = shapes[0]?.filter((key) => shapes.every((shape) => shape.includes(key))) ?? [];
  return members.length >= 3 && common.length > mean(shapes, ({ length }) => length) / 2;
}

/** The outermost lists among some values. A list of mere groups gives way to the lists inside them. */
function listsIn(values: readonly Json[], path: string[]): ObjectArray[] {
  const objects = values.flat(2).filter(isJsonObject);
  if (objects.length === 0 || path.length > MAX_DEPTH || COMPLAINTS.test(lastName(path))) return [];
  const judged = spread(objects, JUDGED_RECORDS);
  const entries = objects.flatMap((object) => Object.entries(object)).filter(([, value]) => typeof value === "object");
  const isListed = values.some(Array.isArray) || path.at(-1) === ANY_KEY;
  const isShelf = !isListed && judged.every(isKeyed);
  const inner = [...groupBy(entries, ([key]) => (isShelf ? ANY_KEY : key))]
    .slice(0, MAX_KEYS)
    .flatMap(([key, members]) =>
      listsIn(
        members.map(([, value]) => value),
        [...path, key],
      ),
    );
  if (!isListed) return inner;
  const size =
    objects.length * mean(judged, (object) => sum([...leavesOf(object).values()], ({ texts }) => texts.length));
  const own = { path, objects, size, width: (size - sum(inner, (list) => list.size)) / objects.length };
  return inner.some((list) => isMembership(list, own)) ? [...inner, { ...own, size: own.width }] : [own];
}

/** Two shelves of twenty products are a list of products. Twenty products with their variants are too. */
function isMembership(inner: ObjectArray, outer: ObjectArray): boolean {
  const [members, groups] = [inner.objects.length, outer.objects.length];
  if (members <= groups || SIDE_MATTER.test(lastName(inner.path))) return false;
  const isNamed = /^(?:hits|results?|records|docs)$/i.test(lastName(inner.path));
  return isNamed || (outer.width <= GROUP_WIDTH && inner.width > outer.width && members > groups ** 2);
}

function weightOf({ path, size }: ObjectArray): number {
  if (path.some((key) => SIDE_MATTER.test(key))) return size * NAME_FACTOR.sideMatter;
  return size * (RESULTS.test(lastName(path)) ? NAME_FACTOR.results : 1);
}

function hasEmptyResults(value: Json, depth = 0): boolean {
  if (!isJsonObject(value) || depth > MAX_DEPTH) return false;
  return Object.entries(value).some(([key, inner]) => {
    if (SIDE_MATTER.test(key)) return false;
    return Array.isArray(inner) ? inner.length === 0 && RESULTS.test(key) : hasEmptyResults(inner, depth + 1);
  });
}

function lastName(path: readonly string[]): string {
  return path.findLast((key) => key !== ANY_KEY) ?? "";
}
