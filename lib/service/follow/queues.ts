// One frontier holds several queues, told apart by how their positions start: the lanes of requests for pages and for
// files, and the three queues of pages that are kept and wait to be read.
import { FOLLOW_LIMITS } from "../../crawl/follow-settings.ts";
import { stableId } from "../../store/keys.ts";
import type { Following, Lane, LinkKind } from "../../store/links.ts";
import { type FollowContext, type LinkRequest, REASONS, STEP } from "./context.ts";

export type ReadQueue = "reread" | "read" | "judge";

export const laneName = (kind: LinkKind, lane: number): string => `${kind}${lane}`;

export const hostOf = ({ url }: LinkRequest): string => new URL(url).host;

export function placed(queue: string, request: LinkRequest, rank = ""): LinkRequest {
  return { ...request, position: `${queue}/${rank}${request.order}` };
}

/** Behind all else in its lane. */
export function postponed(queue: string, request: LinkRequest, failure: string, failedAt: number): LinkRequest {
  return placed(queue, { ...request, failure, failedAt }, String(REASONS.length));
}

export async function waitingIn(
  { frontier }: FollowContext,
  queue: string,
  cursor: string,
  limit: number = STEP.requests,
): Promise<LinkRequest[]> {
  const requests = await frontier.waiting(cursor || `${queue}/`, limit);
  return requests.filter(({ position }) => position.startsWith(`${queue}/`));
}

/** A request to be made, and when its link was last asked for. */
export type Due = [request: LinkRequest, askedAt?: string];

/** Gives each request a place in its host's lane. Those that have waited longest go first, so a budget starves none. */
export function inLanes(
  state: Following,
  kind: LinkKind,
  due: Due[],
): { requests: LinkRequest[]; changes: Partial<Following> } {
  const lanes: Lane[] = [...state.lanes];
  const requests = due.map(([request, askedAt = ""]) => {
    const lane = laneFor(lanes, hostOf(request));
    return placed(laneName(kind, lane), request, `${REASONS.indexOf(request.label)}${askedAt}`);
  });
  const { due: before = 0, fetched = 0 } = state[kind] ?? {};
  return { requests, changes: { lanes, [kind]: { due: before + due.length, fetched } } };
}

function laneFor(lanes: Lane[], host: string): number {
  const own = lanes.findIndex((lane) => lane.host === host);
  if (own >= 0) return own;
  if (lanes.length < FOLLOW_LIMITS.hostsAtOnce) return lanes.push({ host, cursor: "" }) - 1;
  return Number.parseInt(stableId(host).slice(0, 6), 16) % lanes.length;
}
