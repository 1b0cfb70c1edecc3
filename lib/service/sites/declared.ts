import { allSites, type Site, type SiteSettings } from "../../store/sites.ts";
import type { Services } from "../ports.ts";
import { removeSite, saveSite } from "./manage.ts";
import { SiteSettingsSchema } from "./settings.ts";

/** Makes the stack's sites exactly these. One that is no longer declared is removed, and keeps its data. */
export async function syncDeclaredSites(services: Services, given: Record<string, SiteSettings>): Promise<Site[]> {
  const declared = new Map(
    Object.entries(given).map(([name, settings]) => [name.normalize("NFC"), SiteSettingsSchema.parse(settings)]),
  );
  const sites: Site[] = [];
  for (const [name, settings] of declared) {
    sites.push((await saveSite(services, name, () => settings, { declared: true })).site);
  }
  for await (const site of allSites(services.table)) {
    if (site.declared && !declared.has(site.name)) await removeSite(services, site.name, { declared: true });
  }
  return sites;
}
