import * as z from "zod";
import { getSite } from "../../store/sites.ts";
import { CHANGE_TYPES } from "../changes/diff.ts";
import { atomFeed } from "../changes/feed.ts";
import { readChanges } from "../changes/read.ts";
import { showChange } from "../changes/show.ts";
import { NotFoundError } from "../errors.ts";
import { loadSite } from "../layout/versions.ts";
import { isFeedToken } from "../sites/feed-token.ts";
import { operation } from "./operation.ts";
import { Cursor, paging, RunId, SiteName } from "./schemas/common.ts";
import { Row, TypedRow } from "./schemas/records.ts";

const Movement = z
  .object({
    from: z.number(),
    to: z.number(),
    by: z.number(),
    percent: z.number().nullable().describe("Null where it was 0"),
    currency: z.string().nullable().optional().describe("For an amount"),
  })
  .meta({ id: "Movement" });

const Change = z
  .object({
    run: z.string(),
    at: z.string(),
    type: z.enum(CHANGE_TYPES),
    key: Row.describe("The key columns' values"),
    record: TypedRow.describe("As it is now, or, if removed, as it last was"),
    before: TypedRow.optional().describe("For a changed record, the former values of the columns that changed"),
    moved: z.record(z.string(), Movement).optional().describe("Of those, the numbers and amounts"),
  })
  .meta({ id: "Change" });

const FEED = { site: SiteName, address: z.string().describe("Where the feed is read, for its link to itself") };

export const listChanges = operation({
  id: "listChanges",
  summary: "Records added, changed and removed, the newest run's first",
  input: {
    site: SiteName,
    ...paging(1000, 10_000),
    run: RunId.optional().describe("Only this run's"),
    after: RunId.optional().describe("Only those of runs later than this one"),
    type: z.enum(CHANGE_TYPES).optional(),
    typed: z.boolean().optional().describe("Gives numbers, amounts and dates parsed"),
  },
  output: z.object({ changes: z.array(Change), cursor: Cursor }),
  async run(services, { site, typed, ...query }) {
    await loadSite(services, site);
    const { items, cursor } = await readChanges(services, site, query);
    return { changes: items.map((change) => showChange(change, typed)), cursor };
  },
});

export const getFeed = operation({
  id: "getFeed",
  summary: "The changes as an Atom feed, with one entry for each run that changed something",
  input: FEED,
  output: z.string(),
  run: async (services, { site, address }) => atomFeed(services, await loadSite(services, site), address),
});

export const getSecretFeed = operation({
  id: "getSecretFeed",
  summary: "The Atom feed with no signature, for a site whose secretFeed is set",
  input: { ...FEED, token: z.string().max(100) },
  output: z.string(),
  async run(services, { site: name, token, address }) {
    const site = await getSite(services.table, name);
    // One answer for every miss, so that a stranger cannot tell which sites exist.
    if (!site || !isFeedToken(site, token)) throw new NotFoundError("There is no feed at this address.");
    return atomFeed(services, site, address);
  },
});
