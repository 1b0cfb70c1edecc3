// Every way in which a site's layout state changes. Each is pure and idempotent, as `changeSite` needs, and adds
// its announcement to the outbox in the same write.
import type { Announcement } from "../../store/announcements.ts";
import { stableId } from "../../store/keys.ts";
import type { Drift, SiteLayout } from "../../store/layout.ts";
import type { Site } from "../../store/sites.ts";
import type { WrapperVersion } from "../../store/wrappers.ts";

/** How many layouts a site may serve by turns. */
const MAX_ACTIVE = 6;
/** Work in flight can hold only recent versions. */
const MAX_REJECTED = 50;

/** A site that drifts again soon after recovering serves two layouts by turns: one fitting page proves nothing. */
const RELAPSE = { withinMs: 7 * 86_400_000, fitsToRecover: 10 };

/** A page, or a whole run, and when it was fetched. */
export interface Observation {
  id: string;
  fetchedAt: string;
}

type News = Pick<Announcement, "type" | "at" | "summary" | "detail">;

function withLayout(site: Site, changes: Partial<SiteLayout>, news?: News): Site {
  const layout = { ...site.layout, ...changes };
  if (!news) return { ...site, layout };
  layout.changes += 1;
  const id = stableId(site.name, site.createdAt, "layout", layout.changes);
  return { ...site, layout, outbox: [...site.outbox, { id, site: site.name, ...news }] };
}

/** Takes account of the next stored version. */
export function adoptVersion(site: Site, added: WrapperVersion): Site | undefined {
  if (site.layout.latest >= added.version) return undefined;
  const latest = added.version;
  if (added.proposed) return withLayout(site, { latest, proposal: latest });
  // A rollback came while this repair was being made.
  if (added.unattended && site.layout.reviewRepairs) return withLayout(site, { latest });
  const reviewRepairs = added.origin === "repaired" ? undefined : site.layout.reviewRepairs;
  return activate(withLayout(site, { latest, reviewRepairs }), added, added.createdAt);
}

/** Approves a later version, or rolls back to an earlier one, and to the `companions` that served beside it. */
export function chooseVersion(site: Site, chosen: WrapperVersion, companions: number[], at: string): Site | undefined {
  const { active, drift } = site.layout;
  const [current = 0] = active;
  if (chosen.version === current) return undefined;
  if (chosen.version > current) return activate(withLayout(site, { reviewRepairs: undefined }), chosen, at);
  const earlier = new Set([...active, ...companions].filter((version) => version < chosen.version));
  const rejected = rejectedAfter(site.layout, chosen.version).filter((version) => !earlier.has(version));
  const changes = { active: [chosen.version, ...earlier], columns: chosen.columns, reviewRepairs: true, rejected };
  // The rejected version may be what made pages drift. If it was not, the held pages raise the drift again.
  return withLayout(site, { ...changes, proposal: undefined, drift: undefined }, drift && repairNews(site, chosen, at));
}

function rejectedAfter({ latest, rejected = [] }: SiteLayout, version: number): number[] {
  const later = Array.from({ length: latest - version }, (_, at) => version + at + 1);
  return [...rejected.filter((each) => each < version), ...later].slice(-MAX_REJECTED);
}

function activate(site: Site, chosen: WrapperVersion, at: string): Site {
  const others = site.layout.active.filter(
    (version) => version !== chosen.version && !chosen.replaces.includes(version),
  );
  const active = [chosen.version, ...others].slice(0, MAX_ACTIVE);
  const repairs = chosen.origin === "repaired" || site.layout.drift !== undefined;
  const changes = { active, columns: chosen.columns, proposal: undefined, drift: undefined, recoveredAt: undefined };
  const rejected = site.layout.rejected?.filter((version) => version !== chosen.version);
  return withLayout(site, { ...changes, rejected }, repairs ? repairNews(site, chosen, at) : undefined);
}

function repairNews({ name, layout }: Site, { version, snapshot, proposed, repair }: WrapperVersion, at: string): News {
  const atOnce = layout.drift === undefined && !proposed;
  const summary = atOnce
    ? `The layout of ${name} drifted and was repaired at once: wrapper version ${version} is in use.`
    : `${name} is repaired: wrapper version ${version} is in use.`;
  return { type: "repair", at, summary, detail: { version, snapshot, atOnce, ...repair } };
}

/** Takes every wrapper out of use, so that the next page creates a new one. */
export function retireWrappers(site: Site): Site {
  return withLayout(site, { active: [], proposal: undefined });
}

export function markDrift(site: Site, page: Observation, reasons: string[], at: string): Site | undefined {
  const { drift, proposal } = site.layout;
  if (drift) {
    if (page.fetchedAt <= drift.lastSeenAt) return undefined;
    return withLayout(site, { drift: { ...drift, lastSeenAt: page.fetchedAt, fitting: [] } });
  }
  const begun: Drift = { since: at, snapshot: page.id, reasons, lastSeenAt: page.fetchedAt, fitting: [] };
  const remedy = proposal === undefined ? "No repair was found." : `Wrapper version ${proposal} waits for approval.`;
  const summary = `The layout of ${site.name} drifted, and its records are held back. ${remedy}`;
  return withLayout(
    site,
    { drift: begun },
    { type: "drift", at, summary, detail: { snapshot: page.id, reasons, proposal } },
  );
}

export function markFit(site: Site, fit: Observation, at: string): Site | undefined {
  const { drift, recoveredAt } = site.layout;
  if (!drift || fit.fetchedAt <= drift.lastSeenAt || drift.fitting.includes(fit.id)) return undefined;
  const fitting = [...drift.fitting, fit.id];
  const relapsed = recoveredAt !== undefined && Date.parse(drift.since) - Date.parse(recoveredAt) < RELAPSE.withinMs;
  if (relapsed && fitting.length < RELAPSE.fitsToRecover) return withLayout(site, { drift: { ...drift, fitting } });
  const summary = `${site.name} recovered: its pages fit its wrapper again.`;
  const detail = { driftedSince: drift.since };
  return withLayout(
    site,
    { ...writtenOff(site.layout, drift), recoveredAt: at },
    { type: "recovery", at, summary, detail },
  );
}

/** A person's word that the drifted page was a stray one. */
export function dismissDrift(site: Site, at: string): Site | undefined {
  const { drift, proposal } = site.layout;
  if (!drift) return proposal === undefined ? undefined : withLayout(site, { proposal: undefined });
  const summary = `The drift of ${site.name} was dismissed.`;
  return withLayout(site, writtenOff(site.layout, drift), {
    type: "recovery",
    at,
    summary,
    detail: { driftedSince: drift.since, dismissed: true },
  });
}

function writtenOff({ straysUpTo = "" }: SiteLayout, { lastSeenAt }: Drift): Partial<SiteLayout> {
  return { drift: undefined, proposal: undefined, straysUpTo: lastSeenAt > straysUpTo ? lastSeenAt : straysUpTo };
}
