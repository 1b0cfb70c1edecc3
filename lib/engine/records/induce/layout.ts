import { TEXT_TAG } from "../../dom/marks.ts";
import type { ParsedPage } from "../../dom/page.ts";
import type { Element } from "../../dom/tree.ts";
import { collect, rounded } from "../../model/statistics.ts";
import type { Field, HeadingLocator, MarkupLocator, Slot } from "../../schema/types.ts";
import { inferType, valueContext } from "../../values/index.ts";
import type { Span } from "../apply/spans.ts";
import { fillOf, tagOf } from "./candidate.ts";
import { induceHeadings } from "./headings.ts";
import { labelOf, nameFields, nameHeading } from "./names.ts";
import { inducePaths } from "./paths.ts";
import { withoutSpares } from "./spares.ts";
import type { Sample, Trial } from "./table.ts";

/** The part of a wrapper that reads a page. */
export interface Layout {
  fields: Field[];
  records: MarkupLocator;
}

const SOURCES = ["image", "text", "link"] as const;

/** Names a trial's fields and writes down where its records are. `samples` holds all the records, not a few. */
export function layOut(trial: Trial, samples: readonly Sample[], breaks: number | undefined): Layout {
  const context = valueContext((samples[0] as Sample).page);
  const typed = withoutSpares(trial.fields).map((field) => ({
    ...field,
    type: inferType(
      field.cells.map((cell) => cell?.value ?? null),
      field.source,
      context,
    ),
  }));
  const names = nameFields(typed);
  const ids = new Map<string, string>();
  const fields = typed.map((field, n): Field => {
    const id = `f${n + 1}`;
    for (const probe of [field, ...field.twins]) ids.set(probe.id, id);
    const label = field.source === "text" ? labelOf(field) : undefined;
    const { source, type } = field;
    const list = [field, ...field.twins].some((probe) => probe.list);
    return {
      id,
      name: names.get(field) ?? id,
      source,
      type,
      ...(label && { label }),
      ...(list && { list }),
      fill: rounded(fillOf(field)),
    };
  });
  const records: MarkupLocator = {
    kind: "markup",
    parents: inducePaths(samples.flatMap(({ spans }) => parentsOf(spans))),
    template: bind(trial.slots, ids, true),
    ...(breaks && { breaks }),
  };
  return { fields, records };
}

export function parentsOf(spans: readonly Span[]): Element[] {
  return [...new Set(collect(spans, (span) => span[0]?.parent))];
}

/** Puts the headings over groups of records first among the fields. */
export function withHeadings({ fields, records }: Layout, page: ParsedPage, spans: readonly Span[]): Layout {
  const levels = induceHeadings(spans);
  if (levels.length === 0) return { fields, records };
  const taken = new Set(fields.map(({ name }) => name));
  const headings: HeadingLocator[] = [];
  const added = levels.map(({ values, ...place }, n): Field => {
    const id = `f${fields.length + n + 1}`;
    headings.push({ field: id, ...place });
    const type = inferType(values, "text", valueContext(page));
    const name = nameHeading(values, type, place.path.split(" > ").at(-1) ?? "", taken);
    return { id, name, source: "text", type, heading: true, fill: 1 };
  });
  return { fields: [...added, ...fields], records: { ...records, headings } };
}

/** Gives slots their fields' final ids, and drops what neither reads a field nor keeps a look-alike out of one. */
function bind(slots: readonly Slot[], ids: ReadonlyMap<string, string>, isRoot = false): Slot[] {
  const bound = slots.map(({ children, text, link, image, prefix, ...rest }): Slot => {
    const slot: Slot = rest;
    const probes = { text, link, image };
    for (const source of SOURCES) {
      const id = ids.get(probes[source] ?? "");
      if (id) slot[source] = id;
    }
    if (prefix && slot.text) slot.prefix = prefix;
    const inner = bind(children ?? [], ids);
    if (inner.some(readsField)) slot.children = inner;
    return slot;
  });
  const readers = new Set(bound.filter(readsField).map(tagOf));
  return bound.filter((slot) => isRoot || !slot.optional || readers.has(tagOf(slot)) || readers.has(TEXT_TAG));
}

function readsField(slot: Slot): boolean {
  return slot.children !== undefined || SOURCES.some((source) => slot[source] !== undefined);
}
