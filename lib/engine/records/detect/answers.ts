// The collections of a JSON answer or a feed: its own lists, and those in the HTML that it carries.
import { markupIn, pieceSelector } from "../../dom/data/markup.ts";
import type { PageData } from "../../dom/data/read.ts";
import type { ParsedPage } from "../../dom/page.ts";
import { NoCollectionError } from "../../errors.ts";
import { isJsonObject } from "../../json.ts";
import { rounded } from "../../model/statistics.ts";
import type { DataLocator, LearnOptions } from "../../schema/types.ts";
import {
  chooseFields,
  findLists,
  isKeyed,
  leavesOf,
  readPath,
  recordsAt,
  valuesAt,
  writePath,
} from "../../sources/answer/index.ts";
import { ANY_KEY } from "../../sources/embedded/locator.ts";
import { objectsOf } from "../answers.ts";
import type { Settled } from "../induce/settle.ts";
import type { Discovery } from "./discover.ts";
import { SIDE_MATTER } from "./rank.ts";

type InMarkup = (options: LearnOptions) => Iterable<Discovery>;

/** HTML with fewer elements than this is a message or a button. */
const FEW_ELEMENTS = 10;

/** Best first. `within` is a path here. */
export function* discoverInAnswer(
  page: ParsedPage,
  data: PageData,
  options: LearnOptions,
  inMarkup: InMarkup,
): Generator<Discovery> {
  if (options.within !== undefined) return yield* discoverAt(readPath(options.within), page, data, options, inMarkup);
  const lists = findLists(data).filter(({ path }) => shows(data, path, options.want));
  const { body } = page.document;
  const elements = body.end - body.index;
  const [shown, ...alsoShown] = elements > FEW_ELEMENTS ? inMarkup(options) : [];
  const own = lists.map(({ path, confidence }) => discovery(path, confidence, page, data));
  if (!shown) return yield* own;
  // Where the answer has both, the larger is the list, and the other its filters or its blurb.
  const values = recordsAt(data.value, lists[0]?.path ?? [ANY_KEY]).reduce((sum, one) => sum + leavesOf(one).size, 0);
  const isMarkup = !own[0] || own[0].confidence <= SIDE_MATTER || (shown.confidence > SIDE_MATTER && elements > values);
  const [first, rest] = isMarkup ? [[shown, ...alsoShown], own] : [own, [shown, ...alsoShown]];
  yield* first;
  yield* rest.map((found) => ({ ...found, confidence: Math.min(found.confidence, SIDE_MATTER) }));
}

function discoverAt(
  path: string[],
  page: ParsedPage,
  data: PageData,
  options: LearnOptions,
  inMarkup: InMarkup,
): Iterable<Discovery> {
  const piece = path.join(".");
  if (markupIn(data.value).has(piece)) return inMarkup({ ...options, within: pieceSelector(piece) });
  const [value] = valuesAt(data.value, path);
  const whole = isJsonObject(value) && path.at(-1) !== ANY_KEY && isKeyed(value) ? [...path, ANY_KEY] : path;
  if (recordsAt(data.value, whole).length > 0)
    return shows(data, whole, options.want) ? [discovery(whole, 1, page, data)] : [];
  const known = [...findLists(data).map((list) => writePath(list.path)), ...markupIn(data.value).keys()].slice(0, 8);
  const advice = known.length > 0 ? ` Try ${known.map((one) => JSON.stringify(one)).join(", ")}.` : "";
  throw new NoCollectionError(`The answer has no records at the path ${JSON.stringify(writePath(path))}.${advice}`);
}

function shows({ value }: PageData, path: string[], want: string | undefined): boolean {
  if (want === undefined) return true;
  const wanted = want.trim().toLowerCase();
  return recordsAt(value, path).some((record) =>
    [...leavesOf(record).values()].some(({ texts }) => texts.join("\n").toLowerCase().includes(wanted)),
  );
}

function discovery(path: string[], confidence: number, page: ParsedPage, { format }: PageData): Discovery {
  const layout = (others: ParsedPage[]): Settled => {
    const place: DataLocator = { kind: "embedded", locator: { source: format, path }, keys: {} };
    const samples = [page, ...others].flatMap((sample) => objectsOf(place, sample));
    const chosen = chooseFields(samples.map(leavesOf), page);
    return {
      fields: chosen.map(({ key: _, ...field }, n) => ({ id: `f${n + 1}`, ...field })),
      records: { ...place, keys: Object.fromEntries(chosen.map(({ key }, n) => [`f${n + 1}`, key])) },
    };
  };
  return { confidence: rounded(confidence), signals: { data: rounded(confidence) }, layout };
}
