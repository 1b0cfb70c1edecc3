// A page in, a result out. Nothing is stored.
import * as z from "zod";
import type { Wrapper } from "../../engine/records/index.ts";
import { InvalidFieldError } from "../errors.ts";
import { type FetchOptions, fetchStyledPage, type StyledPage } from "../inspect/fetch-page.ts";
import { fetchAndTurn, placeOf, startAt, turn } from "../inspect/turn-page.ts";
import { loadSnapshot, openPage } from "../pages/keep.ts";
import type { Services } from "../ports.ts";
import { WrapperShape } from "../shapes.ts";
import { RenderingSchema, RenderSchema } from "../sites/render.ts";
import { SettingFields } from "../sites/settings.ts";
import { loadSite, loadVersion } from "../wrappers/versions.ts";
import { operation } from "./operation.ts";
import { Analysis, Category } from "./schemas/analysis.ts";
import { Bytes, HttpUrl, Id, Instant, Ordinal, Texts } from "./schemas/common.ts";
import { Verdict } from "./schemas/drift.ts";
import { EDITS } from "./schemas/edits.ts";
import { Inspection, StyleSheets } from "./schemas/inspection.ts";
import { EXTRACTION_NOTES, GivenSchema, GivenWrapper, TypedRow } from "./schemas/records.ts";

const PAGE = {
  html: z.union([z.string(), Bytes]),
  url: HttpUrl.optional(),
  fetchedAt: Instant.optional(),
  headers: z.record(z.string(), z.string()).optional(),
  encoding: z.string().max(50).optional().describe("What the page's bytes are written in, whatever it declares"),
};

const HINTS = {
  schema: GivenSchema.optional(),
  collection: Ordinal.optional().describe("Which of the page's collections to learn"),
  want: z.string().min(1).optional().describe("A text that one of the wanted records holds"),
  within: z.string().min(1).optional().describe("A CSS selector for the part of the page that holds the list"),
};

export const extractRecords = operation({
  id: "extractRecords",
  summary: "A page's records. Nothing is stored",
  input: {
    ...PAGE,
    ...HINTS,
    item: z.boolean().optional().describe("Takes the page as one record, as a product's own page is"),
    typed: z.boolean().optional().describe("Gives numbers, money and dates parsed"),
    ...SettingFields.pick({ locale: true, currency: true, dateOrder: true }).shape,
    tree: z.boolean().optional().describe("Nests records under their headings"),
    wrapper: GivenWrapper.optional(),
  },
  output: z.object({
    columns: Texts,
    records: z.array(TypedRow),
    ...EXTRACTION_NOTES,
    wrapper: WrapperShape.optional().describe("The one that was learned, when none was given"),
    verdict: Verdict.optional().describe("How the page fits the wrapper that was given"),
  }),
  async run(
    { engine },
    { wrapper: given, typed, tree, locale, currency, dateOrder, schema, item, collection, want, within, ...source },
  ) {
    if (given && schema)
      throw new InvalidFieldError("schema", "cannot stand beside a wrapper, which has its own columns");
    const page = await engine.open(source);
    const options = { typed, tree, locale, currency, dateOrder };
    if (given) {
      const { extraction, verdict } = await engine.run("verifyAndExtractWithOptions", given, page, options);
      return { ...extraction, verdict };
    }
    const wrapper = await engine.run("learn", page, { schema, item, collection, want, within });
    return { ...(await engine.run("extractWithOptions", wrapper, page, options)), wrapper };
  },
});

export const turnListPage = operation({
  id: "turnListPage",
  summary: 'A list\'s records, one page at a time, through links, "Load more" and forms. Nothing is stored',
  input: {
    ...PAGE,
    html: z.string().optional().describe("The first page. Without it, `url` is fetched"),
    cursor: z.string().optional().describe("From the answer before, in place of a page"),
    wrapper: GivenWrapper,
    typed: z.boolean().optional().describe("Gives numbers, money and dates parsed"),
    render: RenderSchema.optional().describe("Fetches the pages that are linked with a browser"),
  },
  output: z.object({
    records: z.array(TypedRow).optional().describe("Absent past the list's end"),
    isCumulative: z.boolean().optional().describe("They take the place of those of the page before"),
    notice: z.string().optional(),
    cursor: z.string().optional().describe("Absent at the end. It holds the site's cookies"),
    unreached: z.string().optional().describe("What shows that the list goes on, where it cannot be followed"),
  }),
  async run(services, { cursor, html, wrapper, typed, render, ...facts }) {
    const { engine } = services;
    const reader = { wrapper, typed, render };
    if (cursor) return fetchAndTurn(services, reader, placeOf(cursor));
    if (html !== undefined)
      return turn(engine, reader, await engine.open({ html, ...facts }), startAt(facts.url ?? ""));
    if (!facts.url) throw new InvalidFieldError("url", "is needed, or else html or a cursor");
    return fetchAndTurn(services, reader, startAt(facts.url));
  },
});

