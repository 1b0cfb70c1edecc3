// Where only some cards have new markup, the wrapper is still right about the rest. It is extended, not replaced.
import { commonTokens, formatPattern, parsePattern, sharedTokens, tokensOf } from "../dom/class-tokens.ts";
import { parsePage } from "../dom/page.ts";
import { childElements } from "../dom/query.ts";
import { serialize } from "../dom/serialize.ts";
import type { Element } from "../dom/tree.ts";
import { collect, share } from "../model/statistics.ts";
import { isAdvertisement } from "../records/apply/makes.ts";
import { isPicked } from "../records/rules/picked.ts";
import { Table } from "../records/rules/table.ts";
import { takeFingerprint } from "../schema/baseline.ts";
import type { Column, Reading, Slot } from "../schema/types.ts";
import { type Examination, examine } from "./examine.ts";
import { type FieldView, isSteady } from "./fields.ts";
import type { Inspection } from "./inspection.ts";
import { NEVER, SURE } from "./matching.ts";
import { collectionsOf, layOver, type Successor } from "./successors.ts";

/** The new cards, learned by themselves. */
interface Lesson {
  collection: Successor["collection"];
  /** Reads into the old fields that are surely matched. */
  slot: Slot;
  /** By the id of each of those. */
  odds: Map<string, number>;
  /** The other old fields that the cards ought to have, or may have among their unmatched ones. */
  unplaced: Set<string>;
}

const FEWEST_CARDS = 3;
/** A column is lost where the new cards fill it less than this share as often as the old ones did. */
const LEAST_FILL = 0.5;

/** The old layout with a second card, if the old baseline accepts what the two read together. */
export function withVariant({ inspection, importance, missed }: Examination): Successor | undefined {
  const { wrapper, reading: before, known } = inspection;
  if (wrapper.records.kind !== "markup" || before.records.length === 0) return undefined;
  const make = makeOf(inspection, missed);
  const lesson = make && learnCards(inspection, make.cards);
  if (!make || !lesson) return undefined;

  const variant = { ...lesson.slot, match: make.match };
  const records = { ...wrapper.records, variants: [...(wrapper.records.variants ?? []), variant] };
  const after = examine({ ...wrapper, records }, before.page);
  const { reading } = after.inspection;
  const isNew = reading.records.map(({ elements: [top] }) => make.cards.some((card) => card === top));
  const table = new Table(wrapper, reading);
  const isLost = (column: Column): boolean => {
    const texts = table.texts(column);
    const fill = (wanted: boolean): number =>
      share(
        texts.filter((_, n) => isNew[n] === wanted),
        Boolean,
      );
    const isUnplaced = column.fields.some((id) => lesson.unplaced.has(id));
    return isUnplaced || (fill(false) > 0.5 && fill(true) < LEAST_FILL * fill(false));
  };
  const lost = [...importance.keys()].filter((column, n) => isLost(column) || after.columns[n]?.health !== "ok");
  const isWhole = isNew.filter(Boolean).length === make.cards.length;
  if (after.status === "drifted" || !isWhole || lost.some((column) => importance.get(column) !== "minor"))
    return undefined;

  const fields = wrapper.fields.filter((field) => !isPicked(field));
  const own: Reading = { ...reading, fields };
  const isKept = (id: string): boolean => !lost.some((column) => column.fields.includes(id));
  const odds = known.map(({ field: { id } }) =>
    fields.map((field) => (field.id === id && isKept(id) ? (lesson.odds.get(id) ?? SURE) : NEVER)),
  );
  const learned = { ...wrapper, columns: [], fields, records, fingerprint: takeFingerprint([own]) };
  const collection = { ...lesson.collection, confident: true, count: own.records.length, wrapper: learned };
  return { ...layOver(inspection, records, own, odds), collection, merit: Number.POSITIVE_INFINITY };
}

/** The classes that set the missed records apart from the wrapper's, and all the cards that have them. */
function makeOf(
  { reading }: Inspection,
  missed: Examination["missed"],
): { match: string; cards: Element[] } | undefined {
  const [first] = missed;
  const tops = collect(reading.records, ({ elements }) => elements[0]);
  const usual = commonTokens(tops.map(tokensOf), 0.5);
  if (!first || first.element.tag === "tr" || isAdvertisement(first.element, usual)) return undefined;
  const { tag } = first.element;
  const tokens = commonTokens(
    missed.map(({ element }) => tokensOf(element)),
    1,
  );
  const parents = new Set(collect([...tops, ...missed.map(({ element }) => element)], ({ parent }) => parent));
  const cards = [...parents]
    .flatMap(childElements)
    .filter((card) => card.tag === tag && sharedTokens(tokens, tokensOf(card)) === tokens.length);
  const isDistinct = sharedTokens(tokens, usual) < tokens.length;
  return isDistinct && cards.length >= FEWEST_CARDS ? { match: formatPattern({ tag, tokens }), cards } : undefined;
}

function learnCards(inspection: Inspection, cards: readonly Element[]): Lesson | undefined {
  const html = `<main>${cards.map((card) => serialize(card)).join("")}</main>`;
  const page = parsePage({ html, url: inspection.reading.page.baseUrl });
  const { collection, reading } =
    collectionsOf(page, { within: "body > main > *" }).find(({ collection }) => collection.count === cards.length) ??
    {};
  const records = collection?.wrapper.records;
  if (!collection || !reading || records?.kind !== "markup") return undefined;
  const [slot, ...more] = records.template;
  if (!slot || more.length > 0 || parsePattern(slot.match).tag !== cards[0]?.tag) return undefined;
  const { matches, known, shown } = layOver(inspection, records, reading);
  const sure = [...matches].filter(
    ([old, { margin, next }]) => margin >= SURE && next.parts.length === 1 && old.field.list === next.field.list,
  );
  const free = shown.filter((view) => !sure.some(([, { next }]) => next === view));
  const isUnplaced = (old: FieldView): boolean =>
    !sure.some(([other]) => other === old) &&
    !old.field.heading &&
    !isPicked(old.field) &&
    (isSteady(old) || free.some(({ field }) => field.source === old.field.source));
  const unplaced = new Set(known.filter(isUnplaced).map(({ field }) => field.id));
  const ids = new Map(sure.map(([old, { next }]) => [next.field.id, old.field.id]));
  const odds = new Map(sure.map(([old, { margin }]) => [old.field.id, margin]));
  return { slot: readingInto(slot, ids), odds, unplaced, collection };
}

function readingInto(slot: Slot, ids: ReadonlyMap<string, string>): Slot {
  const { text: _text, link: _link, image: _image, children, ...rest } = slot;
  const into: Slot = { ...rest, ...(children && { children: children.map((child) => readingInto(child, ids)) }) };
  for (const source of ["text", "link", "image"] as const) {
    const id = ids.get(slot[source] ?? "");
    if (id) into[source] = id;
  }
  return into;
}
