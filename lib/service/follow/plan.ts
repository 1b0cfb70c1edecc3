// Decides, for a slice of the list at a time, which links to fetch and which kept pages to read again.
import { downloadPlan, type When } from "../../crawl/follow-settings.ts";
import { checkLinkColumn, detailLink, type Link, linksOf } from "../../crawl/join.ts";
import { padded } from "../../crawl/request.ts";
import type { Row } from "../../engine/records/index.ts";
import { withoutTracking } from "../../engine/values/index.ts";
import { presentName } from "../../store/columns.ts";
import { stableId } from "../../store/keys.ts";
import type { WrapperState } from "../../store/layout.ts";
import { type Following, getLinks, type LinkEntry, type LinkKind, linkId } from "../../store/links.ts";
import type { Site } from "../../store/sites.ts";
import { type FollowContext, type LinkRequest, type ListTable, STEP } from "./context.ts";
import { daysSince, isWorn } from "./entries.ts";
import { joinDetails } from "./join.ts";
import { type Due, inLanes, placed, type ReadQueue } from "./queues.ts";

/** A link that has failed in this many runs in a row is from then on tried once a day. */
const EAGER_RETRIES = 3;

interface Slice extends ListTable {
  /** A request for a link of the record at an index. */
  request(link: Link, index: number, item?: number): LinkRequest;
  isFirst: boolean;
}

/** What a link needs: to be fetched, to have its kept page read, or both. */
interface Need {
  fetch?: LinkRequest["label"];
  read?: ReadQueue;
}

export function planDetails(context: FollowContext, state: Following, { layout }: Site): Promise<Partial<Following>> {
  const { settings, layout: list } = context.site;
  const { column: named = "", when = "new" } = settings.follow ?? {};
  const column = presentName(list, named);
  const ignored = (settings.ignore ?? []).map((name) => presentName(list, name));
  return planSlice(context, state, "reread", ({ url, columns, records, request, isFirst }) => {
    if (isFirst) checkLinkColumn(column, columns, records);
    const counted = columns.filter((name) => !ignored.includes(name));
    const requests = records.flatMap((record, index) => {
      const link = detailLink(record, column, url);
      return link ? { ...request(link, index), listed: digestOf(record, counted) } : [];
    });
    return enqueue(context, state, "details", requests, (entry, { listed }) => ({
      fetch: reasonToFetch(context, entry, when, listed !== entry.listed, layout),
      read: queueToRead(entry, layout),
    }));
  });
}

export function planFiles(context: FollowContext, state: Following): Promise<Partial<Following>> {
  const { services, site } = context;
  const { columns: named, when } = downloadPlan(site.settings.download);
  const wanted = named.map((name) => presentName(site.layout, name));
  return planSlice(context, state, "fetch-files", async (slice) => {
    const { columns, records } = await joinDetails(services, site, slice);
    // A detail page's column may be unknown for now, and hours of fetching should not be lost over its name.
    if (slice.isFirst && !site.settings.follow) for (const column of wanted) checkLinkColumn(column, columns, records);
    const requests = records.flatMap((record, index) =>
      wanted
        .flatMap((column) => linksOf(record, column, slice.url))
        .flatMap((link, item) => (link ? slice.request(link, index, item) : [])),
    );
    const unknown = slice.isFirst ? wanted.filter((column) => !columns.includes(column)) : [];
    const notices = unknown.map((column) => `The download setting names "${column}", which is not a column.`);
    const need = (entry: LinkEntry): Need => ({ fetch: reasonToFetch(context, entry, when) });
    return { ...(await enqueue(context, state, "files", requests, need)), notices: [...state.notices, ...notices] };
  });
}

async function planSlice(
  context: FollowContext,
  { planned: [page, start] }: Following,
  next: Following["stage"],
  plan: (slice: Slice) => Promise<Partial<Following>>,
): Promise<Partial<Following>> {
  const table = await context.table(page);
  if (!table) return { stage: next, planned: [0, 0] };
  const end = start + STEP.records;
  const changes = await plan({
    ...table,
    records: table.records.slice(start, end),
    isFirst: page === 0 && start === 0,
    request: (link, index, item = 0) => ({
      url: link.url,
      key: linkId(link),
      label: "new",
      position: "",
      order: `${padded(page, 7)}${padded(start + index, 7)}${padded(item, 5)}`,
      from: [table.number, table.url ?? ""],
    }),
  });
  return { ...changes, planned: end < table.records.length ? [page, end] : [page + 1, 0] };
}

/** Queues what the links need, once for each however many records share it. */
async function enqueue(
  { services, site, frontier }: FollowContext,
  state: Following,
  kind: LinkKind,
  requests: LinkRequest[],
  needOf: (entry: LinkEntry, request: LinkRequest) => Need,
): Promise<Partial<Following>> {
  const distinct = new Map<string, LinkRequest>();
  for (const request of requests) if (!distinct.has(request.key)) distinct.set(request.key, request);
  const entries = await getLinks(services.table, site.name, kind, [...distinct.keys()]);
  const mark = { claim: 0, step: state.step };
  const claims = [...distinct.values()].flatMap((request) => {
    const entry = entries.get(request.key);
    const { fetch, read }: Need = entry ? needOf(entry, request) : { fetch: "new" };
    return fetch || read ? { key: `${kind}/${request.key}`, mark, request, fetch, read, askedAt: entry?.askedAt } : [];
  });
  const news = await frontier.news(claims);
  const due = news.flatMap(({ request, fetch, askedAt }): Due[] =>
    fetch ? [[{ ...request, label: fetch }, askedAt]] : [],
  );
  const { requests: toFetch, changes } = inLanes(state, kind, due);
  await frontier.add([...toFetch, ...news.flatMap(({ request, read }) => (read ? placed(read, request) : []))], news);
  return changes;
}

function reasonToFetch(
  { services, run }: FollowContext,
  entry: LinkEntry,
  when: When,
  hasChanged = false,
  layout?: WrapperState,
): Need["fetch"] {
  const { trouble, failures = 0, askedAt } = entry;
  if (entry.run === run.id) return undefined;
  const isAskedFor = when === "always" || (when === "changed" && hasChanged);
  if (!trouble) return isAskedFor || isWorn(services, entry) ? "refresh" : undefined;
  // A page that waits for a wrapper is kept, so there is no hurry unless its drift has passed.
  const hasPassed = trouble.state === "held" && !layout?.drift && trouble.under === layout?.active[0];
  const isEager = trouble.under === undefined ? failures < EAGER_RETRIES : hasPassed;
  return isAskedFor || isEager || Math.abs(daysSince(services, askedAt)) > 0.9 ? "retry" : undefined;
}

function queueToRead({ page, details, trouble }: LinkEntry, { active }: WrapperState): ReadQueue | undefined {
  if (page && active.length === 0) return "read";
  if (page?.unread && trouble?.under !== active[0]) return "read";
  return details && !active.includes(details.wrapper) ? "reread" : undefined;
}

/** Of the values alone, so that renaming or moving a column changes no record. */
function digestOf(record: Row, columns: string[]): string {
  const steady = (_: string, value: unknown): unknown =>
    typeof value === "string" && /^https?:\/\//.test(value) ? withoutTracking(value) : value;
  return stableId(...columns.flatMap((name) => (record[name] ? JSON.stringify(record[name], steady) : [])).sort());
}
