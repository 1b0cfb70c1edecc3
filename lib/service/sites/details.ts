// The wrappers of a site's detail pages belong to a site of their own, which is never listed and has no runs. All that
// can be done with a list's wrappers can so be done with them.
import { isDeepStrictEqual } from "node:util";
import { firstName, presentName } from "../../store/columns.ts";
import { detailsOf, newSite, type Site, type SiteSettings, siteKey } from "../../store/sites.ts";
import type { Services } from "../ports.ts";
import { retireWrappers } from "../wrappers/transitions.ts";

/** Brings that site in line with its owner's settings. Undefined while the owner follows no links. */
export async function syncDetails({ table, now }: Services, owner: Site): Promise<Site | undefined> {
  const name = detailsOf(owner.name);
  const settings = owner.removed ? undefined : settingsFor(owner);
  const at = now();
  const details = await table.change<Site>(siteKey(name), (current) => {
    if (!settings) {
      return current && !current.removed
        ? { ...current, removed: { at: at.toISOString(), purging: false } }
        : undefined;
    }
    if (!current) return { ...newSite(name, at), settings };
    const differs = (field: keyof SiteSettings): boolean =>
      !isDeepStrictEqual(current.settings[field], settings[field]);
    if (!current.removed && !(Object.keys(settings) as (keyof SiteSettings)[]).some(differs)) return undefined;
    const changed = { ...current, settings, removed: undefined };
    // The next run learns anew, from the pages that are kept.
    return differs("schema") || differs("wrapper") || differs("follow") ? retireWrappers(changed, false) : changed;
  });
  return settings && details;
}

function settingsFor({ settings, layout }: Site): SiteSettings | undefined {
  const { follow, repair, encoding, paused, locale, currency, dateOrder } = settings;
  if (!follow) return undefined;
  // Another column leads to other pages, but a renamed one does not.
  const column = firstName(layout, presentName(layout, follow.column));
  const inherited = { repair, encoding, paused, locale, currency, dateOrder };
  return { ...inherited, item: true, schema: follow.schema, wrapper: follow.wrapper, follow: { column } };
}
