import { SITEMAP_BYTES } from "../../crawl/start.ts";
import {
  expectOk,
  FetchError,
  type Fetched,
  type HttpRequest,
  type Validators,
  validatorsOf,
} from "../../fetch/index.ts";
import type { RunPage, RunRef } from "../../store/runs.ts";
import type { Site } from "../../store/sites.ts";
import { getSnapshot } from "../../store/snapshots.ts";
import type { JobFetching } from "../jobs/fetching.ts";
import type { Services } from "../ports.ts";
import { Session } from "./session.ts";

interface Download extends Pick<Fetched, "url" | "status" | "headers" | "body" | "fetchedAt" | "rendering"> {
  validators?: Validators;
}

/** Fetches a run's pages, conditionally where the last good run allows it. */
export class Downloads {
  readonly #services: Services;
  readonly #session: Session;

  constructor(services: Services, ref: RunRef, fetching: JobFetching) {
    this.#services = services;
    this.#session = new Session(services, ref, fetching);
  }

  /** A page that has not changed comes back as a 304 with the bytes kept from `earlier`. */
  async get(site: Site, request: HttpRequest, earlier: RunPage | undefined): Promise<Download> {
    const kept = await this.#kept(earlier);
    const fetched = await this.#session.fetch(site, request, { validators: kept?.validators });
    if (fetched.status !== 304) return { ...fetched, validators: validatorsOf(fetched) };
    if (!kept) throw new FetchError("http-status", `${request.url} answered with HTTP 304 unasked.`);
    // A last page may be as it was, and have a next one now.
    const { link = kept.headers.link } = fetched.headers;
    return { ...fetched, ...kept, headers: { ...kept.headers, ...(link && { link }) } };
  }

  /** An earlier run's page as it was fetched then, if it is still kept. */
  async again(earlier: RunPage | undefined): Promise<Download | undefined> {
    const kept = await this.#original(earlier);
    return (
      earlier && kept && { ...kept, url: earlier.finalUrl, status: earlier.status, validators: earlier.validators }
    );
  }

  /** @throws FetchError for any answer but a success */
  async sitemap(site: Site, request: HttpRequest): Promise<Fetched> {
    return expectOk(await this.#session.fetch(site, request, { expects: "file", maxBytes: SITEMAP_BYTES }));
  }

  close(): Promise<void> {
    return this.#session.close();
  }

  /** Read before asking, since a 304 is no use once the page has expired. */
  async #kept(page: RunPage | undefined): Promise<Pick<Download, "body" | "headers" | "validators"> | undefined> {
    const kept = page?.validators && (await this.#original(page));
    return kept && { body: kept.body, headers: kept.headers, validators: page.validators };
  }

  async #original(page: RunPage | undefined): Promise<Pick<Download, "body" | "headers" | "fetchedAt"> | undefined> {
    const snapshot = page?.snapshot ? await getSnapshot(this.#services.table, page.snapshot) : undefined;
    const body = snapshot?.original && (await this.#services.objects.get(snapshot.original.key));
    return body && { body, headers: snapshot.headers, fetchedAt: snapshot.fetchedAt };
  }
}
