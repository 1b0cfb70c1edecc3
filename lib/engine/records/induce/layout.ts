import { TEXT_TAG } from "../../dom/class-tokens.ts";
import type { ParsedPage } from "../../dom/page.ts";
import type { Element } from "../../dom/tree.ts";
import { collect, rounded } from "../../model/statistics.ts";
import type { Field, HeadingLocator, MarkupLocator, Slot } from "../../schema/types.ts";
import { inferType, valueContext } from "../../values/index.ts";
import type { Span } from "../apply/spans.ts";
import { type FieldCandidate, fillOf, tagOf } from "./candidate.ts";
import { induceHeadings } from "./headings.ts";
import { inducePaths } from "./paths.ts";
import type { Sample, Trial } from "./table.ts";

/** The part of a wrapper that reads a page. */
export interface RecordLayout {
  fields: Field[];
  records: MarkupLocator;
}

const SOURCES = ["image", "text", "link"] as const;

/** Types a trial's fields, which the matcher names later. `samples` holds all the records, not a few. */
export function layOut(trial: Trial, samples: readonly Sample[], breaks: number | undefined): RecordLayout {
  const context = valueContext((samples[0] as Sample).page);
  const ids = new Map<string, string>();
  const fields = trial.fields.map((field, n): Field => {
    const id = `f${n + 1}`;
    for (const probe of [field, ...field.variants]) ids.set(probe.id, id);
    const label = field.source === "text" ? labelOf(field) : undefined;
    const { source, cells } = field;
    const values = cells.map((cell) => cell?.value ?? null);
    const type = inferType(values, source, context);
    const list = [field, ...field.variants].some((probe) => probe.list);
    return { id, name: id, source, type, ...(label && { label }), ...(list && { list }), fill: rounded(fillOf(field)) };
  });
  const records: MarkupLocator = {
    kind: "markup",
    parents: inducePaths(samples.flatMap(({ spans }) => parentsOf(spans))),
    template: bind(trial.slots, ids),
    ...(breaks && { breaks }),
  };
  return { fields, records };
}

/** The header over a field or the label beside it, as the page words it. */
function labelOf({ slot, trail, caption }: FieldCandidate): string | undefined {
  const beside =
    slot.prefix ?? (caption && (/[:：]$/.test(caption) || trail.some(({ label }) => label)) ? caption : undefined);
  return trail.find(({ header }) => header)?.header ?? beside?.replace(/\s?[:：]$/, "");
}

export function parentsOf(spans: readonly Span[]): Element[] {
  return [...new Set(collect(spans, (span) => span[0]?.parent))];
}

/** Puts the headings over groups of records first among the fields. */
export function withHeadings(
  { fields, records }: RecordLayout,
  page: ParsedPage,
  spans: readonly Span[],
): RecordLayout {
  const levels = induceHeadings(spans);
  if (levels.length === 0) return { fields, records };
  const headings: HeadingLocator[] = [];
  const added = levels.map(({ values, ...place }, n): Field => {
    const id = `f${fields.length + n + 1}`;
    headings.push({ field: id, ...place });
    const type = inferType(values, "text", valueContext(page));
    return { id, name: id, source: "text", type, heading: true, fill: 1 };
  });
  return { fields: [...added, ...fields], records: { ...records, headings } };
}

/** Gives slots their fields' final ids, and drops what neither reads a field nor keeps a look-alike out of one. */
function bind(slots: readonly Slot[], ids: ReadonlyMap<string, string>, parent?: Slot): Slot[] {
  // A part that no field reads still ends the one before it.
  const isPart = parent?.parted;
  const bound = slots.map(({ children, text, link, image, prefix, ...rest }): Slot => {
    const slot: Slot = rest;
    const probes = { text, link, image };
    for (const source of SOURCES) {
      const id = ids.get(probes[source] ?? "");
      if (id) slot[source] = id;
    }
    if (prefix && (slot.text || isPart)) slot.prefix = prefix;
    const inner = bind(children ?? [], ids, slot);
    if (inner.some(readsField)) slot.children = inner;
    return slot;
  });
  const readers = new Set(bound.filter(readsField).map(tagOf));
  return bound.filter((slot) => !parent || !slot.optional || readers.has(tagOf(slot)) || readers.has(TEXT_TAG));
}

function readsField(slot: Slot): boolean {
  return slot.children !== undefined || SOURCES.some((source) => slot[source] !== undefined);
}
