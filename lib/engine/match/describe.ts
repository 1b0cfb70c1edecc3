import { tokensOf } from "../dom/class-tokens.ts";
import { HEADING_TAG, linkOf } from "../dom/content.ts";
import { noting } from "../dom/notes.ts";
import { attribute, closest, contains } from "../dom/query.ts";
import { isStriking, isStruck } from "../dom/struck.ts";
import type { Document, Element } from "../dom/tree.ts";
import type { Features } from "../model/linear.ts";
import { collect, share, variety } from "../model/statistics.ts";
import type { Field, Reading, RecordReading } from "../schema/types.ts";
import { itemsOf, spread } from "../values/cells.ts";
import { inferType, valueContext } from "../values/index.ts";
import { readQuantity } from "../values/numbers.ts";
import { keysOf, mentionsInMarkup, type Setting } from "./mentions.ts";
import { compareAmounts, joinedDate, joinedPlace, pairRatings, salePrices } from "./pairs.ts";
import { cut, findParts, type Part } from "./parts.ts";
import { topicsOf } from "./topics.ts";
import type { Described, Description } from "./types.ts";
import { judgeValues, ramp, type ValueEvidence } from "./values.ts";
import { wordsIn } from "./words.ts";

/** Words for a value that stands second to another of its kind. */
const ASIDE = {
  text: /\b(?:last|latest|lastpost|mobile|used|deposit|fees?|kaution|nebenkosten|credit|financing|installments?|monthly|member|excl|ex vat)\b/,
  image: /\b(?:hover|blur|placeholder|secondary|back)\b/,
  link: /\b(?:apply|share)\b/,
};
const MOST_RECORDS = 300;
const JUDGED_VALUES = 10;
/** Markup hardly varies between records. */
const JUDGED_SETTINGS = 3;

const descriptionsOn = noting(
  (_: Document) => new WeakMap<Reading["records"], { ids: string; description: Description }>(),
);

export function describe(reading: Reading): Description {
  const descriptions = descriptionsOn(reading.page.document);
  const known = descriptions.get(reading.records);
  const ids = reading.fields.map(({ id }) => id).join();
  if (known?.ids === ids) {
    // Naming comes between two looks at one reading.
    for (const one of known.description.fields)
      one.field = reading.fields.find(({ id }) => id === one.field.id) ?? one.field;
    return known.description;
  }
  const records = spread(reading.records, MOST_RECORDS);
  const context = valueContext(reading.page);
  const texts = reading.fields.filter(({ source, heading }) => source === "text" && !heading);
  // A text that never varies is more likely its neighbour's caption than a rival for what stands around them.
  const varying = texts.filter(
    ({ id }) => records.length < 3 || variety(collect(records, ({ cells }) => cells[id]?.value)) > 0,
  );

  const rivals = [...varying, ...reading.fields.filter(({ source }) => source === "image")];

  const described = reading.fields.map((field): Described[] => {
    const items = records.map(({ cells }) => itemsOf(cells[field.id]?.value ?? null));
    const holders = records.filter(({ cells }) => cells[field.id]);
    const settings = spread(holders, JUDGED_SETTINGS).map((record) => settingOf(field, record, rivals));
    const said = { ...mentionsInMarkup(settings), label: labelsOf(field, texts, holders) };
    const aside = ASIDE[field.source].test(
      wordsIn([...said.class, ...said.box, ...said.around, ...said.caption].join(" ")).join(" "),
    );
    const markup = { ...markupTraits(field, settings), first: Number(field === texts[0]), secondary: Number(aside) };

    const build = (cells: Described["cells"], part?: Part): Described => {
      const filled = cells.filter((cell) => cell !== undefined);
      const values = [...spread(filled, JUDGED_VALUES)];
      const isText = field.source === "text";
      const { fits, shows, traits } = isText
        ? judgeValues(values, part ? inferType(values, "text", context) : field.type, context.language)
        : judgeAddresses(values, field);
      const data = isText ? keysOf(values.slice(0, 2), reading.page.source) : [];
      const fill = filled.length / (cells.length || 1);
      Object.assign(traits, markup, { gaps: 1 - fill, rare: ramp(fill, 0.3, 0), part: Number(part !== undefined) });
      if (traits.bare && said.caption.some((caption) => readQuantity(`1 ${caption}`)?.currency))
        traits.money = traits.bare;
      return { field, part, cells, values, fits, shows, traits, mentions: { ...said, data } };
    };
    const whole = build(items.map(([first]) => first));
    const samples = spread(
      items.filter(({ length }) => length > 0),
      2 * JUDGED_VALUES,
    );
    const parts = field.source === "text" && !field.heading ? findParts(samples) : [];
    whole.traits.compound = Number(parts.length > 0);
    const inner = parts.map((part) =>
      build(
        items.map((cell) => cut(part.pattern, cell)),
        part,
      ),
    );
    for (const { traits, part, shows } of inner) {
      traits.inPhrase = field.list ? 0 : (whole.traits.phrase ?? 0);
      if (part?.only?.includes("author")) shows.set("author", whole.traits.dated ?? 0);
    }
    return [whole, ...inner];
  });

  const fields = [...described.map(([whole]) => whole as Described), ...described.flatMap(([, ...parts]) => parts)];
  compareAmounts(fields);
  pairRatings(fields);
  fields.push(...joinedDate(fields, context.language), ...joinedPlace(fields, records), ...salePrices(fields));
  const description = { records, fields, topics: topicsOf(reading, fields) };
  descriptions.set(reading.records, { ids, description });
  return description;
}

