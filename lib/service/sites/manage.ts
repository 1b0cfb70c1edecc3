import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { parsePage, select } from "../../engine/dom/index.ts";
import { TpgridError } from "../../engine/errors.ts";
import { readSchema } from "../../engine/records/index.ts";
import { forgetSession } from "../../store/sessions.ts";
import { changeSite, getSite, newSite, type Site, type SiteSettings, siteKey } from "../../store/sites.ts";
import { ConflictError, InvalidFieldError, NotFoundError } from "../errors.ts";
import type { Services } from "../ports.ts";
import { COLUMN_SETTINGS, differIn, LIST_SETTINGS, relearnSite } from "../wrappers/learn.ts";
import { replaceWrapper } from "../wrappers/manage.ts";
import { markRelearned } from "../wrappers/transitions.ts";
import { loadSite, transition } from "../wrappers/versions.ts";
import { checkJoining, followDataSettings } from "./data-settings.ts";
import { syncDetails } from "./details.ts";
import { watchedColumns } from "./endpoints.ts";
import { newFeedToken } from "./feed-token.ts";
import { nextDue } from "./schedule-expression.ts";
import { checkSchedules, scheduleStateFor, schedulesInStep, syncSchedules } from "./schedules.ts";

export interface SaveOptions {
  /** Whether the stack is speaking, which alone may touch the sites that it declares. */
  declared?: boolean;
  mustExist?: boolean;
  /** A site that only uploads have made exists, but is not configured. */
  unless?: "exists" | "configured";
}

/** Long enough for most deletions, so that a site can be removed and added again in one breath. */
const PURGE_WAIT = { polls: 50, everyMs: 100 };

const JSON_PATH = /^\$|^\.?[\w@-]+(?:\.[\w@*-]+|\[[*\d]*\])*$/;

const noSuchSite = (name: string): NotFoundError => new NotFoundError(`There is no site named "${name}".`);

/** A site that has not been removed. */
export async function listedSite({ table }: Services, name: string): Promise<Site> {
  const site = await getSite(table, name);
  if (!site || site.removed) throw noSuchSite(name);
  return site;
}

/**
 * Stores a site's settings, then brings its schedules and wrapper in line with them. What is left to do is noted in
 * the same write, so whoever comes next finishes it after a crash. Whatever can refuse the settings does so before it.
 * @param settingsFrom Gives checked settings from the present ones. It may be called more than once.
 */
export async function saveSite(
  services: Services,
  name: string,
  settingsFrom: (present: SiteSettings) => SiteSettings,
  { declared, mustExist, unless }: SaveOptions = {},
): Promise<{ site: Site; created: boolean }> {
  if (!mustExist) await awaitPurge(services, name);
  const now = services.now();
  const fresh = { feedToken: newFeedToken(), relearn: randomUUID() };
  let created = false;
  const withSettings = (current: Site | undefined): Site => {
    created = !current || current.removed !== undefined;
    if (created && mustExist) throw noSuchSite(name);
    if (current?.removed?.purging)
      throw new ConflictError(`The data of "${name}" is still being deleted. Try again soon.`);
    const present = current ?? newSite(name, now);
    const isConfigured = Object.values(present.settings).some((value) => value !== undefined);
    if (!created && (unless === "exists" || (unless && isConfigured))) {
      throw new ConflictError(`There is a site named "${name}" already.`);
    }
    refuseIfDeclared(present, declared);
    const settings = settingsFrom(present.settings);
    if (!declared) checkAgainstSite(present, settings, now);
    return {
      ...present,
      settings,
      declared,
      removed: undefined,
      schedules: scheduleStateFor(present, settings, now),
      feedToken: settings.secretFeed ? (present.feedToken ?? fresh.feedToken) : undefined,
      ...(outdatesWrapper(current, settings) && {
        relearn: fresh.relearn,
        restatesColumns: present.restatesColumns || restatesColumns(present.settings, settings),
      }),
    };
  };
  const stored = await services.table.get<Site>(siteKey(name));
  const wanted = withSettings(stored);
  if (!declared) await checkJoining(services, wanted, stored?.settings);
  await checkSchedules(services, wanted, stored?.settings);
  const site = await services.table.change<Site>(siteKey(name), withSettings);
  if (!site) throw noSuchSite(name);
  if (stored?.settings.login && !site.settings.login) await forgetSession(services.table, name);
  if (!schedulesInStep(site)) await syncSchedules(services, site);
  await syncDetails(services, site);
  await followDataSettings(services, site, stored?.settings);
  // The stack's deployment does not wait for learning: the next page does it.
  return { site: declared ? site : await relearnIfAsked(services, site), created };
}

