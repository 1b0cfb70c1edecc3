import type { Link } from "../../crawl/join.ts";
import type { JobRequest } from "../../crawl/request.ts";
import type { Row } from "../../engine/records/index.ts";
import type { Fetcher } from "../../fetch/index.ts";
import type { ColumnTypes } from "../../format/column-types.ts";
import type { Run } from "../../store/runs.ts";
import type { Site } from "../../store/sites.ts";
import type { Frontier } from "../jobs/frontier.ts";
import type { Delivery } from "../messages.ts";
import type { Services } from "../ports.ts";

/** In the order of their urgency: a link with nothing yet, one that is asked for again, and one that has failed before. */
export const REASONS = ["new", "refresh", "retry"] as const;

/** Its key is its link's id. */
export interface LinkRequest extends JobRequest<(typeof REASONS)[number]>, Pick<Link, "url"> {
  /** Sorts as its record stands in the list. */
  order: string;
  /** The number and the address of the list page that links to it. */
  from: [page: number, url: string];
  /** See `LinkEntry.listed`. */
  listed?: string;
  /** Why it was postponed. */
  failure?: string;
}

/** The records of one list page. */
export interface ListTable {
  url?: string;
  columns: string[];
  records: Row[];
  types?: ColumnTypes;
}

/** What a run lends to the steps that follow its links. */
export interface FollowContext extends Pick<Delivery, "idle"> {
  services: Services;
  site: Site;
  run: Pick<Run, "id">;
  frontier: Frontier<LinkRequest>;
  /** The run's list pages, from 0. Undefined past the last. */
  table(index: number): Promise<(ListTable & { number: number }) | undefined>;
  fetch: Fetcher["fetch"];
}

/** What one step may take on, however many links the run has. No new work is begun after `ms`. */
export const STEP = { records: 500, requests: 20, ms: 10_000 } as const;
