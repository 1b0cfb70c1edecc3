// Learning a site's wrapper under its settings.
import { isDeepStrictEqual } from "node:util";
import { TpgridError } from "../../engine/errors.ts";
import type { Wrapper } from "../../engine/records/index.ts";
import type { Site, SiteSettings } from "../../store/sites.ts";
import { getSnapshot, listSiteSnapshots } from "../../store/snapshots.ts";
import type { OpenPage } from "../engine.ts";
import { openPage } from "../pages/keep.ts";
import type { Services } from "../ports.ts";
import { retireWrappers } from "./transitions.ts";
import { addOrRefuse, checkWidth, loadVersion, retryRefused, transition } from "./versions.ts";

/** The settings that say which list to read, and those that say which columns to give. */
export const LIST_SETTINGS = ["collection", "want", "within"] as const;
export const COLUMN_SETTINGS = ["schema", "wrapper"] as const;

const RECENT_PAGES = 20;

export function differIn(names: readonly (keyof SiteSettings)[], a: SiteSettings, b: SiteSettings): boolean {
  return names.some((name) => !isDeepStrictEqual(a[name], b[name]));
}

/** What has changed since the last wrapper was made, and so how much of it still holds. */
export type Occasion = "layout" | "list" | "columns";

/** @throws TpgridError where the page has no list that a site can take */
export async function learnWrapper(
  services: Services,
  site: Site,
  page: OpenPage,
  occasion: Occasion,
): Promise<Wrapper> {
  const { collection, want, within, schema } = site.settings;
  const last = occasion === "columns" ? undefined : (site.layout.active[0] ?? site.layout.predecessor);
  const predecessor = last && (await loadVersion(services, site, last)).wrapper;
  const succession = predecessor ? { predecessor, mayBeOtherList: occasion === "list" } : undefined;
  const wrapper = await services.engine.run("learnSuccessor", page, { collection, want, within, schema }, succession);
  checkWidth(wrapper);
  return wrapper;
}

/** Learns from the site's latest list page; failing that, from a refused or later one. */
export async function relearnSite(services: Services, site: Site, occasion: Occasion, follows?: string): Promise<Site> {
  const { name } = site;
  const learned = await learnFromLatest(services, site, occasion);
  if (learned) {
    const drops = occasion === "columns";
    return addOrRefuse(services, site, { ...learned, origin: "learned", replaces: site.layout.active, drops, follows });
  }
  const retired = await transition(services, name, (current) => retireWrappers(current, occasion !== "columns"));
  await retryRefused(services, name);
  return retired;
}

async function learnFromLatest(
  services: Services,
  site: Site,
  occasion: Occasion,
): Promise<{ wrapper: Wrapper; snapshot: string } | undefined> {
  const { items } = await listSiteSnapshots(services.table, site.name, "all", { limit: RECENT_PAGES });
  const [current] = site.layout.active;
  // A run's pages have no outcome until it ends.
  const first = current && (await loadVersion(services, site, current)).snapshot;
  const latest =
    items.find(({ outcome }) => outcome?.state === "extracted" || outcome?.state === "held") ??
    (first ? await getSnapshot(services.table, first) : undefined);
  if (!latest) return undefined;
  try {
    return {
      wrapper: await learnWrapper(services, site, await openPage(services, latest), occasion),
      snapshot: latest.id,
    };
  } catch (error) {
    if (error instanceof TpgridError) return undefined;
    throw error;
  }
}
