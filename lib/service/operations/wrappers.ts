import * as z from "zod";
import type { WrapperState } from "../../store/layout.ts";
import { ensureSite, type Site } from "../../store/sites.ts";
import * as store from "../../store/wrappers.ts";
import { WrapperShape } from "../shapes.ts";
import { editColumns as edit } from "../wrappers/edit.ts";
import { relearnSite } from "../wrappers/learn.ts";
import * as manage from "../wrappers/manage.ts";
import { type LoadedVersion, loadSite, loadVersion, openVersion } from "../wrappers/versions.ts";
import { operation } from "./operation.ts";
import { Cursor, Ordinal, paging, SiteName, Texts } from "./schemas/common.ts";
import { ManualMappings, RepairReport } from "./schemas/drift.ts";
import { EDITS } from "./schemas/edits.ts";
import { GivenWrapper } from "./schemas/records.ts";

const Version = z
  .object({
    version: z.number(),
    state: z.enum(["current", "active", "proposed", "retired"]).describe("Active ones serve the site's other layouts"),
    origin: z.enum(store.WRAPPER_ORIGINS),
    createdAt: z.string(),
    columns: Texts,
    snapshot: z.string().optional().describe("The page that it was learned or repaired on"),
    basedOn: z.number().optional(),
    repair: RepairReport.optional(),
    wrapper: WrapperShape,
  })
  .meta({ id: "WrapperVersion" });

const InUse = z.object({
  current: z.number().optional(),
  active: z.array(z.number()),
  proposal: z.number().optional(),
});

const NowInUse = InUse.extend({ columns: Texts });

export const listWrappers = operation({
  id: "listWrappers",
  summary: "A site's wrapper versions, newest first",
  input: { site: SiteName, ...paging(20, 50) },
  output: InUse.extend({ wrappers: z.array(Version), cursor: Cursor }),
  async run(services, { site, ...page }) {
    const { layout } = await loadSite(services, site);
    const { items, cursor } = await store.listWrappers(services.table, site, page);
    const versions = await Promise.all(items.map((stored) => openVersion(services, stored)));
    return { ...inUse(layout), wrappers: versions.map((loaded) => asVersion(layout, loaded)), cursor };
  },
});

export const getWrapper = operation({
  id: "getWrapper",
  summary: "One wrapper version",
  input: { site: SiteName, version: Ordinal },
  output: Version,
  async run(services, { site: name, version }) {
    const site = await loadSite(services, name);
    return asVersion(site.layout, await loadVersion(services, site, version));
  },
});

export const useWrapper = operation({
  id: "useWrapper",
  summary: "Approve a wrapper version, or roll back to it",
  input: { site: SiteName, version: Ordinal },
  output: NowInUse,
  run: async (services, { site, version }) => nowInUse(await manage.useVersion(services, site, version)),
});

export const correctRepair = operation({
  id: "correctRepair",
  summary: "Approve a repair with manual mappings for some of its columns",
  input: { site: SiteName, version: Ordinal.optional(), mapping: ManualMappings },
  output: NowInUse,
  run: async (services, { site, ...request }) => nowInUse(await manage.correctRepair(services, site, request)),
});

export const replaceWrapper = operation({
  id: "replaceWrapper",
  summary: "Put a given wrapper into use",
  input: { site: SiteName, wrapper: GivenWrapper },
  output: NowInUse,
  run: async (services, { site, wrapper }) =>
    nowInUse(await manage.replaceWrapper(services, await ensureSite(services.table, site, services.now()), wrapper)),
});

export const editColumns = operation({
  id: "editColumns",
  summary: "Change a site's columns and rules, in one version",
  input: { site: SiteName, ...EDITS },
  output: NowInUse,
  run: async (services, { site, ...edits }) => nowInUse(await edit(services, site, edits)),
});

export const relearnWrapper = operation({
  id: "relearnWrapper",
  summary: "Learn a site's wrapper again from its latest page. Its columns and rules stay",
  input: { site: SiteName, afresh: z.boolean().optional().describe("Also forgets the edits of its columns") },
  output: NowInUse,
  run: async (services, { site, afresh }) =>
    nowInUse(await relearnSite(services, await loadSite(services, site), afresh ? "columns" : "layout")),
});

const nowInUse = ({ layout }: Site): z.infer<typeof NowInUse> => ({ ...inUse(layout), columns: layout.columns });

const inUse = ({ active, proposal }: WrapperState): z.infer<typeof InUse> => ({ current: active[0], active, proposal });

function asVersion({ active, proposal }: WrapperState, loaded: LoadedVersion): z.infer<typeof Version> {
  const { version, origin, createdAt, columns, snapshot, basedOn, repair, wrapper } = loaded;
  const unused = version === proposal ? "proposed" : "retired";
  const state = version === active[0] ? "current" : active.includes(version) ? "active" : unused;
  return { version, state, origin, createdAt, columns, snapshot, basedOn, repair, wrapper };
}