function settingOf({ id }: Field, { elements, cells }: RecordReading, texts: readonly Field[]): Setting {
  const cell = cells[id] as Setting["cell"];
  const path: Element[] = [];
  const top = elements.length === 1 ? elements[0] : elements[0]?.parent;
  for (let step = cell.element ?? null; step && step !== top && path.length < 8; step = step.parent) path.push(step);
  return { cell, path, others: collect(texts, (other) => (other.id === id ? undefined : cells[other.id]?.element)) };
}

/** Two fields under "Replies / Views" have a label each. A link has its text's, and a field of embedded data its key. */
function labelsOf(field: Field, texts: readonly Field[], holders: readonly RecordReading[]): string[] {
  const { cells = {}, elements } = holders[0] ?? {};
  if (elements?.length === 0) return [field.label ?? field.name];
  const link = field.source === "link" ? cells[field.id]?.element : undefined;
  const isInside = ({ id }: Field): boolean | undefined =>
    link && cells[id]?.element && (contains(link, cells[id].element) || contains(cells[id].element, link));
  const inside = texts.filter(isInside);
  if (!field.label) return inside.length === 1 ? collect(inside, ({ label }) => label) : [];
  const mates = texts.filter(({ label, fill }) => label === field.label && fill > 0.5);
  const pieces = field.label.split(/ ?\/ ?/);
  return [(pieces.length === mates.length && pieces[mates.indexOf(field)]) || field.label];
}

function markupTraits({ list, heading, source }: Field, settings: readonly Setting[]): Features {
  const within = (test: (element: Element) => unknown, reach = 8): number =>
    share(settings, ({ path }) => path.slice(0, reach).some(test));
  const of = (test: (element: Element) => unknown): number =>
    share(settings, ({ cell }) => cell.element && test(cell.element));
  const wraps = (tags: RegExp): number =>
    Math.max(
      within(({ tag }) => tags.test(tag)),
      share(
        settings,
        ({ cell }) =>
          !cell.nodes && cell.element?.children.some((node) => node.kind === "element" && tags.test(node.tag)),
      ),
    );
  const traits = { list: Number(list ?? 0), group: Number(heading ?? 0), heading: wraps(HEADING_TAG) };
  if (source === "image") {
    const width = (element: Element): number => Number.parseInt(attribute(element, "width") ?? "", 10);
    return {
      ...traits,
      small: of((element) => width(element) < 50),
      linked: of((element) => closest(element, (one) => !!linkOf(one))),
    };
  }
  return {
    ...traits,
    linked: wraps(/^a$/),
    bold: wraps(/^(?:b|strong|dt)$/),
    paragraph: within(({ tag }) => tag === "p", 2),
    timeTag: wraps(/^time$/),
    struck: Math.max(
      share(settings, ({ cell }) => !cell.nodes && cell.element && isStruck(cell.element)),
      share(settings, ({ path, others }) =>
        path.some((step) => isStriking(step.tag, tokensOf(step)) && !others.some((other) => contains(step, other))),
      ),
    ),
  };
}

function judgeAddresses(values: readonly string[], { source }: Field): ValueEvidence {
  const of = (pattern: RegExp): number => share(values, (value) => pattern.test(value.slice(0, 300)));
  const aside =
    source === "image"
      ? of(/\.(?:svg|gif)\b|icon|logo|avatar|flag|badge|star|sprite|placeholder/i)
      : of(
          /^(?:mailto|tel):|#|\.(?:jpe?g|png)$|[/?&=_-](?:cart|wishlist|compare|login|share|user|members?|profile|author|tags?|category|compan(?:y|ies))\b/i,
        );
  return { fits: { [source]: 1 }, shows: new Map(), traits: { varied: variety(values), aside } };
}
