import { translation } from "../../store/columns.ts";
import { isRejected } from "../../store/layout.ts";
import type { Site } from "../../store/sites.ts";
import { type Snapshot, WITHDRAWN_CODE } from "../../store/snapshots.ts";
import { NotFoundError } from "../errors.ts";
import { joinAgain } from "../follow/again.ts";
import { type KeptPage, reopenPage } from "../pages/keep.ts";
import type { Services } from "../ports.ts";
import { publishRecords } from "../records/publish.ts";
import { judgeAsAnswer } from "../wrappers/answers.ts";
import { tryWrappers } from "../wrappers/judge.ts";
import { loadVersion } from "../wrappers/versions.ts";

/** A published page that the wrappers in use cannot read. As a rule it keeps the records that it has. */
export interface Misfit {
  snapshot: string;
  reasons: string[];
  /** Absent once the page has expired. */
  kept?: KeptPage;
  /** Its records came from a rejected version, so they do not stand. */
  isLost?: boolean;
  /** Its records lack one of the site's columns, or were picked by another condition. */
  isOtherTable?: boolean;
}

export function wasPublished({ outcome }: Snapshot): boolean {
  return outcome?.records !== undefined || outcome?.code === WITHDRAWN_CODE;
}

/** Publishes a published page's records anew, if a wrapper in use can read it. */
export async function readAgain(services: Services, site: Site, snapshot: Snapshot): Promise<Misfit | undefined> {
  const { code, wrapper, records } = snapshot.outcome ?? {};
  const isWithdrawn = code === WITHDRAWN_CODE;
  const kept = await reopenUnlessExpired(services, snapshot);
  if (!kept?.page) return { snapshot: snapshot.id, reasons: [], isLost: isWithdrawn };
  const tried = await tryWrappers(services, site, kept.page);
  const mayContinue = tried?.state === "held" && snapshot.origin.kind === "run" && snapshot.origin.page > 1;
  const adapted = mayContinue ? await judgeAsAnswer(services, site, kept.page) : undefined;
  const { state, extraction, reasons = [], wrapper: reader } = adapted ?? tried ?? {};
  if (extraction && (state === "extracted" || records === 0)) {
    const table = await joinAgain(services, site, snapshot, extraction);
    await publishRecords(services, snapshot, { ...table, wrapper: reader });
    return undefined;
  }
  const isLost = isWithdrawn || isRejected(site.layout, wrapper);
  return { snapshot: snapshot.id, reasons, kept, isLost, isOtherTable: await gaveOtherTable(services, site, wrapper) };
}

async function gaveOtherTable(services: Services, site: Site, version: number | undefined): Promise<boolean> {
  const [current] = site.layout.active;
  if (version === undefined || current === undefined) return false;
  const [then, now] = await Promise.all([loadVersion(services, site, version), loadVersion(services, site, current)]);
  return translation(then, now).size < now.columns.length || then.wrapper.where !== now.wrapper.where;
}

export async function reopenUnlessExpired(services: Services, snapshot: Snapshot): Promise<KeptPage | undefined> {
  try {
    return await reopenPage(services, snapshot);
  } catch (error) {
    if (error instanceof NotFoundError) return undefined;
    throw error;
  }
}
