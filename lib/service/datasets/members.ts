import type { Dataset, Member } from "../../store/datasets.ts";
import { type Site, siteKey } from "../../store/sites.ts";
import type { Services } from "../ports.ts";
import { siteTable, type WholeTable } from "../records/download.ts";

/** A member, with what it serves. */
export interface Contribution extends Pick<WholeTable, "parts"> {
  member: Member;
  site: Site;
  columns: string[];
}

const NAMES_IN_A_NOTICE = 5;

/** In name order. */
export async function contributions(services: Services, { name, members }: Dataset): Promise<Contribution[]> {
  const sorted = members.toSorted((a, b) => (a.site < b.site ? -1 : 1));
  const sites = await services.table.getMany<Site>(sorted.map(({ site }) => siteKey(site)));
  const present = sorted.flatMap((member, at) => {
    const site = sites[at];
    return site?.settings.dataset === name ? { member, site } : [];
  });
  return Promise.all(
    present.map(async ({ member, site }) => {
      const { parts } = await siteTable(services, site);
      const columns = [...new Set([...site.layout.columns, ...parts.flatMap((part) => part.columns)])];
      return { member, site, parts, columns };
    }),
  );
}

export function sizeOf(sites: Contribution[]): { parts: number; bytes: number } {
  const parts = sites.flatMap((site) => site.parts);
  return { parts: parts.length, bytes: parts.reduce((sum, part) => sum + part.bytes, 0) };
}

/**
 * The schema's key, if the sites agree on it. A site's own `key` setting does not count: its ids may well be
 * another site's too.
 */
export function sharedKey(sites: Contribution[]): string[] {
  const [key = [], other] = statedKeys(sites);
  return other ? [] : key;
}

function statedKeys(sites: Contribution[]): string[][] {
  const keys = sites.flatMap(({ site: { layout } }) => (layout.key?.length ? [layout.key] : []));
  return [...new Map(keys.map((key) => [JSON.stringify(key.toSorted()), key])).values()];
}

export function noticesOf(sites: Contribution[], columns: string[]): string[] {
  const some = (test: (site: Contribution) => boolean, remark: string): string[] => {
    const names = sites.filter(test).map(({ site }) => site.name);
    const more = names.length > NAMES_IN_A_NOTICE ? ` and ${names.length - NAMES_IN_A_NOTICE} more` : "";
    return names.length > 0 ? [`${remark}: ${names.slice(0, NAMES_IN_A_NOTICE).join(", ")}${more}.`] : [];
  };
  const key = sharedKey(sites);
  return [
    ...(statedKeys(sites).length > 1 ? ["The sites' schemas have different keys, so no duplicate is left out."] : []),
    ...some(({ parts }) => parts.length === 0, "No records from"),
    ...some(
      (site) => site.parts.length > 0 && site.columns.length < columns.length,
      "Some columns are not in the schema of",
    ),
    ...some(
      ({ site }) => key.some((column) => site.layout.missing?.includes(column)),
      "A column of the key was not found, so duplicates stay, on",
    ),
  ];
}
