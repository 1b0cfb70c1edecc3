// The paging that a JSON answer or a feed states beside its records.
import type { PageData } from "../dom/data/read.ts";
import type { PageRequest } from "../dom/forms.ts";
import { type ParsedPage, resolveLink } from "../dom/page.ts";
import { isJsonObject, type Json } from "../json.ts";
import { readPath, valuesAt } from "../sources/answer/index.ts";
import { advanced, OFFSET_PARAMETER, PAGE_PARAMETER, parametersOf, withParameter } from "./parameters.ts";
import type { Further, ListPlace, Trail } from "./types.ts";

/** A plain value outside the records. */
interface Fact {
  /** Its own key, as written. */
  key: string;
  /** Its last two keys in lower-case letters alone, such as "pageinfo.endcursor". */
  name: string;
  value: string | number | boolean | null;
  /** How many keys its path shares with the records'. */
  nearness: number;
}

/** The answer says that the list ends here. */
export const END = "end";

const NAMES = {
  more: /\.(?:has(?:more|next)\w*|more(?:results|available)?|istruncated)$/,
  last: /\.(?:is)?last(?:page)?$/,
  next: /\.(?:odata)?next(?:page|records|results)?(?:url|uri|link|href|path)?$|^next(?:page)?\.(?:href|url|uri|link)$|\.(?:load)?moreurl$/,
  nextNumber: /\.next(?:page(?:number|num|no)?|offset|start)?$/,
  cursor:
    /\.(?:next(?:page)?(?:cursor(?:mark)?|token|marker|key)|(?:end)?cursor|after|continuation(?:token)?|continue|scrollid|bookmark|pagetoken|offset|next(?:page)?)$/,
  page: /\.(?:page|currentpage|page(?:number|num|no|index))$|^(?:page|pagination|)\.(?:number|current)$/,
  pages: /\.(?:(?:total|nb|num|max|maxnum|xwptotal|xtotal)?pages|pagecount|lastpage)$/,
  offset: /\.(?:offset|skip|start(?:at|index)?)$/,
  total:
    /\.(?:(?:x|xwp|opensearch)?total(?:count|results|items|records|elements|hits|entries|size)?|nbhits|numfound|recordstotal|(?:odata)?count)$|^total\.value$/,
};
const CURSOR_PARAMETER = /cursor|after|continu|(?:page|next|pagination)[_-]?token|scroll|marker|bookmark/i;
const ADDRESS = /^(?:https?:\/\/|\.{0,2}\/|\?|[\w./-]+\?\w)/;
const OF_OTHER_THINGS = /facet|filter|aggregation|refinement|rate_?limit|quota|pageable/i;
const PAGING_HEADER = /^x-(?:wp-)?(?:total|next-page)/;
const MAX_DEPTH = 8;
const FEW_ITEMS = 8;

export function pagingOf(
  page: ParsedPage,
  data: PageData,
  list: ListPlace,
  trail: Trail,
): Further | typeof END | undefined {
  const headers = Object.entries(page.headers).filter(([name]) => PAGING_HEADER.test(name));
  const facts = [...factsIn(data.value, [], list.path), ...factsIn(Object.fromEntries(headers), [], undefined)];
  facts.sort((a, b) => b.nearness - a.nearness);
  const find = (name: RegExp, test: (value: Fact["value"]) => unknown): Fact | undefined =>
    facts.find((fact) => name.test(fact.name) && test(fact.value));

  const more = find(NAMES.more, (value) => typeof value === "boolean" || value === 0 || value === 1);
  if ((more && !more.value) || find(NAMES.last, (value) => value === true)) return END;
  // A walk stops at an answer with no records, which must then not pass for the end.
  if (more && list.count === 0) return { kind: "unreachable", sign: `${signOf(more)} beside no records` };
  const link = find(NAMES.next, isAddress);
  if (link) return linked(page, String(link.value), trail);
  // An object called "continue" holds the parameters to send back.
  const [sent, ...alsoSent] = facts.filter(({ name }) => name.startsWith("continue."));
  if (sent) {
    const request = [sent, ...alsoSent].reduce(
      (asked, { key, value }) => withParameter(asked, key, `${value}`),
      trail.request,
    );
    return inferred(request, sent);
  }
  const number = find(NAMES.nextNumber, (value) => isCount(value) && Number(value) > 0);
  if (number) return inferred(withNumber(trail.request, number), number);
  const cursor = facts.find(isCursor);
  if (cursor)
    return inferred(
      withParameter(trail.request, cursorParameter(trail.request, cursor.key), `${cursor.value}`),
      cursor,
    );
  if (
    !more &&
    facts.some(({ name, value }) => !value && /\.next/.test(name) && (NAMES.next.test(name) || NAMES.cursor.test(name)))
  )
    return END;

  const [at, pages, offset] = [NAMES.page, NAMES.pages, NAMES.offset].map((name) => find(name, isCount));
  // A count of no more than the page's own records may be just that.
  const total = find(NAMES.total, (value) => isCount(value) && Number(value) > list.count);
  // A page whose number is one behind the walk's is numbered from 0.
  const done = at ? Math.max(Number(at.value), trail.page) : trail.page;
  // Offsets count from 0, and OpenSearch's `startIndex` from 1.
  const skipped = offset ? Number(offset.value) - Number(/index$/.test(offset.name)) : 0;
  const read = Math.max(trail.seen, skipped) + list.count;
  if (!more && (pages ? done >= Number(pages.value) : total && read >= Number(total.value))) return END;
  const sign = more ?? pages ?? total;
  if (!sign) return undefined;
  const request =
    advanced(trail, list.count) ??
    (offset && !at
      ? withParameter(trail.request, offset.key.replace(/^.*:/, ""), Number(offset.value) + list.count)
      : withParameter(
          trail.request,
          at && /^page/i.test(at.key) ? at.key : "page",
          Number(at?.value ?? trail.page) + 1,
        ));
  return { ...inferred(request, sign), ...(!more && { isCounted: true }) };
}

