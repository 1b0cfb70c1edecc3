import { isJsonObject, type Json, type JsonObject } from "../../json.ts";
import { groupBy } from "../../model/statistics.ts";

/** Where a page's embedded data holds the records. */
export interface EmbeddedLocator {
  /** "json-ld", "#id" for a JSON script, "$name" for a variable, or "@name" for an attribute. "json" and "feed" are the whole page. */
  source: string;
  /** Keys down to the records. Arrays on the way are passed through, and "*" stands for every key. */
  path: string[];
  /** Only objects of this `@type` or `__typename` count. */
  type?: string;
}

/** The objects at one locator. */
export interface Group {
  locator: EmbeddedLocator;
  objects: JsonObject[];
}

export const ANY_KEY = "*";
const MAX_DEPTH = 16;

export function isEmbeddedLocator(value: unknown): value is EmbeddedLocator {
  if (typeof value !== "object" || value === null) return false;
  const { source, path, type } = value as Record<string, unknown>;
  const isPath = Array.isArray(path) && path.every((key) => typeof key === "string");
  return typeof source === "string" && isPath && (type === undefined || typeof type === "string");
}

export function objectsAt(occurrences: Json[], { path, type }: EmbeddedLocator): JsonObject[] {
  let objects = objectsIn(occurrences);
  for (const key of path) {
    objects = objectsIn(objects.flatMap((object) => (key === ANY_KEY ? Object.values(object) : [member(object, key)])));
  }
  return type === undefined ? objects : objects.filter((object) => typeOf(object) === type);
}

/** Every list of like objects in a source. What lies inside a list's objects is yielded after that list. */
export function* groupsIn(source: string, values: Json[], path: string[] = []): Generator<Group> {
  const objects = objectsIn(values);
  if (objects.length === 0 || path.length > MAX_DEPTH) return;
  // A source's top level and a cache hold things of every type; a list keeps its items together whatever they are.
  const mixed = path.length === 0 || path.at(-1) === ANY_KEY;
  for (const [type, alike] of groupBy(objects, (object) => (mixed ? typeOf(object) : undefined))) {
    if (alike.length > 1) yield { locator: { source, path, ...(type !== undefined && { type }) }, objects: alike };
  }
  const entries = objects.flatMap((object) => Object.entries(object)).filter(([, value]) => typeof value === "object");
  const keyedById = entries.filter(([key]) => isId(key)).length > entries.length / 2;
  for (const [key, members] of groupBy(entries, ([key]) => (keyedById ? ANY_KEY : key))) {
    yield* groupsIn(
      source,
      members.map(([, value]) => value),
      [...path, key],
    );
  }
}

export function member(object: JsonObject, key: string): Json {
  return (Object.hasOwn(object, key) ? object[key] : null) ?? null;
}

/** Whether a key is data, as in `{"Product:17": …}` or `{"search({page: 2})": …}`, and so differs between pages. */
export function isId(key: string): boolean {
  return /^\d+$|\d{3}|\d[a-f]+\d|\w:\w*\d|[(/]/.test(key);
}

function objectsIn(values: Json[]): JsonObject[] {
  return values.flat(2).filter(isJsonObject);
}

function typeOf(object: JsonObject): string | undefined {
  const type = [object["@type"] ?? object.__typename].flat()[0];
  return typeof type === "string" ? type : undefined;
}
