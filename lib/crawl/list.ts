// The order of a list's pages, for scheduled runs and for the command alike.
import { hash } from "node:crypto";
import type { Further, Trail } from "../engine/pagination/index.ts";
import type { HttpRequest } from "../fetch/index.ts";
import { GONE_STATUSES } from "./answers.ts";
import type { Outline } from "./outline.ts";
import { type JobRequest, padded } from "./request.ts";

/**
 * - `linked`: the page before links to it.
 * - `numbered`: a template's later page, which the page before links to.
 * - `guessed`: one that it does not link to.
 * - `unlinked`: only an earlier run had a link to it.
 * - `inferred`, `probed`: see `Further`.
 */
export type ListLabel = "start" | "linked" | "numbered" | "guessed" | "unlinked" | "inferred" | "probed";

export interface PageAsked extends HttpRequest {
  /** In place of a body that a job keeps elsewhere, its digest. */
  stowed?: string;
}

export interface ListRequest extends JobRequest<ListLabel>, PageAsked {
  /** Which of the job's lists, from 0. */
  list: number;
  /** From 1. */
  page: number;
  /** The records of the list's earlier pages. */
  seen?: number;
  /** What the page before showed of there being more. */
  sign?: string;
  /** Whether a count is not reached yet, so that an answer with no records leaves the list short. */
  isOwed?: boolean;
  /** The list's records, as an earlier page stated them: the fragments after it state nothing. */
  total?: number;
  /** Of the page before. */
  before?: Outline;
}

/** What came of a request. */
export interface ListPage {
  /** After redirects. */
  finalUrl: string;
  /** The same for pages with the same records. Absent when it has none. */
  digest?: string;
  /** Of all its records, whether or not they meet a condition. */
  outline: Outline;
  /** It has the records of the page before too. */
  isCumulative?: boolean;
  further?: Further & { request?: PageAsked };
  /** For a page that has lost its next link: where that led. */
  formerNext?: string;
}

export interface ListPlan {
  /** For a template, the request for a page. */
  requestOf?: (page: number) => HttpRequest;
  /** Those of the traces that no earlier page of the list has left. */
  unseen(traces: string[]): Promise<string[]> | string[];
}

export interface ListStep {
  /** False for a page with no records, and for a repeat: many sites answer past the end with their first or last. */
  isNew: boolean;
  /** What a repeat of this page would be known by. */
  traces: string[];
  /** Absent at the list's end. */
  next?: ListRequest;
  /** Set where the list goes on and cannot be followed: a sentence without its full stop. */
  shortfall?: string;
}

const REMEDY =
  "(a browser may: render, or --render, with --click for a button; or point at the next page with next, or --next)";
/** With which servers answer a page number that is out of range. */
const PAST_THE_END_STATUSES = new Set([400, 416, 422]);

export function listRequest(request: PageAsked, label: ListLabel, list: number, page: number): ListRequest {
  return { ...request, label, key: keyOf(request), position: `${padded(list, 5)}-${padded(page, 8)}`, list, page };
}

export function digestOfBody({ text }: NonNullable<HttpRequest["body"]>): string {
  return hash("sha256", text).slice(0, 24);
}

export function trailOf(request: ListRequest, isCumulative: boolean, next?: string): Trail {
  const { url, method, body, page, label } = request;
  return {
    request: { url, method, body },
    page,
    seen: seenBefore(request, isCumulative),
    probed: label === "probed",
    next,
  };
}

/** Whether a status says no more than that the list ended on the page before. */
export function endsList({ label, sign }: ListRequest, status: number): boolean {
  if (label === "start" || label === "linked") return false;
  const isGuess = (label === "guessed" || label === "probed") && sign === undefined;
  return (GONE_STATUSES.has(status) && label !== "inferred") || (isGuess && PAST_THE_END_STATUSES.has(status));
}

/** The same for the reasons of a page that was `blocked`. WordPress answers "0". */
export function saysEnded(reasons: readonly string[]): boolean {
  return /out of range|no more|not found|(?:invalid|last) page|no (?:results|data|records)|says "(?:0|false|null|\{\})"/i.test(
    reasons.join(),
  );
}

