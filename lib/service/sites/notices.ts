import { awaitsRepublishing } from "../../store/layout.ts";
import type { RunCut } from "../../store/runs.ts";
import { type Site, standInOf } from "../../store/sites.ts";
import { describeStandIn } from "../wrappers/transitions.ts";
import { endpointId, endpointLabel } from "./endpoints.ts";

/** How long a repair stays news. */
const REPAIR_NEWS_MS = 30 * 86_400_000;

const CUTS: Record<RunCut, string> = {
  maxPages: "The list goes on after maxPages, so the records are not all of it.",
  unreachable:
    "The list shows that there is more than a plain request reaches, so the records are not all of it. Try render.",
  failed: "A page of the list failed, so the records are not all of it.",
  browser: "The browser did not get to the list's end, so the records may not be all of it.",
  pager: "The list has lost a next link, so the records may not be all of it.",
};

/** What someone who relies on a site's records should know, whatever its health. */
export function noticesOf(site: Site, now: Date): string[] {
  const { layout, runs } = site;
  const { repaired, missing = [] } = layout;
  const standIn = standInOf(site);
  const isNews = repaired && now.getTime() - Date.parse(repaired.at) < REPAIR_NEWS_MS;
  const notices = [
    standIn && `The latest run's pages fit no wrapper in use. ${describeStandIn(standIn)}`,
    layout.latest > 0 &&
      layout.active.length === 0 &&
      "No wrapper could be learned from the latest page, so the records are those that the last wrapper gave.",
    awaitsRepublishing(layout) && "The records are being read again, after a change of the wrapper.",
    isNews && `The layout changed, and wrapper version ${repaired.version} repaired it on ${repaired.at.slice(0, 10)}.`,
    ...missing.map((name) => {
      const cause = repaired?.lost.includes(name) ? "was lost when the layout changed" : "was asked for and not found";
      return `Column ${JSON.stringify(name)} ${cause}, so it is empty.`;
    }),
    runs.last?.cut && CUTS[runs.last.cut],
    runs.last?.state === "done" &&
      runs.last.published === false &&
      "The last run lacked records that the next must confirm as gone.",
    ...(runs.last?.notices ?? []),
    ...(layout.notices ?? []),
    ...(site.settings.notify ?? []).map((endpoint) => {
      const cause = site.undelivered?.[endpointId(endpoint)];
      return cause && `Notifications to ${endpointLabel(endpoint)} are failing. ${cause}`;
    }),
  ];
  return [...new Set(notices.filter((notice) => typeof notice === "string"))];
}
