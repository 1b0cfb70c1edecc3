import * as z from "zod";
import { DUBLIN_CORE_ELEMENTS } from "../../engine/xtm/index.ts";
import { LEVELS } from "../../store/archive-metadata.ts";
import * as metadata from "../archive/metadata.ts";
import { operation } from "./operation.ts";
import { Cursor, HttpUrl, Id, paging, SiteName } from "./schemas/common.ts";

const Text = z.string().max(4000);
const Value = z.union([Text, z.array(Text.min(1)).max(100)], { error: "must be a text or a list of texts" });
const Statements = z.object({}).catchall(Value.optional()).describe("Dublin Core elements and their values");
const Patch = z.strictObject(Object.fromEntries(DUBLIN_CORE_ELEMENTS.map((name) => [name, Value.nullish()])));

const Description = z
  .object({
    level: z.enum(LEVELS),
    site: z.string(),
    crawl: z.string().optional(),
    url: z.string().optional(),
    key: z.string().optional(),
    derived: Statements.describe("What the archive itself knows"),
    added: Statements.describe("What users have added"),
  })
  .meta({ id: "Description" });

const SUBJECT = {
  site: SiteName,
  crawl: Id.optional().describe("Describe this crawl instead of the site"),
  url: HttpUrl.optional().describe("Describe this page or resource instead of the site"),
};

export const getMetadata = operation({
  id: "getMetadata",
  summary: "The Dublin Core description of a site, crawl, page or resource",
  input: SUBJECT,
  output: Description,
  run: metadata.getMetadata,
});

export const addMetadata = operation({
  id: "addMetadata",
  summary: "Add to a description; null removes an added element",
  input: { ...SUBJECT, elements: Patch },
  output: Description,
  run: (services, { elements, ...subject }) => metadata.addMetadata(services, subject, elements),
});

export const searchMetadata = operation({
  id: "searchMetadata",
  summary: "Search descriptions",
  input: {
    ...paging(50, 200),
    site: SiteName.optional(),
    level: z.enum(LEVELS).optional(),
    element: z.enum(DUBLIN_CORE_ELEMENTS).optional().describe("Search only this element"),
    q: z.string().max(200).optional().describe("Words that the description must all have"),
  },
  output: z.object({ descriptions: z.array(Description), cursor: Cursor }),
  async run(services, search) {
    const { items, cursor } = await metadata.searchMetadata(services, search);
    return { descriptions: items, cursor };
  },
});
