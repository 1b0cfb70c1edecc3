import { hasAmount } from "../../dom/amounts.ts";
import { findIn, folderOf, isHidden, linkOf, piecesOf } from "../../dom/content.ts";
import type { ParsedPage } from "../../dom/page.ts";
import { isCentralPlace } from "../../dom/place.ts";
import { childElements, descendants } from "../../dom/query.ts";
import { headersOf } from "../../dom/tables.ts";
import type { Element, Node } from "../../dom/tree.ts";
import { flatten, mean, mode, variety } from "../../model/statistics.ts";
import type { Wrapper } from "../../schema/types.ts";
import { spread } from "../../values/cells.ts";
import { ancestryOf } from "../apply/parents.ts";
import { type FoundRecord, RecordFinder } from "../apply/records.ts";
import { elementsOf, type Span } from "../apply/spans.ts";
import { layOut, parentsOf, type RecordLayout, withHeadings } from "./layout.ts";
import { inducePaths } from "./paths.ts";
import { type Sample, tryAsTable } from "./table.ts";

export interface Settled extends Pick<Wrapper, "fields" | "records"> {
  /** The first page's records, where they need not be read again. */
  found?: FoundRecord[];
}

/** The list that detection chose. */
interface Block {
  spans: Span[];
  breaks?: number;
}

/** What detection knows of the page. */
interface Survey {
  page: ParsedPage;
  /** How much like the page's own content an element's surroundings are, from 0 to 1. */
  placeOf(element: Element): number;
  /** A few records that between them show every shape. */
  sample(spans: readonly Span[], page: ParsedPage): readonly Span[];
}

const MOST_NEIGHBOURS = 30;
const MOST_PIECES = 60;
/** Records with no classes and fewer fields than this resemble their neighbours by chance. */
const TELLING_FIELDS = 4;

/**
 * Turns a block into a layout. A first layout is tried on the sample pages, as `extract` will use it, and if it finds
 * other records than the block had, the template is made again from them all.
 */
export function settle(chosen: Block, survey: Survey, others: ParsedPage[], isPointed: boolean): Settled {
  const { page } = survey;
  const block = { ...chosen, spans: asRecords(chosen) };
  const trial = tryAsTable([{ page, spans: survey.sample(block.spans, page) }]);
  const draft = layOut(trial, [{ page, spans: block.spans }], block.breaks);
  const finder = new RecordFinder(draft.records, draft.fields, page);
  const found = finder.find();
  const { spans, strangers } = gather(
    block,
    draft,
    finder,
    found.map(({ span }) => span),
    survey,
    isPointed,
  );
  let layout = draft;
  const spansOn = (other: ParsedPage): Span[] =>
    new RecordFinder(layout.records, layout.fields, other).find().map(({ span }) => span);
  const samples: Sample[] = [{ page, spans }, ...others.map((other) => ({ page: other, spans: spansOn(other) }))];
  const { header } = trial;
  const starts = new Set(block.spans.filter((span) => span !== header).map(([first]) => first));
  if (spans.length !== starts.size || samples.some((sample) => sample.spans.some(([first]) => !starts.has(first)))) {
    const few = samples.map((sample) => ({ ...sample, spans: survey.sample(sample.spans, sample.page) }));
    if (header && few[0]) few[0].spans = [header, ...few[0].spans];
    layout = layOut(tryAsTable(few), samples, block.breaks);
  }
  layout.records.parents = inducePaths(
    samples.flatMap((sample) => parentsOf(sample.spans)),
    strangers,
  );
  for (const sample of samples) {
    const headed = withHeadings(layout, sample.page, sample.spans);
    if (headed.records.headings) return headed;
  }
  return layout === draft && strangers.length === 0 ? { ...layout, found } : layout;
}

/** Mends two ways in which a block can cut its records wrongly. */
function asRecords({ spans, breaks }: Block): Span[] {
  const elements = spans.flatMap(elementsOf);
  // Where each row has a `<tbody>` to itself, the rows are the records: only they stand under the headers.
  const isRowGroup = (element: Element): boolean => element.tag === "tbody" && childElements(element).length === 1;
  if (elements.length === spans.length) return elements.every(isRowGroup) ? elements.map(childElements) : spans;
  // Cards in two markups that take turns look like records of several siblings, but each leads to a page of its own.
  const cards = elements.map((element): Span => [element]);
  const folder = mode(cards.map(folderOf));
  const isCard = (card: Element): boolean => card.tag === elements[0]?.tag && piecesOf([card], 3).length === 3;
  const areApart = variety(cards.map((card) => findIn(card, linkOf))) > 0.9;
  return !breaks && folder.value && folder.share === 1 && areApart && elements.every(isCard) ? cards : spans;
}

/**
 * Look-alikes on the same path or next door, such as pinned topics or a second column, are more of the same records.
 * Those in a lesser place, or outside what the user pointed at, are strangers.
 */
