import { isPartial } from "../dom/fragments.ts";
import type { ParsedPage } from "../dom/page.ts";
import { attribute } from "../dom/query.ts";
import { select } from "../dom/select.ts";
import { requestOf, requestTo } from "./actions.ts";
import { END, linked, pagingAt, pagingOf } from "./answer.ts";
import { findControl } from "./controls.ts";
import { nextInLinkHeader } from "./link-header.ts";
import { findNextLink, isFetchable } from "./next-link.ts";
import { advanced } from "./parameters.ts";
import type { Further, ListPlace, Trail } from "./types.ts";

/** How a list goes on after a page. Undefined at its end. */
export function furtherOf(page: ParsedPage, list: ListPlace, trail: Trail): Further | undefined {
  const pointed = trail.next === undefined ? undefined : pointedAt(trail.next, page, trail);
  if (pointed?.kind === "unreachable" && list.count === 0) return undefined;
  // What the user said of a site's pages may not hold for the answers to their "Load more".
  if (pointed || (trail.next !== undefined && (!isPartial(page) || list.isOwnAnswer))) return pointed;
  const header = nextInLinkHeader(page.headers.link);
  if (page.data && header) return linked(page, header, trail);
  const stated = page.data && pagingOf(page, page.data, list, trail);
  if (stated === END) return undefined;
  if (stated?.kind === "linked") return stated;
  const url = findNextLink(page);
  if (url !== undefined) return { kind: "linked", request: { url } };
  if (header) return linked(page, header, trail);
  const control = list.ends && findControl(page, list.ends, list.count, trail);
  if (control?.kind === "inferred") return control;
  return stated ?? probe(page, list, trail, control?.kind === "unreachable" ? control : undefined) ?? control;
}

/** Answers that have named their successors so far end by naming none. Others never do, and end by being empty. */
function probe(
  page: ParsedPage,
  { count }: ListPlace,
  trail: Trail,
  more?: Further & { kind: "unreachable" },
): Further | undefined {
  const isSilent =
    isPartial(page) && (trail.page <= 2 || trail.probed) && !/\brel="?(?:prev|first)/.test(page.headers.link ?? "");
  const request = count > 0 && (isSilent || more) ? advanced(trail, count) : undefined;
  if (!request) return undefined;
  return more ? { ...more, kind: "inferred", request } : { kind: "probed", request };
}

function pointedAt(pointer: string, page: ParsedPage, trail: Trail): Further | undefined {
  if (page.data) return pagingAt(pointer, page, page.data, trail);
  const [control] = select(page.document, pointer);
  const sign = `the control at ${JSON.stringify(pointer)}`;
  if (!control || attribute(control, "disabled") !== undefined) return undefined;
  const href = attribute(control, "href")?.trim() ?? "";
  if (isFetchable(href)) return { kind: "linked", request: requestTo(page, href) };
  const request = requestOf(page, control, trail);
  return request ? { kind: "inferred", request, sign } : { kind: "unreachable", sign };
}
