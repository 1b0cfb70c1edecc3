// A site has one wrapper for each layout that it serves.
import { TpgridError } from "../../engine/errors.ts";
import type { Wrapper } from "../../engine/records/index.ts";
import type { Site } from "../../store/sites.ts";
import type { OpenPage } from "../engine.ts";
import { loadSnapshot, openPage } from "../pages/keep.ts";
import type { Services } from "../ports.ts";
import { grownBaseline, type WrapperPlace } from "./baselines.ts";
import { MAX_LAYOUTS } from "./transitions.ts";
import { type Draft, fetchWrapper, loadVersion } from "./versions.ts";

export interface SiteWrapper extends WrapperPlace {
  /** With its baseline as it has grown. */
  wrapper: Wrapper;
  /** The version in which it was learned or repaired. */
  source: number;
}

/** The current one first. */
export async function wrappersInUse(services: Services, site: Site): Promise<SiteWrapper[]> {
  const versions = await Promise.all(site.layout.active.map((version) => wrappersOf(services, site, version)));
  return versions.flat().slice(0, MAX_LAYOUTS);
}

export async function wrappersOf(
  services: Services,
  site: Site,
  version: number,
): Promise<[SiteWrapper, ...SiteWrapper[]]> {
  const { wrapper, source = version, others = [] } = await loadVersion(services, site, version);
  const rest = others.map(async ({ source, object }, n) => ({
    wrapper: await fetchWrapper(services, object),
    version,
    place: n + 1,
    source,
  }));
  const grown = async (stored: SiteWrapper): Promise<SiteWrapper> => {
    const fingerprint = await grownBaseline(services, site, stored);
    return fingerprint ? { ...stored, wrapper: { ...stored.wrapper, fingerprint } } : stored;
  };
  return Promise.all([grown({ wrapper, version, place: 0, source }), ...rest.map((other) => other.then(grown))]);
}

/** What a draft must say to take some wrappers out of use, and no others that share a version with them. */
export function replacing(inUse: SiteWrapper[], gone: SiteWrapper[]): Pick<Draft, "replaces" | "others"> {
  const replaces = [...new Set(gone.map(({ version }) => version))];
  return { replaces, others: inUse.filter((each) => replaces.includes(each.version) && !gone.includes(each)) };
}

/** A wrapper outlives the pages that it was made from. */
export async function openIfKept(services: Services, snapshot: string | undefined): Promise<OpenPage | undefined> {
  try {
    return snapshot === undefined ? undefined : await openPage(services, await loadSnapshot(services, snapshot));
  } catch (error) {
    if (error instanceof TpgridError) return undefined;
    throw error;
  }
}
