import type { CloudFormationCustomResourceEvent } from "aws-lambda";
import type { Services } from "../service/ports.ts";
import { runNewSites } from "../service/runs/start.ts";
import { syncDeclaredSites } from "../service/sites/declared.ts";
import { syncSchedules } from "../service/sites/schedules.ts";
import { listSites } from "../store/sites.ts";

const SITES_AT_ONCE = 10;

/** Brings the table and the schedules in step with a stack. A deleted stack leaves its sites for the next to adopt. */
export async function applyDeployment(services: Services, event: CloudFormationCustomResourceEvent): Promise<void> {
  if (event.RequestType === "Delete") return;
  if (event.RequestType === "Create") await scheduleAdoptedSites(services);
  await runNewSites(services, await syncDeclaredSites(services, JSON.parse(event.ResourceProperties.Sites)));
}

/** Their schedules went with the old stack's group. */
async function scheduleAdoptedSites(services: Services): Promise<void> {
  let cursor: string | undefined;
  do {
    const page = await listSites(services.table, { limit: SITES_AT_ONCE, cursor });
    await Promise.all(page.items.map((site) => syncSchedules(services, site)));
    cursor = page.cursor;
  } while (cursor);
}
