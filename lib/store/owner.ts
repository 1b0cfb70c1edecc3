import { PREFIX, sitePartition, sitePrefix, siteSegment } from "./keys.ts";

/** What has records, changes and downloads of its own. */
export type Owner = { site: string } | { dataset: string };

export function nameOf(owner: Owner): string {
  return "site" in owner ? owner.site : owner.dataset;
}

export function partitionOf(owner: Owner): string {
  return "site" in owner ? sitePartition(owner.site) : `dataset#${siteSegment(owner.dataset)}`;
}

/** With the closing slash. */
export function datasetPrefix(area: "datasets" | "datasetChanges" | "state" | "exports", dataset: string): string {
  return `${PREFIX[area]}dataset=${siteSegment(dataset)}/`;
}

export function exportsPrefix(owner: Owner): string {
  return "site" in owner ? sitePrefix("exports", owner.site) : datasetPrefix("exports", owner.dataset);
}
