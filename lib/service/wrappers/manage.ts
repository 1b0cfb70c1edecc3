// What a person does to a site's wrappers, other than editing columns and relearning.
import { isDeepStrictEqual } from "node:util";
import type { Column, Wrapper } from "../../engine/records/index.ts";
import type { Site } from "../../store/sites.ts";
import type { WrapperVersion } from "../../store/wrappers.ts";
import { ConflictError } from "../errors.ts";
import type { Services } from "../ports.ts";
import { replacing, wrappersInUse } from "./in-use.ts";
import { repairReport } from "./judge.ts";
import { type RepairRequest, reviewRepair } from "./review.ts";
import { chooseVersion } from "./transitions.ts";
import { addOrRefuse, loadSite, loadVersion, namesOf, transition } from "./versions.ts";

/** Approves a proposal, or goes back or forward to the wrappers that were in use when a version was current. */
export async function useVersion(services: Services, name: string, version: number): Promise<Site> {
  const site = await loadSite(services, name);
  const chosen = await loadVersion(services, site, version);
  const beside = await servedBeside(services, site, chosen);
  const at = services.now().toISOString();
  return transition(services, name, (current) => chooseVersion(current, chosen, beside, at));
}

/** The first release did not note which versions served together, so for its versions that is traced. */
async function servedBeside(services: Services, site: Site, chosen: WrapperVersion): Promise<number[]> {
  const { version, origin, basedOn, beside, replaces } = chosen;
  if (beside || basedOn === undefined) return beside ?? [];
  const before = await servedBeside(services, site, await loadVersion(services, site, basedOn));
  if (origin === "repaired") return [basedOn, ...before];
  // An edit made a version for each layout, the current one's last.
  const edited = before.map(async (other, n) => {
    const sibling = version - n > 1 ? await loadVersion(services, site, version - n - 1) : undefined;
    return sibling?.origin === "edited" && sibling.basedOn === other ? sibling.version : other;
  });
  return (await Promise.all(edited)).filter((other) => !replaces.includes(other));
}

/** Other layouts' wrappers stay in use only if the new one still has all their columns. */
export async function replaceWrapper(
  services: Services,
  site: Site,
  wrapper: Wrapper,
  follows?: string,
): Promise<Site> {
  const inUse = await wrappersInUse(services, site);
  const [current] = inUse;
  const names = new Set(namesOf(wrapper.columns));
  const gone = inUse.filter((each) => each === current || !each.wrapper.columns.every(({ name }) => names.has(name)));
  const isEdit = current !== undefined && isDeepStrictEqual(current.wrapper.records, wrapper.records);
  return addOrRefuse(services, site, {
    wrapper,
    origin: "edited",
    follows,
    basedOn: current?.version,
    snapshot: current && (await loadVersion(services, site, current.version)).snapshot,
    ...replacing(inUse, gone),
    ...(isEdit && { source: current.source, renames: renamesBetween(current.wrapper, wrapper), drops: true }),
  });
}

/** In a file edited by hand, a column that shows what a vanished one showed is that one, renamed. */
function renamesBetween(before: Wrapper, after: Wrapper): Record<string, string> {
  const only = ({ columns }: Wrapper, other: Wrapper): Column[] =>
    columns.filter(({ name, fields }) => fields.length > 0 && !namesOf(other.columns).includes(name));
  const content = ({ fields, pattern }: Column): string => JSON.stringify([fields, pattern]);
  const fresh = new Map(only(after, before).map((column) => [content(column), column.name]));
  return Object.fromEntries(
    only(before, after).map((column) => [column.name, fresh.get(content(column)) ?? column.name]),
  );
}

/** Approves a repair with a person's corrections, on top of those that it has had. */
export async function correctRepair(services: Services, name: string, request: RepairRequest): Promise<Site> {
  const site = await loadSite(services, name);
  const { repair, verdict, before, after, corrects, mapping } = await reviewRepair(services, site, request);
  if (!repair.wrapper) throw new ConflictError("The drifted page has no collection to map the columns onto.");
  const inUse = await wrappersInUse(services, site);
  const sources = await Promise.all(inUse.map(({ source }) => loadVersion(services, site, source)));
  const names = new Set(namesOf(repair.wrapper.columns));
  // A repair from before an edit has the columns of its time.
  const gone = inUse.filter(
    ({ wrapper }, n) =>
      (sources[n]?.origin === "repaired" && sources[n].snapshot === after.snapshot) ||
      !wrapper.columns.every(({ name }) => names.has(name)),
  );
  const { replaces, others } = replacing(inUse, gone);
  return addOrRefuse(services, site, {
    wrapper: repair.wrapper,
    origin: "repaired",
    basedOn: before.version,
    snapshot: after.snapshot,
    replaces: [...new Set([...replaces, corrects ?? []].flat())],
    others,
    repair: { ...repairReport(repair, verdict.reasons), mapping },
  });
}
