import { translation } from "../../store/columns.ts";
import { isRejected } from "../../store/layout.ts";
import type { Site } from "../../store/sites.ts";
import { type Snapshot, WITHDRAWN_CODE } from "../../store/snapshots.ts";
import { NotFoundError } from "../errors.ts";
import { tryWrappers } from "../layout/judge.ts";
import { loadVersion } from "../layout/versions.ts";
import { type KeptPage, reopenPage } from "../pages/keep.ts";
import type { Services } from "../ports.ts";
import { publishRecords } from "../records/publish.ts";

/** A published page that the wrappers in use cannot read. As a rule it keeps the records that it has. */
export interface Misfit {
  snapshot: string;
  reasons: string[];
  /** Absent once the page has expired. */
  kept?: KeptPage;
  /** Its records came from a rejected version, so they do not stand. */
  isLost?: boolean;
  /** Its records have less than half of the site's columns, so they belong to another table. */
  lacksColumns?: boolean;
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
  const { state, extraction, reasons = [], wrapper: reader } = (await tryWrappers(services, site, kept.page)) ?? {};
  if (extraction && (state === "extracted" || records === 0)) {
    await publishRecords(services, snapshot, { ...extraction, wrapper: reader });
    return undefined;
  }
  const shared = wrapper && translation(await loadVersion(services, site, wrapper), site.layout).size;
  const lacksColumns = shared !== undefined && shared < site.layout.columns.length / 2;
  return {
    snapshot: snapshot.id,
    reasons,
    kept,
    isLost: isWithdrawn || isRejected(site.layout, wrapper),
    lacksColumns,
  };
}

export async function reopenUnlessExpired(services: Services, snapshot: Snapshot): Promise<KeptPage | undefined> {
  try {
    return await reopenPage(services, snapshot);
  } catch (error) {
    if (error instanceof NotFoundError) return undefined;
    throw error;
  }
}
