import { TpgridError } from "../../engine/errors.ts";
import { type Column, displayOrder, readWrapper, type Wrapper } from "../../engine/records/index.ts";
import { type ColumnChange, succeed } from "../../store/columns.ts";
import { sha256, sitePrefix } from "../../store/keys.ts";
import { changeSite, getSite, type Site } from "../../store/sites.ts";
import { listSiteSnapshots } from "../../store/snapshots.ts";
import {
  createWrapper,
  getWrapper,
  type StoredWrapper,
  type TableFacts,
  type WrapperVersion,
} from "../../store/wrappers.ts";
import { flushOutbox } from "../announce.ts";
import { ConflictError, NotFoundError } from "../errors.ts";
import type { Services } from "../ports.ts";
import { adoptVersion } from "./transitions.ts";

export interface LoadedVersion extends WrapperVersion {
  wrapper: Wrapper;
}

export interface Draft
  extends Omit<LoadedVersion, "version" | "createdAt" | "beside" | "others" | keyof TableFacts>,
    ColumnChange {
  others?: { source: number; wrapper: Wrapper }[];
}

/** Of DynamoDB's 400 KB an item. A version holds its columns' names up to three times, and a site's item four. */
const MAX_BYTES = { inlineWrapper: 150_000, columnNames: 64_000 };
/** Title, link and price. */
const LEADING_COLUMNS = 3;
const CACHED_VERSIONS = 200;

/** Versions never change, so a warm process reads each once. */
const caches = new WeakMap<object, Map<string, LoadedVersion>>();

export async function loadSite({ table }: Services, name: string): Promise<Site> {
  return existing(name, await getSite(table, name));
}

/** Applies a transition, and sends what it announces and the work that it calls for. */
export async function transition(
  services: Services,
  name: string,
  edit: (site: Site) => Site | undefined,
): Promise<Site> {
  let revision: number | undefined;
  const changed = await changeSite(services.table, name, (current) => {
    ({ revision } = current.layout);
    return edit(current);
  });
  const site = existing(name, changed);
  if (site.layout.revision !== revision) await services.queues.send("ingest", [{ kind: "republish", site: name }]);
  await flushOutbox(services, site);
  return { ...site, outbox: [] };
}

function existing(name: string, site: Site | undefined): Site {
  if (!site) throw new NotFoundError(`There is no site named "${name}".`);
  return site;
}

export async function loadVersion(services: Services, site: Site, version: number): Promise<LoadedVersion> {
  const cache = caches.get(services.table) ?? new Map<string, LoadedVersion>();
  caches.set(services.table, cache);
  const id = JSON.stringify([site.name, site.createdAt, version]);
  const cached = cache.get(id);
  if (cached) return cached;
  const stored = await getWrapper(services.table, site.name, version);
  if (!stored) throw new NotFoundError(`"${site.name}" has no wrapper version ${version}.`);
  const loaded = await openVersion(services, stored);
  if (cache.size >= CACHED_VERSIONS) cache.clear();
  cache.set(id, loaded);
  return loaded;
}

export async function openVersion(services: Services, stored: StoredWrapper): Promise<LoadedVersion> {
  if ("json" in stored) {
    const { json, ...facts } = stored;
    return { ...facts, wrapper: readWrapper(JSON.parse(json)) };
  }
  const { object, ...facts } = stored;
  return { ...facts, wrapper: await fetchWrapper(services, object) };
}

export async function fetchWrapper({ objects }: Services, object: string): Promise<Wrapper> {
  const bytes = await objects.get(object);
  if (!bytes) throw new Error(`The wrapper at ${object} is gone.`);
  return readWrapper(JSON.parse(Buffer.from(bytes).toString()));
}

/**
 * Stores a draft as the version after the last that `site` knows. If another writer took that number, or took it and
 * then crashed, theirs is adopted and `won` is false: the caller looks at the site again before it tries once more.
 */
