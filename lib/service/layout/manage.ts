// What a person does to a site's wrappers.
import { TpgridError } from "../../engine/errors.ts";
import { editWrapper, type Wrapper, type WrapperEdits } from "../../engine/records/index.ts";
import { ensureSite, type Site } from "../../store/sites.ts";
import { listSiteSnapshots } from "../../store/snapshots.ts";
import type { WrapperVersion } from "../../store/wrappers.ts";
import { ConflictError } from "../errors.ts";
import { openPage } from "../pages/keep.ts";
import type { Services } from "../ports.ts";
import { repairReport } from "./judge.ts";
import { type RepairRequest, reviewRepair } from "./review.ts";
import { chooseVersion, retireWrappers } from "./transitions.ts";
import {
  activeVersions,
  addVersion,
  checkWidth,
  type Draft,
  loadSite,
  loadVersion,
  retryRefused,
  transition,
} from "./versions.ts";

const RECENT_PAGES = 20;

/** Approves a proposal, or rolls back: then the records of the later versions are made again or withdrawn. */
export async function useVersion(services: Services, name: string, version: number): Promise<Site> {
  const site = await loadSite(services, name);
  const chosen = await loadVersion(services, site, version);
  const companions = await companionsOf(services, site, chosen);
  const at = services.now().toISOString();
  const changed = await transition(services, name, (current) => chooseVersion(current, chosen, companions, at));
  if (version < changed.layout.latest) {
    await services.queues.send("ingest", [{ kind: "reextract", site: name, afterVersion: version }]);
  }
  return changed;
}

/** An edit makes a version for each layout, so undoing it brings back what each was before. */
async function companionsOf(services: Services, site: Site, chosen: WrapperVersion): Promise<number[]> {
  const companions: number[] = [];
  for (let other of await activeVersions(services, site)) {
    while (other.version > chosen.version && other.origin === "edited" && other.basedOn !== undefined) {
      other = await loadVersion(services, site, other.basedOn);
    }
    if (other.columns.every((column) => chosen.columns.includes(column))) companions.push(other.version);
  }
  return companions;
}

/** Other layouts' wrappers stay in use only if the new one still has all their columns. */
export async function replaceWrapper(services: Services, name: string, wrapper: Wrapper): Promise<Site> {
  const site = await ensureSite(services.table, name, services.now());
  const [current, ...others] = await activeVersions(services, site);
  const names = new Set(wrapper.columns.map((column) => column.name));
  const misfits = others.filter(({ columns }) => !columns.every((column) => names.has(column)));
  const replaces = (current ? [current, ...misfits] : []).map(({ version }) => version);
  return add(services, site, {
    wrapper,
    origin: "edited",
    basedOn: current?.version,
    snapshot: current?.snapshot,
    replaces,
  });
}

/** Edits every wrapper in use, so that all layouts keep giving the same columns. */
export async function editColumns(services: Services, name: string, edits: WrapperEdits): Promise<Site> {
  let site = await loadSite(services, name);
  const versions = await activeVersions(services, site);
  if (versions.length === 0) throw new ConflictError(`"${name}" has no wrapper yet.`);
  const drafts = versions.map(({ wrapper, version, snapshot, columns }, place): Draft => {
    const edited = editWrapper(wrapper, place === 0 ? edits : limitedTo(columns, edits));
    return { wrapper: edited, origin: "edited", basedOn: version, snapshot, replaces: [version] };
  });
  for (const draft of drafts.reverse()) site = await add(services, site, draft);
  return site;
}

function limitedTo(columns: string[], { rename = {}, drop = [], order = [] }: WrapperEdits): WrapperEdits {
  const renames = Object.entries(rename).filter(([name]) => columns.includes(name));
  const known = (name: string) => columns.includes(name) || renames.some(([, renamed]) => renamed === name);
  return { rename: Object.fromEntries(renames), drop: drop.filter(known), order: order.filter(known) };
}

/** Approves a repair with a person's corrections to its column mapping. */
export async function correctRepair(services: Services, name: string, request: RepairRequest): Promise<Site> {
  const site = await loadSite(services, name);
  const { repair, verdict, before, after, corrects } = await reviewRepair(services, site, request);
  if (!repair.wrapper) throw new ConflictError("The drifted page has no collection to map the columns onto.");
  return add(services, site, {
    wrapper: repair.wrapper,
    origin: "repaired",
    basedOn: before.version,
    snapshot: after.snapshot,
    replaces: corrects === undefined ? [] : [corrects],
    repair: repairReport(repair, verdict.reasons),
  });
}

/** Learns afresh, under the site's settings, from its latest list page; failing that, from a refused or later one. */
export async function relearnSite(services: Services, name: string): Promise<Site> {
  const site = await loadSite(services, name);
  const learned = await learnFromLatest(services, site);
  if (learned) return add(services, site, { ...learned, origin: "learned", replaces: site.layout.active });
  const retired = await transition(services, name, retireWrappers);
  await retryRefused(services, name);
  return retired;
}

async function learnFromLatest(
  services: Services,
  site: Site,
): Promise<{ wrapper: Wrapper; snapshot: string } | undefined> {
  const { items } = await listSiteSnapshots(services.table, site.name, "all", { limit: RECENT_PAGES });
  const latest = items.find(({ outcome }) => outcome?.state === "extracted" || outcome?.state === "held");
  if (!latest) return undefined;
  const { collection, want, within } = site.settings;
  try {
    const wrapper = await services.engine.run("learn", await openPage(services, latest), { collection, want, within });
    checkWidth(wrapper);
    return { wrapper, snapshot: latest.id };
  } catch (error) {
    if (error instanceof TpgridError) return undefined;
    throw error;
  }
}

async function add(services: Services, site: Site, draft: Draft): Promise<Site> {
  const added = await addVersion(services, site, draft);
  if (!added.won)
    throw new ConflictError(`The wrapper of "${site.name}" changed meanwhile. Look at it, then try again.`);
  return added.site;
}
