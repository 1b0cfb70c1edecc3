import { hash } from "node:crypto";
import {
  endsList,
  isMadeUp,
  type ListRequest,
  listRequest,
  notReached,
  saysEnded,
  shortfallOfEmpty,
  trailOf,
  turnPage,
} from "../../crawl/list.ts";
import { outgrows, outlineOf } from "../../crawl/outline.ts";
import { isTemplate, pageRequest, type StartSettings } from "../../crawl/start.ts";
import type { ParsedPage } from "../../engine/dom/index.ts";
import type { Further, Trail } from "../../engine/pagination/index.ts";
import type { Io } from "../io.ts";
import { counted } from "../views/words.ts";
import type { Extracted } from "./extract-task.ts";
import type { Inputs } from "./inputs.ts";
import { attempt, type Outcome } from "./tasks.ts";

export interface WalkSettings extends StartSettings {
  maxPages: number;
  next?: string;
}

/** What a walk needs of the extraction that it feeds. */
export interface ListReader {
  read(page: ParsedPage, request: ListRequest): Extracted;
  findFurther(page: ParsedPage, trail: Trail): Further | undefined;
  /** The page's records, whether or not they meet a condition. */
  allRecords(page: ParsedPage, read: Extracted): object[];
  report(outcome: Outcome<Extracted>): Promise<void>;
}

interface Walked extends Extracted {
  further?: Further;
  all: object[];
  isCumulative: boolean;
}

/** Holds each page back until the next has come, which may take its place. */
class Backlog {
  readonly #reader: ListReader;
  #held: Outcome<Extracted> | undefined;

  constructor(reader: ListReader) {
    this.#reader = reader;
  }

  async add(outcome: Outcome<Extracted>, isCumulative = false): Promise<void> {
    if (!isCumulative) await this.flush();
    this.#held = outcome;
  }

  async flush(): Promise<void> {
    const held = this.#held;
    this.#held = undefined;
    if (held) await this.#reader.report(held);
  }
}

/** Goes through a list's pages from an address, as far as they stay on its host and are sound. */
export async function walkList(
  start: string,
  settings: WalkSettings,
  reader: ListReader,
  inputs: Inputs,
  io: Io,
): Promise<void> {
  if (settings.maxPages === 1 || !URL.canParse(start)) {
    const request = listRequest({ url: start }, "start", 0, 1);
    const outcome = attempt(await inputs.start(start), (page) => reader.read(page, request));
    await reader.report(outcome);
    const { next, more }: Partial<Extracted> = "result" in outcome ? outcome.result : {};
    if (next && !more) io.note(`The list goes on at ${next}, which --pages follows.`);
    return;
  }
  const backlog = new Backlog(reader);
  try {
    await walkPages(start, settings, reader, backlog, inputs, io);
  } finally {
    await backlog.flush();
  }
}

async function walkPages(
  start: string,
  settings: WalkSettings,
  reader: ListReader,
  backlog: Backlog,
  inputs: Inputs,
  io: Io,
): Promise<void> {
  const { maxPages } = settings;
  const warn = (shortfall: string | undefined): void => io.warn(start, shortfall ? [`${shortfall}.`] : []);
  const seen = new Set<string>();
  const plan = {
    requestOf: isTemplate(start, settings) ? (page: number) => pageRequest(start, settings, page) : undefined,
    unseen: (traces: string[]) => traces.filter((trace) => !seen.has(trace)),
  };
  for (let request = listRequest(pageRequest(start, settings), "start", 0, 1); ; ) {
    const source = await inputs.fetch(request);
    if (endsList(request, source.status ?? 0) || (isUnpromised(request) && isBlank(source.content)))
      return warn(shortfallOfEmpty(request));
    const outcome = attempt(source, (page): Walked => {
      const { more: _, ...read } = reader.read(page, request);
      const all = reader.allRecords(page, read);
      const isCumulative = outgrows(all, request.before);
      const further = reader.findFurther(page, trailOf(request, isCumulative, settings.next));
      return { ...read, further, all, isCumulative };
    });
    const fault = faultOf(outcome);
    if (fault !== undefined && isGuess(request) && isPastTheEnd(outcome)) return warn(shortfallOfEmpty(request));
    if (fault !== undefined && isMadeUp(request)) return warn(notReached(request, fault));
    if ("failure" in outcome) return backlog.add(outcome);

    const { records, status, further, all, isCumulative } = outcome.result;
    const finalUrl = source.url ?? request.url;
    const digest = status === "empty" ? undefined : hash("sha256", JSON.stringify(all));
    const { isNew, traces, next, shortfall } = await turnPage(
      request,
      { finalUrl, digest, outline: outlineOf(all), isCumulative, further },
      plan,
    );
    const isSound = status === "unchanged" || status === "cosmetic";
    if (isNew || !(isSound || (status === "empty" && isUnpromised(request)))) {
      await backlog.add(outcome, isSound && isCumulative);
      io.note(`Page ${request.page}: ${counted(records.length, "record")} from ${finalUrl}`);
    }
    warn(shortfall);
    if (!isSound || !next) return;
    if (next.page > maxPages) return io.note(`Stopped after ${maxPages} pages. The next is ${next.url}`);
    if (URL.parse(next.url)?.hostname !== URL.parse(finalUrl)?.hostname)
      return io.note(`The next page is on another host, and is not followed: ${next.url}`);
    for (const trace of traces) seen.add(trace);
    request = next;
  }
}

function isGuess({ label }: ListRequest): boolean {
  return label === "guessed" || label === "probed";
}

/** Whether no link led to a page, so that finding nothing there is the list's plain end. */
function isUnpromised(request: ListRequest): boolean {
  return isGuess(request) || isMadeUp(request);
}

function isBlank(content: { bytes: Uint8Array } | object): boolean {
  return "bytes" in content && content.bytes.every((byte) => byte <= 0x20);
}

/** Why a page gives none of the list's records, though it does not say that there are none. */
function faultOf(outcome: Outcome<Walked>): string | undefined {
  if ("failure" in outcome) return outcome.failure;
  const { status, reasons, all } = outcome.result;
  if (status === "blocked") return reasons.join(" ");
  return status === "drifted" && all.length === 0 ? "The answer does not hold the list's records" : undefined;
}

/** Past a list's end, sites answer 200 with whatever they like. */
function isPastTheEnd(outcome: Outcome<Walked>): boolean {
  return "result" in outcome && (outcome.result.status === "drifted" || saysEnded(outcome.result.reasons));
}
