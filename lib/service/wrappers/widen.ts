// An item site learns from its first page alone. Later pages show which texts vary, and have other rows.
import { isDetails, type Site } from "../../store/sites.ts";
import { listSiteSnapshots, type Snapshot } from "../../store/snapshots.ts";
import type { OpenPage } from "../engine.ts";
import type { Services } from "../ports.ts";
import { openIfKept } from "./in-use.ts";
import { addVersion, isTooWide, loadVersion } from "./versions.ts";

/** A site's first pages are all tried. After them, only one that has something to remark on. */
const FIRST_PAGES = 5;
const MOST_VERSIONS = 8;

/** Adds the columns that a page brings to a wrapper which nobody has edited. Gives the site if its wrapper has changed. */
export async function widenItemWrapper(
  services: Services,
  site: Site,
  snapshot: Snapshot,
  page: OpenPage,
  notices: readonly string[] = [],
): Promise<Site | undefined> {
  const { name, settings, layout } = site;
  const isOpen = settings.item && !settings.schema && !settings.wrapper && !isDetails(name);
  // Earlier uploads get the new columns as they do after an edit. The pages of a run would differ among themselves.
  if (
    !isOpen ||
    snapshot.origin.kind !== "upload" ||
    layout.active.join() !== String(layout.latest) ||
    layout.latest >= MOST_VERSIONS
  )
    return undefined;
  const current = await loadVersion(services, site, layout.latest);
  if (current.origin !== "learned" || current.snapshot === snapshot.id) return undefined;
  const { items } = await listSiteSnapshots(services.table, name, "all", { limit: FIRST_PAGES + 1 });
  if (items.length > FIRST_PAGES && notices.length === 0) return undefined;

  const read = items.filter(({ outcome }) => outcome?.state === "extracted").map(({ id }) => id);
  const ids = [...new Set([current.snapshot, ...read])].filter((id) => id !== snapshot.id);
  const others = (await Promise.all(ids.map((id) => openIfKept(services, id)))).flatMap((kept) => kept ?? []);
  const { wrapper, confident, added, lost } = await services.engine.run(
    "repairWithOthers",
    current.wrapper,
    page,
    others,
  );
  if (!wrapper || !confident || added.length === 0 || lost.length > 0 || isTooWide(wrapper)) return undefined;
  const facts = { basedOn: current.version, replaces: layout.active };
  return (await addVersion(services, site, { wrapper, origin: "learned", snapshot: snapshot.id, ...facts })).site;
}
