// The API's answers. Only types are imported from the server's code: none of it is in the bundle.
import type { z } from "zod";
import type {
  CaptureView,
  GraphPage as GraphPageSchema,
  Skip as SkipSchema,
} from "../../api/routes/archive-contents.ts";
import type { CrawlView } from "../../api/routes/archive-crawls.ts";
import type { SnapshotView } from "../../api/routes/archive-snapshots.ts";
import type { Upload as UploadSchema } from "../../api/routes/uploads.ts";
import type { Version } from "../../api/routes/wrappers.ts";
import type { Row } from "../../engine/schema/types.ts";

export type { RunView as Run } from "../../api/routes/runs-views.ts";
export type { SiteView as Site } from "../../api/routes/sites-views.ts";
export type { Analysis } from "../../engine/article/index.ts";
export type { Row, Wrapper } from "../../engine/schema/types.ts";
export type { Inspection } from "../../service/inspect/inspect.ts";
export type { RepairPreview } from "../../service/layout/review.ts";
export type { Announcement } from "../../store/announcements.ts";
export type { AnalysedPage } from "../../store/pages.ts";

export type Capture = z.infer<typeof CaptureView>;
export type Crawl = z.infer<typeof CrawlView>;
export type GraphPage = z.infer<typeof GraphPageSchema>;
export type Skip = z.infer<typeof SkipSchema>;
export type Snapshot = z.infer<typeof SnapshotView>;
export type Upload = z.infer<typeof UploadSchema>;
export type WrapperVersion = z.infer<typeof Version>;

export interface Change {
  run: string;
  at: string;
  type: "added" | "changed" | "removed";
  key: Row;
  record: Row;
  before?: Row;
}
