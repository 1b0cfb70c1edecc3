import type { Repair, RepairOptions, Verdict } from "../../engine/drift/index.ts";
import type { Extraction } from "../../engine/records/index.ts";
import type { Site } from "../../store/sites.ts";
import { ConflictError } from "../errors.ts";
import { loadSnapshot, openPage } from "../pages/keep.ts";
import type { Services } from "../ports.ts";
import { loadVersion } from "./versions.ts";

export interface RepairRequest extends RepairOptions {
  /** A repaired version to look at. By default the waiting proposal, else the present drift. */
  version?: number;
}

export interface RepairPreview {
  /** The wrapper that the page did not fit, and the page that it was made from. */
  before: { version: number; snapshot?: string };
  /** The page that drifted. */
  after: { snapshot: string };
  /** The stored version that this repair would stand in for. */
  corrects?: number;
  verdict: Verdict;
  repair: Repair;
  /** The first records under the repaired wrapper. */
  sample?: Extraction;
}

const SAMPLE_RECORDS = 20;

/** Works a repair out again from its evidence, with any corrections. Stores nothing. */
export async function reviewRepair(services: Services, site: Site, request: RepairRequest): Promise<RepairPreview> {
  const corrects = request.version ?? site.layout.proposal;
  const { basedOn, snapshot } =
    corrects === undefined
      ? { basedOn: site.layout.active[0], snapshot: site.layout.drift?.snapshot }
      : await loadVersion(services, site, corrects);
  if (basedOn === undefined || snapshot === undefined) {
    throw new ConflictError(
      corrects ? `Wrapper version ${corrects} is not a repair.` : `"${site.name}" has not drifted.`,
    );
  }
  const before = await loadVersion(services, site, basedOn);
  const page = await openPage(services, await loadSnapshot(services, snapshot));
  const repaired = await services.engine.run("repair", before.wrapper, page, { mapping: request.mapping });
  const table = repaired.wrapper && (await services.engine.run("extract", repaired.wrapper, page));
  return {
    before: { version: basedOn, snapshot: before.snapshot },
    after: { snapshot },
    corrects,
    verdict: await services.engine.run("verify", before.wrapper, page),
    repair: repaired,
    sample: table && { columns: table.columns, records: table.records.slice(0, SAMPLE_RECORDS) },
  };
}
