import { isDeepStrictEqual } from "node:util";
import { attribute, type ParsedPage, resolveLink } from "../../engine/dom/index.ts";
import { NoCollectionError } from "../../engine/errors.ts";
import type { GridExplanation } from "../../engine/grid/index.ts";
import {
  type Collection,
  displayOrder,
  type Extraction,
  explainGrid,
  extract,
  findCollections,
  type LearnOptions,
  learn,
  locate,
  type RecordLocation,
  type Wrapper,
} from "../../engine/records/index.ts";
import { inertCopy } from "./inert-copy.ts";

export interface CollectionSummary
  extends Pick<Collection, "rank" | "confidence" | "confident" | "path" | "count" | "columns"> {
  /** Its records' elements, so that it can be picked by pointing. */
  elements: number[];
}

/** A page, its records, and where on the page each of them is. Elements are given by their index. */
export interface Inspection extends Extraction {
  url?: string;
  /** An inert copy, whose elements carry their index in `data-tpgrid`. */
  html: string;
  /** The columns as a person is shown them. */
  displayOrder: string[];
  locations: RecordLocation[];
  wrapper?: Wrapper;
  /** The rank of the collection shown. */
  chosen?: number;
  collections: CollectionSummary[];
  /** Why no collection was chosen. */
  notice?: string;
  grid?: GridExplanation;
}

export interface InspectOptions extends LearnOptions {
  /** Applies this one, in place of learning. */
  wrapper?: Wrapper;
  grid?: boolean;
  /** The text of linked style sheets, by the index of their `<link>`. */
  styles?: Map<number, string>;
}

/** As many as a site's `collection` setting can name, so that any list can be clicked. */
const LISTED_COLLECTIONS = 100;
const PAIR_TEXT_LENGTH = 80;

export function inspect(page: ParsedPage, { wrapper: given, grid, styles, ...choice }: InspectOptions): Inspection {
  const { wrapper, notice } = given ? { wrapper: given, notice: undefined } : tryToLearn(page, choice);
  const collections = given ? [] : findCollections(page, { ...choice, limit: LISTED_COLLECTIONS });
  return {
    url: page.url,
    html: inertCopy(page.document, styles),
    ...(wrapper ? extract(wrapper, page) : { columns: [], records: [] }),
    displayOrder: wrapper ? displayOrder(wrapper) : [],
    locations: wrapper ? locate(wrapper, page) : [],
    wrapper,
    chosen: wrapper && !given ? (choice.collection ?? rankOf(wrapper, collections)) : undefined,
    collections: collections.map((collection) => summarize(collection, page)),
    notice,
    grid: grid ? shortened(explainGrid(page, choice)) : undefined,
  };
}

export function styleSheetLinks(page: ParsedPage): { index: number; url: string }[] {
  return page.document.elements
    .filter((element) => element.tag === "link" && attribute(element, "rel")?.trim().toLowerCase() === "stylesheet")
    .map((link) => ({ index: link.index, url: resolveLink(page, attribute(link, "href") ?? "") }));
}

function tryToLearn(page: ParsedPage, choice: LearnOptions): { wrapper?: Wrapper; notice?: string } {
  try {
    return { wrapper: learn(page, choice) };
  } catch (error) {
    if (error instanceof NoCollectionError) return { notice: error.message };
    throw error;
  }
}

/** A schema may have `learn` take another list than the first. */
function rankOf({ records }: Wrapper, collections: Collection[]): number {
  return collections.find(({ wrapper }) => isDeepStrictEqual(wrapper.records, records))?.rank ?? 1;
}

function summarize(
  { rank, confidence, confident, path, count, columns, wrapper }: Collection,
  page: ParsedPage,
): CollectionSummary {
  return {
    rank,
    confidence,
    confident,
    path,
    count,
    columns,
    elements: locate(wrapper, page).flatMap(({ elements }) => elements),
  };
}

function shortened(grid: GridExplanation): GridExplanation {
  return { ...grid, pairs: grid.pairs.map(({ tagSet, text }) => ({ tagSet, text: text.slice(0, PAIR_TEXT_LENGTH) })) };
}
