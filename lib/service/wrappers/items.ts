import type { Site } from "../../store/sites.ts";
import type { OpenPage } from "../engine.ts";
import type { Services } from "../ports.ts";
import { learnWrapper } from "./learn.ts";
import { addVersion, type Draft } from "./versions.ts";

/** Gives a site of detail pages that has no wrapper in use its next one. @throws TpgridError */
export async function learnFromItems(
  services: Services,
  site: Site,
  pages: OpenPage[],
  snapshot: string,
): Promise<Site> {
  const wrapper = site.settings.wrapper ?? (await learnWrapper(services, site, pages, "layout"));
  const draft: Draft = { wrapper, snapshot, origin: "learned", replaces: [], drops: true, unattended: true };
  return (await addVersion(services, site, draft)).site;
}
