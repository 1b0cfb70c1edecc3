import type { Run, Site } from "../../api/types.ts";
import { isObject } from "../../engine/json.ts";
import { cellText } from "../../format/cell.ts";
import { toJson } from "../../format/jsonl.ts";
import { toTable } from "../../format/table.ts";
import { describeCounts } from "../../service/changes/compare.ts";
import { endpointLabel } from "../../service/sites/endpoints.ts";
import { withoutFacts } from "../../service/sites/settings.ts";
import { counted, safeLines } from "../views/words.ts";

const minute = (time: string | undefined): string | undefined => time && `${time.slice(0, 16).replace("T", " ")}Z`;

const recordCount = ({ records, moreRecords }: Site["status"]): number | string | undefined =>
  moreRecords ? `${records}+` : records;

function tableOf(rows: Record<string, unknown>[], width: number | undefined): string {
  return toTable(Object.keys(rows[0] ?? {}), rows, width);
}

export function sitesTable(sites: Site[], width: number | undefined): string {
  const rows = sites.map(({ name, schedule, url, status }) => ({
    site: name,
    health: status.health,
    records: recordCount(status),
    "last run": minute(status.lastRun?.finishedAt),
    "next run": minute(status.nextRunAt),
    schedule,
    url,
    notices: status.notices.length || undefined,
  }));
  return tableOf(rows, width);
}

export function siteReport(site: Site, runs: Run[], api: string, width: number | undefined): string {
  const { health, notices, columns, key, nextRunAt, lastRun, drift, proposal, feedPath, details } = site.status;
  const facts = Object.entries({
    site: site.declared ? `${site.name} (declared in the stack, read-only)` : site.name,
    ...withoutFacts(site),
    schema: isObject(site.schema) ? toJson(site.schema) : site.schema,
    wrapper: site.wrapper && `given, with ${counted(site.wrapper.columns.length, "column")}`,
    notify: site.notify?.map((each) => endpointLabel(each) + (each.where ? ` where ${each.where}` : "")),
    follow: site.follow && toJson(site.follow),
    download: isObject(site.download) ? toJson(site.download) : site.download,
    health,
    "last failure": lastRun?.error?.message,
    drift: drift?.reasons.join(" "),
    proposal: proposal && `wrapper version ${proposal} waits for approval`,
    "detail drift": details?.drift?.reasons.join(" "),
    "detail repair": details?.proposal && `wrapper version ${details.proposal} waits for approval`,
    records: recordCount(site.status),
    columns: columns.join(", "),
    "compared by": key && (key.join(", ") || "the whole record"),
    "next run": minute(nextRunAt),
    feed: feedPath && api + feedPath,
  }).flatMap(([label, value]) => (cellText(value) ? `${label.padEnd(14)}${cellText(value)}` : []));
  const history = runs.map(({ id, state, verdict, pages, records, changes, error }) => ({
    ...{ run: id, state, verdict, pages, records },
    outcome: error?.message ?? (changes && describeCounts(changes)),
  }));
  return (
    safeLines([...facts, ...notices.map((notice) => `${"notice".padEnd(14)}${notice}`)]) +
    (runs.length > 0 ? `\n${tableOf(history, width)}` : "")
  );
}

/** One line on where a run is, or how it ended. */
export function runLine(run: Run): string {
  const { site, state, repaired, pages, records, changes, error, waitsUntil, details, files } = run;
  const links = Object.entries({ "detail page": details, file: files }).flatMap(([noun, tally]) =>
    tally?.due ? `, ${tally.fetched} of ${counted(tally.due, noun)}` : [],
  );
  const amounts = `${counted(records, "record")} from ${counted(pages, "page")}${links.join("")}`;
  if (state === "queued") return `${site}: waiting to start.`;
  if (state === "running")
    return `${site}: ${amounts} so far${waitsUntil ? `; the host asks for a pause until ${waitsUntil}` : ""}.`;
  if (state === "failed") return `${site}: the run failed. ${error?.message}`;
  const repair = repaired ? " The layout drifted, and was repaired." : "";
  return `${site}: ${amounts}${changes ? `, ${describeCounts(changes)}` : ""}.${repair}`;
}
