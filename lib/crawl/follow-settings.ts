// What a user may say about following records' links, as a site's settings or as a command's options.
import type { Schema, Wrapper } from "../engine/records/index.ts";

export const FOLLOW_WHEN = ["new", "changed", "always"] as const;
export type When = (typeof FOLLOW_WHEN)[number];

export interface FollowSettings {
  column: string;
  schema?: Schema;
  wrapper?: Wrapper;
  when?: When;
  maxPages?: number;
}

interface DownloadPlan {
  columns: string[];
  when: Exclude<When, "changed">;
  maxFiles: number;
  maxFileBytes: number;
  maxBytes: number;
}

export type DownloadSettings = string | string[] | (Pick<DownloadPlan, "columns"> & Partial<DownloadPlan>);

export const FOLLOW_LIMITS = {
  /** Detail pages that one run fetches, and files likewise. */
  defaultRequests: 10_000,
  requests: 100_000,
  defaultFileBytes: 25_000_000,
  /** A file is held in memory, beside one from each of the other hosts. */
  fileBytes: 100_000_000,
  defaultBytes: 1_000_000_000,
  hostsAtOnce: 8,
  /** The pages that an item wrapper is learned from. */
  samples: 8,
} as const;

/** Why a schema cannot be that of detail pages, if so. */
export function detailSchemaProblem(schema: Schema): string | undefined {
  const hasTableRules = typeof schema === "object" && !Array.isArray(schema) && (schema.where ?? schema.key);
  return hasTableRules ? "can have no where and no key: the list decides which records there are" : undefined;
}

export function downloadPlan(settings: DownloadSettings = []): DownloadPlan {
  const given = typeof settings === "string" || Array.isArray(settings) ? { columns: [settings].flat() } : settings;
  return {
    when: "new",
    maxFiles: FOLLOW_LIMITS.defaultRequests,
    maxFileBytes: FOLLOW_LIMITS.defaultFileBytes,
    maxBytes: FOLLOW_LIMITS.defaultBytes,
    ...given,
    columns: [...new Set(given.columns)],
  };
}

export function renameDownloads(settings: DownloadSettings, renamed: (column: string) => string): DownloadSettings {
  if (typeof settings === "string") return renamed(settings);
  return Array.isArray(settings) ? settings.map(renamed) : { ...settings, columns: settings.columns.map(renamed) };
}
