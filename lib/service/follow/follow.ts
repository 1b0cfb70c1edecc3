// Between reading its lists and publishing them, a run follows their links. Each stage is a series of short steps.
import { stableId } from "../../store/keys.ts";
import type { Following, LinkKind } from "../../store/links.ts";
import type { Site } from "../../store/sites.ts";
import type { FollowContext } from "./context.ts";
import { FetchStep } from "./lanes.ts";
import { planDetails, planFiles } from "./plan.ts";
import { ReadStep } from "./read.ts";

interface Advance {
  changes: Partial<Following>;
  /** How long there is nothing to do. */
  waitMs?: number;
}

/**
 * The same for as long as nobody changes how links are followed. Undefined for a site that follows none.
 * @param details The site that holds the detail wrappers, where pages are followed.
 */
export function linkBasis({ settings: { follow, download } }: Site, details: Site | undefined): string | undefined {
  return (follow ?? download) && stableId(JSON.stringify([follow, download, details?.layout.revision]));
}

export function startFollowing(site: Site, details: Site | undefined): Following {
  return {
    stage: details ? "plan-details" : "plan-files",
    basis: linkBasis(site, details),
    ...{ step: 0, planned: [0, 0], cursor: "", lanes: [], abandoned: [] },
    ...{ bytes: 0, fits: 0, misfits: 0, repairs: 0, notices: [] },
  };
}

/** Does one step, which counts once the caller has stored the state that it gives. */
export async function followStep(
  context: FollowContext,
  state: Following,
  details: Site | undefined,
): Promise<{ state: Following; waitMs?: number }> {
  const { changes, waitMs } = await advance(context, state, details);
  return { state: { ...state, ...changes, step: state.step + 1 }, waitMs };
}

async function advance(context: FollowContext, state: Following, details: Site | undefined): Promise<Advance> {
  const { stage } = state;
  switch (stage) {
    case "plan-details":
      return { changes: details ? await planDetails(context, state, details) : { stage: "plan-files" } };
    case "fetch-details":
      return fetchSome(context, state, "details", "read");
    case "reread":
    case "read":
    case "judge":
      return { changes: details ? await new ReadStep(context, state, details)[stage]() : { stage: "plan-files" } };
    case "plan-files":
      return { changes: context.site.settings.download ? await planFiles(context, state) : { stage: "tidy" } };
    case "fetch-files":
      return fetchSome(context, state, "files", "tidy");
    default:
      return { changes: (await context.frontier.clearSome()) ? { stage: "done" } : {} };
  }
}

async function fetchSome(
  context: FollowContext,
  state: Following,
  kind: LinkKind,
  next: Following["stage"],
): Promise<Advance> {
  const { changes, waitMs } = await new FetchStep(context, state, kind).run();
  return waitMs === undefined ? { changes: { ...changes, stage: next } } : { changes, waitMs };
}