/** Whether we made a request up. Its failure then leaves the list unfinished, and is no fault of the site's. */
export function isMadeUp({ label }: Pick<ListRequest, "label">): boolean {
  return label === "inferred" || label === "probed";
}

/** The shortfall of a list whose made-up request did not give its next page. */
export function notReached({ url, sign }: ListRequest, cause: string): string {
  const promise = sign ? `The list shows that there is more (${sign})` : "The list may go on";
  return `${promise}, and ${url.slice(0, 200)} did not give it: ${cause.replace(/\.$/, "")}. A plain request cannot reach it ${REMEDY}`;
}

function unreachable(sign: string): string {
  return `The list shows that there is more (${sign}), but a plain request cannot reach it ${REMEDY}`;
}

export async function turnPage(request: ListRequest, page: ListPage, plan: ListPlan): Promise<ListStep> {
  const { finalUrl, digest, further } = page;
  if (digest === undefined) {
    const shortfall = further?.kind === "unreachable" ? unreachable(further.sign) : shortfallOfEmpty(request);
    return { isNew: false, traces: [], shortfall };
  }
  // One address answers all the posts of a pager.
  const marks = request.method === "POST" ? [digest] : [finalUrl, digest];
  const traces = [request.key, ...marks];
  const next = successor(request, page, plan);
  const unseen = await plan.unseen([...marks, ...(next ? [next.key] : [])]);
  if (!marks.every((mark) => unseen.includes(mark))) {
    // A template whose second page is its first again has not turned a page at all.
    const wasPromised = request.label === "inferred" || request.isOwed || (request.page === 2 && request.sign);
    const shortfall = wasPromised ? notReached(request, "it gave an earlier page again") : undefined;
    return { isNew: false, traces: [], shortfall };
  }
  const isFresh = next && unseen.includes(next.key) && !traces.includes(next.key);
  // A button or a cursor that leads back to a request already made keeps its place where we cannot see it.
  const isStuck = next ? !isFresh && further?.kind === "inferred" : further?.kind === "unreachable";
  return {
    isNew: true,
    traces,
    next: isFresh ? next : undefined,
    shortfall: isStuck ? unreachable(signOf(further) ?? "") : undefined,
  };
}

/** What it means that a request gave no records, if not that the list has ended. */
export function shortfallOfEmpty(request: ListRequest): string | undefined {
  return request.isOwed ? notReached(request, "it gave no records") : undefined;
}

function seenBefore({ seen = 0, before }: ListRequest, isCumulative = false): number {
  return isCumulative && before ? seen - before.count : seen;
}

function signOf(further: Further | undefined): string | undefined {
  return further && "sign" in further ? further.sign : undefined;
}

function keyOf({ url, body, stowed = body && digestOfBody(body) }: PageAsked): string {
  return stowed ? `${url}#${stowed}` : url;
}

function successor(request: ListRequest, found: ListPage, { requestOf }: ListPlan): ListRequest | undefined {
  const { label, list, page } = request;
  const { further, formerNext, outline, isCumulative } = found;
  const seen = seenBefore(request, isCumulative) + outline.count;
  const { isCounted, total = request.total } = further && "sign" in further ? further : {};
  const to = (asked: PageAsked, why: ListLabel): ListRequest => ({
    ...listRequest(asked, why, list, page + 1),
    seen,
    sign: signOf(further),
    isOwed: isCounted ?? (why === "probed" && seen < (total ?? 0) ? true : undefined),
    total,
    before: outline,
  });
  // Where a template's pages link to each other, the one that does not is the last.
  if (label === "numbered" && further?.kind !== "linked") return undefined;
  if (requestOf) {
    const asked = requestOf(page + 1);
    return to(asked, further?.kind === "linked" && keyOf(further.request) === keyOf(asked) ? "numbered" : "guessed");
  }
  // A link in the answer to a made-up request is no surer than that request.
  if (further?.kind === "linked" && isMadeUp(request))
    return { ...to(further.request, "inferred"), sign: "a next link" };
  if (further && further.kind !== "unreachable") return to(further.request, further.kind);
  return formerNext === undefined ? undefined : to({ url: formerNext }, "unlinked");
}
