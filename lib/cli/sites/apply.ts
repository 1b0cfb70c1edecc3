import { isDeepStrictEqual } from "node:util";
import type { Site } from "../../api/types.ts";
import { ApiError } from "../../client/index.ts";
import { runsWhenAdded } from "../../service/sites/first-run.ts";
import { withoutFacts } from "../../service/sites/settings.ts";
import type { SiteSettings } from "../../store/sites.ts";
import { EXIT, type Io } from "../io.ts";
import { safeLines } from "../views/words.ts";
import type { SitesApi } from "./api.ts";
import { readSitesFile } from "./sites-file.ts";

export interface ApplyOptions {
  prune?: boolean;
  dryRun?: boolean;
  /** Whether a site that is added has its first run at once. */
  run: boolean;
}

interface Step {
  name: string;
  outcome: "added" | "changed" | "removed";
  /** Absent for a removal. */
  settings?: SiteSettings;
}

const AT_ONCE = 4;

/** Settings by site name: what `apply` reads, and what the construct's `sites` prop takes. */
export function sitesFile(sites: Site[]): Record<string, object> {
  return Object.fromEntries(sites.map((site) => [site.name, withoutFacts(site)]));
}

/** Checks the whole file before it changes anything. A site that the server then refuses does not stop the others. */
export async function applySites(api: SitesApi, file: string, options: ApplyOptions, io: Io): Promise<void> {
  const wanted = readSitesFile(file, io);
  const steps = plan(wanted, await api.list(), options);
  const unchanged = wanted.size - steps.filter(({ settings }) => settings).length;
  const counts = { added: 0, changed: 0, removed: 0, unchanged, failed: 0 };
  const carryOut = async ({ name, outcome, settings }: Step): Promise<void> => {
    try {
      if (!options.dryRun) await (settings ? api.put(name, settings) : api.remove(name));
      const runs = options.run && outcome === "added" && settings && runsWhenAdded(settings);
      if (runs && !options.dryRun) await api.startRun(name);
      counts[outcome]++;
      await io.print(safeLines([`${outcome} ${name}`]));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      counts.failed++;
      io.note(`tpgrid: ${name}: ${error.message}`);
      io.exitCode = EXIT.failed;
    }
  };
  for (let start = 0; start < steps.length; start += AT_ONCE) {
    await Promise.all(steps.slice(start, start + AT_ONCE).map(carryOut));
  }
  const summary = Object.entries(counts).flatMap(([outcome, count]) => (count ? `${count} ${outcome}` : []));
  io.note(`${options.dryRun ? "Dry run: " : ""}${summary.join(", ") || "No sites"}.`);
}

function plan(wanted: Map<string, SiteSettings>, existing: Site[], { prune }: ApplyOptions): Step[] {
  const present = new Map(existing.map((site) => [site.name, withoutFacts(site)]));
  const saves = [...wanted]
    .filter(([name, settings]) => !isDeepStrictEqual(present.get(name), settings))
    .map(([name, settings]): Step => ({ name, settings, outcome: present.has(name) ? "changed" : "added" }));
  const extra = prune ? existing.filter(({ name, declared }) => !wanted.has(name) && !declared) : [];
  return [...saves, ...extra.map(({ name }): Step => ({ name, outcome: "removed" }))];
}