/** Where the user has said that an answer names its next page: `PATH`, or `PARAMETER=PATH` for a cursor or a number. */
export function pagingAt(
  pointer: string,
  page: ParsedPage,
  { value: root }: PageData,
  trail: Trail,
): Further | undefined {
  const [, parameter, written = pointer] = /^([^=.]+)=(.+)$/.exec(pointer) ?? [];
  const path = readPath(written);
  const found = valuesAt(root, path);
  if (found.length === 0 && trail.page === 1)
    return {
      kind: "unreachable",
      sign: `nothing at the path ${JSON.stringify(written)}, which was to name the next page`,
    };
  // The last, for a cursor that is the last record's id.
  const value = found.at(-1);
  if (!value || typeof value === "object" || value === true) return undefined;
  if (!parameter && isAddress(value)) return linked(page, String(value), trail);
  const fact = { key: path.at(-1) ?? "", value };
  if (!parameter && typeof value === "number") return inferred(withNumber(trail.request, fact), fact);
  return inferred(withParameter(trail.request, parameter ?? cursorParameter(trail.request, fact.key), value), fact);
}

/** A link back to the address that was posted to wants the same body. */
export function linked(page: ParsedPage, link: string, { request }: Trail): Further {
  const url = resolveLink(page, link).replace(/#.*/, "");
  const isSamePlace = url.split("?")[0] === request.url.split("?")[0];
  return { kind: "linked", request: isSamePlace ? { ...request, url } : { url } };
}

function inferred(request: PageRequest, fact: Pick<Fact, "key" | "value">): Further & { kind: "inferred" } {
  return { kind: "inferred", request, sign: signOf(fact) };
}

function signOf({ key, value }: Pick<Fact, "key" | "value">): string {
  return JSON.stringify({ [key.slice(0, 40)]: `${value}`.length > 20 ? "…" : value }).slice(1, -1);
}

function withNumber(request: PageRequest, { key, value }: Pick<Fact, "key" | "value">): PageRequest {
  const [word] = /offset|start|page/i.exec(key) ?? [];
  const patterns = { page: [PAGE_PARAMETER], none: [PAGE_PARAMETER, OFFSET_PARAMETER] }[
    word?.toLowerCase() ?? "none"
  ] ?? [OFFSET_PARAMETER];
  const [name] = parametersOf(request).find(([one]) => patterns.some((pattern) => pattern.test(one))) ?? [];
  return withParameter(request, name ?? word?.toLowerCase() ?? (Number(value) > 2 ? "offset" : "page"), Number(value));
}

/** The request's own parameter for a cursor, else the name that goes with the answer's key. */
function cursorParameter(request: PageRequest, key: string): string {
  const declared = /\bafter: ?\$(\w+)/.exec(request.body?.text ?? "")?.[1];
  const [own] =
    parametersOf(request).find(([name]) => CURSOR_PARAMETER.test(name) && !/_after$|[a-z]After$/.test(name)) ?? [];
  if (declared ?? own) return (declared ?? own) as string;
  if (/^end_?cursor$/i.test(key)) return "after";
  if (/^next_?token$/i.test(key)) return key;
  return key.replace(/^next[_-]?(.?)/i, (_, letter: string) => letter.toLowerCase()) || "cursor";
}

function isCursor({ name, value }: Fact): boolean {
  if (!value || typeof value === "boolean" || !NAMES.cursor.test(name) || /^prev/.test(name)) return false;
  // "offset": 20 says where this page starts, and "next": "Next »" is a button's label.
  return /\.(?:offset|next(?:page)?)$/.test(name) ? !isCount(value) && /^\S{6,}$/.test(`${value}`) : value !== "0";
}

function isAddress(value: Json): boolean {
  return typeof value === "string" && ADDRESS.test(value);
}

function isCount(value: Json): boolean {
  return /^\d{1,9}$/.test(String(value));
}

function factsIn(value: Json, path: string[], records: readonly string[] | undefined): Fact[] {
  const fork = path.findIndex((key, n) => key !== records?.[n]);
  const nearness = fork < 0 ? path.length : fork;
  const key = path.at(-1) ?? "";
  if ((fork < 0 && path.length === records?.length) || path.length > MAX_DEPTH) return [];
  if (fork >= 0 && OF_OTHER_THINGS.test(key)) return [];
  if (Array.isArray(value)) {
    if (value.length > FEW_ITEMS) return [];
    if (/^\d+$/.test(records?.[path.length] ?? "")) return factsIn({ ...value } as Json, path, records);
    return value.filter(isJsonObject).flatMap((item) => {
      if (typeof item.rel === "string") return factsIn(item, [...path, item.rel], records);
      return fork < 0 && value.length === 1 ? factsIn(item, path, records) : [];
    });
  }
  if (isJsonObject(value))
    return Object.entries(value).flatMap(([name, inner]) => factsIn(inner, [...path, name], records));
  const name = [path.at(-2) ?? "", key].map((step) => step.toLowerCase().replace(/[^a-z]/g, "")).join(".");
  return [{ key, name, value, nearness }];
}
