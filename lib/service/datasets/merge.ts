import { randomUUID } from "node:crypto";
import type { Row } from "../../engine/records/index.ts";
import { mergeTypes } from "../../format/column-types.ts";
import { type Dataset, revisionPrefix, type TableFile } from "../../store/datasets.ts";
import { readLines } from "../changes/lines.ts";
import type { Objects, Services } from "../ports.ts";
import { identityOf } from "../records/cells.ts";
import { chunksOf } from "../records/download.ts";
import { withColumns } from "../records/read.ts";
import { conform, storedLine } from "../typed/annex.ts";
import type { Contribution } from "./members.ts";

export type DatasetRecord = Row & { _site: string };

export async function* recordsIn(objects: Objects, file: TableFile | undefined): AsyncGenerator<DatasetRecord> {
  if (file) for await (const { text } of readLines(objects, file.key)) yield JSON.parse(text);
}

/** Writes the dataset's next table. Only keys are held in memory. Nothing points to the file yet. */
export async function mergeSites(
  services: Services,
  dataset: Dataset,
  sites: Contribution[],
  keyColumns: string[],
): Promise<TableFile & { duplicates: number; dropped: string[] }> {
  const columns = [...new Set(sites.flatMap((site) => site.columns))];
  const types = mergeTypes(sites.flatMap(({ parts }) => parts.map((part) => part.types)));
  const { sources, dropped } = await chooseSources(services, dataset, sites, keyColumns);
  const written = new Set<string>();
  let [records, duplicates] = [0, 0];
  async function* lines(): AsyncGenerator<string> {
    for (const { site, parts } of sites) {
      for await (const chunk of chunksOf(services, parts, true)) {
        const kept = chunk.filter((record) => {
          const identity = identityOf(record as Row, keyColumns);
          if (!identity) return true;
          return (sources.get(identity) ?? site.name) === site.name && !written.has(identity) && written.add(identity);
        });
        records += kept.length;
        duplicates += chunk.length - kept.length;
        yield kept
          .map((record) => storedLine({ ...withColumns(columns, conform(record, types)), _site: site.name }))
          .join("");
      }
    }
  }
  const key = `${revisionPrefix(dataset.name, (dataset.table?.revision ?? 0) + 1)}${randomUUID()}.jsonl`;
  const bytes = await services.objects.putStream(key, lines(), { contentType: "application/x-ndjson" });
  const joined = [...new Set(sites.flatMap(({ parts }) => parts.flatMap((part) => part.joined ?? [])))];
  return { key, bytes, records, duplicates, dropped, columns, types, ...(joined.length > 0 && { joined }) };
}

/** A record stays with its site for as long as that lists it, so that a copy on another changes nothing. */
async function chooseSources(
  services: Services,
  { table }: Dataset,
  sites: Contribution[],
  key: string[],
): Promise<{ sources: Map<string, string>; dropped: string[] }> {
  const [former, sources] = [new Map<string, string>(), new Map<string, string>()];
  if (key.length === 0 || !table?.records) return { sources, dropped: [] };
  for await (const record of recordsIn(services.objects, table)) former.set(identityOf(record, key), record._site);
  for (const { site, parts } of sites) {
    for await (const chunk of chunksOf(services, parts, false)) {
      for (const record of chunk) {
        const identity = identityOf(record as Row, key);
        if (former.get(identity) === site.name) sources.set(identity, site.name);
      }
    }
  }
  const members = new Set(sites.map(({ site }) => site.name));
  const dropped = [...former].flatMap(([identity, site]) =>
    members.has(site) && !sources.has(identity) ? identity : [],
  );
  return { sources, dropped };
}
