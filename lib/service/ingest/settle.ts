import type { Site } from "../../store/sites.ts";
import { awaitsWrapper, type Outcome, type Snapshot } from "../../store/snapshots.ts";
import { flushOutbox } from "../announce.ts";
import { type KeptPage, recordOutcome } from "../pages/keep.ts";
import type { Services } from "../ports.ts";
import { publishRecords, withdrawRecords } from "../records/publish.ts";
import { relearnIfAsked } from "../sites/manage.ts";
import { judgePage, tryWrappers } from "../wrappers/judge.ts";
import { noteFit } from "../wrappers/recover.ts";
import { noteNotices } from "../wrappers/transitions.ts";
import { loadSite, transition } from "../wrappers/versions.ts";
import { isArticle, isProse } from "./is-article.ts";

export const GAVE_UP_CODE = "gave-up";

/** Takes a kept upload to its outcome: records, or the reason why it has none. The outcome is written last. */
export async function settleUpload(services: Services, given: Site, kept: KeptPage): Promise<Outcome> {
  const { snapshot, page, analysis, refusal } = kept;
  await flushOutbox(services, given);
  const site = await relearnIfAsked(services, given);
  if (!page) {
    const outcome: Outcome = { state: "failed", code: refusal?.code, reasons: refusal ? [refusal.message] : [] };
    await recordOutcome(services, snapshot, outcome);
    return outcome;
  }
  const quiet = isBygone(site, snapshot) ? await tryWrappers(services, site, page) : undefined;
  if (snapshot.outcome && quiet && quiet.state !== "extracted") return snapshot.outcome;
  const isStory = async (): Promise<boolean> =>
    analysis !== undefined && (await isArticle(services.engine, page, analysis));
  const judgement = quiet ?? (await judgePage(services, site, snapshot, page, await isStory()));
  const { extraction, verdict, notices, state, code, reasons, wrapper } = judgement;
  const outcome: Outcome =
    code === "no-collection" && analysis && isProse(analysis) && !asksForList(site)
      ? { state: "article", reasons: ["The page has no list of records. Its text was read and kept."] }
      : { state, code, reasons, wrapper };
  if (extraction) {
    if (state === "extracted" && verdict?.status !== "drifted") await noteFit(services, site, snapshot);
    if (notices && !snapshot.outcome && noteNotices(site, notices)) {
      await transition(services, site.name, (now) => noteNotices(now, notices));
    }
    await publishRecords(services, snapshot, { ...extraction, wrapper, reasons, emptied: judgement.emptied }, site);
    return { ...outcome, records: extraction.records.length };
  }
  // It may have records from a version that has been rejected since, if only from a try that broke off.
  if (site.layout.rejected?.length) await withdrawRecords(services, snapshot);
  const judged = await recordOutcome(services, snapshot, outcome);
  if (!awaitsWrapper(outcome)) return outcome;
  // A wrapper that came into use while this page was being judged has released the waiting pages without it.
  const latest = await loadSite(services, site.name);
  const hasChanged = latest.layout.active.join() !== site.layout.active.join();
  return hasChanged ? settleUpload(services, latest, { ...kept, snapshot: judged }) : outcome;
}

function asksForList({ settings: { item, schema, collection, want, within } }: Site): boolean {
  return item === true || (schema ?? collection ?? want ?? within) !== undefined;
}

/** A page whose case was closed gives its records if a wrapper fits it now, and is no sign of drift if none does. */
function isBygone({ layout }: Site, { outcome, fetchedAt }: Snapshot): boolean {
  if (!outcome || outcome.state === "extracted" || outcome.code === GAVE_UP_CODE) return false;
  return outcome.state !== "held" || fetchedAt <= (layout.straysUpTo ?? "");
}
