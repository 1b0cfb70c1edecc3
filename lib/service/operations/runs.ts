import * as z from "zod";
import * as store from "../../store/runs.ts";
import { NotFoundError } from "../errors.ts";
import type { Services } from "../ports.ts";
import { requestRun } from "../runs/start.ts";
import { loadSite } from "../wrappers/versions.ts";
import { operation } from "./operation.ts";
import { Cursor, paging, RunId, SiteName } from "./schemas/common.ts";
import { RunPageView, RunView, runPageView, runView } from "./schemas/run.ts";

export const startRun = operation({
  id: "startRun",
  summary: "Run now, or as soon as the site's present run has ended. Requests share a run that is still waiting",
  input: { site: SiteName },
  output: RunView,
  run: async (services, { site }) => runView(await requestRun(services, site), services.now()),
});

export const listRuns = operation({
  id: "listRuns",
  summary: "A site's runs, newest first",
  input: { site: SiteName, ...paging() },
  output: z.object({ runs: z.array(RunView), cursor: Cursor }),
  async run(services, { site, ...page }) {
    await loadSite(services, site);
    const { items, cursor } = await store.listRuns(services.table, site, page);
    return { runs: items.map((run) => runView(run, services.now())), cursor };
  },
});

export const getRun = operation({
  id: "getRun",
  summary: "One run",
  input: { site: SiteName, id: RunId },
  output: RunView,
  run: async (services, { site, id }) => runView(await loadRun(services, site, id), services.now()),
});

export const listRunPages = operation({
  id: "listRunPages",
  summary: "The pages that a run fetched, in order",
  input: { site: SiteName, id: RunId, ...paging() },
  output: z.object({ pages: z.array(RunPageView), cursor: Cursor }),
  async run(services, { site, id, ...page }) {
    await loadRun(services, site, id);
    const { items, cursor } = await store.listRunPages(services.table, { site, run: id }, page);
    return { pages: items.map(runPageView), cursor };
  },
});

async function loadRun(services: Services, site: string, id: string): Promise<store.Run> {
  await loadSite(services, site);
  const run = await store.getRun(services.table, { site, run: id });
  if (!run) throw new NotFoundError(`"${site}" has no run ${id}.`);
  return run;
}
