import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import * as z from "zod";
import { LIMITS } from "../../engine/limits.ts";
import { addressKey } from "../../engine/xtm/index.ts";
import type { Paged } from "../../store/cursor.ts";
import {
  listSiteSnapshots,
  listUrlSnapshots,
  OUTCOME_STATES,
  type Snapshot,
  type SnapshotRange,
} from "../../store/snapshots.ts";
import { appearanceOf } from "../archive/appearance.ts";
import { HTML_TYPE, replayPath, restoredPage } from "../archive/replay.ts";
import { InvalidFieldError } from "../errors.ts";
import { loadSnapshot } from "../pages/keep.ts";
import { readOriginal } from "../pages/original.ts";
import { readXtm } from "../pages/xtm.ts";
import type { Services } from "../ports.ts";
import { loadSite } from "../wrappers/versions.ts";
import { operation } from "./operation.ts";
import { Content, Cursor, Day, HttpUrl, Id, Inline, paging, Ready, SiteName, XTM_TYPE } from "./schemas/common.ts";
import { Viewer } from "./schemas/viewer.ts";

/** A map that is larger than this when gzipped is downloaded from the bucket, as it is. */
const MAX_INLINE_MAP_BYTES = 1024 * 1024;

const SnapshotView = z
  .object({
    id: z.string(),
    site: z.string(),
    url: z.string().optional(),
    title: z.string().optional(),
    fetchedAt: z.string(),
    origin: z.enum(["upload", "run", "crawl"]),
    upload: z.string().optional().describe("The key in the inbox"),
    run: z.string().optional(),
    crawl: z.string().optional(),
    size: z.number().optional(),
    sha256: z.string().optional(),
    forms: z.array(z.enum(["original", "xtm", "restored"])).describe("What /v1/snapshots/{id}/... can give"),
    state: z.enum(OUTCOME_STATES).optional().describe("What became of its records"),
    replay: z.string().optional(),
  })
  .meta({ id: "Snapshot" });

function view(snapshot: Snapshot): z.infer<typeof SnapshotView> {
  const { id, site, url, title, fetchedAt, origin, original, xtm, outcome } = snapshot;
  return {
    ...{ id, site, url, title, fetchedAt, origin: origin.kind, size: original?.size, sha256: original?.sha256 },
    ...(origin.kind === "upload" && { upload: origin.key }),
    ...(origin.kind === "run" && { run: origin.run }),
    ...(origin.kind === "crawl" && {
      crawl: origin.crawl,
      replay: url && replayPath({ site, id: origin.crawl }, addressKey(url)),
    }),
    forms: [...(original ? (["original"] as const) : []), ...(xtm ? (["xtm", "restored"] as const) : [])],
    state: outcome?.state,
  };
}

export const listSnapshots = operation({
  id: "listSnapshots",
  summary: "The snapshots of a URL or of a site, newest first",
  input: {
    ...paging(50, 200),
    url: HttpUrl.optional(),
    site: SiteName.optional(),
    from: Day.optional().describe("The first day of fetching"),
    to: Day.optional().describe("The last day of fetching"),
  },
  output: z.object({ snapshots: z.array(SnapshotView), cursor: Cursor }),
  async run(services, query) {
    const { items, cursor } = await search(services, query);
    return { snapshots: items.map(view), cursor };
  },
});

export const getSnapshot = operation({
  id: "getSnapshot",
  summary: "What is known of one archived page",
  input: { id: Id },
  output: SnapshotView,
  run: async (services, { id }) => view(await loadSnapshot(services, id)),
});

export const getSnapshotOriginal = operation({
  id: "getSnapshotOriginal",
  summary: "The page's bytes as they were received",
  input: { id: Id, unzip: z.boolean().optional().describe("Gives what a gzipped upload holds") },
  output: Content,
  async run(services, { id, unzip }) {
    const snapshot = await loadSnapshot(services, id);
    const { headers } = snapshot;
    const declared = /^[\w.+-]+\/[\w.+-]+(?:; ?charset=[\w-]+)?/i.exec(headers["content-type"] ?? "")?.[0];
    const body = await readOriginal(services, snapshot);
    if (body[0] !== 0x1f || body[1] !== 0x8b)
      return { body, mediaType: declared ?? "text/html", filename: `${id}.html` };
    const zipped = { body, mediaType: "application/gzip", filename: `${id}.html.gz` };
    // A damaged file is given as it is.
    const plain =
      unzip && (await promisify(gunzip)(body, { maxOutputLength: LIMITS.pageBytes }).catch(() => undefined));
    return plain ? { body: plain, mediaType: "text/html", filename: `${id}.html` } : zipped;
  },
});

export const getSnapshotAppearance = operation({
  id: "getSnapshotAppearance",
  summary: "A checksum of a crawled page together with its pictures, styles and frames",
  input: { id: Id },
  output: z.object({ checksum: z.string().optional().describe("Absent for a page that was kept without them") }),
  run: async (services, { id }) => ({ checksum: await appearanceOf(services, await loadSnapshot(services, id)) }),
});

export const getSnapshotMap = operation({
  id: "getSnapshotMap",
  summary: "The page as a topic map",
  input: { id: Id },
  output: z.discriminatedUnion("state", [Inline, Ready]),
  async run(services, { id }) {
    const snapshot = await loadSnapshot(services, id);
    const { xtm } = snapshot;
    if (!xtm || ((await services.objects.size(xtm)) ?? 0) <= MAX_INLINE_MAP_BYTES) {
      return { state: "inline" as const, body: await readXtm(services, snapshot), mediaType: XTM_TYPE };
    }
    const file = { filename: `${id}.xtm`, contentType: XTM_TYPE, contentEncoding: "gzip" };
    return { state: "ready" as const, url: await services.objects.downloadUrl(xtm, file) };
  },
});

export const restoreSnapshot = operation({
  id: "restoreSnapshot",
  summary: "The page rebuilt from its topic map, sandboxed",
  input: { id: Id, viewer: Viewer },
  output: Content,
  async run(services, { id, viewer }) {
    return { body: await restoredPage(services, await loadSnapshot(services, id), viewer), mediaType: HTML_TYPE };
  },
});

async function search(
  services: Services,
  { url, site, ...range }: SnapshotRange & { url?: string; site?: string },
): Promise<Paged<Snapshot>> {
  if (url) {
    // An upload is filed under its URL as it was given, and a fetched page under the normal form.
    const asGiven = await listUrlSnapshots(services.table, url, { limit: 1 });
    const filed = asGiven.items.length > 0 ? url : new URL(url).href.replace(/#.*/s, "");
    const found = await listUrlSnapshots(services.table, filed, range);
    return { ...found, items: found.items.filter((snapshot) => !site || snapshot.site === site) };
  }
  if (!site) throw new InvalidFieldError("url", "is needed, or else site");
  return listSiteSnapshots(services.table, (await loadSite(services, site)).name, "all", range);
}
