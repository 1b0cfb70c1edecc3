import { commonTokens, formatPattern, parsePattern, TEXT_TAG } from "../../dom/class-tokens.ts";
import {
  findIn,
  HEADING_TAG,
  imageOf,
  isHidden,
  isShown,
  linkOf,
  piecesOf,
  scriptedLinkOf,
  showsWords,
} from "../../dom/content.ts";
import { attribute, BLOCK_TAGS, countClasses } from "../../dom/query.ts";
import { raisedAs } from "../../dom/raised.ts";
import { tableOf } from "../../dom/tables.ts";
import type { Element } from "../../dom/tree.ts";
import { collect, flatten, mean, mode, share, tally } from "../../model/statistics.ts";
import type { FieldSource, Slot } from "../../schema/types.ts";
import { spread } from "../../values/cells.ts";
import { isCell, isSameTag } from "../apply/align.ts";
import { Item, isInline, itemsOf, labelKey, leadingLabel } from "../apply/items.ts";
import { labelsIn } from "../apply/parts.ts";
import { isSign } from "../apply/signs.ts";
import type { Span } from "../apply/spans.ts";
import { alignSamples, areAlike, type Draft, draftOf } from "./drafts.ts";
import { chooseFlow } from "./flow.ts";

/** A place in the template that may become a field. */
export interface Probe {
  id: string;
  source: FieldSource;
  slot: Slot;
  /** The slots from the record down to its own. */
  trail: Slot[];
  list: boolean;
}

export interface Template {
  slots: Slot[];
  /** In page order. */
  probes: Probe[];
}

const MOST_INSTANCES = 150;
const MOST_CHILDREN = 200;
const MOST_PROBES = 600;
const MOST_TOKENS = 4;
const MOST_CUES = 6;
const DEEPEST_SLOT = 60;
const PROSE_TAGS: ReadonlySet<string> = new Set([
  TEXT_TAG,
  ..."p div ul ol blockquote pre img h2 h3 h4 h5 figure".split(" "),
]);

/** Merges sample records into one tree of slots, from the top down. */
export function induceTemplate(spans: readonly Span[]): Template {
  const probes: Probe[] = [];
  const flows = chooseFlow(spans);
  const rows = spans.map((span) => itemsOf(span, span.length > 1 ? flows : undefined, true).slice(0, MOST_CHILDREN));
  const isSingle = spans.every((span) => span.length === 1) && rows.every((row) => row.length === 1);
  const drafts = isSingle ? [draftOf(flatten(rows))] : alignSamples(withContent(rows));
  return { slots: growSlots(drafts, spans.length, [], probes), probes };
}

function growSlots(drafts: Draft[], instances: number, trail: Slot[], probes: Probe[]): Slot[] {
  const members = drafts.map(({ runs }) => [...spread(flatten(runs), MOST_INSTANCES)]);
  const tokens = members.map((items) => steadyTokens(items));
  const uses = tally(flatten(tokens));
  return drafts.map((draft, n) => {
    const items = members[n] ?? [];
    const telling = (tokens[n] ?? []).toSorted((a, b) => (uses.get(a) ?? 0) - (uses.get(b) ?? 0)).slice(0, MOST_TOKENS);
    const slot: Slot = {
      match: formatPattern({ tag: draft.tag, tokens: tokens[n]?.filter((token) => telling.includes(token)) ?? [] }),
    };
    const classes = mode(items.map(({ element }) => (element ? countClasses(element) : 0)));
    if (classes.value && classes.share >= 0.9) slot.classes = classes.value;
    if (draft.runs.length < instances) slot.optional = true;
    if (draft.runs.some((run) => run.length > 1)) slot.repeats = true;
    if (draft.label) slot[isSign(draft.label) ? "sign" : "label"] = draft.label;
    const rivals = drafts.filter((other) => other !== draft && isSameTag(other.tag, draft.tag));
    // A sibling that a class hides becomes a rival when that class is renamed.
    const hasRivals = rivals.length > 0 || items.some(({ element }) => element?.parent && hiddenChild(element.parent));
    const cues = hasRivals && (!draft.label || slot.sign) ? tellingCues(items, rivals) : [];
    if (cues.length > 0) slot.cues = cues;
    return fillSlot(slot, items, trail, probes);
  });
}

/** Classes with a record's number in them hold only by chance, in a small sample. */
function steadyTokens(items: Item[]): string[] {
  const tokens = commonTokens(
    items.map((item) => item.tokens),
    0.8,
  );
  return items.length > 2 ? tokens : tokens.filter((token) => !/[-_]\d{3,}$/.test(token));
}

function tellingCues(items: Item[], rivals: Draft[]): string[] {
  const cues = commonTokens(
    spread(items, 16).map((item) => item.cues),
    0.6,
  );
  return cues
    .map((cue) => ({ cue, shared: share(rivals, ({ runs }) => runs[0]?.[0]?.cues.has(cue)) }))
    .filter(({ shared }) => shared < 1)
    .sort((a, b) => a.shared - b.shared)
    .slice(0, MOST_CUES)
    .map(({ cue }) => cue);
}

