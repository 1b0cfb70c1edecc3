import { BLOCKING_STATUSES } from "../../crawl/answers.ts";
import { isMadeUp, trailOf } from "../../crawl/list.ts";
import { outgrows, outlineOf } from "../../crawl/outline.ts";
import { sha256 } from "../../store/keys.ts";
import { type PageReading, type Run, type RunPage, refOf } from "../../store/runs.ts";
import type { Site } from "../../store/sites.ts";
import { type KeptPage, recordOutcome } from "../pages/keep.ts";
import type { Services } from "../ports.ts";
import { asText } from "../typed/annex.ts";
import { judgeAsAnswer } from "../wrappers/answers.ts";
import { type Judgement, judgePage, tryWrappers } from "../wrappers/judge.ts";
import { wayOn } from "./further.ts";
import type { RunNotes } from "./notes.ts";
import { judgeGuessedPage, judgeMadeUpPage, judgeUnlinkedPage } from "./past-the-end.ts";
import type { RunRequest } from "./starts.ts";
import { isLasting, termsOf } from "./unchanged.ts";

const KEPT_FOR_LATER: Judgement = { state: "held", reasons: ["An earlier page of its run drifted."] };

interface Subject {
  site: Site;
  run: Run;
  page: RunPage;
  kept: KeptPage;
  request: RunRequest;
  keepOnly: boolean;
}

export function isSuccess(status: number): boolean {
  return (status >= 200 && status < 300) || status === 304;
}

/** Tells a reading from those that the run made of the same page before. */
export function stampOf({ pass, progress }: Run): Pick<PageReading, "pass" | "lap"> {
  return { pass, lap: progress?.lap ?? 0 };
}

/** Judges a kept page of a run, and sets its records aside until the run is complete. */
export async function readPage(services: Services, subject: Subject, notes: RunNotes): Promise<PageReading> {
  const { site, run, page, kept, request } = subject;
  const judgement = await judge(services, subject);
  const { state, code, reasons, wrapper, verdict, extraction, unfiltered, notices, emptied } = judgement;
  const { columns = [], records = [], types, locale } = extraction ?? {};
  const json = JSON.stringify({ columns, records, types, locale });
  if (state !== "extracted") await recordOutcome(services, kept.snapshot, judgement);
  const all = unfiltered ?? records.map(asText);
  const isCumulative = outgrows(all, request.before);
  const trail = trailOf(request, isCumulative, site.settings.next);
  const way = kept.page && (await wayOn(services, site, refOf(run), trail, kept.page, judgement));
  const terms = isLasting(judgement, way ?? {}) ? termsOf(services, site, run, request, page) : undefined;
  return {
    ...stampOf(run),
    state,
    code,
    reasons,
    notices,
    emptied,
    wrapper,
    verdict: verdict?.status ?? (state === "blocked" ? "blocked" : undefined),
    under: site.layout.active[0] ?? 0,
    ...way,
    outline: outlineOf(all),
    ...(isCumulative && { isCumulative }),
    records: records.length,
    digest: (extraction
      ? sha256(JSON.stringify(unfiltered ?? { columns, records: all }))
      : (kept.snapshot.original?.sha256 ?? "")
    ).slice(0, 24),
    bytes: Buffer.byteLength(json),
    notes: extraction && notes.putTable(page.number, json),
    lasts: terms === undefined ? undefined : { terms, since: services.now().getTime() },
  };
}

async function judge(services: Services, subject: Subject): Promise<Judgement> {
  const { site, run, page, kept, request, keepOnly } = subject;
  const { label } = request;
  const { status, finalUrl } = page;
  // An error page is kept as evidence, but nothing is learned from it.
  if (!isSuccess(status)) {
    const state = BLOCKING_STATUSES.has(status) ? "blocked" : "failed";
    return { state, code: "http-status", reasons: [`${finalUrl} answered with HTTP ${status}.`] };
  }
  if (keepOnly) return KEPT_FOR_LATER;
  if (label === "unlinked") return judgeUnlinkedPage(services, site, kept);
  const guess = label === "guessed" ? await judgeGuessedPage(services, site, page, kept) : undefined;
  if (guess) return guess;
  const answer = isMadeUp(request) ? await judgeMadeUpPage(services, site, request, kept) : undefined;
  if (answer) return answer;
  if (!kept.page) {
    const { code, message = "" } = kept.refusal ?? {};
    return { state: code === "empty-page" ? "blocked" : "failed", code, reasons: [message] };
  }
  const isJson = label === "linked" && /json/i.test(kept.snapshot.headers["content-type"] ?? "");
  const adapted = isJson ? await judgeAsAnswer(services, site, kept.page) : undefined;
  if (adapted) return adapted;
  // Only a site's latest run speaks for its layout today: an older one raises no drift and makes no repair.
  // Nor does a page that stands in for today's.
  const isSuperseded = (run.pass > 0 && run.id < (site.runs.last?.id ?? "")) || request.skipped !== undefined;
  const quiet = isSuperseded ? await tryWrappers(services, site, kept.page) : undefined;
  // Whoever registers a page says that it is a list, so it is never let off as an article.
  return quiet ?? judgePage(services, site, kept.snapshot, kept.page, false);
}
