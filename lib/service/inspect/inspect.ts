import { isDeepStrictEqual } from "node:util";
import { attribute, escapeHtml, type ParsedPage, parseHtml, resolveLink } from "../../engine/dom/index.ts";
import { NoCollectionError } from "../../engine/errors.ts";
import type { GridExplanation } from "../../engine/grid/index.ts";
import {
  addColumnAt,
  type Collection,
  displayOrder,
  type Extraction,
  editWrapper,
  explainGrid,
  extract,
  findCollections,
  type LearnOptions,
  learn,
  learnListAt,
  locate,
  type RecordLocation,
  type TypedRow,
  type Wrapper,
  type WrapperEdits,
} from "../../engine/records/index.ts";
import { inertCopy, type StyleSheets } from "./inert-copy.ts";

export interface CollectionSummary
  extends Pick<Collection, "rank" | "confidence" | "confident" | "path" | "count" | "columns"> {
  /** Its records' elements, so that it can be picked by pointing. */
  elements: number[];
}

/** What a click came to: a column, or another list, which `within` chooses again. */
type Pointed = { column: string; isNew: boolean } | { within: string };

/** A page, its records, and where on the page each of them is. Elements are given by their index. */
export interface Inspection extends Extraction {
  url?: string;
  /** An inert copy, whose elements carry their index in `data-tpgrid`. */
  html: string;
  /** The columns as a person is shown them. */
  displayOrder: string[];
  locations: RecordLocation[];
  typed?: TypedRow[];
  /** How many records the wrapper's condition leaves out. */
  leftOut?: number;
  wrapper?: Wrapper;
  pointed?: Pointed;
  /** The rank of the collection shown. */
  chosen?: number;
  collections: CollectionSummary[];
  /** Why no collection was chosen. */
  notice?: string;
  needsBrowser?: boolean;
  grid?: GridExplanation;
}

export interface InspectOptions extends LearnOptions {
  /** Applies this one, in place of learning. */
  wrapper?: Wrapper;
  /** Made to the wrapper, one after the other. */
  edits?: WrapperEdits[];
  /** An element that was clicked, after those edits. */
  point?: number;
  grid?: boolean;
  typed?: boolean;
  /** Leaves out the copy and the collections, for a caller who has them. */
  brief?: boolean;
  styles?: StyleSheets;
}

type Choice = Pick<Inspection, "wrapper" | "pointed" | "notice" | "needsBrowser">;

/** As many as a site's `collection` setting can name. */
const LISTED_COLLECTIONS = 100;
const PAIR_TEXT_LENGTH = 80;
const SHOWN_TEXT = 100_000;

/** @param others More pages of the same kind to learn from. */
export function inspect(page: ParsedPage, options: InspectOptions, others: readonly ParsedPage[] = []): Inspection {
  const { wrapper: given, edits = [], point, grid, typed, brief, styles, ...hints } = options;
  const start = given ? { wrapper: given } : tryToLearn([page, ...others], hints);
  const edited = start.wrapper && edits.reduce((wrapper, edit) => editWrapper(wrapper, edit, page), start.wrapper);
  const choice = point === undefined ? { ...start, wrapper: edited } : follow(page, point, edited, hints);
  const { wrapper } = choice;
  const collections =
    given || hints.item || (brief && !hints.schema)
      ? []
      : findCollections(page, { ...hints, limit: LISTED_COLLECTIONS });
  return {
    url: page.url,
    html: brief ? "" : inertCopy(shownOf(page), styles),
    ...(wrapper ? tableOf(wrapper, page, typed) : { columns: [], records: [], displayOrder: [], locations: [] }),
    ...choice,
    chosen: wrapper && !given && !hints.item ? (hints.collection ?? rankOf(wrapper, collections)) : undefined,
    collections: brief ? [] : collections.map((collection) => summarize(collection, page)),
    grid: grid ? shortened(explainGrid(page, hints)) : undefined,
  };
}

/** Data that carries no HTML has nothing to point at, and is shown as the start of its text. */
function shownOf(page: ParsedPage): ParsedPage["document"] {
  if (!page.data || page.document.body.children.length > 0) return page.document;
  const text = page.data.format === "json" ? JSON.stringify(page.data.value, null, 2) : page.source;
  return parseHtml(`<pre style="white-space: pre-wrap">${escapeHtml(text.slice(0, SHOWN_TEXT))}</pre>`);
}

/** A click in a record is on a column, and one elsewhere on another list. */
function follow(page: ParsedPage, element: number, present: Wrapper | undefined, hints: LearnOptions): Choice {
  const { wrapper, ...pointed } = (present && addColumnAt(present, page, element)) ?? learnListAt(page, element, hints);
  return { wrapper, pointed };
}

function tableOf(wrapper: Wrapper, page: ParsedPage, typed = false) {
  const { where, ...unconditional } = wrapper;
  const extraction = extract(wrapper, page);
  const parsed = typed ? extract(wrapper, page, { typed }) : undefined;
  return {
    ...extraction,
    ...(parsed && { typed: parsed.records, warnings: parsed.warnings }),
    ...(where && { leftOut: extract(unconditional, page).records.length - extraction.records.length }),
    displayOrder: displayOrder(wrapper),
    locations: locate(wrapper, page),
  };
}

/** The page as text, which gives the same tree as its bytes. */
export function sourceOf({ source }: ParsedPage): string {
  return source;
}

export function styleSheetLinks(page: ParsedPage): { index: number; url: string }[] {
  return page.document.elements
    .filter((element) => element.tag === "link" && attribute(element, "rel")?.trim().toLowerCase() === "stylesheet")
    .map((link) => ({ index: link.index, url: resolveLink(page, attribute(link, "href") ?? "") }));
}

function tryToLearn(pages: ParsedPage[], hints: LearnOptions): Choice {
  try {
    return { wrapper: learn(pages, hints) };
  } catch (error) {
    if (!(error instanceof NoCollectionError)) throw error;
    return { notice: error.message, needsBrowser: error.code === "needs-javascript" };
  }
}

/** A schema may have `learn` take another list than the first. */
function rankOf({ records }: Wrapper, collections: Collection[]): number {
  return collections.find(({ wrapper }) => isDeepStrictEqual(wrapper.records, records))?.rank ?? 1;
}

function summarize(
  { rank, confidence, confident, path, count, wrapper }: Collection,
  page: ParsedPage,
): CollectionSummary {
  return {
    rank,
    confidence,
    confident,
    path,
    count,
    columns: displayOrder(wrapper),
    elements: locate(wrapper, page).flatMap(({ elements }) => elements),
  };
}

function shortened(grid: GridExplanation): GridExplanation {
  return { ...grid, pairs: grid.pairs.map(({ tagSet, text }) => ({ tagSet, text: text.slice(0, PAIR_TEXT_LENGTH) })) };
}
