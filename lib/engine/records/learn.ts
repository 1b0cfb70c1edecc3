import { type PageInput, type ParsedPage, parsePage } from "../dom/page.ts";
import { NoCollectionError, TpgridError } from "../errors.ts";
import { nameColumns } from "../match/index.ts";
import { takeFingerprint } from "../schema/baseline.ts";
import {
  type Collection,
  type Extraction,
  type ExtractOptions,
  type LearnOptions,
  type Reading,
  type Row,
  type TableRules,
  type TableSchema,
  type TypedRow,
  WRAPPER_FORMAT,
  WRAPPER_VERSION,
  type Wrapper,
} from "../schema/types.ts";
import { readSchema } from "../schema/validate.ts";
import { writePath } from "../sources/answer/index.ts";
import { isAnswerLocator, underOwnNames } from "./answers.ts";
import { CONFIDENT, type Discovery, discover } from "./detect/discover.ts";
import { tabulate } from "./extract.ts";
import { learnItem } from "./item/learn.ts";
import { readRecords, toReading } from "./read.ts";
import { refusal } from "./refusal.ts";
import { checkSought, chooseBySchema } from "./rules/choice.ts";
import { completeLearned, fitSchema, merged, type Readings } from "./rules/fit.ts";
import { Table } from "./rules/table.ts";

/** A wrapper without its fingerprint, and what it read from the samples. */
interface Lesson {
  rules: TableRules;
  records: Wrapper["records"];
  readings: Readings;
  /** With a schema, the columns that were found, each with its probability. */
  found: ReadonlyMap<string, number>;
}

const SAMPLE_ROWS = 3;

/**
 * Learns a wrapper from one page of a site, or from several: for its list, or with `item` for the page as one record.
 * @throws NoCollectionError where no collection is confident and the options point at none.
 */
export function learn(pages: PageInput | readonly PageInput[], options: LearnOptions = {}): Wrapper {
  return toWrapper(choose(parseSamples(pages), options));
}

/** As `extract(learn(page), page)`, but reading the page once, and taking its fingerprint only if asked for the wrapper. */
export function learnAndExtract(
  page: PageInput,
  learnOptions: LearnOptions = {},
  extractOptions: ExtractOptions = {},
): { extraction: Extraction<TypedRow>; rules: TableRules; wrapper: () => Wrapper } {
  const lesson = choose(parseSamples(page), learnOptions);
  const extraction = tabulate(lesson.rules, lesson.readings[0], extractOptions);
  return { extraction, rules: lesson.rules, wrapper: () => toWrapper(lesson) };
}

/** From the first sample that has the wanted collection. */
function choose(samples: ParsedPage[], options: LearnOptions): Lesson {
  const schema = schemaOf(options);
  if (options.item) {
    if (pointsAtList(options))
      throw new TpgridError(
        "bad-options",
        "An item is a whole page, so there is no list to choose with collection, want or within.",
      );
    return { ...learnItem(samples, schema), found: new Map() };
  }
  let failure: unknown;
  for (const page of samples) {
    try {
      const lesson = pick(page, options, schema, (discovery) => build(discovery, page, samples, schema));
      if (lesson.readings[0].records.length === 0)
        throw new NoCollectionError("What repeats on the page is too irregular to be read as records.");
      if (schema) checkSought(schema, lesson.rules);
      return lesson;
    } catch (error) {
      if (!(error instanceof NoCollectionError)) throw error;
      failure ??= error;
    }
  }
  throw failure;
}

function pick(
  page: ParsedPage,
  options: LearnOptions,
  schema: TableSchema | undefined,
  study: (discovery: Discovery) => Lesson,
): Lesson {
  const { collection: rank = 1, want, within } = options;
  const discoveries = discover(page, options);
  let count = 0;
  for (const discovery of discoveries) {
    if (++count !== rank) continue;
    if (pointsAtList(options) || (!schema && discovery.confidence >= CONFIDENT)) return study(discovery);
    const lesson = schema && chooseBySchema(schema, discovery, discoveries, study);
    if (lesson) return lesson;
    throw refusal(
      page,
      `The page has no clear list of records: the likeliest has a confidence of ${discovery.confidence}. To take it anyway, choose collection 1, or point at a list with a text in it or a selector.`,
    );
  }
  if (count > 0) throw new NoCollectionError(`There is no collection ${rank}: the page has ${count}.`);
  if (want !== undefined) throw new NoCollectionError(`No list of records shows the text ${JSON.stringify(want)}.`);
  if (within !== undefined)
    throw new NoCollectionError(`There is no list of records within ${JSON.stringify(within)}.`);
  throw refusal(page, "The page has no list of records.");
}

function pointsAtList({ collection, want, within }: LearnOptions): boolean {
  return (collection ?? want ?? within) !== undefined;
}

function schemaOf({ schema }: LearnOptions): TableSchema | undefined {
  return schema === undefined ? undefined : readSchema(schema);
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
  const schema = schemaOf(options);
  const discoveries: Discovery[] = [];
  for (const discovery of discover(page, options)) if (discoveries.push(discovery) === options.limit) break;
  return discoveries.map((discovery, n) => {
    const lesson = build(discovery, page, samples, schema);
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
      sample: new Table(wrapper, reading).rows().slice(0, SAMPLE_ROWS) as Row[],
      signals,
      wrapper,
    };
    return { collection, reading };
  });
}

function describePlace({ records }: Wrapper): string {
  if (records.kind === "item") return "body";
  if (isAnswerLocator(records)) return writePath(records.locator.path);
  if (records.kind === "embedded") return `embedded data (${records.locator.source})`;
  const around = records.parents[0]?.split(" > ").slice(-2).join(" > ") || "body";
  return records.breaks ? `lines of ${around}` : `${around} > ${records.template[0]?.match}`;
}

function parseSamples(pages: PageInput | readonly PageInput[]): [ParsedPage, ...ParsedPage[]] {
  const [first, ...rest] = [pages].flat().map((page) => parsePage(page));
  if (!first) throw new NoCollectionError("There is no page to learn from.");
  return [first, ...rest];
}

function build(discovery: Discovery, page: ParsedPage, samples: ParsedPage[], schema: TableSchema | undefined): Lesson {
  const others = samples.filter((sample) => sample !== page);
  const { fields, records, found } = discovery.layout(others);
  const reading = found ? toReading(found, fields, page) : readRecords({ fields, records }, page);
  const more = others
    .map((other) => readRecords({ fields, records }, other))
    .filter((other) => other.records.length > 0);
  const guessed = nameColumns(more.length > 0 ? merged([reading, ...more]) : reading);
  const named = isAnswerLocator(records) ? underOwnNames(reading, guessed) : guessed;
  const readings = [reading, ...more].map((one) => ({ ...one, fields: named.fields })) as Readings;
  if (schema) return { records, ...fitSchema(schema, readings) };
  return { records, rules: completeLearned(named, readings), readings, found: new Map() };
}

function toWrapper({ rules, records, readings }: Lesson): Wrapper {
  const { url } = readings[0].page;
  return {
    format: WRAPPER_FORMAT,
    version: WRAPPER_VERSION,
    ...(url !== undefined && { url }),
    ...rules,
    records,
    fingerprint: takeFingerprint(readings),
  };
}