function gather(
  block: Block,
  { records, fields }: RecordLayout,
  finder: RecordFinder,
  found: Span[],
  survey: Survey,
  isPointed: boolean,
): { spans: Span[]; strangers: Element[] } {
  const own = new Set(parentsOf(block.spans));
  const place = mean([...own], (parent) => survey.placeOf(parent));
  const isStranger = (parent: Element): boolean =>
    !own.has(parent) && (isPointed || (!isCentralPlace(survey.placeOf(parent)) && survey.placeOf(parent) < place));

  const strangers = new Set(parentsOf(found).filter(isStranger));
  const spans = found.filter(([first]) => !first?.parent || !strangers.has(first.parent));
  if (spans.length === 0) return { spans: block.spans, strangers: [] };

  const isTelling = /[.[]/.test(records.template[0]?.match ?? "") || fields.length >= TELLING_FIELDS;
  const neighbours = isTelling && !block.breaks ? neighboursOf(spans) : [];
  const others = new Set(
    [...neighbours, ...tablesLike(spans, survey.page), ...branchesLike(spans, survey.page)].filter(
      (parent) => !isStranger(parent),
    ),
  );
  const holders = new Set<Node>(others.size > 0 ? [...own].flatMap(ancestryOf) : []);
  const more = finder
    .findIn([...others])
    .map(({ span }) => span)
    .filter(([first]) => !first || !holders.has(first));
  const known = new Set(flatten(more));
  more.push(...inOtherMarkup(spans).filter(([first]) => first && !known.has(first)));
  const position = (span: Span): number => elementsOf(span)[0]?.index ?? 0;
  return {
    spans: more.length > 0 ? [...spans, ...more].sort((a, b) => position(a) - position(b)) : spans,
    strangers: [...strangers],
  };
}

/** Siblings of the records that the template cannot read, yet link to the same sort of page and say about as much. */
function inOtherMarkup(spans: Span[]): Span[] {
  const isPriced = (span: Span): boolean => piecesOf(span, MOST_PIECES).some(hasAmount);
  const sizeOf = (span: Span): number => piecesOf(span, MOST_PIECES).length;
  const some = spread(spans, 12);
  const [folder, size, price] = [mode(some.map(folderOf)), mean(some, sizeOf), mode(some.map(isPriced))];
  if (!folder.value || folder.share < 0.8 || size < 3 || spans.some(({ length }) => length > 1)) return [];
  const taken = new Set(flatten(spans));
  const { tag } = elementsOf(spans[0] ?? [])[0] ?? {};
  return parentsOf(spans)
    .flatMap(childElements)
    .filter((sibling) => sibling.tag === tag && !taken.has(sibling) && !isHidden(sibling))
    .map((sibling) => [sibling])
    .filter((span) => folderOf(span) === folder.value && isPriced(span) === price.value)
    .filter((span) => Math.abs(sizeOf(span) - size) <= size / 3);
}

function neighboursOf(spans: Span[]): Element[] {
  const parents = parentsOf(spans);
  if (parents.length > MOST_NEIGHBOURS) return [];
  const above = new Set(parents.flatMap(({ parent }) => parent ?? []));
  const beside = [...above].flatMap((parent) => childElements(parent).slice(0, MOST_NEIGHBOURS));
  const taken = new Set(flatten(spans));
  const among = parents.flatMap((parent) =>
    childElements(parent)
      .filter((child) => !taken.has(child))
      .slice(0, MOST_NEIGHBOURS),
  );
  return [...above, ...among, ...beside.filter(({ tag }) => parents.some((parent) => parent.tag === tag))].filter(
    (element) => !parents.includes(element),
  );
}

/** The bodies of the page's other tables with the same headers. */
function tablesLike(spans: Span[], { document }: ParsedPage): Element[] {
  const headers = headersOf(elementsOf(spans[0] ?? [])[0]);
  const own = new Set(parentsOf(spans));
  if (headers === "") return [];
  return document.elements.filter(
    (element) => element.tag === "tbody" && !own.has(element) && headersOf(childElements(element)[0]) === headers,
  );
}

/** Where the records are in a list within a list, the tree's other lists. */
function branchesLike(spans: Span[], { document }: ParsedPage): Element[] {
  const parent = spans[0]?.[0]?.parent;
  const root =
    parent && /^[uo]l$/.test(parent.tag) ? ancestryOf(parent).find(({ tag }) => tag === parent.tag) : undefined;
  if (!root || root === parent) return [];
  const own = new Set(parentsOf(spans));
  const records = new Set(flatten(spans));
  const isInRecord = (list: Element): boolean => ancestryOf(list).some((element) => records.has(element));
  return descendants(document, root).filter((list) => list.tag === root.tag && !own.has(list) && !isInRecord(list));
}
