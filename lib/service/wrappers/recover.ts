import type { Site } from "../../store/sites.ts";
import type { Services } from "../ports.ts";
import { dismissDrift, markFit, type Observation } from "./transitions.ts";
import { transition } from "./versions.ts";

/** Notes an upload, or a whole run, that fitted: a drifted site may thereby recover. */
export async function noteFit(services: Services, site: Site, fit: Observation): Promise<void> {
  if (!site.layout.drift) return;
  const at = services.now().toISOString();
  await transition(services, site.name, (current) => markFit(current, fit, at));
}

/** Ends a drift without changing a wrapper. Its pages stay held. */
export function dismiss(services: Services, name: string): Promise<Site> {
  const at = services.now().toISOString();
  return transition(services, name, (site) => dismissDrift(site, at));
}
