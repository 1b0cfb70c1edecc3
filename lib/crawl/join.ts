// How a list's record, its detail page and its files make one record, for a run and for `extract`.

import { TpgridError } from "../engine/errors.ts";
import type { Column } from "../engine/records/index.ts";
import { withoutTracking } from "../engine/values/index.ts";

export interface Link {
  url: string;
  /** The same for links that differ only in their tracking parameters. */
  identity: string;
}

export const DETAIL_STATES = ["ok", "pending", "failed", "gone", "held"] as const;
export type DetailState = (typeof DETAIL_STATES)[number];

/** A route of a script, which no server is told. */
const SCRIPT_ROUTE = /^#[!/]/;

/** The web address in a text, unless it only leads back to the page that it stands on. */
function linkIn(text: unknown, pageUrl?: string): Link | undefined {
  const address = typeof text === "string" ? URL.parse(text) : null;
  if (!address || !/^https?:$/.test(address.protocol) || SCRIPT_ROUTE.test(address.hash)) return undefined;
  address.hash = "";
  return address.href === pageUrl ? undefined : { url: address.href, identity: withoutTracking(address.href) };
}

/** The items of a record's cell. One that is no link is undefined. */
export function linksOf(record: object, column: string, pageUrl?: string): (Link | undefined)[] {
  const cell: unknown = Object.hasOwn(record, column) ? Reflect.get(record, column) : null;
  return [cell ?? []].flat().map((item) => linkIn(item, pageUrl));
}

export function detailLink(record: object, column: string, pageUrl?: string): Link | undefined {
  return linksOf(record, column, pageUrl).find(Boolean);
}

/** @throws TpgridError for a column that the table lacks, or in which the records have text but never a link. */
export function checkLinkColumn(column: string, fields: string[], records: object[]): void {
  const columns = fields.filter((field) => !field.startsWith("_"));
  const hasLinks = (name: string): boolean => records.some((record) => detailLink(record, name));
  const isKnown = columns.includes(column);
  if (isKnown && (hasLinks(column) || records.every((record) => linksOf(record, column).length === 0))) return;
  const fault = isKnown ? "holds no full web addresses" : `is not one of the columns: ${columns.join(", ")}`;
  const others = columns.filter(hasLinks);
  const advice = others.length > 0 ? ` There are links in: ${others.join(", ")}.` : "";
  throw new TpgridError("no-links", `${JSON.stringify(column)} ${fault}.${advice}`);
}

/** Detail columns under their joined names, still meaning what they did. */
export function asJoined(columns: Column[], names: Map<string, string>): Column[] {
  return columns.map((each) => ({
    ...each,
    name: names.get(each.name) ?? each.name,
    meaning: each.meaning ?? each.name,
  }));
}

/** Shaped as the link's cell: a list for a list, with an empty text in the place of a file that is missing. */
export function fileCell(linkCell: unknown, values: (string | undefined)[]): string | string[] | null {
  if (!values.some(Boolean)) return null;
  return Array.isArray(linkCell) ? values.map((value) => value ?? "") : (values[0] ?? null);
}
