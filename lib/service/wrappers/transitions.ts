// Every way in which a site's layout state changes. Each is pure and idempotent, as `changeSite` needs, and adds
// its announcement to the outbox in the same write.
import { renameDownloads } from "../../crawl/follow-settings.ts";
import type { Announcement } from "../../store/announcements.ts";
import { translation } from "../../store/columns.ts";
import { stableId } from "../../store/keys.ts";
import type { Drift, WrapperState } from "../../store/layout.ts";
import { isDetails, ownerOf, type Site, type StandIn } from "../../store/sites.ts";
import type { WrapperVersion } from "../../store/wrappers.ts";

/** How many layouts a site may serve by turns. */
export const MAX_LAYOUTS = 6;
/** Bounds the site's item. */
const MAX_REJECTED = 1000;

/** A site that drifts again soon after recovering serves two layouts by turns: one fitting page proves nothing. */
const RELAPSE = { withinMs: 7 * 86_400_000, fitsToRecover: 10 };

/** A page, or a whole run, and when it was fetched. */
export interface Observation {
  id: string;
  fetchedAt: string;
}

type News = Pick<Announcement, "type" | "at" | "summary" | "detail">;

function withLayout(site: Site, changes: Partial<WrapperState>, news?: News): Site {
  const layout = { ...site.layout, ...changes };
  if (!news) return { ...site, layout };
  layout.changes += 1;
  const id = stableId(site.name, site.createdAt, "layout", layout.changes);
  const detail = { ...news.detail, ...(isDetails(site.name) && { details: true }) };
  return { ...site, layout, outbox: [...site.outbox, { id, site: ownerOf(site.name), ...news, detail }] };
}

/** Takes account of the next stored version. */
export function adoptVersion(site: Site, added: WrapperVersion): Site | undefined {
  const { active } = site.layout;
  const { version: latest, replaces, createdAt } = added;
  if (site.layout.latest >= latest) return undefined;
  const counted = withLayout(site, { latest });
  // A person chose another version while this repair was being made.
  if ((added.proposed || added.unattended) && added.basedOn !== active[0]) return counted;
  if (added.proposed) return withLayout(counted, { proposal: latest });
  const beside = added.beside ?? active.filter((version) => !replaces.includes(version));
  const adopted = activate(markRelearned(counted, added.follows) ?? counted, added, beside, createdAt);
  return added.unattended || latest === 1 ? adopted : revised(adopted);
}

/** Goes back or forward to a version, and to those that served `beside` it. */
export function chooseVersion(site: Site, chosen: WrapperVersion, beside: number[], at: string): Site | undefined {
  return chosen.version === site.layout.active[0] ? undefined : revised(activate(site, chosen, beside, at));
}

/** Any drift ends here. If the chosen wrappers fit no better, the held pages raise it again. */
function activate(site: Site, chosen: WrapperVersion, beside: number[], at: string): Site {
  const { version, origin, columns, firstNames, dropped, key, leading, missing, repaired } = chosen;
  const active = [version, ...beside].slice(0, MAX_LAYOUTS);
  const isRepair = origin === "repaired" && version > (site.layout.active[0] ?? 0);
  return withLayout(
    followRenames(site, chosen),
    {
      ...{ active, rejected: rejectedUnder(site.layout, chosen, active) },
      ...{ columns, firstNames, dropped, key, leading, missing, repaired },
      ...{ proposal: undefined, drift: undefined, recoveredAt: undefined, notices: undefined, predecessor: undefined },
    },
    isRepair || site.layout.drift ? repairNews(site, chosen, at) : undefined,
  );
}

/** A version rejects all later ones, and the repair that it corrects. */
function rejectedUnder(
  { latest, rejected = [] }: WrapperState,
  chosen: WrapperVersion,
  active: number[],
): number[] | undefined {
  const later = Array.from({ length: latest - chosen.version }, (_, n) => chosen.version + n + 1);
  const corrected = chosen.origin === "repaired" ? chosen.replaces : [];
  const all = [...new Set([...rejected, ...corrected, ...later])].filter((version) => !active.includes(version));
  return all.length > 0 ? all.sort((a, b) => a - b).slice(-MAX_REJECTED) : undefined;
}

