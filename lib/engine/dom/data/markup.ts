// HTML that comes in pieces: inside a JSON answer, or as the bare fragment that a "Load more" fetches.
import { isJsonObject, type Json } from "../../json.ts";
import { escapeHtml } from "../serialize.ts";

const MARKUP = /^\s*(?:<!--|<!doctype|<[a-z][\w-]*[\s>])/i;
const TABLE_PART = /^\s*(?:<!--[^>]*>\s*)*<(?:tr|tbody|thead)[\s>]/i;
const TURBO_STREAM = /^\s*<turbo-stream[\s>]/;
/** Objects that share this many keys are records, and HTML in them is a value such as a description. */
const RECORD_KEYS = 3;

/** The HTML in a JSON answer, by its path. */
export function markupIn(root: Json): Map<string, string> {
  const pieces = new Map<string, string>();
  const visit = (value: Json, path: string): void => {
    if (typeof value === "string" && MARKUP.test(value)) pieces.set(path, (pieces.get(path) ?? "") + value);
    else if (isJsonObject(value)) {
      for (const [key, inner] of Object.entries(value)) visit(inner, path ? `${path}.${key}` : key);
    } else if (Array.isArray(value) && !areRecords(value)) for (const item of value) visit(item, path);
  };
  visit(root, "");
  return pieces;
}

/** One document of all the pieces. `pieceSelector` finds each again. */
export function joinPieces(pieces: ReadonlyMap<string, string>): string {
  const parts = [...pieces].map(([path, html]) => `<div data-path="${escapeHtml(path)}">${inContext(html)}</div>`);
  return parts.join("");
}

export function pieceSelector(path: string): string {
  return `body > [data-path=${JSON.stringify(path)}]`;
}

/** Outside a table the parser drops rows' tags, and a Turbo stream keeps what it adds in inert templates. */
export function inContext(fragment: string): string {
  const html = TURBO_STREAM.test(fragment) ? fragment.replace(/<\/?(?:turbo-stream|template)\b[^>]*>/g, "") : fragment;
  return TABLE_PART.test(html) ? `<table>${html}</table>` : html;
}

function areRecords(items: readonly Json[]): boolean {
  const objects = items.filter(isJsonObject);
  const shared = Object.keys(objects[0] ?? {}).filter((key) => objects.every((object) => Object.hasOwn(object, key)));
  return shared.length >= RECORD_KEYS;
}
