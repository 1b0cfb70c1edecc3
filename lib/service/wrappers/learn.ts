// Learning a site's wrapper under its settings.

import { isDeepStrictEqual } from "node:util";
import { FOLLOW_LIMITS } from "../../crawl/follow-settings.ts";
import { NoCollectionError, TpgridError } from "../../engine/errors.ts";
import { isItemWrapper, type Wrapper } from "../../engine/records/index.ts";
import type { Site, SiteSettings } from "../../store/sites.ts";
import { listSiteSnapshots, type Snapshot } from "../../store/snapshots.ts";
import type { OpenPage } from "../engine.ts";
import type { Services } from "../ports.ts";
import { openIfKept, wrappersInUse } from "./in-use.ts";
import { retireWrappers } from "./transitions.ts";
import {
  addOrRefuse,
  checkWidth,
  type Draft,
  isUnfilled,
  loadVersion,
  namesOf,
  retryRefused,
  transition,
} from "./versions.ts";

/** The settings that say which list to read, and those that say which columns to give. */
export const LIST_SETTINGS = ["item", "collection", "want", "within"] as const;
export const COLUMN_SETTINGS = ["schema", "wrapper"] as const;

const RECENT_PAGES = 20;
const NAMED_COLUMNS = 6;

export function differIn(names: readonly (keyof SiteSettings)[], a: SiteSettings, b: SiteSettings): boolean {
  return names.some((name) => !isDeepStrictEqual(a[name], b[name]));
}

/** What has changed since the last wrapper was made, and so how much of it still holds. */
export type Occasion = "layout" | "list" | "columns";

/** @throws TpgridError where the page has no list that a site can take */
export async function learnWrapper(
  services: Services,
  site: Site,
  pages: OpenPage | OpenPage[],
  occasion: Occasion,
): Promise<Wrapper> {
  const { collection, want, within, schema, item } = site.settings;
  const options = { collection, want, within, schema, item };
  const last = occasion === "columns" ? undefined : (site.layout.active[0] ?? site.layout.predecessor);
  const predecessor = last && (await loadVersion(services, site, last)).wrapper;
  const succession = predecessor ? { predecessor, mayBeOtherList: occasion === "list" } : undefined;
  const wrapper = await services.engine.run("learnSuccessor", [pages].flat(), options, succession);
  checkWidth(wrapper);
  checkFilled(wrapper);
  return wrapper;
}

/** Rows of nothing but nulls, or without what is required, must not pass for records. */
function checkFilled(wrapper: Wrapper): void {
  const { columns } = wrapper;
  const missing = columns.every(isUnfilled)
    ? columns
    : columns.filter((column) => column.required && isUnfilled(column));
  if (missing.length === 0) return;
  const names = namesOf(missing)
    .slice(0, NAMED_COLUMNS)
    .map((name) => JSON.stringify(name));
  throw new NoCollectionError(
    `The ${isItemWrapper(wrapper) ? "page" : "page's list"} has nothing for ${names.join(", ")}. Give the schema an alias, an example or a selector.`,
  );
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
): Promise<Pick<Draft, "wrapper" | "snapshot" | "others"> | undefined> {
  const { items } = await listSiteSnapshots(services.table, site.name, "all", { limit: RECENT_PAGES });
  const latest = items.find(({ outcome }) => outcome?.state === "extracted" || outcome?.state === "held");
  const [current] = site.layout.active;
  // A run's pages have no outcome until it ends.
  const snapshot = latest?.id ?? (current ? (await loadVersion(services, site, current)).snapshot : undefined);
  const page = await openIfKept(services, snapshot);
  if (!page) return undefined;
  try {
    const more = site.settings.item && latest ? await pagesLike(services, latest, items) : [];
    const wrapper = await learnWrapper(services, site, [page, ...more], occasion);
    return { wrapper, snapshot, others: await otherLayouts(services, site, wrapper, page, occasion) };
  } catch (error) {
    if (error instanceof TpgridError) return undefined;
    throw error;
  }
}

/** Other items' pages in the same layout. What varies between them is what an item wrapper reads. */
async function pagesLike(services: Services, { id, outcome }: Snapshot, recent: Snapshot[]): Promise<OpenPage[]> {
  const like = recent.filter(
    (each) => each.id !== id && each.outcome?.state === outcome?.state && each.outcome?.wrapper === outcome?.wrapper,
  );
  const pages = await Promise.all(
    like.slice(0, FOLLOW_LIMITS.samples - 1).map((each) => openIfKept(services, each.id)),
  );
  return pages.filter((page) => page !== undefined);
}

/** A page shows one layout. The site's others keep their wrappers, or under new columns get a repair that is confident. */
async function otherLayouts(
  services: Services,
  site: Site,
  learned: Wrapper,
  page: OpenPage,
  occasion: Occasion,
): Promise<Draft["others"]> {
  const { engine } = services;
  const others: Draft["others"] = [];
  for (const { wrapper, source } of await wrappersInUse(services, site)) {
    if (await engine.run("fits", wrapper, page)) continue;
    if (occasion === "layout") {
      others.push({ wrapper, source });
      continue;
    }
    const sample = await openIfKept(services, (await loadVersion(services, site, source)).snapshot);
    const repair = sample && (await engine.run("repair", learned, sample));
    if (repair?.wrapper && repair.confident && repair.added.length === 0)
      others.push({ wrapper: repair.wrapper, source });
  }
  return others;
}
