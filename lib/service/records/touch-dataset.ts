import { randomUUID } from "node:crypto";
import { changeDataset } from "../../store/datasets.ts";
import type { Site } from "../../store/sites.ts";
import type { Services } from "../ports.ts";

/**
 * To be called after each change of what a site serves, or of its settings. Safe to repeat.
 * @param name The dataset that the site has just left, if that is what happened.
 */
export async function touchDataset(
  services: Services,
  site: Site | undefined,
  name = site?.settings.dataset,
): Promise<void> {
  if (!site || name === undefined) return;
  const [stamp, now] = [randomUUID(), services.now().toISOString()];
  await changeDataset(services.table, name, (dataset = { name, createdAt: now, members: [], stamp }) => {
    const isNew = site.settings.dataset === name && !dataset.members.some((member) => member.site === site.name);
    return {
      ...dataset,
      stamp,
      members: isNew ? [...dataset.members, { site: site.name, joinedAt: now }] : dataset.members,
    };
  });
  await services.queues.send("ingest", [{ kind: "update-dataset", dataset: name, stamp }]);
}
