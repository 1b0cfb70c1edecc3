import { shownText } from "../dom/content.ts";
import { type PageInput, type ParsedPage, parsePage } from "../dom/page.ts";
import { attribute, ownText } from "../dom/query.ts";
import { NoCollectionError } from "../errors.ts";
import { takeFingerprint } from "../schema/baseline.ts";
import {
  type Collection,
  type Column,
  type Extraction,
  type ExtractOptions,
  type LearnedWrapper,
  type LearnOptions,
  type Reading,
  type Row,
  type TypedRow,
  WRAPPER_FORMAT,
  WRAPPER_VERSION,
  type Wrapper,
} from "../schema/types.ts";
import { CONFIDENT } from "./detect/confidence.ts";
import { type Discovery, discover } from "./detect/discover.ts";
import { tabulate, toRows } from "./extract.ts";
import { readRecords, toReading } from "./read.ts";

/** A wrapper without its fingerprint, and what it read from the samples. */
interface Lesson extends Pick<Wrapper, "columns" | "fields" | "records"> {
  readings: [Reading, ...Reading[]];
}

const SAMPLE_ROWS = 3;
/** A page with scripts and less text than this is taken for an empty shell. */
const SHELL_TEXT = 200;

/**
 * Learns a wrapper from one page of a site, or from several.
 * @throws NoCollectionError where no collection is confident and the options point at none.
 */
export function learn(pages: PageInput | readonly PageInput[], options: LearnOptions = {}): LearnedWrapper {
  return toWrapper(choose(parseSamples(pages), options));
}

/** As `extract(learn(page), page)`, but reading the page once, and taking its fingerprint only if asked for the wrapper. */
export function learnAndExtract(
  page: PageInput,
  learnOptions: LearnOptions = {},
  extractOptions: ExtractOptions = {},
): { extraction: Extraction<TypedRow>; columns: Column[]; wrapper: () => Wrapper } {
  const lesson = choose(parseSamples(page), learnOptions);
  const extraction = tabulate(lesson, lesson.readings[0], extractOptions);
  return { extraction, columns: lesson.columns, wrapper: () => toWrapper(lesson) };
}

/** From the first sample that has the wanted collection. */
function choose(samples: ParsedPage[], options: LearnOptions): Lesson {
  const { collection = 1 } = options;
  const isPointed = [options.collection, options.want, options.within].some((choice) => choice !== undefined);
  let failure: unknown;
  for (const page of samples) {
    try {
      const lesson = build(pick(page, collection, isPointed, options), page, samples);
      if (lesson.readings[0].records.length > 0) return lesson;
      throw new NoCollectionError("What repeats on the page is too irregular to be read as records.");
    } catch (error) {
      if (!(error instanceof NoCollectionError)) throw error;
      failure ??= error;
    }
  }
  throw failure;
}

function pick(page: ParsedPage, rank: number, isPointed: boolean, options: LearnOptions): Discovery {
  let count = 0;
  for (const discovery of discover(page, options)) {
    if (++count !== rank) continue;
    if (isPointed || discovery.confidence >= CONFIDENT) return discovery;
    throw refusal(
      page,
      `The page has no clear list of records: the likeliest has a confidence of ${discovery.confidence}. To take it anyway, choose collection 1, or point at a list with a text in it or a selector.`,
    );
  }
  if (count > 0) throw new NoCollectionError(`There is no collection ${rank}: the page has ${count}.`);
  if (options.want !== undefined)
    throw new NoCollectionError(`No list of records shows the text ${JSON.stringify(options.want)}.`);
  if (options.within !== undefined)
    throw new NoCollectionError(`There is no list of records within ${JSON.stringify(options.within)}.`);
  throw refusal(page, "The page has no list of records.");
}

