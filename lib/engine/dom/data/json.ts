import { BadPageError } from "../../errors.ts";
import { isJsonObject, type Json } from "../../json.ts";
import { LIMITS } from "../../limits.ts";
import { claimName } from "../../text/to-name.ts";

/** What servers put around JSON: a guard against its being run as a script, or a JSONP callback. */
const PADDING = /^\s*(?:\)\]\}',?|while ?\(1\);|for ?\(;;\);|(?:\/\*\*\/\s*)?(?<callback>[\w$.]{1,99})\()?\s*(?=[{[])/;
const PLAINLY_JSON = /^(?:\[\s*)*\{\s*"/;
/** Not `<title>` or `<head>`, which the strings of an answer may well hold. */
const PAGE_START = /<(?:!doctype|html|body)[\s>]/i;
/** A 64-bit id would lose its last digits as a number. */
const LONG_INTEGER = /^-?\d{16,}$/;
const HEADER_KEYS = ["columns", "fields", "headers", "cols", "keys"];

export function startsLikeJson(start: string): boolean {
  return PADDING.test(start);
}

/**
 * The value of a text that is JSON, or the list of its lines' values where it is JSON Lines.
 * @throws BadPageError where it is plainly meant to be JSON and is not
 */
export function readJsonPage(source: string): Json | undefined {
  const padding = PADDING.exec(source);
  if (!padding) return undefined;
  const padded = source.slice(padding[0].length).trimEnd();
  const text = padding.groups?.callback ? padded.replace(/\);?$/, "") : padded;
  let value: Json;
  try {
    value = parseWholeOrLines(text);
  } catch (cause) {
    // A page may begin with what a script printed by mistake.
    if (!PLAINLY_JSON.test(text) || PAGE_START.test(text)) return undefined;
    const place = /at position \d+/.exec(String(cause));
    throw new BadPageError("damaged", `The JSON is damaged or cut off${place ? ` ${place}` : ""}.`, { cause });
  }
  checkSize(value);
  return withNamedCells(value);
}

function parseWholeOrLines(text: string): Json {
  try {
    return JSON.parse(/[:[,]\s*-?\d{16}/.test(text) ? asStrictJson(text) : text);
  } catch {
    const strict = asStrictJson(text);
    const isLines = /^[{[][^\r\n]*[}\]]\s*[\r\n]\s*[{[]/.test(strict);
    return isLines
      ? strict.split(/[\r\n]+/).flatMap((line) => (line.trim() ? [JSON.parse(line)] : []))
      : JSON.parse(strict);
  }
}

/** With long integers quoted, and without trailing commas or the `NaN` and `Infinity` that Python writes. */
function asStrictJson(text: string): string {
  let inString = false;
  return text.replace(/\\.|"|-?\d[\d.eE+-]*|NaN|-?Infinity|,(?=\s*[}\]])/g, (token) => {
    if (token === '"') inString = !inString;
    if (inString) return token;
    if (token === ",") return "";
    return /^(?:NaN|-?Infinity)$/.test(token) ? "null" : LONG_INTEGER.test(token) ? `"${token}"` : token;
  });
}

/** Objects and arrays count as a page's elements do. */
function checkSize(root: Json): void {
  let count = 0;
  const visit = (value: Json, depth: number): void => {
    if (typeof value !== "object" || value === null) return;
    if (depth > LIMITS.depth) throw new BadPageError("too-deep", `The JSON is nested over ${LIMITS.depth} deep.`);
    if (++count > LIMITS.elements)
      throw new BadPageError("too-large", `The JSON has over ${LIMITS.elements.toLocaleString("en")} objects.`);
    for (const inner of Object.values(value)) visit(inner, depth + 1);
  };
  visit(root, 0);
}

/** Turns the rows of a table, `[[1, "a"], [2, "b"]]`, into objects, under the names that stand beside it if any do. */
function withNamedCells(value: Json, names: string[] = []): Json {
  if (isJsonObject(value)) {
    const headers = HEADER_KEYS.map((key) => value[key]).find(Array.isArray) ?? [];
    const beside = headers.map((one) => (isJsonObject(one) ? (one.name ?? one.title ?? one.label ?? one.id) : one));
    const taken = new Set<string>();
    const given = beside.filter((name) => typeof name === "string").map((name) => name && claimName(name, taken));
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, withNamedCells(inner, given)]));
  }
  if (!Array.isArray(value) || !value.every(isRow)) return value;
  const nameOf = (row: Json[], n: number): string => (names.length === row.length && names[n]) || `field_${n + 1}`;
  return value.map((row) => Object.fromEntries(row.map((cell, n) => [nameOf(row, n), cell])));
}

function isRow(value: Json): value is Json[] {
  return Array.isArray(value) && value.length > 1 && !value.every((cell) => typeof cell === "object");
}
