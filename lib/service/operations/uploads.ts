import { randomUUID } from "node:crypto";
import * as z from "zod";
import { listSiteSnapshots, OUTCOME_STATES, type Snapshot } from "../../store/snapshots.ts";
import { InvalidFieldError } from "../errors.ts";
import { isStrayFile } from "../ingest/inbox-keys.ts";
import { loadSite } from "../wrappers/versions.ts";
import { operation } from "./operation.ts";
import { Cursor, Day, HttpUrl, Instant, paging, SiteName, Texts } from "./schemas/common.ts";

const Upload = z
  .object({
    snapshot: z.string(),
    key: z.string(),
    url: z.string().optional(),
    title: z.string().optional(),
    fetchedAt: z.string(),
    state: z.enum([...OUTCOME_STATES, "pending"]),
    code: z.string().optional(),
    reasons: Texts,
    wrapper: z.number().optional(),
    records: z.number().optional(),
  })
  .meta({ id: "Upload" });

export const createUpload = operation({
  id: "createUpload",
  summary: "An address to PUT a page to, good for a short while",
  input: {
    site: SiteName,
    name: z
      .string()
      .min(1)
      .max(200)
      .refine(
        (name) => !/[\\\p{Cc}\p{Cs}]|(^|\/)\/|^\//u.test(name) && !isStrayFile(`site/${name}`),
        "must be a page's path, such as list.html",
      )
      .optional()
      .describe("Its path in the site's folder. A later upload to the same path takes its place"),
    url: HttpUrl.optional(),
    fetchedAt: Instant.optional(),
  },
  output: z.object({
    key: z.string(),
    method: z.literal("PUT"),
    url: z.string(),
    headers: z.record(z.string(), z.string()).describe("To send with the PUT"),
  }),
  async run(services, { site, name = `${randomUUID()}.html`, url, fetchedAt }) {
    const key = `${site}/${name}`;
    if (isStrayFile(key)) throw new InvalidFieldError("site", "names a folder that the inbox passes over");
    const metadata = { ...(url && { "source-url": new URL(url).href }), ...(fetchedAt && { "fetched-at": fetchedAt }) };
    return { key, method: "PUT" as const, ...(await services.inbox.uploadTarget(key, metadata)) };
  },
});

export const listUploads = operation({
  id: "listUploads",
  summary: "What became of each upload, newest first",
  input: {
    site: SiteName,
    ...paging(100, 500),
    only: z.enum(["problems", "held"]).optional().describe("Problems are failed, blocked and held uploads"),
    from: Day.optional(),
    to: Day.optional(),
  },
  output: z.object({ uploads: z.array(Upload), cursor: Cursor }),
  async run(services, { site, only, ...range }) {
    await loadSite(services, site);
    const { items, cursor } = await listSiteSnapshots(services.table, site, only ?? "all", range);
    return { uploads: items.flatMap(asUpload), cursor };
  },
});

function asUpload({ id, origin, url, title, fetchedAt, outcome }: Snapshot): z.infer<typeof Upload>[] {
  if (origin.kind !== "upload") return [];
  return [{ snapshot: id, key: origin.key, url, title, fetchedAt, state: "pending", reasons: [], ...outcome }];
}