function fillSlot(slot: Slot, items: Item[], above: Slot[], probes: Probe[]): Slot {
  const trail = [...above, slot];
  const probe = (source: FieldSource, path = trail): void => {
    const own = path.at(-1) as Slot;
    if (probes.length >= MOST_PROBES) return;
    own[source] = `f${probes.length + 1}`;
    probes.push({ id: own[source], source, slot: own, trail: path, list: path.some(({ repeats }) => repeats) });
  };
  const elements = collect(items, ({ element }) => element);
  const columns = above.length === 0 ? columnDrafts(elements) : undefined;
  const rows =
    columns || elements.length === 0 || trail.length > DEEPEST_SLOT ? undefined : childRows(items, above.length === 0);
  if (!columns && !rows) {
    const isLong = mean(items, ({ text }) => text.length) > 150;
    const holds = (read: (element: Element) => unknown): boolean =>
      share(items, (item) => findIn(item.scope, read)) > (isLong || elements.length === 0 ? 0.5 : 0);
    if (holds(imageOf)) probe("image");
    const parts = trail.slice(-2).some(({ match }) => /^(?:h[1-6]|a)\b/.test(match)) ? [] : labelledParts(items);
    if (parts.length > 0) Object.assign(slot, { parted: true, children: parts });
    else if (items.some(({ text, tag }) => text !== "" || tag === "img")) probe("text");
    for (const part of parts) probe("text", [...trail, part]);
    if (holds(targetOf)) probe("link");
    const prefix = slot.text && commonPrefix(items);
    if (prefix) slot.prefix = prefix;
    const hidden = mode(elements.map((element) => hiddenChild(element)?.tag));
    if (hidden.value && slot.text) slot.hidden = hidden.value;
    return slot;
  }
  if (elements.some((element) => imageOf(element))) probe("image");
  if (elements.some(targetOf)) probe("link");
  const start = probes.length;
  slot.children = columns
    ? columns.map(({ slot: cell, cells }) => fillSlot(cell, cells, trail, probes))
    : growSlots(alignSamples(rows ?? []), items.length, trail, probes);
  const tags = slot.children.map(({ match }) => parsePattern(match).tag);
  const isLine = (tags.includes(TEXT_TAG) || slot.header) && !tags.some((tag) => BLOCK_TAGS.has(tag));
  if (isLine) keepLineTogether(probes, start);
  return slot;
}

function hiddenChild({ children }: Element): Element | undefined {
  for (const child of children) if (child.kind === "element" && !isShown(child) && isHidden(child)) return child;
  return undefined;
}

/** The few texts of one line stay side by side, and its links follow them. */
function keepLineTogether(probes: Probe[], start: number): void {
  const line = probes.slice(start);
  const links = line.filter(({ source }) => source === "link");
  if (line.length - links.length <= 3)
    probes.splice(start, line.length, ...line.filter((probe) => !links.includes(probe)), ...links);
}

/** The children of each sample, or undefined where the slot is one value, whatever markup is in it. */
function childRows(items: Item[], isRecord: boolean): Item[][] | undefined {
  const hasElements = ({ nodes }: Item): boolean => nodes.some(({ kind }) => kind === "element");
  if (!items.some(hasElements)) return undefined;
  if (items.some(isSplitPrice)) return undefined;
  const flows = chooseFlow(items.map(({ nodes }) => nodes));
  const rows = withContent(items.map(({ nodes }) => firstChildren(itemsOf(nodes, flows))));
  const filled = rows.filter((row) => row.length > 0);
  const isUniform = areAlike(filled);
  const isIrregular = !isUniform && mode(filled.map((row) => row.map(({ tag }) => tag).join())).share < 0.6;
  const isLoose = filled.every((row) => row.every(({ tag }) => tag === TEXT_TAG));
  if (isLoose && (isIrregular || HEADING_TAG.test(items[0]?.tag ?? "") || filled.every((row) => row.length === 1))) {
    if (!flatten(filled).some((item) => item.previous && item.statedLabel)) return undefined;
  }
  if (isUniform) return rows;
  if (items.every(({ nodes }) => piecesOf(nodes, 2).length < 2) && varies(filled) && holdsOneThing(rows))
    return undefined;
  return !isRecord && isIrregular && isProse(items, filled) ? undefined : rows;
}

/** A price whose cents stand in a block of their own. */
function isSplitPrice(item: Item): boolean {
  return (
    item.nodes.some((node) => node.kind === "element" && raisedAs(node) === "cents") &&
    /^\P{L}{0,3}\D{0,3}\d[\d.,]*\D{0,4}$/u.test(item.text)
  );
}

function firstChildren(items: Item[]): Item[] {
  return items.length > MOST_CHILDREN ? items.slice(0, MOST_CHILDREN) : items;
}

function varies(rows: Item[][]): boolean {
  return new Set(rows.map((row) => row.map(({ tag, tokens }) => tag + (tokens[0] ?? "")).join())).size > 1;
}

