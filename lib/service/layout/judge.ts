import type { Repair, Status, Verdict } from "../../engine/drift/index.ts";
import { TpgridError } from "../../engine/errors.ts";
import type { Extraction, Wrapper } from "../../engine/records/index.ts";
import type { Site } from "../../store/sites.ts";
import type { Outcome, Snapshot } from "../../store/snapshots.ts";
import type { RepairReport } from "../../store/wrappers.ts";
import type { OpenPage } from "../engine.ts";
import type { Services } from "../ports.ts";
import { markDrift } from "./transitions.ts";
import { activeVersions, addVersion, checkWidth, type Draft, isTooWide, loadVersion, transition } from "./versions.ts";

/** What a site's wrappers make of one page. */
export interface Judgement extends Omit<Outcome, "records"> {
  verdict?: Verdict;
  /** Present when the state is `extracted` or `empty`. */
  extraction?: Extraction;
}

const STATE_OF: Record<Status, Outcome["state"]> = {
  unchanged: "extracted",
  cosmetic: "extracted",
  empty: "empty",
  blocked: "blocked",
  drifted: "held",
};

/** Where no wrapper fits, the most harmless reading wins. */
const PREFERENCE: Outcome["state"][] = ["extracted", "blocked", "empty", "held"];

const ARTICLE: Judgement = { state: "article", reasons: ["The page is an article, not a list of records."] };
const REASONS = { most: 10, longest: 500 };

/** Verifies a page, creating or repairing the site's wrapper where it must, and raising drift where it cannot. */
export async function judgePage(
  services: Services,
  site: Site,
  snapshot: Snapshot,
  page: OpenPage,
  isArticle: boolean,
): Promise<Judgement> {
  const again = (changed: Site) => judgePage(services, changed, snapshot, page, isArticle);
  const judgement = await tryWrappers(services, site, page);
  if (judgement?.state === "extracted") return judgement;
  const pointedAt = site.settings.want ?? site.settings.within ?? site.settings.collection;
  if (isArticle && (judgement || pointedAt === undefined)) return ARTICLE;
  if (!judgement) return createFirstWrapper(services, site, snapshot, page, again);
  return judgement.state === "held" ? repairWrapper(services, site, snapshot, page, judgement, again) : judgement;
}

/** Changes nothing. Undefined for a site with no wrapper in use. */
export async function tryWrappers(services: Services, site: Site, page: OpenPage): Promise<Judgement | undefined> {
  const judgements: Judgement[] = [];
  for (const { wrapper, version } of await activeVersions(services, site)) {
    const judgement = await judge(services, wrapper, version, page);
    if (judgement.state === "extracted") return judgement;
    judgements.push(judgement);
  }
  return judgements.toSorted((a, b) => PREFERENCE.indexOf(a.state) - PREFERENCE.indexOf(b.state))[0];
}

async function judge({ engine }: Services, wrapper: Wrapper, version: number, page: OpenPage): Promise<Judgement> {
  const { verdict, extraction } = await engine.run("verifyAndExtract", wrapper, page);
  const state = STATE_OF[verdict.status];
  const judgement = { state, verdict, reasons: brief(verdict.reasons), wrapper: version };
  if (state === "empty") return { ...judgement, extraction: { columns: extraction.columns, records: [] } };
  return state === "extracted" ? { ...judgement, extraction } : judgement;
}

type Retry = (site: Site) => Promise<Judgement>;

async function createFirstWrapper(
  services: Services,
  site: Site,
  snapshot: Snapshot,
  page: OpenPage,
  again: Retry,
): Promise<Judgement> {
  const { collection, want, within } = site.settings;
  let wrapper: Wrapper;
  try {
    wrapper = await services.engine.run("learn", page, { collection, want, within });
    checkWidth(wrapper);
  } catch (error) {
    if (!(error instanceof TpgridError)) throw error;
    return { state: "failed", code: error.code, reasons: [error.message] };
  }
  const judgement = await judge(services, wrapper, site.layout.latest + 1, page);
  // A download that was cut off can still show a list.
  if (judgement.state === "blocked") return { ...judgement, wrapper: undefined };
  if (judgement.state !== "extracted") return { state: "failed", code: "no-collection", reasons: judgement.reasons };
  const added = await addVersion(services, site, { wrapper, origin: "learned", snapshot: snapshot.id, replaces: [] });
  return added.won ? judgement : again(added.site);
}

async function repairWrapper(
  services: Services,
  site: Site,
  snapshot: Snapshot,
  page: OpenPage,
  drifted: Judgement,
  again: Retry,
): Promise<Judgement> {
  services.metrics.count("Drift");
  const current = await loadVersion(services, site, drifted.wrapper ?? 0);
  const attempt = await services.engine.run("repair", current.wrapper, page);
  if (attempt.wrapper && !isTooWide(attempt.wrapper)) {
    const repaired = await judge(services, attempt.wrapper, site.layout.latest + 1, page);
    const unattended = site.settings.repair !== "review" && !site.layout.reviewRepairs;
    const proposed = !(unattended && attempt.confident && repaired.state === "extracted");
    if (!proposed || (await needsProposal(services, site, attempt))) {
      const report = repairReport(attempt, drifted.reasons);
      const draft: Draft = { wrapper: attempt.wrapper, origin: "repaired", snapshot: snapshot.id, replaces: [] };
      const facts = { basedOn: current.version, proposed, unattended: !proposed, repair: report };
      const added = await addVersion(services, site, { ...draft, ...facts });
      const isShelved = !proposed && !added.site.layout.active.includes(site.layout.latest + 1);
      if (!added.won || isShelved) return again(added.site);
      if (!proposed) return { ...repaired, verdict: drifted.verdict, reasons: drifted.reasons };
    }
  }
  const at = services.now().toISOString();
  const isStale = ({ layout }: Site) => layout.active.join() !== site.layout.active.join();
  const marked = await transition(services, site.name, (latest) =>
    isStale(latest) ? undefined : markDrift(latest, snapshot, drifted.reasons, at),
  );
  return isStale(marked) ? again(marked) : drifted;
}

/** One proposal serves a whole drift, unless a later page allows a confident one in place of a doubtful one. */
async function needsProposal(services: Services, site: Site, attempt: Repair): Promise<boolean> {
  const { proposal } = site.layout;
  if (proposal === undefined) return true;
  return attempt.confident && !(await loadVersion(services, site, proposal)).repair?.confident;
}

export function repairReport({ confident, kept, added, lost }: Repair, reasons: string[]): RepairReport {
  return { reasons: brief(reasons), confident, kept, added, lost };
}

/** Reasons quote the page, and go into table items and announcements. */
function brief(reasons: string[]): string[] {
  return reasons.slice(0, REASONS.most).map((reason) => reason.slice(0, REASONS.longest).replace(/\p{Cs}/gu, ""));
}
