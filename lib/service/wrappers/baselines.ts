// Versions never change, so the baseline that a wrapper has grown since is kept apart from it. Every accepted page grows
// it in memory. A write costs more than reading the page, so a full baseline is stored only now and then. What a process
// takes with it, or what two overwrite of each other's, is nothing that the next pages do not bring.
import type { Wrapper } from "../../engine/records/index.ts";
import { sitePrefix } from "../../store/keys.ts";
import type { Site } from "../../store/sites.ts";
import type { Services } from "../ports.ts";

type Baseline = Wrapper["fingerprint"] | undefined;

/** The version that holds a wrapper, and its place there: 0 for the version's own. */
export interface WrapperPlace {
  version: number;
  place: number;
}

interface Held {
  baseline: Baseline;
  /** Tells the site from an earlier one of its name. */
  createdAt: string;
  readAt: number;
  storedAt?: number;
  unstored?: boolean;
}

const FRESH_MS = 60_000;
/** Until a baseline has seen so many records, every page teaches it much. */
const FULL_RECORDS = 500;
const MAX_HELD = 200;

const heldByTable = new WeakMap<object, Map<string, Held>>();

/** Undefined for a wrapper that has not grown. */
export async function grownBaseline(services: Services, site: Site, wrapper: WrapperPlace): Promise<Baseline> {
  const [held, key] = [heldBy(services), keyOf(site, wrapper)];
  const known = held.get(key);
  if (known?.createdAt === site.createdAt && (known.unstored || isFresh(services, known.readAt))) return known.baseline;
  const bytes = await services.objects.get(key);
  const baseline: Baseline = bytes && JSON.parse(Buffer.from(bytes).toString());
  if (held.size >= MAX_HELD) held.clear();
  held.set(key, { baseline, createdAt: site.createdAt, readAt: services.now().getTime() });
  return baseline;
}

export async function keepBaseline(
  services: Services,
  site: Site,
  used: WrapperPlace & { wrapper: Wrapper },
  baseline: Baseline,
): Promise<void> {
  if (!baseline || JSON.stringify(baseline) === JSON.stringify(used.wrapper.fingerprint)) return;
  const [held, key] = [heldBy(services), keyOf(site, used)];
  const grown: Held = { readAt: 0, ...held.get(key), createdAt: site.createdAt, baseline, unstored: true };
  held.set(key, grown);
  const isFull = Object.values(baseline.fields).some(({ records }) => records >= FULL_RECORDS);
  if (!isFull || !isFresh(services, grown.storedAt)) await store(services, key, grown);
}

/** For the end of a run, since the site's next page may be long in coming. */
export async function storeBaselines(services: Services, site: Site): Promise<void> {
  for (const [key, each] of heldBy(services)) {
    if (each.unstored && each.createdAt === site.createdAt && key.startsWith(folderOf(site)))
      await store(services, key, each);
  }
}

async function store({ objects, now }: Services, key: string, held: Held): Promise<void> {
  await objects.put(key, JSON.stringify(held.baseline), { contentType: "application/json" });
  const at = now().getTime();
  Object.assign(held, { readAt: at, storedAt: at, unstored: false });
}

function heldBy({ table }: Services): Map<string, Held> {
  const held = heldByTable.get(table) ?? new Map<string, Held>();
  heldByTable.set(table, held);
  return held;
}

const isFresh = ({ now }: Services, at = -Infinity): boolean => Math.abs(now().getTime() - at) < FRESH_MS;
const folderOf = ({ name }: Site): string => `${sitePrefix("state", name)}baselines/`;
const keyOf = (site: Site, { version, place }: WrapperPlace): string => `${folderOf(site)}${version}-${place}.json`;
