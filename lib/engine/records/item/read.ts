import type { ParsedPage } from "../../dom/page.ts";
import { share } from "../../model/statistics.ts";
import type { Field, ItemLocator, ItemPlace, ItemWrapper, Reading, Wrapper } from "../../schema/types.ts";
import { type Absence, findAbsence, findWithdrawal } from "./absence.ts";
import { type Finding, findField, findRole, toCell } from "./find.ts";
import type { Cast } from "./roles/index.ts";
import { readSheet } from "./sheet.ts";

export interface ItemReading extends Reading {
  /** By field id. */
  findings: ReadonlyMap<string, Finding>;
  /** Set where the page shows something else in place of an item. It then has no record. */
  absence?: Absence;
}

/** Any page has these, so they do not show that it has an item. */
const ON_ANY_PAGE = /^(?:title|url|images?|description)$/;

export function isItemWrapper(wrapper: Wrapper): wrapper is ItemWrapper {
  return wrapper.records.kind === "item";
}

/** A page's one record, which spans the whole of it. */
export function readItem({ places, ignored }: ItemLocator, fields: Field[], page: ParsedPage): ItemReading {
  const sheet = readSheet(page);
  const cast: Cast = {};
  const placeOf = (role: string): ItemPlace | undefined => Object.values(places).find((place) => place.role === role);
  const findings = new Map<string, Finding>();
  const cells: Reading["records"][number]["cells"] = {};
  for (const { id } of fields) {
    const place = places[id];
    if (!place) continue;
    const needed = place.role === "old_price" ? "price" : place.role === "images" ? "image" : undefined;
    if (needed) [cast[needed]] = findRole(needed, placeOf(needed)?.at ?? [], sheet, cast).facts;
    const finding = findField(place, sheet, cast);
    findings.set(id, finding);
    const cell = toCell(finding.facts, place);
    if (cell) cells[id] = cell;
  }

  const telling = fields.filter(({ id, fill }) => fill > 0.5 && places[id] && !ON_ANY_PAGE.test(places[id].role ?? ""));
  const lacksPrice = telling.some(({ id }) => places[id]?.role === "price" && !cells[id]);
  const isThere = !lacksPrice && share(telling, ({ id }) => findings.get(id)?.isPlaced) > 0.5;
  // Where the wrapper reads only what any page has, the item's own text must not be taken for a notice.
  const stated = (isThere ? undefined : findAbsence(sheet, telling.length === 0)) ?? findWithdrawal(sheet);
  const absence = stated?.text === ignored ? undefined : stated;
  const records =
    absence || Object.keys(cells).every((id) => places[id]?.role === "url")
      ? []
      : [{ elements: [page.document.root], cells }];
  return { page, fields, records, isItem: true, findings, ...(absence && { absence }) };
}
