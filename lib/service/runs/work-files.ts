// What a run carries from one invocation to the next, and deletes when it ends.
import type { Row } from "../../engine/schema/index.ts";
import type { Locale } from "../../engine/values/index.ts";
import type { ColumnTypes } from "../../format/column-types.ts";
import { sitePrefix } from "../../store/keys.ts";
import type { RunRef } from "../../store/runs.ts";
import type { Objects } from "../ports.ts";

/** A run's records as JSON. They are compared in one invocation's memory. */
export const MAX_RUN_BYTES = 128 * 1024 * 1024;

export interface PageTable {
  columns: string[];
  records: Row[];
  joined?: string[];
  types?: ColumnTypes;
  locale?: Locale;
}

/** A page's records as it has them, or with their details and files. */
type TableKind = "page" | "joined";
type WorkFile = "cookies" | `${TableKind}-${number}` | `${"body" | "notes"}-${string}`;

const folder = ({ site, run }: RunRef): string => `${sitePrefix("runs", site)}${run}/work/`;
const keyOf = (ref: RunRef, name: WorkFile): string => `${folder(ref)}${name}.v1.json`;

export function putWorkFile(objects: Objects, ref: RunRef, name: WorkFile, json: string): Promise<void> {
  return objects.put(keyOf(ref, name), json, { contentType: "application/json" });
}

export async function getWorkFile(objects: Objects, ref: RunRef, name: WorkFile): Promise<string | undefined> {
  const bytes = await objects.get(keyOf(ref, name));
  return bytes && Buffer.from(bytes).toString();
}

export async function getPageTable(
  objects: Objects,
  ref: RunRef,
  page: number,
  kind: TableKind = "page",
): Promise<PageTable> {
  const json = await getWorkFile(objects, ref, `${kind}-${page}`);
  if (json === undefined) throw new Error(`The records of page ${page} of run ${ref.run} are gone.`);
  return JSON.parse(json) as PageTable;
}

export async function deleteWorkFiles(objects: Objects, ref: RunRef): Promise<void> {
  const keys: string[] = [];
  for await (const { key } of objects.list(folder(ref))) keys.push(key);
  if (keys.length > 0) await objects.delete(keys);
}