/** Stops a site's schedules and runs. Its data stays, to be read or taken up by a site of that name, unless purged. */
export async function removeSite(
  services: Services,
  name: string,
  options: { purge?: boolean; declared?: boolean },
): Promise<void> {
  const now = services.now();
  const before = await getSite(services.table, name);
  const site = await changeSite(services.table, name, (current) => {
    refuseIfDeclared(current, options.declared);
    if (current.removed && !options.purge) return undefined;
    // These stay, as the kept wrapper was made by them.
    const { item, collection, want, within, schema, wrapper } = current.settings;
    const settings = { item, collection, want, within, schema, wrapper };
    const removed = { at: now.toISOString(), purging: options.purge === true };
    const schedules = scheduleStateFor(current, settings, now);
    return { ...current, settings, schedules, removed, declared: undefined, feedToken: undefined };
  });
  if (!site) throw noSuchSite(name);
  if (!schedulesInStep(site)) await syncSchedules(services, site);
  await forgetSession(services.table, name);
  await followDataSettings(services, site, before?.settings);
  await syncDetails(services, site);
  if (site.removed?.purging) await services.queues.send("extract", [{ kind: "purge", site: name }]);
  if (!options.purge && site.removed?.at !== now.toISOString()) throw noSuchSite(name);
}

/** Taking the `wrapper` setting away changes nothing: it only said what to start from. */
function restatesColumns(before: SiteSettings, after: SiteSettings): boolean {
  return differIn(after.wrapper ? COLUMN_SETTINGS : ["schema"], before, after);
}

function outdatesWrapper(site: Site | undefined, settings: SiteSettings): boolean {
  if (!site) return settings.wrapper !== undefined;
  return restatesColumns(site.settings, settings) || differIn(LIST_SETTINGS, site.settings, settings);
}

export async function relearnIfAsked(services: Services, site: Site): Promise<Site> {
  const { name, settings, relearn, restatesColumns } = site;
  if (!relearn) return site;
  try {
    await (restatesColumns && settings.wrapper
      ? replaceWrapper(services, site, settings.wrapper, relearn)
      : relearnSite(services, site, restatesColumns ? "columns" : "list", relearn));
  } catch (error) {
    // The settings are stored by now, so losing the next version's number to another writer is no ground to refuse them.
    if (error instanceof ConflictError) return relearnIfAsked(services, await loadSite(services, name));
    throw error;
  }
  return transition(services, name, (current) => markRelearned(current, relearn));
}

function refuseIfDeclared(site: Site, byStack = false): void {
  if (site.declared && !byStack) {
    throw new ConflictError(
      `"${site.name}" is declared in the stack's props, so its settings are read-only here. Change them there.`,
    );
  }
}

/** What the schema cannot know. Only what is being changed is checked, so that an old setting blocks no other. */
function checkAgainstSite({ settings: present, layout }: Site, settings: SiteSettings, now: Date): void {
  const { schedule, crawl, timeZone, within, key } = settings;
  const checkTimeLeft = (field: string, expression: string): void => {
    if (nextDue({ expression, timeZone, since: now.toISOString() }, now)) return;
    throw new InvalidFieldError(field, "has no time left to run at");
  };
  if (schedule && schedule !== present.schedule) checkTimeLeft("schedule", schedule);
  if (crawl?.schedule && crawl.schedule !== present.crawl?.schedule) checkTimeLeft("crawl.schedule", crawl.schedule);
  if (within && within !== present.within && !JSON_PATH.test(within)) checkSelector(within);
  const stated = restatesColumns(present, settings)
    ? (settings.wrapper ?? (settings.schema && readSchema(settings.schema)))
    : undefined;
  const columns = stated?.columns.map(({ name }) => name) ?? layout.columns;
  const followed = settings.follow?.column;
  if (followed !== present.follow?.column && followed && columns.length > 0 && !columns.includes(followed)) {
    throw new InvalidFieldError(
      "follow.column",
      `"${followed}" is not one of the list's columns: ${columns.join(", ")}`,
    );
  }
  if (columns.length > 0 && !settings.follow && !settings.download) checkConditions(present, settings, columns);
  const known = stated ? columns : columns.concat(present.key ?? []);
  const unknown = [key ?? []].flat().find((column) => !known.includes(column));
  if (unknown !== undefined && columns.length > 0) {
    throw new InvalidFieldError("key", `"${unknown}" is not one of the site's columns: ${columns.join(", ")}`);
  }
}

function checkConditions(present: SiteSettings, { notify = [] }: SiteSettings, columns: string[]): void {
  for (const [place, { where }] of notify.entries()) {
    if (!where || present.notify?.some((each) => each.where === where)) continue;
    const unknown = watchedColumns(where).find((column) => !columns.includes(column));
    if (unknown === undefined) continue;
    const reason = `"${unknown}" is not one of the site's columns: ${columns.join(", ")}`;
    throw new InvalidFieldError(`notify.${place}.where`, reason);
  }
}

function checkSelector(selector: string): void {
  try {
    select(parsePage({ html: "<p>text</p>" }).document, selector);
  } catch (error) {
    throw error instanceof TpgridError ? new InvalidFieldError("within", error.message) : error;
  }
}

async function awaitPurge({ table }: Services, name: string): Promise<void> {
  for (let poll = 0; poll < PURGE_WAIT.polls; poll++) {
    if (!(await table.get<Site>(siteKey(name)))?.removed?.purging) return;
    await sleep(PURGE_WAIT.everyMs);
  }
}
