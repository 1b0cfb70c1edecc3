import { type ListRequest, saysEnded } from "../../crawl/list.ts";
import type { RunPage } from "../../store/runs.ts";
import type { Site } from "../../store/sites.ts";
import type { KeptPage } from "../pages/keep.ts";
import type { Services } from "../ports.ts";
import { judgeAsAnswer } from "../wrappers/answers.ts";
import { type Judgement, tryWrappers } from "../wrappers/judge.ts";

/** The code of a page that was taken for the end of a template's pages, though it did not say so plainly. */
export const PAST_THE_END = "past-the-end";

const END: Judgement = { state: "empty", code: PAST_THE_END, reasons: ["The page lies past the end of the list."] };

/**
 * Judges a template's page that nothing linked to. Past a list's end, sites answer 200 with whatever they like:
 * nothing, a "not found", their frame without the list, or a redirect elsewhere. None of that is drift.
 * Undefined where the page needs the usual judgement.
 */
export async function judgeGuessedPage(
  services: Services,
  site: Site,
  { url, finalUrl }: RunPage,
  { page, refusal }: KeptPage,
): Promise<Judgement | undefined> {
  if (!page) return refusal?.code === "empty-page" ? END : undefined;
  const judgement = await tryWrappers(services, site, page, { grows: true });
  if (judgement?.state === "blocked")
    return saysEnded(judgement.reasons) || (await services.engine.run("saysNotFound", page)) ? END : judgement;
  if (judgement?.state !== "held") return judgement;
  if (judgement.verdict?.diff.records.after) return undefined;
  return finalUrl !== url || !(await services.engine.run("hasList", page)) ? END : undefined;
}

/**
 * Judges the answer to a request that we made up. One without the list's records raises no drift, as the request may
 * have been the wrong one. Undefined where the page needs the usual judgement.
 */
export async function judgeMadeUpPage(
  services: Services,
  site: Site,
  { label }: ListRequest,
  { page, refusal }: KeptPage,
): Promise<Judgement | undefined> {
  if (!page) return refusal?.code === "empty-page" ? END : undefined;
  const judgement = await tryWrappers(services, site, page);
  if (judgement?.state === "blocked" && label === "probed" && saysEnded(judgement.reasons)) return END;
  if (judgement?.state !== "held") return judgement;
  const adapted = await judgeAsAnswer(services, site, page);
  const hasOwnRecords = judgement.verdict?.columns.some(({ health }) => health === "ok");
  if (adapted || hasOwnRecords) return adapted;
  if (label === "probed" && !(await services.engine.run("hasList", page))) return END;
  return { state: "failed", code: "no-collection", reasons: ["The answer does not hold the list's records."] };
}

/** Judges a page that only an earlier run had a link to: either a wrapper reads it, or the list has ended. */
export async function judgeUnlinkedPage(services: Services, site: Site, { page }: KeptPage): Promise<Judgement> {
  const judgement = page && (await tryWrappers(services, site, page));
  return judgement?.state === "extracted" ? judgement : END;
}
