import * as z from "zod";
import { InvalidFieldError } from "../errors.ts";
import { loadSite } from "../layout/versions.ts";
import { DOWNLOAD_TYPES, downloadRecords } from "../records/download.ts";
import { firstRecordDay, readRecords } from "../records/read.ts";
import { operation } from "./operation.ts";
import { Cursor, Day, Inline, Preparing, paging, Ready, SiteName, Texts } from "./schemas/common.ts";
import { Row } from "./schemas/records.ts";

const Source = z.enum(["run", "uploads"]).optional().describe("By default the last good run, if there was one");

const StoredRecord = z
  .object({
    _snapshot: z.string(),
    _url: z.string().nullable(),
    _fetched_at: z.string(),
    _wrapper: z.number().nullable(),
    _position: z.number().describe("Its place on its page, from 1"),
    _run: z.string().nullable(),
    _upload: z.string().nullable(),
    _format: z.number(),
  })
  .catchall(z.union([z.string(), z.number(), Texts, z.array(Row), z.null()]))
  .meta({ id: "Record", description: "The columns, and provenance in fields that start with an underscore" });

export const listRecords = operation({
  id: "listRecords",
  summary: "The last good run's records, or each uploaded key's latest",
  input: { site: SiteName, source: Source, ...paging(1000, 10_000) },
  output: z.object({ columns: Texts, records: z.array(StoredRecord), cursor: Cursor }),
  run: async (services, { site, ...query }) => readRecords(services, await loadSite(services, site), query),
});

export const exportRecords = operation({
  id: "exportRecords",
  summary: "All of a site's records as one file",
  input: { site: SiteName, source: Source, format: z.enum(["json", "jsonl", "csv"]) },
  output: z.discriminatedUnion("state", [Inline, Ready, Preparing]),
  async run(services, { site, format, source }) {
    const download = await downloadRecords(services, await loadSite(services, site), format, source);
    return download.state === "inline" ? { ...download, mediaType: DOWNLOAD_TYPES[format] } : download;
  },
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