export const analyzePage = operation({
  id: "analyzePage",
  summary: "A page's title, text, comments, dates and category. Nothing is stored",
  input: { ...PAGE, categoryWords: z.partialRecord(Category, Texts).optional() },
  output: Analysis,
  run: async ({ engine }, { categoryWords, ...page }) =>
    engine.run("analyze", await engine.open(page), { categoryWords }),
});

/** A page is given, or kept, or is fetched from its `url`. */
const ANY_PAGE = {
  ...PAGE,
  html: PAGE.html.optional(),
  snapshot: Id.optional().describe("A kept page, in place of a given one"),
  render: RenderSchema.optional().describe("Fetches `url` with a browser"),
};

async function openAny(
  services: Services,
  { snapshot, html, render, ...facts }: z.output<z.ZodObject<typeof ANY_PAGE>>,
  fetching?: FetchOptions,
): Promise<StyledPage> {
  if (render && (snapshot || html !== undefined)) throw new InvalidFieldError("render", "needs a url, and no page");
  if (snapshot) return { page: await openPage(services, await loadSnapshot(services, snapshot)) };
  if (html === undefined && facts.url) return fetchStyledPage(services, facts.url, { ...fetching, render });
  return { page: await services.engine.open({ html: html ?? "", ...facts }) };
}

export const getSource = operation({
  id: "getSource",
  summary: "A page as text, to be inspected again and again. With no page, `url` is fetched. Nothing is stored",
  input: { ...ANY_PAGE, bare: z.boolean().optional().describe("Fetches no style sheets") },
  output: z.object({
    page: z.object({ html: z.string(), url: PAGE.url, fetchedAt: PAGE.fetchedAt, headers: PAGE.headers }),
    styles: StyleSheets.optional(),
    warnings: Texts.optional(),
    rendering: RenderingSchema.optional(),
  }),
  async run(services, { bare, ...wanted }) {
    const { page, styles, rendering } = await openAny(services, wanted, { bare });
    const { url, fetchedAt, warnings, opened } = page;
    const type = opened.headers?.["content-type"];
    const html = await services.engine.run("sourceOf", page);
    // The answer must pass as input, and a page may state any address for itself.
    const facts = {
      url: PAGE.url.safeParse(url).data,
      fetchedAt,
      headers: type ? { "content-type": type } : undefined,
    };
    return { page: { html, ...facts }, styles, rendering, warnings: warnings && [...warnings] };
  },
});

export const inspectPage = operation({
  id: "inspectPage",
  summary: "A page's records and where they are on it. With no page, `url` is fetched. Nothing is stored",
  input: {
    ...ANY_PAGE,
    ...HINTS,
    item: z.boolean().optional().describe("Takes the whole page for one record"),
    others: z
      .array(z.strictObject({ ...PAGE, html: z.string() }))
      .max(7)
      .optional()
      .describe("More pages of the same kind to learn from"),
    version: Ordinal.optional().describe("Applies this wrapper version of the snapshot's site"),
    wrapper: GivenWrapper.optional().describe("Applies this wrapper"),
    edits: z.array(z.strictObject(EDITS)).max(100).optional().describe("Made to the wrapper, one after the other"),
    point: z
      .int()
      .min(0)
      .optional()
      .describe("An element's index. In a record its value becomes a column, and elsewhere its list is taken"),
    grid: z.boolean().optional().describe("Adds the tpGrid, with its trail, block and holes"),
    typed: z.boolean().optional().describe("Adds the records with their numbers, money and dates parsed"),
    brief: z.boolean().optional().describe("Leaves `html` and `collections` empty"),
    styles: StyleSheets.optional(),
  },
  output: Inspection,
  async run(services, { snapshot, version, html, url, fetchedAt, headers, encoding, render, others = [], ...options }) {
    const { engine } = services;
    const wrapper = version ? await wrapperOfPage(services, snapshot, version) : options.wrapper;
    const wanted = { snapshot, html, url, fetchedAt, headers, encoding, render };
    const { page, styles = options.styles, rendering } = await openAny(services, wanted);
    const samples = await Promise.all(others.map((other) => engine.open(other)));
    return { ...(await engine.run("inspect", page, { ...options, wrapper, styles }, samples)), rendering };
  },
});

async function wrapperOfPage(services: Services, snapshot: string | undefined, version: number): Promise<Wrapper> {
  if (!snapshot) throw new InvalidFieldError("version", "needs a snapshot");
  const { site } = await loadSnapshot(services, snapshot);
  return (await loadVersion(services, await loadSite(services, site), version)).wrapper;
}
