// A request's parameters, wherever they stand: in its query, in a form's body, or in a JSON body and its objects.
import { FORM_TYPE, type PageRequest } from "../dom/forms.ts";
import { isJsonObject, type Json, type JsonObject } from "../json.ts";
import type { Trail } from "./types.ts";

export const PAGE_PARAMETER =
  /^(?:_?page|paged|p|pg|pn|seite|pagina|page[_-]?(?:no|nr|num(?:ber)?|index)|cur(?:rent)?[_-]?page|.*\[(?:page|number)\])$/i;
export const OFFSET_PARAMETER =
  /^[$_]?(?:offset|start|skip|from|start_?(?:index|at|row)|result_?offset|.*\[offset\])$/i;
/** These may as well be a post's id or a year. */
const VAGUE = /^(?:p|start|from)$/i;
const PAGE_IN_PATH = /^([^?]*\/page[/-])(\d{1,6})(?=[/?]|$)/;

export function parametersOf({ url, body }: PageRequest): [name: string, value: string][] {
  const json = jsonOf(body);
  const inBody = json ? scalarsIn(json) : body?.type === FORM_TYPE ? [...new URLSearchParams(body.text)] : [];
  return [...inBody, ...new URLSearchParams(url.split("?")[1])];
}

/** Sets a parameter where it stands. A new one goes into the body if there is one. */
export function withParameter(request: PageRequest, name: string, value: string | number): PageRequest {
  const { url, body } = request;
  const [path, query = ""] = url.split(/\?(.*)/s);
  if (!body || new URLSearchParams(query).has(name))
    return { ...request, url: `${path}?${setPair(query, name, value)}` };
  const json = jsonOf(body);
  const text = json ? JSON.stringify(setMember(json, name, value)) : setPair(body.text, name, value);
  return { ...request, body: { ...body, text } };
}

/** The request with its page number or offset moved past `count` records, if it has either. */
export function advanced({ request, page }: Trail, count: number): PageRequest | undefined {
  const numbers = parametersOf(request).filter(
    ([name, value]) => /^\d{1,9}$/.test(value) && (page > 1 || Number(value) <= 1 || !VAGUE.test(name)),
  );
  for (const [pattern, step] of [
    [OFFSET_PARAMETER, count],
    [PAGE_PARAMETER, 1],
  ] as const) {
    const [name, value] = numbers.find(([candidate]) => pattern.test(candidate)) ?? [];
    if (name) return withParameter(request, name, Number(value) + step);
  }
  const url = request.url.replace(PAGE_IN_PATH, (_, start: string, number: string) => start + (Number(number) + 1));
  return url === request.url ? undefined : { ...request, url };
}

/** The other pairs stay byte for byte, as they may be in a legacy encoding or signed. */
function setPair(text: string, name: string, value: string | number): string {
  const pairs = text.split("&").filter(Boolean);
  const at = pairs.findIndex((pair) => new URLSearchParams(pair).has(name));
  const written = pairs[at]?.split("=")[0] ?? encodeURIComponent(name);
  pairs[at < 0 ? pairs.length : at] = `${written}=${encodeURIComponent(String(value).replace(/\p{Cs}/gu, ""))}`;
  return pairs.join("&");
}

function jsonOf(body: PageRequest["body"]): JsonObject | undefined {
  const value: Json | undefined = body?.type.includes("json") ? JSON.parse(body.text) : undefined;
  return isJsonObject(value) ? value : undefined;
}

function scalarsIn(object: JsonObject): [string, string][] {
  return Object.entries(object).flatMap(([name, value]): [string, string][] => {
    if (isJsonObject(value)) return scalarsIn(value);
    return Array.isArray(value) ? [] : [[name, String(value ?? "")]];
  });
}

/** GraphQL keeps its parameters under `variables`. */
function setMember(object: JsonObject, name: string, value: string | number): JsonObject {
  if (Object.hasOwn(object, name)) return { ...object, [name]: typeof object[name] === "string" ? `${value}` : value };
  const holds = (inner: Json): boolean => isJsonObject(inner) && scalarsIn(inner).some(([key]) => key === name);
  const isGraphql = typeof object.query === "string" && object.query.includes(`$${name}`);
  const key =
    Object.keys(object).find((one) => holds(object[one] ?? null)) ?? ((isGraphql || object.variables) && "variables");
  if (!key) return { ...object, [name]: value };
  const inner = object[key];
  return { ...object, [key]: setMember(isJsonObject(inner) ? inner : {}, name, value) };
}