/** Long texts in bare paragraphs, which do not all start with something like a title. */
function isProse(items: Item[], rows: Item[][]): boolean {
  const isBare = ({ tag, tokens, element }: Item): boolean =>
    tokens.length === 0 && (PROSE_TAGS.has(tag) || (element !== undefined && isInline(element)));
  const startsShort = ([first]: Item[]): boolean =>
    first !== undefined && first.tag !== "p" && first.tag !== TEXT_TAG && first.text !== "" && first.text.length < 120;
  return (
    share(flatten(rows), isBare) >= 0.85 &&
    mean(items, ({ text }) => text.length) > 120 &&
    share(rows, startsShort) < 0.7
  );
}

/** Whether single texts in varying markup are one field: a name that is sometimes a link, or sometimes bold. */
function holdsOneThing(rows: Item[][]): boolean {
  const worded = flatten(rows).filter(({ text }) => text !== "");
  const pictures = rows.map((row) => row.filter(({ scope }) => findIn(scope, imageOf) ?? findIn(scope, linkOf)).length);
  return worded.length > 0 && pictures.every((count) => count <= 1);
}

/** Empty elements are kept only to hold the place of look-alikes that have content. */
function withContent(rows: Item[][]): Item[][] {
  if (rows.every((row) => row.every(hasContent))) return rows;
  const markupOf = ({ tag, tokens }: Item): string => tag + tokens.join("");
  const used = new Set<string>();
  // Items with content are kept anyway, so only the markup of the empty ones matters.
  const empty = new Set(flatten(rows).filter((item) => !hasContent(item)));
  const tags = new Set(collect(empty, ({ tag }) => tag));
  for (const item of flatten(rows)) if (tags.has(item.tag) && !empty.has(item)) used.add(markupOf(item));
  const kept = rows.map((row) => row.filter((item) => !empty.has(item) || used.has(markupOf(item))));
  return mode(kept.map(({ length }) => length)).share >= 0.9
    ? kept
    : kept.map((row) => row.filter((item) => !empty.has(item)));
}

function hasContent({ element, tag, nodes }: Item): boolean {
  return !element || isCell(tag) || showsWords(nodes) || findIn([element], addressOf) !== undefined;
}

function targetOf(element: Element): string | undefined {
  return linkOf(element) ?? scriptedLinkOf(element);
}

function addressOf(element: Element): string | undefined {
  return imageOf(element) ?? linkOf(element);
}

/** The label in "Price: 12", where nearly every sample starts with it. */
function commonPrefix(items: Item[]): string | undefined {
  const texts = items.map(({ text }) => text).filter((text) => text !== "");
  const labels = texts.map((text) => (text.endsWith(":") || text.endsWith("：") ? undefined : leadingLabel(text)));
  const top = mode(labels.map((label) => label && labelKey(label)));
  return top.value && top.share >= 0.8 && texts.length > 1
    ? labels.find((label) => label && labelKey(label) === top.value)
    : undefined;
}

/** A slot for each label that recurs inside the texts, as in "Name: Ana, Age: 20", and one for what comes before them. */
function labelledParts(items: Item[]): Slot[] {
  const texts = items.map(({ text }) => labelsIn(text));
  const uses = tally(flatten(texts).map(({ words }) => labelKey(words)));
  const recurring = texts.map((labels) =>
    labels
      .filter(({ words }) => (uses.get(labelKey(words)) ?? 0) >= Math.max(2, 0.15 * items.length))
      .filter(({ end }, n, all) => end !== all[n - 1]?.end),
  );
  const isParted =
    (recurring.some(({ length }) => length > 1) && share(recurring, ({ length }) => length) >= 0.5) ||
    share(recurring, ([label]) => label?.isDelimited && label.start > 0) >= 0.5;
  if (!isParted) return [];
  const labels = new Map(
    flatten(recurring.toSorted((a, b) => b.length - a.length)).map(({ words }) => [labelKey(words), words]),
  );
  return [undefined, ...labels.values()].map((prefix) => ({
    match: TEXT_TAG,
    optional: true,
    ...(prefix && { prefix }),
  }));
}

/** For the rows of a table with headers or spanning cells, a slot for each column. */
function columnDrafts(rows: Element[]): { slot: Slot; cells: Item[] }[] | undefined {
  const [first] = rows;
  if (first?.tag !== "tr") return undefined;
  const { headers, hasRowSpans } = tableOf(first);
  const placed = rows.map((row) => tableOf(row).cells.get(row) ?? []);
  const width = mode(placed.map(({ length }) => length));
  const isHeaded = headers.length > 0 && Math.abs(headers.length - (width.value ?? 0)) <= 1;
  if ((width.value ?? 0) < 2 || !(isHeaded || (hasRowSpans && width.share >= 0.8))) return undefined;
  return Array.from({ length: Math.max(...placed.map(({ length }) => length)) }).flatMap((_, column) => {
    const cells = collect(placed, (row) => row[column]).map((cell) => new Item(cell));
    const header = isHeaded && headers[column];
    if (cells.every(({ element }) => element && isHidden(element))) return [];
    const slot: Slot = { match: cells[0]?.tag ?? "td", column, ...(header && { header }) };
    if (cells.some(({ element }) => element && Number(attribute(element, "rowspan")) > 1)) slot.spanned = true;
    return { slot, cells };
  });
}
