// What `datasets` does to all of a dataset's sites at once.
import { isDeepStrictEqual } from "node:util";
import type { Run, Site } from "../../api/types.ts";
import { ApiError } from "../../client/index.ts";
import type { Schema } from "../../engine/records/index.ts";
import { checked } from "../../service/operations/operation.ts";
import { SiteSettingsSchema } from "../../service/sites/settings.ts";
import type { SiteSettings } from "../../store/sites.ts";
import { UsageError } from "../errors.ts";
import type { Io } from "../io.ts";
import { withKey } from "../schemas.ts";
import type { SitesApi } from "../sites/api.ts";
import { followRun } from "../sites/follow.ts";
import { runLine } from "../sites/views.ts";
import { siteName } from "./addresses.ts";

/** What a new site takes over where all the others agree. Nothing here is a secret, or depends on how a site writes. */
const INHERITED = ["schedule", "timeZone", "jitterMinutes", "appendOnly", "ignore", "secretFeed"] as const;

/** For a dataset `--key` is the schema's, since only that says when two sites list one record. */
export function withSchemaKey({ key, ...settings }: SiteSettings, present: Schema | undefined): SiteSettings {
  const schema = settings.schema ?? present;
  return key === undefined || schema === undefined ? settings : { ...settings, schema: withKey(schema, [key].flat()) };
}

/** Adds a site for each address that the dataset lacks, and resolves to their names. All is checked before the first. */
export async function addMembers(
  api: SitesApi,
  dataset: string,
  addresses: string[],
  given: SiteSettings,
  io: Io,
): Promise<string[]> {
  const sites = await api.list();
  const members = sites.filter((site) => site.dataset === dataset);
  const present = members[0]?.schema;
  const shared = { schema: present, ...agreedSettings(members), ...withSchemaKey(given, present), dataset };
  if (!shared.schema) throw new UsageError("Give the columns that the sites share, as in --schema job.");
  const known = members.flatMap(({ url = [] }) => url);
  const taken = new Set(sites.map(({ name }) => name));
  const fresh = addresses
    .filter((url) => !known.includes(url))
    .map((url) => {
      const name = siteName(dataset, url, [...known, ...addresses], taken);
      taken.add(name);
      return { name, settings: checked(SiteSettingsSchema, { ...shared, url }) };
    });
  if (fresh.length < addresses.length)
    io.note(`${addresses.length - fresh.length} of the addresses are in ${dataset} already.`);
  const added = await forEach(fresh, io, ({ name, settings }) => api.add(name, settings));
  return added.map(({ name }) => name);
}

function agreedSettings([first, ...others]: Site[]): SiteSettings {
  const agreed = INHERITED.filter(
    (name) => first?.[name] !== undefined && others.every((site) => isDeepStrictEqual(site[name], first[name])),
  );
  return Object.fromEntries(agreed.map((name) => [name, first?.[name]]));
}

/** All are started before any is waited for. One that fails does not stop the others. */
export async function runMembers(api: SitesApi, names: string[], io: Io): Promise<void> {
  const runs: Run[] = await forEach(
    names.map((name) => ({ name })),
    io,
    ({ name }) => api.startRun(name),
  );
  for (const run of runs) io.note(runLine(await followRun(api, run, io)));
}

export async function forEach<Item extends Pick<Site, "name">, Result>(
  items: Item[],
  io: Io,
  act: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) {
    try {
      results.push(await act(item));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      io.fail(`${item.name}: ${error.message}`);
    }
  }
  return results;
}
