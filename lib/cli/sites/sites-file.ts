import { dirname, resolve } from "node:path";
import { TpgridError } from "../../engine/errors.ts";
import { isObject } from "../../engine/json.ts";
import { SiteSettingsSchema, withoutFacts } from "../../service/sites/settings.ts";
import { type SiteSettings, siteNameProblem } from "../../store/sites.ts";
import { describeError } from "../errors.ts";
import { readJsonWithRepeats } from "../files.ts";
import type { Io } from "../io.ts";
import { counted } from "../views/words.ts";
import { loadWrapper } from "../wrappers.ts";

const FAULTS_SHOWN = 20;
const TWICE = "is given twice";

/** Checked settings by site name. A `wrapper` may be a path, from the file's folder. Notes every fault, and throws if there is any. */
export function readSitesFile(file: string, io: Io): Map<string, SiteSettings> {
  const { content, repeated } = readJsonWithRepeats(file);
  const entries = entriesOf(content, file);
  const faults = repeated.map(([site = "", ...path]) =>
    fault(typeof site === "number" ? (entries[site]?.[0] ?? "") : site, path, TWICE),
  );
  const names = new Set<string>();
  const sites = new Map<string, SiteSettings>();
  for (const [givenName, given] of entries) {
    const name = givenName.normalize("NFC");
    const nameProblem = siteNameProblem(name);
    const settings: unknown = isObject(given) ? withoutFacts(given) : given;
    if (isObject(settings) && typeof settings.wrapper === "string") {
      try {
        settings.wrapper = loadWrapper(resolve(dirname(file), settings.wrapper), io);
      } catch (error) {
        faults.push(fault(name, ["wrapper"], describeError(error)));
        settings.wrapper = undefined;
      }
    }
    const { data, error } = SiteSettingsSchema.safeParse(settings);
    if (names.has(name)) faults.push(fault(name, [], TWICE));
    if (nameProblem) faults.push(fault(name, ["name"], nameProblem));
    for (const { path, message } of error?.issues ?? []) faults.push(fault(name, path, message));
    names.add(name);
    if (data) sites.set(name, data);
  }
  if (faults.length === 0) return sites;
  for (const line of faults.slice(0, FAULTS_SHOWN)) io.note(line);
  throw new TpgridError("bad-file", `${file} has ${counted(faults.length, "fault")}, so nothing was changed.`);
}

function fault(site: string, path: PropertyKey[], message: string): string {
  return [site, path.join("."), message].filter(Boolean).join(": ");
}

/** Besides what `export` writes, takes a list of sites, as `list --json` writes it. */
function entriesOf(content: unknown, file: string): [string, unknown][] {
  if (isObject(content)) return Object.entries(content);
  const isNamed = (site: unknown): site is { name: string } => isObject(site) && typeof site.name === "string";
  if (Array.isArray(content) && content.every(isNamed)) return content.map((site) => [site.name, site]);
  throw new TpgridError(
    "bad-file",
    `${file} must hold settings by site name, as in {"books": {"url": "https://..."}}.`,
  );
}
