// One step through a list, for a caller who keeps the place. Runs and the command take the same steps.
import { hash } from "node:crypto";
import * as z from "zod";
import {
  endsList,
  isMadeUp,
  type ListRequest,
  listRequest,
  saysEnded,
  shortfallOfEmpty,
  trailOf,
  turnPage,
} from "../../crawl/list.ts";
import { outgrows, outlineOf } from "../../crawl/outline.ts";
import { TpgridError } from "../../engine/errors.ts";
import type { TypedRow, Wrapper } from "../../engine/records/index.ts";
import { expectOk, type Fetched } from "../../fetch/index.ts";
import type { Engine, OpenPage } from "../engine.ts";
import { InvalidFieldError } from "../errors.ts";
import type { Services } from "../ports.ts";
import { type FetchOptions, openWaitedFetcher } from "./fetch-page.ts";

const Place = z.object({
  request: z.object({
    url: z.string(),
    method: z.enum(["GET", "POST"]).optional(),
    body: z.object({ type: z.string(), text: z.string() }).optional(),
    label: z.enum(["start", "linked", "numbered", "guessed", "unlinked", "inferred", "probed"]),
    key: z.string(),
    position: z.string(),
    list: z.int(),
    page: z.int(),
    seen: z.int().optional(),
    sign: z.string().optional(),
    isOwed: z.boolean().optional(),
    before: z.object({ count: z.int(), marks: z.array(z.string()) }).optional(),
  }),
  /** What the earlier pages would be known by. */
  traces: z.array(z.string()),
  /** A form's token is often good only in the session that it was given to. */
  jar: z.looseObject({ cookies: z.array(z.looseObject({})) }).optional(),
});
type Place = z.infer<typeof Place>;

export interface Reader extends Pick<FetchOptions, "render"> {
  wrapper: Wrapper;
  typed?: boolean;
}

export interface Turn {
  /** Absent past the list's end. */
  records?: TypedRow[];
  isCumulative?: boolean;
  notice?: string;
  cursor?: string;
  unreached?: string;
}

export function startAt(url: string): Place {
  return { request: listRequest({ url }, "start", 0, 1), traces: [] };
}

export function placeOf(cursor: string): Place {
  try {
    return Place.parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
  } catch {
    throw new InvalidFieldError("cursor", "is not one that this list gave out");
  }
}

export async function fetchAndTurn(services: Services, reader: Reader, place: Place): Promise<Turn> {
  const { request, jar } = place;
  const isPage = !isMadeUp(request) && !request.body;
  const fetcher = await openWaitedFetcher(services, isPage && reader.render, jar && JSON.stringify(jar));
  try {
    const { url, method, body } = request;
    const answer = await fetcher.fetch({ url, method, body });
    if (endsList(request, answer.status)) return {};
    if (isMadeUp(request) && isBlank(expectOk(answer))) return ending(request, shortfallOfEmpty(request));
    const { body: html, headers, fetchedAt } = expectOk(answer);
    const page = await services.engine.open({ html, url: answer.url, headers, fetchedAt });
    return await turn(services.engine, reader, page, { ...place, jar: JSON.parse(fetcher.cookies()) });
  } finally {
    await fetcher.close();
  }
}

/** @throws where the page does not fit, since its values could then be in the wrong columns */
export async function turn(engine: Engine, reader: Reader, page: OpenPage, place: Place): Promise<Turn> {
  const { request, traces } = place;
  const { extraction, verdict, wrapper, notice } = await read(engine, reader, page, request);
  const { status, reasons } = verdict;
  if (status === "drifted" || status === "blocked") {
    const isPastTheEnd = status === "drifted" ? extraction.records.length === 0 : saysEnded(reasons);
    if (request.label === "probed" && isPastTheEnd) return {};
    throw new TpgridError("other-layout", `It is not like the first. ${reasons[0] ?? ""}`);
  }
  const { where, ...unconditional } = wrapper;
  const all = where || reader.typed ? (await engine.run("extract", unconditional, page)).records : extraction.records;
  const isCumulative = outgrows(all, request.before);
  const further = await engine.run("findFurther", [reader.wrapper], page, trailOf(request, isCumulative));
  const digest = status === "empty" ? undefined : hash("sha256", JSON.stringify(all));
  const step = await turnPage(
    request,
    { finalUrl: page.url ?? request.url, digest, outline: outlineOf(all), isCumulative, further },
    { unseen: (marks) => marks.filter((mark) => !traces.includes(mark)) },
  );
  if (!step.isNew) return ending(request, step.shortfall);
  const found = { records: extraction.records, isCumulative, notice };
  if (!step.next) return { ...found, ...ending(further && "sign" in further ? further : request, step.shortfall) };
  if (page.url && URL.parse(step.next.url)?.hostname !== URL.parse(page.url)?.hostname)
    return { ...found, unreached: "a next page on another host" };
  const next: Place = { ...place, request: step.next, traces: [...traces, ...step.traces] };
  return { ...found, cursor: Buffer.from(JSON.stringify(next)).toString("base64url") };
}

/** A "Load more" may fetch JSON where its page had markup. */
async function read(engine: Engine, { wrapper, typed }: Reader, page: OpenPage, request: ListRequest) {
  const apply = (chosen: Wrapper) => engine.run("verifyAndExtractWithOptions", chosen, page, { typed });
  const own = await apply(wrapper);
  const mayBeAnswer = own.verdict.status === "drifted" && request.page > 1;
  const adapted = mayBeAnswer ? await engine.run("adaptToAnswer", wrapper, page) : undefined;
  return adapted ? { ...(await apply(adapted.wrapper)), ...adapted } : { ...own, wrapper, notice: undefined };
}

function ending({ sign }: { sign?: string }, shortfall: string | undefined): Turn {
  return shortfall ? { unreached: sign ?? "a way to more" } : {};
}

function isBlank({ body }: Pick<Fetched, "body">): boolean {
  return body.every((byte) => byte <= 0x20);
}
