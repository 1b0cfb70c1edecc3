import { tokensOf } from "../../dom/class-tokens.ts";
import { findIn, linkOf } from "../../dom/content.ts";
import type { ParsedPage } from "../../dom/page.ts";
import { attribute } from "../../dom/query.ts";
import { tableOf } from "../../dom/tables.ts";
import type { Element } from "../../dom/tree.ts";
import { flatten } from "../../model/statistics.ts";
import type { Slot } from "../../schema/types.ts";
import { type Cells, Filler } from "../apply/fill.ts";
import type { Span } from "../apply/spans.ts";
import type { FieldCandidate } from "./candidate.ts";
import { chooseFields } from "./fields.ts";
import { induceTemplate, type Probe } from "./template.ts";

/** Some records of one page. */
export interface Sample {
  page: ParsedPage;
  spans: readonly Span[];
}

/** What some records come to as a table, before its columns are named. */
export interface Trial {
  slots: Slot[];
  fields: FieldCandidate[];
  /** The first sample, where it turned out to be a row of headers. */
  header: Span | undefined;
}

export function tryAsTable(given: readonly Sample[]): Trial {
  const samples = given.map(({ page, spans }) => ({
    page,
    spans: spans.every(isRemark) ? spans : spans.filter((span) => !isRemark(span)),
  }));
  const { slots, probes } = induceTemplate(flatten(samples.map(({ spans }) => spans)));
  const lists = new Set(probes.filter(({ list }) => list).map(({ id }) => id));
  const records = samples.flatMap(({ page, spans }) => {
    const filler = new Filler(slots, lists, page, "sample");
    return spans.map((span) => filler.fill(span));
  });
  const hasHeader = takeHeaders(probes, records, samples[0]?.spans ?? []);
  return {
    slots,
    fields: chooseFields(probes, hasHeader ? records.slice(1) : records),
    header: hasHeader ? samples[0]?.spans[0] : undefined,
  };
}

/** A table's headers and totals would lend the template slots that no record has. */
function isRemark([row, next]: Span): boolean {
  if (next || row?.kind !== "element" || row.tag !== "tr") return false;
  return tableOf(row).headerRows.has(row) || tableOf(row).totalRows.has(row);
}

/** In a table built of `<div>`s the header row looks like a record. If the first is one, it names the slots. */
function takeHeaders(probes: Probe[], [first, ...rest]: Cells[], [span = [], next = []]: readonly Span[]): boolean {
  const named = probes.filter(({ id, source }) => source === "text" && first?.[id]);
  const textAt = (cells: Cells | undefined, id: string): string => String(cells?.[id]?.value ?? "");
  const isHeader = ({ id, list, slot }: Probe): boolean =>
    !list &&
    slot.column === undefined &&
    /^\P{N}{1,30}$/u.test(textAt(first, id)) &&
    rest.every((cells) => textAt(cells, id) !== textAt(first, id));
  if (named.length < 2 || rest.length < 2 || !named.every(isHeader)) return false;
  const isOverNumbers = named.some(({ id }) => rest.every((cells) => /^[^\p{L}\d]*\d\P{L}*$/u.test(textAt(cells, id))));
  if (!(isMarkedAsHeader(span) && !isMarkedAsHeader(next)) && !(isOverNumbers && findIn(span, linkOf) === undefined))
    return false;
  for (const { id, slot } of named) slot.header = textAt(first, id);
  return true;
}

function isMarkedAsHeader(span: Span): boolean {
  const isHeader = (element: Element): boolean =>
    attribute(element, "role") === "columnheader" ||
    tokensOf(element).some((token) => /(?:^.|[-_])(?:t?head|header|th)$/.test(token));
  return findIn(span, (element) => isHeader(element) || undefined) === true;
}
