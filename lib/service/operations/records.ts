import * as z from "zod";
import { InvalidFieldError } from "../errors.ts";
import { download, siteTable } from "../records/download.ts";
import { firstRecordDay, readRecords } from "../records/read.ts";
import { loadSite } from "../wrappers/versions.ts";
import { operation } from "./operation.ts";
import { Day, SiteName } from "./schemas/common.ts";
import { FILE_WISH, PAGE_WISH, RecordsFile, recordsPage, SiteRecord } from "./schemas/data.ts";

const Source = z.enum(["run", "uploads"]).optional().describe("By default the last good run, if there was one");

export const listRecords = operation({
  id: "listRecords",
  summary: "The last good run's records, or each uploaded key's latest",
  input: { site: SiteName, source: Source, ...PAGE_WISH },
  output: recordsPage(SiteRecord),
  run: async (services, { site, ...query }) => readRecords(services, await loadSite(services, site), query),
});

export const exportRecords = operation({
  id: "exportRecords",
  summary: "All of a site's records as one file",
  input: { site: SiteName, source: Source, ...FILE_WISH },
  output: RecordsFile,
  run: async (services, { site, ...wish }) =>
    download(services, await siteTable(services, await loadSite(services, site), wish.source), wish),
});

export const getFirstRecordDay = operation({
  id: "getFirstRecordDay",
  summary: "The earliest day of fetching among all the records that a site has ever published, else today",
  input: { site: SiteName },
  output: z.object({ day: Day }),
  run: async (services, { site }) => ({ day: await firstRecordDay(services, await loadSite(services, site)) }),
});

const DAYS = { from: Day.optional(), to: Day.optional() };

export const reextractRecords = operation({
  id: "reextractRecords",
  summary: "Extract the kept pages of a range of days again, with the wrappers now in use",
  input: { site: SiteName, ...DAYS },
  output: z.object(DAYS),
  async run(services, { site, from, to }) {
    if (from && to && from > to) throw new InvalidFieldError("to", "must not be before `from`");
    await loadSite(services, site);
    await services.queues.send("ingest", [{ kind: "reextract", site, from, to }]);
    return { from, to };
  },
});
