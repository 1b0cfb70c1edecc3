import { type ChangeSet, changeSetsOf, changesKey, putChangeSet } from "../../store/changes.ts";
import { allDatasets } from "../../store/datasets.ts";
import { expiryAfter } from "../../store/table.ts";
import { countChanges } from "../changes/compare.ts";
import { readLines, writeLines } from "../changes/lines.ts";
import type { Services } from "../ports.ts";
import { type DatasetChange, sitesIn } from "./changes.ts";

const SETS_PER_CALL = 100;

/** Takes a site's records out of a slice of the past changes of every dataset that it was ever in. True once none is left. */
export async function forgetDatasetChanges(services: Services, site: string): Promise<boolean> {
  let rewritten = 0;
  for await (const { name } of allDatasets(services.table)) {
    for await (const set of changeSetsOf(services.table, { dataset: name })) {
      if (!set.sites?.includes(site)) continue;
      await rewriteWithout(services, site, name, set);
      if (++rewritten === SETS_PER_CALL) return false;
    }
  }
  return true;
}

/** A set that is left empty stays listed, or an update that lists it again would bring back its counts. */
async function rewriteWithout({ table, objects, config }: Services, site: string, dataset: string, set: ChangeSet) {
  const key = changesKey({ dataset, run: set.run });
  const kept: DatasetChange[] = [];
  for await (const { text } of readLines(objects, key)) {
    const change: DatasetChange = JSON.parse(text);
    if (!sitesIn([change]).includes(site)) kept.push(change);
  }
  await (kept.length > 0 ? writeLines(objects, key, kept) : objects.delete([key]));
  const expiresAt = expiryAfter(new Date(set.at), config.runDays);
  await putChangeSet(table, { dataset }, { ...set, ...countChanges(kept), sites: sitesIn(kept) }, { expiresAt });
}