function followRenames(site: Site, chosen: WrapperVersion): Site {
  // Its settings name its owner's columns.
  if (isDetails(site.name)) return site;
  const names = translation(site.layout, chosen);
  const renamed = (name: string): string => names.get(name) ?? name;
  const { key, ignore, follow, download } = site.settings;
  return {
    ...site,
    settings: {
      ...site.settings,
      ...(key && { key: typeof key === "string" ? renamed(key) : key.map(renamed) }),
      ...(ignore && { ignore: ignore.map(renamed) }),
      ...(follow && { follow: { ...follow, column: renamed(follow.column) } }),
      ...(download && { download: renameDownloads(download, renamed) }),
    },
    published: site.published && { ...site.published, key: site.published.key?.map(renamed) },
  };
}

function revised(site: Site): Site {
  return withLayout(site, { revision: (site.layout.revision ?? 0) + 1 });
}

function repairNews({ name, layout }: Site, { version, snapshot, proposed, repair }: WrapperVersion, at: string): News {
  const { reasons, confident, kept, added, lost } = repair ?? {};
  const atOnce = layout.drift === undefined && !proposed;
  const summary = atOnce
    ? `The layout of ${name} drifted and was repaired at once: wrapper version ${version} is in use.`
    : `${name} is repaired: wrapper version ${version} is in use.`;
  return { type: "repair", at, summary, detail: { version, snapshot, atOnce, reasons, confident, kept, added, lost } };
}

/** Takes every wrapper out of use, so that the next page creates a new one. */
export function retireWrappers(site: Site, keepsRules: boolean): Site {
  const predecessor = keepsRules ? (site.layout.active[0] ?? site.layout.predecessor) : undefined;
  return withLayout(site, { active: [], proposal: undefined, predecessor });
}

export function markRelearned(site: Site, change: string | undefined): Site | undefined {
  return change && site.relearn === change ? { ...site, relearn: undefined, restatesColumns: undefined } : undefined;
}

export function markRepublished(site: Site, revision: number | undefined): Site | undefined {
  return site.layout.revision === revision ? withLayout(site, { republished: revision }) : undefined;
}

/** Notes what became of the published run when it was read again. */
export function setServed(site: Site, standIn: StandIn | undefined, served: number): Site {
  const changed = {
    ...site,
    standIn,
    published: site.published && { ...site.published, served },
    recordCount: undefined,
  };
  if (!standIn || site.standIn?.for === standIn.for) return changed;
  const { since: at, snapshot, reasons, run } = standIn;
  const summary = `The latest pages of ${site.name} fit no wrapper that is in use now. ${describeStandIn(standIn)}`;
  return withLayout(changed, {}, { type: "drift", at, summary, detail: { snapshot, reasons, run } });
}

export function describeStandIn({ run }: StandIn): string {
  return run ? `The last good records, of run ${run}, are served.` : "No earlier run is left to serve in their place.";
}

export function noteNotices(site: Site, notices: string[]): Site | undefined {
  return notices.join() === (site.layout.notices ?? []).join() ? undefined : withLayout(site, { notices });
}

export function markDrift(site: Site, page: Observation, reasons: string[], at: string): Site | undefined {
  const { drift, proposal } = site.layout;
  if (drift) {
    if (page.fetchedAt <= drift.lastSeenAt) return undefined;
    return withLayout(site, { drift: { ...drift, lastSeenAt: page.fetchedAt, fitting: [] } });
  }
  const begun: Drift = { since: at, snapshot: page.id, reasons, lastSeenAt: page.fetchedAt, fitting: [] };
  const remedy = proposal === undefined ? "No repair is proposed." : `Wrapper version ${proposal} waits for approval.`;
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

function writtenOff({ straysUpTo = "" }: WrapperState, { lastSeenAt }: Drift): Partial<WrapperState> {
  return { drift: undefined, proposal: undefined, straysUpTo: lastSeenAt > straysUpTo ? lastSeenAt : straysUpTo };
}
