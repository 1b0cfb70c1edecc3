import * as z from "zod";
import { RUN_CUTS, RUN_STATES, RUN_VERDICTS, type Run, type RunPage } from "../../../store/runs.ts";
import { OUTCOME_STATES } from "../../../store/snapshots.ts";
import { Texts } from "./common.ts";

const Links = z
  .object({
    due: z.number().describe("The requests that the run set out to make"),
    fetched: z.number().describe("Those that it is done with"),
    failed: z.number().optional().describe("Once it has ended, the records' links in each state"),
    gone: z.number().optional(),
    held: z.number().optional(),
    pending: z.number().optional(),
  })
  .meta({ id: "RunLinks" });

export const RunView = z
  .object({
    id: z.string(),
    site: z.string(),
    state: z.enum(RUN_STATES),
    trigger: z.enum(["schedule", "manual"]),
    createdAt: z.string(),
    startedAt: z.string().optional(),
    finishedAt: z.string().optional(),
    durationMs: z.number().optional(),
    waitsUntil: z.string().optional().describe("When it goes on, after a pause for its host"),
    verdict: z.enum(RUN_VERDICTS).optional().describe("Its first page's, unless a later one drifted or was blocked"),
    reasons: Texts,
    notices: Texts.optional().describe("What held nothing back, such as an emptied column or a new field"),
    repaired: z.boolean().optional().describe("Whether it met a drift that was repaired"),
    error: z.object({ code: z.string(), message: z.string() }).optional().describe("The cause of a failure"),
    pages: z.number(),
    records: z.number(),
    details: Links.optional().describe("Its detail pages"),
    files: Links.optional(),
    complete: z.boolean().optional().describe("Whether it reached the real end of every list"),
    cut: z
      .enum(RUN_CUTS)
      .optional()
      .describe(
        "What kept it from a list's end: maxPages, a lost next link, more that no request reaches, a page that failed, or the browser's stop",
      ),
    published: z.boolean().optional().describe("Whether its records became the site's"),
    repeats: z.string().optional().describe("The run whose pages it found unchanged, and whose snapshots it shares"),
    held: z.boolean().optional().describe("Whether drift held it back"),
    changes: z.object({ added: z.number(), changed: z.number(), removed: z.number() }).optional(),
  })
  .meta({ id: "Run" });
export type RunView = z.infer<typeof RunView>;

export const RunPageView = z.object({
  number: z.number(),
  url: z.string(),
  status: z.number(),
  snapshot: z.string().optional(),
  state: z.enum(OUTCOME_STATES).optional(),
  verdict: z.enum(RUN_VERDICTS).optional(),
  records: z.number().optional(),
});

export function runView(run: Run, now: Date): RunView {
  const { id, site, state, trigger, createdAt, startedAt, pages, records, notBefore = 0, result } = run;
  const { details, files } = run.progress?.following ?? {};
  const view = { id, site, state, trigger, createdAt, startedAt, pages, records, details, files, reasons: [] };
  if (result?.state !== state) {
    return { ...view, waitsUntil: notBefore > now.getTime() ? new Date(notBefore).toISOString() : undefined };
  }
  const { finishedAt, verdict, reasons, notices, repaired, error, complete, cut, published, changes, heldUnder } =
    result;
  const durationMs = Date.parse(finishedAt) - Date.parse(startedAt ?? createdAt);
  return {
    ...view,
    finishedAt,
    durationMs,
    verdict,
    reasons,
    notices,
    repaired: repaired !== undefined,
    error,
    complete,
    cut,
    published,
    repeats: result.repeats?.run,
    held: heldUnder !== undefined,
    changes,
  };
}

export function runPageView({ number, url, status, snapshot, reading }: RunPage): z.infer<typeof RunPageView> {
  return { number, url, status, snapshot, state: reading?.state, verdict: reading?.verdict, records: reading?.records };
}
