import * as z from "zod";
import { downloadPlan } from "../../crawl/follow-settings.ts";
import { isObject } from "../../engine/json.ts";
import * as store from "../../store/sites.ts";
import * as sites from "../sites/manage.ts";
import { mergePatch, SettingFields, SiteSettingsSchema, withoutFacts } from "../sites/settings.ts";
import { checked, operation } from "./operation.ts";
import { Cursor, paging, SiteName, Texts } from "./schemas/common.ts";
import { SiteView, siteView, siteViews } from "./schemas/site.ts";

/** A site may be sent back as it was read. */
function ignoringFacts<Schema extends z.ZodType>(settings: Schema) {
  return z
    .preprocess((given) => (isObject(given) ? withoutFacts(given) : given), settings)
    .describe("`name`, `createdAt`, `declared` and `status` are ignored");
}

function removable(shape: Record<string, z.ZodType>): Record<string, z.ZodType> {
  return Object.fromEntries(Object.entries(shape).map(([field, schema]) => [field, schema.nullable()]));
}

const SettingsPatch = z.strictObject(
  removable({
    ...SettingFields.shape,
    headers: z.record(z.string(), z.string().nullable()).optional(),
    categoryWords: z.record(z.string(), Texts.nullable()).optional(),
    follow: z.strictObject(removable(SettingFields.shape.follow.unwrap().shape)).partial().optional(),
    render: z.union([z.boolean(), z.record(z.string(), z.unknown())]).optional(),
    download: z.union([SettingFields.shape.download, z.record(z.string(), z.unknown())]).optional(),
    crawl: z
      .object(removable(SettingFields.shape.crawl.unwrap().shape))
      .catchall(z.null({ error: "is not a known field" }))
      .optional(),
  }),
);

/** A limit can be added to a `download` setting that only names its columns. */
function withWholeDownload(present: store.SiteSettings, patch: Record<string, unknown>): store.SiteSettings {
  const isWhole = !present.download || isObject(present.download) || !isObject(patch.download);
  return isWhole ? present : { ...present, download: { columns: downloadPlan(present.download).columns } };
}

export const listSites = operation({
  id: "listSites",
  summary: "The sites, by name",
  input: paging(),
  output: z.object({ sites: z.array(SiteView), cursor: Cursor }),
  async run(services, page) {
    const { items, cursor } = await store.listSites(services.table, page);
    return { sites: await siteViews(services, items), cursor };
  },
});

export const getSite = operation({
  id: "getSite",
  summary: "A site's settings and status",
  input: { site: SiteName },
  output: SiteView,
  run: async (services, { site }) => siteView(services, await sites.listedSite(services, site)),
});

export const putSite = operation({
  id: "putSite",
  summary: "Add a site, or replace its settings",
  input: {
    site: SiteName,
    settings: ignoringFacts(SiteSettingsSchema),
    unless: z
      .enum(["exists", "configured"])
      .optional()
      .describe("Refuses if the site exists, or if it has any setting"),
  },
  output: z.object({ site: SiteView, created: z.boolean() }),
  async run(services, { site: name, settings, unless }) {
    const { site, created } = await sites.saveSite(services, name, () => settings, { unless });
    return { site: await siteView(services, site), created };
  },
});

export const patchSite = operation({
  id: "patchSite",
  summary: "Change some of a site's settings; null takes one away",
  input: { site: SiteName, patch: ignoringFacts(SettingsPatch) },
  output: SiteView,
  async run(services, { site: name, patch }) {
    const patched = (present: store.SiteSettings): store.SiteSettings =>
      checked(SiteSettingsSchema, mergePatch(withWholeDownload(present, patch), patch));
    return siteView(services, (await sites.saveSite(services, name, patched, { mustExist: true })).site);
  },
});

export const removeSite = operation({
  id: "removeSite",
  summary: "Remove a site and its schedules",
  input: {
    site: SiteName,
    purge: z.boolean().optional().describe("Also deletes its pages, records, wrappers and history, in the background"),
  },
  output: z.void(),
  run: (services, { site, purge }) => sites.removeSite(services, site, { purge }),
});
