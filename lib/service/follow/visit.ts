// Fetches one link and keeps what comes. Its entry is written last, and tells a repeated step that it is done.
import { linkedFile } from "../../archive/linked-file.ts";
import { goneReason, isRefusal, stopsEveryFetch } from "../../crawl/answers.ts";
import { downloadPlan } from "../../crawl/follow-settings.ts";
import { TpgridError } from "../../engine/errors.ts";
import { expectOk, FetchError, type Fetched, validatorsOf } from "../../fetch/index.ts";
import { sha256, stableId } from "../../store/keys.ts";
import { fileKey, getLink, type LinkEntry, type LinkKind } from "../../store/links.ts";
import { detailsOf } from "../../store/sites.ts";
import { keepOriginal } from "../pages/keep.ts";
import type { FollowContext, LinkRequest } from "./context.ts";
import { isWorn, saveEntry, troubled, untroubled } from "./entries.ts";
import { placed } from "./queues.ts";

interface Visit {
  /** Of a file that was downloaded. */
  bytes?: number;
  /** A failure that may pass. Nothing has been noted of it. */
  error?: FetchError;
  /** Whether the host turned this client away. */
  isRefused?: boolean;
}

export async function visit(context: FollowContext, kind: LinkKind, request: LinkRequest): Promise<Visit> {
  const known = await entryOf(context, kind, request);
  let entry = known?.run === context.run.id ? known : undefined;
  let isRefused = false;
  if (!entry) {
    const asked = stamped(context, request, known);
    try {
      entry = await (kind === "details" ? fetchPage : fetchFile)(context, request, asked);
    } catch (error) {
      if (!(error instanceof FetchError || isNoFile(error)) || stopsEveryFetch(error)) throw error;
      if (error instanceof FetchError && error.passing) return { error };
      isRefused = error instanceof FetchError && isRefusal(error);
      entry = troubled(asked, "failed", error.message);
    }
    await saveEntry(context, kind, request, entry);
  }
  if (entry.page?.unread) await context.frontier.add([placed("read", request)]);
  return { isRefused, bytes: entry.keptAt === entry.askedAt ? entry.file?.size : 0 };
}

/** Notes a failure that has not passed in this run. */
export async function giveUp(
  context: FollowContext,
  kind: LinkKind,
  request: LinkRequest,
  reason: string,
): Promise<void> {
  const known = await entryOf(context, kind, request);
  if (known?.run === context.run.id) return;
  await saveEntry(context, kind, request, troubled(stamped(context, request, known), "failed", reason));
}

function entryOf({ services, site }: FollowContext, kind: LinkKind, { key }: LinkRequest) {
  return getLink(services.table, { site: site.name, kind, id: key });
}

function stamped({ services, run }: FollowContext, { listed }: LinkRequest, entry: LinkEntry | undefined): LinkEntry {
  return { ...entry, run: run.id, askedAt: services.now().toISOString(), listed };
}

function isNoFile(error: unknown): error is TpgridError {
  return error instanceof TpgridError && error.code === "not-a-file";
}

async function fetchPage(context: FollowContext, request: LinkRequest, entry: LinkEntry): Promise<LinkEntry> {
  const { services, site, run } = context;
  const kept = isWorn(services, entry) ? undefined : entry.page;
  const fetched = await context.fetch({ url: request.url }, { expects: "page", validators: kept && entry.validators });
  const gone = goneReason(request.url, fetched, request.from[1]);
  if (gone) return troubled(entry, "gone", gone);
  const { url, body, headers, fetchedAt } = fetched;
  // What a wrapper made of the page stands until it has read the page again.
  const trouble = entry.trouble?.under === undefined ? undefined : entry.trouble;
  if (kept && (fetched.status === 304 || sha256(expectOk(fetched).body) === kept.sha256)) {
    const details = entry.details?.snapshot === kept.snapshot ? { ...entry.details, fetchedAt } : entry.details;
    const same = { ...entry, ...revalidated(fetched), page: { ...kept, fetchedAt }, details };
    return kept.unread ? { ...same, trouble } : untroubled(same);
  }
  expectOk(fetched);
  const snapshot = await keepOriginal(services, {
    // A step that is done again may get other bytes, which must not pass for these.
    id: stableId(site.name, run.id, request.key, sha256(body)),
    site: detailsOf(site.name),
    origin: { kind: "run", run: run.id, page: request.from[0] },
    ...{ bytes: body, url, headers, fetchedAt },
    encoding: site.settings.encoding,
  });
  const page = { snapshot: snapshot.id, sha256: sha256(body), url, fetchedAt, unread: true };
  return { ...entry, ...revalidated(fetched), trouble, page, keptAt: entry.askedAt };
}

async function fetchFile(context: FollowContext, { url }: LinkRequest, entry: LinkEntry): Promise<LinkEntry> {
  const { services, site } = context;
  const validators = entry.file && !isWorn(services, entry) ? entry.validators : undefined;
  const { maxFileBytes } = downloadPlan(site.settings.download);
  const fetched = await context.fetch({ url }, { expects: "file", validators, accept: "*/*", maxBytes: maxFileBytes });
  const gone = goneReason(url, fetched);
  if (gone) return troubled(entry, "gone", gone);
  if (validators && fetched.status === 304) return untroubled(entry);
  const file = linkedFile(url, expectOk(fetched));
  // Written even if that content is there already, since the write renews its time to live.
  await services.objects.put(fileKey(site.name, file.sha256), fetched.body, {
    contentType: "application/octet-stream",
  });
  return { ...untroubled(entry), ...revalidated(fetched), file, keptAt: entry.askedAt };
}

function revalidated(fetched: Fetched): Pick<LinkEntry, "validators"> {
  return fetched.status === 304 ? {} : { validators: validatorsOf(fetched) };
}
