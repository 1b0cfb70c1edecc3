// Playwright's own routing follows redirects behind our back and waives CORS, so this speaks the DevTools protocol.
import type { CDPSession, Page } from "playwright-core";
import { FetchError } from "../errors.ts";
import { type Answer, isRedirect } from "../transport.ts";
import type { Gateway, PageRequest } from "./gateway.ts";
import { RENDER_LIMITS, type RenderJob } from "./port.ts";
import type { Traffic } from "./traffic.ts";

type Reply = Pick<Answer, "status" | "rawHeaders" | "body">;

interface Paused {
  requestId: string;
  frameId: string;
  resourceType: string;
  request: { url: string; method: string; headers: Record<string, string>; postDataEntries?: { bytes?: string }[] };
}

/** A picture that failed would often be swapped for a stand-in, and its address lost. */
const BLANK_PICTURE: Reply = {
  status: 200,
  rawHeaders: [["content-type", "image/svg+xml"]],
  body: Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="200" height="200"/>'),
};
const STAY_ON_PAGE: Reply = { status: 204, rawHeaders: [], body: new Uint8Array() };

const DATA_TYPES = new Set(["XHR", "Fetch"]);
/** These change nothing that is read. */
const NEEDLESS_TYPES = new Set(["Media", "Font", "TextTrack", "Manifest", "Ping", "Prefetch", "CSPViolationReport"]);
const REFUSALS = new Set(["private-address", "robots-disallowed", "robots-unreachable", "too-large"]);
/** They describe the body as it travelled. */
const WIRE_HEADER = /^(?:content-encoding|content-length|transfer-encoding|connection|keep-alive)$/i;

/** Answers every request of one page, its frames and its workers. Whatever else asks finds no network. */
export class Interceptor {
  /** Of the page that is shown. */
  status = 200;
  /** Why the page that scripts led to could not be had. */
  failure: FetchError | undefined;
  readonly #job: RenderJob;
  readonly #gateway: Gateway;
  readonly #traffic: Traffic;
  #navigations = 0;

  constructor(job: RenderJob, gateway: Gateway, traffic: Traffic) {
    this.#job = job;
    this.#gateway = gateway;
    this.#traffic = traffic;
  }

  async attach(page: Page): Promise<void> {
    const session = await page.context().newCDPSession(page);
    const { frameTree } = await session.send("Page.getFrameTree");
    session.on("Fetch.requestPaused", (paused) => {
      // The page may have given the request up, or be gone.
      this.#settle(session, paused, paused.frameId === frameTree.frame.id).catch(() => undefined);
    });
    await session.send("Fetch.enable");
  }

  async #settle(session: CDPSession, paused: Paused, isMainFrame: boolean): Promise<void> {
    const { requestId, resourceType } = paused;
    const request = requestOf(paused);
    const replying =
      isMainFrame && resourceType === "Document" ? this.#navigate(request) : this.#load(request, resourceType);
    const reply = await replying.catch(() => undefined);
    if (!reply) return void (await session.send("Fetch.failRequest", { requestId, errorReason: "Failed" }));
    await session.send("Fetch.fulfillRequest", {
      requestId,
      responseCode: reply.status,
      responsePhrase: "-",
      responseHeaders: reply.rawHeaders.flatMap(([name, value]) => (WIRE_HEADER.test(name) ? [] : { name, value })),
      body: Buffer.from(reply.body).toString("base64"),
    });
  }

  async #navigate(request: PageRequest): Promise<Reply> {
    if (this.#navigations++ === 0) return this.#firstPage();
    // A link to the next page is the pager's business, and following it here would lose this one.
    if (this.#traffic.isExploring) return STAY_ON_PAGE;
    try {
      if (this.#navigations > RENDER_LIMITS.navigations) {
        const message = `The scripts of ${this.#job.document.url} go from page to page without end.`;
        throw new FetchError("too-many-redirects", message);
      }
      const answer = await this.#gateway.send(request);
      if (!isRedirect(answer)) [this.status, this.#gateway.pageOrigin] = [answer.status, new URL(request.url).origin];
      return answer;
    } catch (error) {
      if (error instanceof FetchError) this.failure = error;
      return STAY_ON_PAGE;
    }
  }

  /** Its cookies are in the jar already. */
  #firstPage(): Reply {
    const { base64, encoding, headers } = this.#job.document;
    const kept = headers.filter(([name]) => !/^(?:set-cookie|content-type|content-disposition)$/i.test(name));
    const type: [string, string] = ["content-type", `text/html; charset=${encoding}`];
    return { status: 200, rawHeaders: [...kept, type], body: Buffer.from(base64, "base64") };
  }

  async #load(request: PageRequest, type: string): Promise<Reply | undefined> {
    // A page's icon has no type of its own.
    if (type === "Image" || (type === "Other" && request.headers.accept?.startsWith("image/"))) return BLANK_PICTURE;
    // Another site's frame is never read, and could only act in the page's name.
    const isForeignFrame = type === "Document" && new URL(request.url).origin !== this.#gateway.pageOrigin;
    if (NEEDLESS_TYPES.has(type) || isForeignFrame) return undefined;
    try {
      const answer = await this.#gateway.send(request);
      if (DATA_TYPES.has(type)) this.#traffic.answered(request, answer);
      return answer;
    } catch (error) {
      if (!(error instanceof FetchError)) throw error;
      if (REFUSALS.has(error.code)) this.#traffic.refused(error.message);
      if (DATA_TYPES.has(type)) this.#traffic.failed(request, error);
      return undefined;
    }
  }
}

function requestOf({ request: { url, method, headers, postDataEntries } }: Paused): PageRequest {
  const named = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value] as const);
  return {
    url,
    method,
    headers: Object.fromEntries(named.filter(([name]) => !WIRE_HEADER.test(name))),
    body: postDataEntries && Buffer.concat(postDataEntries.map(({ bytes = "" }) => Buffer.from(bytes, "base64"))),
  };
}
