import * as z from "zod";
import { getSite, type Site } from "../../store/sites.ts";
import { atomFeed, type FeedSubject } from "../changes/feed.ts";
import { readHistory } from "../changes/history.ts";
import { readChanges } from "../changes/read.ts";
import { showSiteChanges } from "../changes/show.ts";
import { NotFoundError } from "../errors.ts";
import { siteTable } from "../records/download.ts";
import { isFeedToken } from "../sites/feed-token.ts";
import { startUrls } from "../sites/start-urls.ts";
import { loadSite } from "../wrappers/versions.ts";
import { operation } from "./operation.ts";
import { SiteName } from "./schemas/common.ts";
import { CHANGES_WISH, ChangesPage, HISTORY_WISH, History } from "./schemas/data.ts";

const FEED = { site: SiteName, address: z.string().describe("Where the feed is read, for its link to itself") };

function subjectOf({ name, createdAt, settings }: Site): FeedSubject {
  return { owner: { site: name }, createdAt, link: startUrls(settings)[0] };
}

export const listChanges = operation({
  id: "listChanges",
  summary: "Records added, changed and removed, the newest run's first",
  input: { site: SiteName, ...CHANGES_WISH },
  output: ChangesPage,
  async run(services, { site: name, typed, ...query }) {
    const site = await loadSite(services, name);
    const { items, cursor } = await readChanges(services, { site: name }, query);
    return { changes: await showSiteChanges(services, site, items, typed), cursor };
  },
});

export const getRecordHistory = operation({
  id: "getRecordHistory",
  summary: "One record, and its changes",
  input: { site: SiteName, ...HISTORY_WISH },
  output: History,
  async run(services, { site: name, ...wish }) {
    const site = await loadSite(services, name);
    const { key = site.layout.key } = site.settings;
    const keyColumns = site.published?.key ?? (key === undefined ? undefined : [key].flat());
    const { items, ...history } = await readHistory(services, await siteTable(services, site), keyColumns, wish);
    return { ...history, changes: await showSiteChanges(services, site, items, wish.typed) };
  },
});

export const getFeed = operation({
  id: "getFeed",
  summary: "The changes as an Atom feed, with one entry for each run that changed something",
  input: FEED,
  output: z.string(),
  run: async (services, { site, address }) => atomFeed(services, subjectOf(await loadSite(services, site)), address),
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
    return atomFeed(services, subjectOf(site), address);
  },
});
