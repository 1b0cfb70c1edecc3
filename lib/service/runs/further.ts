// The way on from a run's page to the next.
import { digestOfBody, type ListRequest } from "../../crawl/list.ts";
import type { Further, Trail } from "../../engine/pagination/index.ts";
import { FetchError, fetchableUrl } from "../../fetch/index.ts";
import type { PageReading, RunRef } from "../../store/runs.ts";
import type { Site } from "../../store/sites.ts";
import type { OpenPage } from "../engine.ts";
import type { Services } from "../ports.ts";
import { wrappersInUse } from "../wrappers/in-use.ts";
import type { Judgement } from "../wrappers/judge.ts";
import { loadSite } from "../wrappers/versions.ts";
import { getWorkFile, putWorkFile } from "./work-files.ts";

/** A form's state can outgrow the table's items, so what is posted for the next page waits in the bucket. */
export async function wayOn(
  services: Services,
  site: Site,
  ref: RunRef,
  trail: Trail,
  page: OpenPage,
  { extraction }: Judgement,
): Promise<Pick<PageReading, "next" | "further">> {
  const { next, request } = trail;
  const isPlainLink = extraction?.next !== undefined && !extraction.more && !next && !request.body;
  if (isPlainLink) return { next: followable(extraction.next as string) };
  // This very page may have given the site its wrapper.
  const wrappers = (await wrappersInUse(services, await loadSite(services, site.name))).map(({ wrapper }) => wrapper);
  const further = await services.engine.run("findFurther", wrappers, page, trail);
  if (!further || further.kind === "unreachable") return { further };
  const { body, ...rest } = further.request;
  const url = followable(rest.url);
  if (!body) return further.kind === "linked" ? { next: url } : { further: { ...further, request: { url } } };
  const stowed = digestOfBody(body);
  await putWorkFile(services.objects, ref, `body-${stowed}`, JSON.stringify(body));
  return { further: { ...further, request: { ...rest, url, stowed } } };
}

export function furtherOf({ next, further }: PageReading): Further | undefined {
  return next === undefined ? further : { kind: "linked", request: { url: next } };
}

export async function withBody<Request extends ListRequest>(
  { objects }: Services,
  ref: RunRef,
  request: Request,
): Promise<Request> {
  if (!request.stowed) return request;
  const json = await getWorkFile(objects, ref, `body-${request.stowed}`);
  if (json === undefined) throw new Error(`What run ${ref.run} was to post to ${request.url} is gone.`);
  return { ...request, body: JSON.parse(json) };
}

/** A link that cannot be fetched stays as it is, so that it fails the run instead of passing for the list's end. */
function followable(link: string): string {
  try {
    return fetchableUrl(link).href;
  } catch (error) {
    if (error instanceof FetchError) return link.slice(0, 200);
    throw error;
  }
}
