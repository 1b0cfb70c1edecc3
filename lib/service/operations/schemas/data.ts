// Records and changes, as sites and datasets both give them out.

import * as z from "zod";
import { DETAIL_STATES } from "../../../crawl/join.ts";
import { FILE_FORMATS } from "../../../format/records-file.ts";
import { CHANGE_TYPES } from "../../changes/diff.ts";
import { ColumnType } from "../../shapes.ts";
import { Cursor, Inline, Preparing, paging, Ready, RunId, Texts } from "./common.ts";
import { Row, TypedCell, TypedRow } from "./records.ts";

const Typed = z.boolean().optional().describe("Gives numbers, amounts and dates parsed");

export const PAGE_WISH = { typed: Typed, ...paging(1000, 10_000) };

export const FILE_WISH = {
  format: z.enum(FILE_FORMATS),
  typed: Typed.describe("Gives numbers, amounts and dates parsed. By default only Parquet does"),
};

export const CHANGES_WISH = {
  ...PAGE_WISH,
  run: RunId.optional().describe("Only this run's"),
  after: RunId.optional().describe("Only those of runs later than this one"),
  type: z.enum(CHANGE_TYPES).optional(),
};

export const HISTORY_WISH = {
  key: z.string().min(1).max(4096).describe("The key column's value, or a JSON object such as a change's `key`"),
  ...PAGE_WISH,
};

export const PROVENANCE = {
  _snapshot: z.string(),
  _url: z.string().nullable(),
  _fetched_at: z.string(),
  _wrapper: z.number().nullable(),
  _position: z.number().describe("Its place on its page, from 1"),
  _run: z.string().nullable(),
  _upload: z.string().nullable(),
  _format: z.number(),
  _detail_state: z.enum(DETAIL_STATES).nullish().describe("Where detail pages are followed. Null with no link"),
  _detail_url: z.string().nullish(),
  _detail_snapshot: z.string().nullish(),
  _detail_fetched_at: z.string().nullish().describe("When the page was last seen to hold these values"),
  _detail_wrapper: z.number().nullish(),
  _detail_error: z.string().nullish(),
  _file_error: z.string().nullish(),
};

export const SiteRecord = z
  .object(PROVENANCE)
  .catchall(TypedCell)
  .meta({ id: "Record", description: "The columns, and provenance in fields that start with an underscore" });

export const ColumnTypes = z
  .record(z.string(), z.object({ type: ColumnType, list: z.boolean().optional() }))
  .meta({ id: "ColumnTypes", description: "The columns that are parsed or hold lists. The others hold one text" });

export function recordsPage<Record extends z.ZodType>(record: Record) {
  return z.object({
    columns: Texts,
    types: ColumnTypes.optional(),
    records: z.array(record),
    cursor: Cursor,
    warnings: Texts.optional().describe("Of typed values that could be read two ways, and so stay text"),
  });
}

export const RecordsFile = z.discriminatedUnion("state", [Inline, Ready, Preparing]);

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
    run: z.string().describe("For a dataset, the update of its table"),
    at: z.string(),
    site: z.string().optional().describe("In a dataset"),
    type: z.enum(CHANGE_TYPES),
    key: Row.describe("The key columns' values"),
    record: TypedRow.describe("As it is now, or, if removed, as it last was"),
    before: TypedRow.optional().describe("For a changed record, the former values of the columns that changed"),
    moved: z.record(z.string(), Movement).optional().describe("Of those, the numbers and amounts"),
  })
  .meta({ id: "Change" });

export const ChangesPage = z.object({ changes: z.array(Change), cursor: Cursor });

export const History = z
  .object({
    key: Row,
    record: SiteRecord.optional().describe("On the first page, as it is served now. Absent once it has been removed"),
    changes: z.array(Change).describe("Newest first"),
    cursor: Cursor,
  })
  .meta({ id: "History" });
