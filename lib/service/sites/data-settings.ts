// The settings that reach beyond a site's next run: its dataset, and its locale.
import { readSchema } from "../../engine/records/index.ts";
import { getDataset } from "../../store/datasets.ts";
import { type Site, type SiteSettings, siteKey } from "../../store/sites.ts";
import { InvalidFieldError } from "../errors.ts";
import type { Services } from "../ports.ts";
import { touchDataset } from "../records/touch-dataset.ts";
import { localeOf } from "../typed/tables.ts";

/** Enough to find one that has not left. */
const MEMBERS_ASKED = 10;

/** Only joining is checked: a change of the schema has to reach the sites one after the other. */
export async function checkJoining(
  { table }: Services,
  { name, settings }: Site,
  before: SiteSettings = {},
): Promise<void> {
  const { dataset } = settings;
  if (dataset === undefined || dataset === before.dataset) return;
  const own = statedColumns(settings);
  if (!own)
    throw new InvalidFieldError(
      "schema",
      "is needed for a site in a dataset, so that its columns mean what the others' do",
    );
  const { members = [] } = (await getDataset(table, dataset)) ?? {};
  const sites = await table.getMany<Site>(members.slice(0, MEMBERS_ASKED).map(({ site }) => siteKey(site)));
  const others = sites.flatMap((site) => {
    const columns = site?.settings.dataset === dataset && site.name !== name && statedColumns(site.settings);
    return columns ? [columns] : [];
  });
  const isSame = (columns: string[]): boolean =>
    columns.length === own.length && columns.every((column) => own.includes(column));
  if (others[0] && !others.some(isSame)) {
    throw new InvalidFieldError("schema", `must have the columns of the dataset "${dataset}": ${others[0].join(", ")}`);
  }
}

function statedColumns({ wrapper, schema }: SiteSettings): string[] | undefined {
  const columns: { name: string; hidden?: boolean }[] | undefined = (wrapper ?? (schema && readSchema(schema)))
    ?.columns;
  return columns?.flatMap(({ name, hidden }) => (hidden ? [] : name));
}

/** After a site was saved or removed. */
export async function followDataSettings(services: Services, site: Site, before: SiteSettings = {}): Promise<void> {
  if (before.dataset !== undefined && before.dataset !== site.settings.dataset)
    await touchDataset(services, site, before.dataset);
  await touchDataset(services, site);
  const isSameLocale = JSON.stringify(localeOf(before)) === JSON.stringify(localeOf(site.settings));
  // The API follows a new locale at once, and this brings the stored files in line.
  if (!isSameLocale && !site.removed && site.layout.latest > 0)
    await services.queues.send("ingest", [{ kind: "reextract", site: site.name }]);
}
