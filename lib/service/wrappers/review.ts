import type { Repair, RepairOptions, Verdict } from "../../engine/drift/index.ts";
import type { Extraction } from "../../engine/records/index.ts";
import { driftOf, type Site } from "../../store/sites.ts";
import { listSiteSnapshots, type Snapshot } from "../../store/snapshots.ts";
import { ConflictError } from "../errors.ts";
import { loadSnapshot, openPage } from "../pages/keep.ts";
import type { Services } from "../ports.ts";
import { openIfKept, type SiteWrapper, wrappersInUse, wrappersOf } from "./in-use.ts";
import { type LoadedVersion, loadVersion } from "./versions.ts";

type Mapping = NonNullable<RepairOptions["mapping"]>;

export interface RepairRequest extends RepairOptions {
  /** A repaired version to look at. By default the waiting proposal, else the present drift, else the repair in use. */
  version?: number;
}

export interface RepairPreview {
  /** The wrapper that the page did not fit, and a page that it did. */
  before: { version: number; snapshot?: string };
  /** The page that drifted. */
  after: { snapshot: string };
  /** The stored version that this repair would stand in for. */
  corrects?: number;
  /** The version from before it and all its corrections. */
  rollsBackTo?: number;
  /** A person's corrections: the stored ones, and those asked for now. */
  mapping: Mapping;
  verdict: Verdict;
  repair: Repair;
  /** The first records under the repaired wrapper. */
  sample?: Extraction;
}

/** What a repair is worked out from. */
interface Evidence {
  base: SiteWrapper;
  snapshot: string;
  corrects?: number;
  stored?: Mapping;
}

const SAMPLE_RECORDS = 20;
/** How many earlier pages are looked at, and opened, for one that a wrapper fits. Someone is waiting. */
const EARLIER = { listed: 200, opened: 5 };

/** Works a repair out again from its evidence, with any corrections. Stores nothing. */
export async function reviewRepair(services: Services, site: Site, request: RepairRequest): Promise<RepairPreview> {
  const { base, snapshot, corrects, stored } = await findEvidence(services, site, request.version);
  const mapping = overlay(stored, request.mapping);
  const drifted = await loadSnapshot(services, snapshot);
  const page = await openPage(services, drifted);
  const repaired = await services.engine.run("repair", base.wrapper, page, { mapping });
  const table = repaired.wrapper && (await services.engine.run("extract", repaired.wrapper, page));
  return {
    before: { version: base.version, snapshot: await pageBefore(services, site, base, drifted) },
    after: { snapshot },
    corrects,
    rollsBackTo: corrects && (await versionBefore(services, site, corrects, snapshot)),
    mapping,
    verdict: await services.engine.run("verify", base.wrapper, page),
    repair: repaired,
    sample: table && { columns: table.columns, records: table.records.slice(0, SAMPLE_RECORDS) },
  };
}

/** The page that a wrapper was made from. One that was given has none, and then an earlier page that it read will do. */
async function pageBefore(
  services: Services,
  site: Site,
  { wrapper, source }: SiteWrapper,
  drifted: Snapshot,
): Promise<string | undefined> {
  const range = { to: drifted.fetchedAt, limit: EARLIER.listed };
  const { items } = await listSiteSnapshots(services.table, site.name, "all", range);
  const earlier = items.filter(({ id, outcome }) => id !== drifted.id && outcome?.state === "extracted");
  const { snapshot: sample } = await loadVersion(services, site, source);
  for (const id of [sample, ...earlier.slice(0, EARLIER.opened).map((each) => each.id)]) {
    const page = await openIfKept(services, id);
    if (page && (await services.engine.run("fits", wrapper, page))) return id;
  }
  return undefined;
}

/** Edits and corrections keep the page of the repair that they follow. */
async function versionBefore(
  services: Services,
  site: Site,
  version: number,
  snapshot: string,
): Promise<number | undefined> {
  const stored = await loadVersion(services, site, version);
  if (stored.snapshot !== snapshot) return version;
  return stored.basedOn && versionBefore(services, site, stored.basedOn, snapshot);
}

/** A field fills one column, so giving it to another frees the first. */
function overlay(stored: Mapping = {}, asked: Mapping = {}): Mapping {
  const taken = new Set(Object.values(asked));
  return {
    ...Object.fromEntries(Object.entries(stored).filter(([, field]) => field === null || !taken.has(field))),
    ...asked,
  };
}

async function findEvidence(services: Services, site: Site, asked: number | undefined): Promise<Evidence> {
  const { proposal, repaired } = site.layout;
  const drift = driftOf(site);
  const inUse = await wrappersInUse(services, site);
  const [current] = inUse;
  if ((asked ?? proposal) === undefined && drift && current) return { base: current, snapshot: drift.snapshot };
  const version = asked ?? proposal ?? repaired?.version;
  if (version === undefined) throw new ConflictError(`"${site.name}" has not drifted.`);
  const named = await loadVersion(services, site, version);
  if (named.basedOn === undefined || named.snapshot === undefined) {
    throw new ConflictError(`Wrapper version ${version} is not a repair.`);
  }
  // Corrections and edits may have followed. What is shown and corrected is the repair of that page as it is in use.
  for (const used of inUse) {
    const source = await loadVersion(services, site, used.source);
    if (source.origin !== "repaired" || source.snapshot !== named.snapshot) continue;
    if (used.version === source.version) return evidenceOf(services, site, source);
    return { base: used, snapshot: named.snapshot, corrects: used.version };
  }
  return evidenceOf(services, site, named);
}

async function evidenceOf(services: Services, site: Site, repair: LoadedVersion): Promise<Evidence> {
  const { version, basedOn = version, snapshot = "" } = repair;
  const [base] = await wrappersOf(services, site, basedOn);
  return { base, snapshot, corrects: version, stored: repair.repair?.mapping };
}
