import type { Fetched, Fetcher, HttpRequest } from "../../fetch/index.ts";
import type { FetchOptions } from "../../fetch/types.ts";
import type { RunRef } from "../../store/runs.ts";
import type { Site } from "../../store/sites.ts";
import { type JobFetching, jobFetcher } from "../jobs/fetching.ts";
import type { Services } from "../ports.ts";
import { getWorkFile, putWorkFile } from "./work-files.ts";

/** A run's fetcher, whose cookies last from one invocation to the next. It may be given several requests at once. */
export class Session {
  readonly #services: Services;
  readonly #ref: RunRef;
  readonly #fetching: JobFetching;
  #savedCookies = "";
  #fetcher: Promise<Fetcher> | undefined;

  constructor(services: Services, ref: RunRef, fetching: JobFetching) {
    this.#services = services;
    this.#ref = ref;
    this.#fetching = fetching;
  }

  async fetch(site: Site, request: HttpRequest | string, options?: FetchOptions): Promise<Fetched> {
    this.#fetcher ??= this.#open(site).catch((error: unknown) => {
      this.#fetcher = undefined;
      throw error;
    });
    const fetcher = await this.#fetcher;
    try {
      return await fetcher.fetch(request, options);
    } finally {
      // Also after a refusal, whose cookie the next try may need.
      const cookies = fetcher.cookies();
      if (cookies !== this.#savedCookies) await putWorkFile(this.#services.objects, this.#ref, "cookies", cookies);
      this.#savedCookies = cookies;
    }
  }

  async close(): Promise<void> {
    await (await this.#fetcher)?.close();
  }

  async #open(site: Site): Promise<Fetcher> {
    const cookies = await getWorkFile(this.#services.objects, this.#ref, "cookies");
    const fetcher = await jobFetcher(this.#services, site, this.#ref.run, { ...this.#fetching, cookies });
    this.#savedCookies = fetcher.cookies();
    return fetcher;
  }
}
