// A page in, a result out. Nothing is stored.
import * as z from "zod";
import { InvalidFieldError } from "../errors.ts";
import { fetchStyledPage } from "../inspect/fetch-page.ts";
import { loadSite, loadVersion } from "../layout/versions.ts";
import { loadSnapshot, openPage } from "../pages/keep.ts";
import { WrapperShape } from "../shapes.ts";
import { operation } from "./operation.ts";
import { Analysis, Category } from "./schemas/analysis.ts";
import { Bytes, HttpUrl, Id, Instant, Ordinal, Texts } from "./schemas/common.ts";
import { Verdict } from "./schemas/drift.ts";
import { Inspection } from "./schemas/inspection.ts";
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
    typed: z.boolean().optional().describe("Gives numbers, money and dates parsed"),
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
  async run({ engine }, { wrapper: given, typed, tree, schema, collection, want, within, ...source }) {
    if (given && schema)
      throw new InvalidFieldError("schema", "cannot stand beside a wrapper, which has its own columns");
    const page = await engine.open(source);
    if (given) {
      const { extraction, verdict } = await engine.run("verifyAndExtractWithOptions", given, page, { typed, tree });
      return { ...extraction, verdict };
    }
    const wrapper = await engine.run("learn", page, { schema, collection, want, within });
    return { ...(await engine.run("extractWithOptions", wrapper, page, { typed, tree })), wrapper };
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

export const inspectPage = operation({
  id: "inspectPage",
  summary: "A page's records and where they are on it. With no page, `url` is fetched. Nothing is stored",
  input: {
    ...PAGE,
    ...HINTS,
    html: PAGE.html.optional(),
    snapshot: Id.optional().describe("A kept page, in place of a given one"),
    version: Ordinal.optional().describe("Applies this wrapper version of the snapshot's site"),
    grid: z.boolean().optional().describe("Adds the tpGrid, with its trail, block and holes"),
  },
  output: Inspection,
  async run(services, { snapshot: id, version, schema, collection, want, within, grid, html, ...facts }) {
    const options = { schema, collection, want, within, grid };
    if (id) {
      const snapshot = await loadSnapshot(services, id);
      const stored = version && (await loadVersion(services, await loadSite(services, snapshot.site), version));
      const page = await openPage(services, snapshot);
      return services.engine.run("inspect", page, { ...options, wrapper: stored ? stored.wrapper : undefined });
    }
    if (version) throw new InvalidFieldError("version", "needs a snapshot");
    if (html === undefined && facts.url) {
      const { page, styles } = await fetchStyledPage(services, facts.url);
      return services.engine.run("inspect", page, { ...options, styles });
    }
    return services.engine.run("inspect", await services.engine.open({ html: html ?? "", ...facts }), options);
  },
});
