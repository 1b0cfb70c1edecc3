// The API's answers, for its clients: the console and the `sites` command. Types only, so no server code is bundled.
import type * as z from "zod";
import type * as ops from "../service/operations/index.ts";

type Answer<Id extends keyof typeof ops> = z.output<(typeof ops)[Id]["output"]>;

export type Site = Answer<"getSite">;
export type Run = Answer<"getRun">;
export type Change = Answer<"listChanges">["changes"][number];
export type RecordsPage = Answer<"listRecords">;
export type RecordHistory = Answer<"getRecordHistory">;
export type Dataset = Answer<"getDataset">;
export type Upload = Answer<"listUploads">["uploads"][number];
export type Notification = Answer<"getNotification">;
export type Announcement = Answer<"listAnnouncements">["announcements"][number];

export type WrapperVersion = Answer<"getWrapper">;
export type Wrapper = WrapperVersion["wrapper"];
export type RepairPreview = Answer<"previewRepair">;
export type Repair = RepairPreview["repair"];
export type GridDiff = RepairPreview["verdict"]["diff"];

export type Extraction = Answer<"extractRecords">;
export type Turn = Answer<"turnListPage">;
export type PageSource = Answer<"getSource">;
export type Edits = NonNullable<z.output<typeof ops.inspectPage.input>["edits"]>[number];
export type Inspection = Answer<"inspectPage">;
export type Row = Inspection["records"][number];
export type Grid = NonNullable<Inspection["grid"]>;

export type AnalysedPage = Answer<"searchPages">["pages"][number];
export type Analysis = Answer<"analyzePage">;

export type Crawl = Answer<"getCrawl">;
export type Located = Answer<"locateInCrawl">;
export type Capture = Answer<"listCaptures">["captures"][number];
export type GraphPage = Answer<"getCrawlGraph">["pages"][number];
export type Skip = Answer<"listSkipped">["skipped"][number];
export type Snapshot = Answer<"getSnapshot">;