export async function addVersion(services: Services, site: Site, draft: Draft): Promise<{ site: Site; won: boolean }> {
  const { wrapper, others = [], renames: _renames, drops: _drops, ...facts } = draft;
  checkWidth(wrapper);
  const [version, createdAt] = [site.layout.latest + 1, services.now().toISOString()];
  const stored = others.map(async ({ source, wrapper }) => ({
    source,
    object: await putWrapper(services, site, wrapper),
  }));
  const mine: WrapperVersion = {
    ...facts,
    ...tableFacts(site, draft, version, createdAt),
    version,
    createdAt,
    beside: site.layout.active.filter((each) => !draft.replaces.includes(each)),
    others: await Promise.all(stored),
  };
  const won = await createWrapper(services.table, site.name, { ...mine, ...(await store(services, site, wrapper)) });
  const added = won ? mine : await loadVersion(services, site, mine.version);
  if (won) services.log.info("Wrapper stored", { site: site.name, version: mine.version, origin: mine.origin });
  const changed = await transition(services, site.name, (current) => adoptVersion(current, added));
  if (site.layout.active.length === 0) await retryRefused(services, site.name);
  return { site: changed, won };
}

/** For a person's change, which was made with the site in view. */
export async function addOrRefuse(services: Services, site: Site, draft: Draft): Promise<Site> {
  const added = await addVersion(services, site, draft);
  if (added.won) return added.site;
  throw new ConflictError(`The wrapper of "${site.name}" changed meanwhile. Look at it, then try again.`);
}

function tableFacts({ layout }: Site, draft: Draft, version: number, at: string): TableFacts {
  const { wrapper, origin, repair, renames = {} } = draft;
  const missing = namesOf(wrapper.columns.filter(isUnfilled));
  const everLost = [...(layout.repaired?.lost ?? []), ...(repair?.lost ?? [])];
  const lost = missing.filter((name) => everLost.some((old) => old === name || renames[old] === name));
  const lastRepair = origin === "repaired" ? { version, at } : draft.source && layout.repaired;
  const leading = displayOrder(wrapper).slice(0, LEADING_COLUMNS);
  const repaired = lastRepair ? { ...lastRepair, lost } : undefined;
  return { ...succeed(layout, namesOf(wrapper.columns), version, draft), key: wrapper.key, leading, missing, repaired };
}

export const namesOf = (columns: Column[]): string[] => columns.map(({ name }) => name);

export const isUnfilled = ({ fields, value, from }: Column): boolean =>
  fields.length === 0 && (value ?? from) === undefined;

/** Gives another try to the uploads that could create no wrapper. Most sites have none. */
export async function retryRefused({ table, queues }: Services, site: string): Promise<void> {
  const { items, cursor } = await listSiteSnapshots(table, site, "problems", { limit: 1 });
  if (items.length > 0 || cursor) await queues.send("ingest", [{ kind: "release-held", site }]);
}

export function isTooWide({ columns }: Wrapper): boolean {
  return Buffer.byteLength(JSON.stringify(namesOf(columns))) > MAX_BYTES.columnNames;
}

export function checkWidth(wrapper: Wrapper): void {
  if (!isTooWide(wrapper)) return;
  const limit = `a site's column names must fit in ${MAX_BYTES.columnNames / 1000} kB`;
  throw new TpgridError("too-wide", `The records have ${wrapper.columns.length} columns, and ${limit}.`);
}

async function store(services: Services, site: Site, wrapper: Wrapper): Promise<{ json: string } | { object: string }> {
  const json = JSON.stringify(wrapper);
  return Buffer.byteLength(json) <= MAX_BYTES.inlineWrapper
    ? { json }
    : { object: await putWrapper(services, site, wrapper) };
}

async function putWrapper({ objects }: Services, site: Site, wrapper: Wrapper): Promise<string> {
  const json = JSON.stringify(wrapper);
  const object = `${sitePrefix("state", site.name)}wrappers/${sha256(json)}.json`;
  await objects.put(object, json, { contentType: "application/json" });
  return object;
}