function refusal(page: ParsedPage, message: string): NoCollectionError {
  if (!needsJavaScript(page)) return new NoCollectionError(message);
  return new NoCollectionError(
    "The page needs JavaScript to show anything. Open it in a browser, save it from there, and use the saved file.",
    "needs-javascript",
  );
}

function needsJavaScript({ document }: ParsedPage): boolean {
  const runsScripts = document.elements.some(
    (element) => element.tag === "script" && !/json|template/i.test(attribute(element, "type") ?? ""),
  );
  if (
    !runsScripts ||
    document.elements.some((element) => element.tag === "input" && attribute(element, "type") === "password")
  )
    return false;
  const text = shownText([document.body]);
  const asks =
    document.elements.some((element) => element.tag === "noscript" && /javascript/i.test(ownText(element))) ||
    /javascript/i.test(text);
  const hasMount = document.elements.some(
    (element) =>
      /^(?:root|app|__next|__nuxt)$/.test(attribute(element, "id") ?? "") && shownText([element]).length < 40,
  );
  return text.length < (asks || hasMount ? 3 * SHELL_TEXT : SHELL_TEXT / 4);
}

/** Every collection of the first page, best first, each with its wrapper. `limit` saves working out the rest. */
export function findCollections(
  pages: PageInput | readonly PageInput[],
  options: LearnOptions & { limit?: number } = {},
): Collection[] {
  return readCollections(pages, options).map(({ collection }) => collection);
}

/** The same, each with what it holds on the first page. */
export function readCollections(
  pages: PageInput | readonly PageInput[],
  options: LearnOptions & { limit?: number },
): { collection: Collection; reading: Reading }[] {
  const samples = parseSamples(pages);
  const [page] = samples;
  const discoveries: Discovery[] = [];
  for (const discovery of discover(page, options)) if (discoveries.push(discovery) === options.limit) break;
  return discoveries.map((discovery, n) => {
    const lesson = build(discovery, page, samples);
    const wrapper = toWrapper(lesson);
    const [reading] = lesson.readings;
    const { confidence, signals } = discovery;
    const collection: Collection = {
      rank: n + 1,
      confidence,
      confident: confidence >= CONFIDENT,
      path: describePlace(wrapper),
      count: reading.records.length,
      columns: wrapper.columns.map(({ name }) => name),
      sample: toRows(wrapper.columns, { ...reading, records: reading.records.slice(0, SAMPLE_ROWS) }) as Row[],
      signals,
      wrapper,
    };
    return { collection, reading };
  });
}

function describePlace({ records }: Wrapper): string {
  if (records.kind === "embedded") return `embedded data (${records.locator.source})`;
  const around = records.parents[0]?.split(" > ").slice(-2).join(" > ") || "body";
  return records.breaks ? `lines of ${around}` : `${around} > ${records.template[0]?.match}`;
}

function parseSamples(pages: PageInput | readonly PageInput[]): [ParsedPage, ...ParsedPage[]] {
  const [first, ...rest] = [pages].flat().map((page) => parsePage(page));
  if (!first) throw new NoCollectionError("There is no page to learn from.");
  return [first, ...rest];
}

function build(discovery: Discovery, page: ParsedPage, samples: ParsedPage[]): Lesson {
  const others = samples.filter((sample) => sample !== page);
  const { fields, records, found } = discovery.layout(others);
  const reading = found ? toReading(found, fields, page) : readRecords({ fields, records }, page);
  const more = others
    .map((other) => readRecords({ fields, records }, other))
    .filter((other) => other.records.length > 0);
  const columns = fields.map(({ id, name, type }) => ({ name, type, fields: [id] }));
  return { columns, fields, records, readings: [reading, ...more] };
}

function toWrapper({ readings, ...layout }: Lesson): LearnedWrapper {
  const { url } = readings[0].page;
  return {
    format: WRAPPER_FORMAT,
    version: WRAPPER_VERSION,
    ...(url !== undefined && { url }),
    ...layout,
    fingerprint: takeFingerprint(readings),
  };
}
