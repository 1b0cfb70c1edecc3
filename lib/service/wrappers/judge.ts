import type { Repair, Status, Verdict } from "../../engine/drift/index.ts";
import { TpgridError } from "../../engine/errors.ts";
import type { Row, Wrapper } from "../../engine/records/index.ts";
import { isRejected } from "../../store/layout.ts";
import type { Site } from "../../store/sites.ts";
import { ensureSnapshot, type Outcome, type Snapshot } from "../../store/snapshots.ts";
import type { RepairReport } from "../../store/wrappers.ts";
import type { OpenPage } from "../engine.ts";
import type { Services } from "../ports.ts";
import { localeOf, type ParsedExtraction, reliesOnTypes } from "../typed/tables.ts";
import { keepBaseline } from "./baselines.ts";
import { wrappersInUse, wrappersOf } from "./in-use.ts";
import { COLUMN_SETTINGS, differIn, LIST_SETTINGS, learnWrapper, relearnSite } from "./learn.ts";
import type { VerifiedPage } from "./tasks.ts";
import { markDrift } from "./transitions.ts";
import { addVersion, type Draft, isTooWide, isUnfilled, loadVersion, transition } from "./versions.ts";
import { widenItemWrapper } from "./widen.ts";

/** What a site's wrappers make of one page. */
export interface Judgement extends Omit<Outcome, "records"> {
  /** After a repair in passing, that of the wrapper which did not fit. */
  verdict?: Verdict;
  /** Present when the state is `extracted` or `empty`. */
  extraction?: ParsedExtraction;
  /** Where a condition picks the records, all of them: these tell a page from a repeat of another. */
  unfiltered?: Row[];
  /** From the wrapper that read the page: what a person should hear of, and the columns that it emptied. */
  notices?: string[];
  emptied?: string[];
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
const ROLLED_BACK = "A repair of this layout was rolled back, so the next one waits for approval.";
/** How many of the latest rejected versions a drifted page is held against. */
const REMEMBERED_REJECTIONS = 10;
const REASONS = { most: 10, longest: 500 };

/**
 * Verifies a page, creating or repairing the site's wrapper where it must, and raising drift where it cannot.
 * @param others More pages that do not fit, which make the repair of an item wrapper surer.
 */
export async function judgePage(
  services: Services,
  site: Site,
  snapshot: Snapshot,
  page: OpenPage,
  isArticle: boolean,
  others: OpenPage[] = [],
): Promise<Judgement> {
  const again = (changed: Site) => judgePage(services, changed, snapshot, page, isArticle, others);
  const judgement = await tryWrappers(services, site, page, { grows: true });
  if (judgement?.state === "extracted") {
    const widened = await widenItemWrapper(services, site, snapshot, page, judgement.notices);
    return widened ? again(widened) : judgement;
  }
  const pointedAt = site.settings.want ?? site.settings.within ?? site.settings.collection;
  // A job or a recipe reads like an article, and is an item all the same.
  if (isArticle && !site.settings.item && (judgement || pointedAt === undefined)) return ARTICLE;
  if (!judgement) return createFirstWrapper(services, site, snapshot, page, again);
  return judgement.state === "held"
    ? repairWrapper(services, site, snapshot, [page, ...others], judgement, again)
    : judgement;
}

/**
 * Undefined for a site with no wrapper in use.
 * @param grows Adds an accepted page to its wrapper's baseline, which is for new pages only. Else nothing changes.
 */
export async function tryWrappers(
  services: Services,
  site: Site,
  page: OpenPage,
  { grows = false } = {},
): Promise<Judgement | undefined> {
  const judgements: Judgement[] = [];
  for (const used of await wrappersInUse(services, site)) {
    const verified = await services.engine.run("verifyPage", used.wrapper, page, grows, localeOf(site.settings));
    await keepBaseline(services, site, used, verified.baseline);
    const judgement = judgementOf(verified, site, used.wrapper, used.version);
    if (judgement.state === "extracted") return judgement;
    judgements.push(judgement);
  }
  return judgements.toSorted((a, b) => PREFERENCE.indexOf(a.state) - PREFERENCE.indexOf(b.state))[0];
}

/** By default the wrapper is taken for the version that is about to be stored. */
export async function judgeWith(
  { engine }: Services,
  site: Site,
  wrapper: Wrapper,
  page: OpenPage,
  version = site.layout.latest + 1,
): Promise<Judgement> {
  const verified = await engine.run("verifyPage", wrapper, page, false, localeOf(site.settings));
  return judgementOf(verified, site, wrapper, version);
}

function judgementOf(
  { verdict, extraction, unfiltered }: VerifiedPage,
  { settings }: Site,
  { columns }: Wrapper,
  wrapper: number,
): Judgement {
  const state = STATE_OF[verdict.status];
  const judgement = { state, verdict, reasons: brief(verdict.reasons), wrapper };
  if (state === "empty") return { ...judgement, extraction: { columns: extraction.columns, records: [] } };
  if (state !== "extracted") return judgement;
  const emptied = verdict.columns.flatMap(({ name, health }) => (health === "emptied" ? name : []));
  // The site's status names the columns that no field fills. These have a rule that found nothing here.
  const fruitless = columns
    .filter(
      (column) => extraction.missing?.includes(column.name) && !isUnfilled(column) && !emptied.includes(column.name),
    )
    .map(({ name }) => `Column ${JSON.stringify(name)} has no value in any record of the page.`);
  const { warnings = [], doubts = [] } = extraction;
  const remarks = [...verdict.notices, ...fruitless, ...warnings, ...(reliesOnTypes(settings) ? doubts : [])];
  const notices = brief([...new Set(remarks)]);
  return { ...judgement, extraction, unfiltered, notices, emptied };
}

type Retry = (site: Site) => Promise<Judgement>;

async function createFirstWrapper(
  services: Services,
  site: Site,
  snapshot: Snapshot,
  page: OpenPage,
  again: Retry,
): Promise<Judgement> {
  let wrapper: Wrapper;
  try {
    wrapper = await learnWrapper(services, site, page, "list");
  } catch (error) {
    if (!(error instanceof TpgridError)) throw error;
    return { state: "failed", code: error.code, reasons: [error.message] };
  }
  const judgement = await judgeWith(services, site, wrapper, page);
  // A download that was cut off can still show a list.
  if (judgement.state === "blocked") return { ...judgement, wrapper: undefined };
  if (judgement.state !== "extracted") return { state: "failed", code: "no-collection", reasons: judgement.reasons };
  const added = await addVersion(services, site, { wrapper, origin: "learned", snapshot: snapshot.id, replaces: [] });
  if (!added.won) return again(added.site);
  const isOutdated = differIn([...LIST_SETTINGS, ...COLUMN_SETTINGS], site.settings, added.site.settings);
  return isOutdated && !added.site.settings.wrapper
    ? again(await relearnSite(services, added.site, "columns"))
    : judgement;
}

async function repairWrapper(
  services: Services,
  site: Site,
  snapshot: Snapshot,
  [page, ...others]: [OpenPage, ...OpenPage[]],
  drifted: Judgement,
  again: Retry,
): Promise<Judgement> {
  services.metrics.count("Drift");
  // The repair or the drift will name it.
  await ensureSnapshot(services.table, snapshot);
  const [current] = await wrappersOf(services, site, drifted.wrapper ?? 0);
  const isRefused = await fitsRejectedRepair(services, site, page);
  const attempt = await services.engine.run("repairWithOthers", current.wrapper, page, others);
  if (attempt.wrapper && !isTooWide(attempt.wrapper)) {
    const repaired = await judgeWith(services, site, attempt.wrapper, page);
    const unattended = site.settings.repair !== "review" && !isRefused;
    const proposed = !(unattended && attempt.confident && repaired.state === "extracted");
    if (!proposed || (await needsProposal(services, site, attempt))) {
      const report = repairReport(attempt, drifted.reasons);
      const draft: Draft = { wrapper: attempt.wrapper, origin: "repaired", snapshot: snapshot.id, replaces: [] };
      const facts = { basedOn: current.version, proposed, unattended: !proposed, repair: report };
      const added = await addVersion(services, site, { ...draft, ...facts });
      const isShelved = !proposed && !added.site.layout.active.includes(site.layout.latest + 1);
      if (!added.won || isShelved) return again(added.site);
      const notices = brief([...doubtsOf(attempt), ...(repaired.notices ?? [])]);
      if (!proposed) return { ...repaired, verdict: drifted.verdict, reasons: drifted.reasons, notices };
    }
  }
  const at = services.now().toISOString();
  const reasons = isRefused ? [...drifted.reasons, ROLLED_BACK] : drifted.reasons;
  const isStale = ({ layout }: Site) => layout.active.join() !== site.layout.active.join();
  const marked = await transition(services, site.name, (latest) =>
    isStale(latest) ? undefined : markDrift(latest, snapshot, reasons, at),
  );
  return isStale(marked) ? again(marked) : drifted;
}

/** Without the notices of lost columns, which the site's status names for as long as they stay lost. */
function doubtsOf({ notices, lost }: Repair): string[] {
  return notices.filter((notice) => !lost.some((column) => notice.includes(JSON.stringify(column))));
}

/** A repair that a person took back is not made again unasked. Those of other layouts are. */
async function fitsRejectedRepair(services: Services, site: Site, page: OpenPage): Promise<boolean> {
  for (const version of site.layout.rejected?.slice(-REMEMBERED_REJECTIONS) ?? []) {
    for (const { wrapper, source } of await wrappersOf(services, site, version)) {
      const isRepair =
        isRejected(site.layout, source) && (await loadVersion(services, site, source)).origin === "repaired";
      if (isRepair && (await services.engine.run("fits", wrapper, page))) return true;
    }
  }
  return false;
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
