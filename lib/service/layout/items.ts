import type { Site } from "../../store/sites.ts";
import type { OpenPage } from "../engine.ts";
import type { Services } from "../ports.ts";
import { addVersion, type Draft } from "./versions.ts";

/** Gives a site of detail pages that has no wrapper in use its next one. @throws TpgridError */
export async function learnFromItems(
  services: Services,
  site: Site,
  pages: OpenPage[],
  snapshot: string,
): Promise<Site> {
  const options = { item: true, schema: site.settings.schema };
  const wrapper = site.settings.wrapper ?? (await services.engine.run("learn", pages, options));
  const draft: Draft = { wrapper, snapshot, origin: "learned", replaces: [], drops: true, unattended: true };
  return (await addVersion(services, site, draft)).site;
}
