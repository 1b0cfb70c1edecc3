import { isJsonObject, type Json, type JsonObject } from "../../json.ts";
import { ANY_KEY, member } from "../embedded/locator.ts";

/** The keys of a path as a user writes it: `data.items`, or in JSONPath's and jq's manner `$.data["items"][*]`. */
export function readPath(path: string): string[] {
  const steps = path
    .trim()
    .replace(/^\$(?=$|[.[])/, "")
    .matchAll(/\[(["'])(.*?)\1\]|\[(\d+)\]|\[\*?\]|([^.[]+)/g);
  return [...steps].flatMap(([, , quoted, index, bare]) => quoted ?? index ?? bare ?? []);
}

export function writePath(path: readonly string[]): string {
  return path.length === 0 ? "$" : path.join(".");
}

/** What stands at a path. An array on the way is passed through, unless the next key is a place in it. */
export function valuesAt(root: Json, path: readonly string[]): Json[] {
  const step = (value: Json, key: string): Json[] => {
    if (Array.isArray(value))
      return /^\d+$/.test(key) ? value.slice(+key, +key + 1) : value.flatMap((item) => step(item, key));
    if (!isJsonObject(value)) return [];
    if (key !== ANY_KEY) return Object.hasOwn(value, key) ? [member(value, key)] : [];
    return Object.entries(value).map(([id, inner]) => withKey(id, inner));
  };
  return path.reduce((values, key) => values.flatMap((value) => step(value, key)), [root]);
}

export function recordsAt(root: Json, path: readonly string[]): JsonObject[] {
  return valuesAt(root, path).flat(2).filter(isJsonObject);
}

/** A record that is filed under its id may not hold that id itself. */
function withKey(key: string, value: Json): Json {
  if (Array.isArray(value)) return value.map((item) => withKey(key, item));
  return isJsonObject(value) ? { [ANY_KEY]: key, ...value } : value;
}
