import type { Notification, Run, Site } from "../../api/types.ts";
import { ApiClient } from "../../client/index.ts";
import type { WrapperEdits } from "../../engine/records/index.ts";
import { siteNameProblem } from "../../store/sites.ts";
import { UsageError } from "../errors.ts";

export interface RecordsView {
  columns: string[];
  records: object[];
}

/** The routes that the `sites` command uses. */
export class SitesApi {
  readonly #client: ApiClient;

  constructor(url: string) {
    this.#client = new ApiClient(url);
  }

  get url(): string {
    return this.#client.url;
  }

  async list(): Promise<Site[]> {
    const sites: Site[] = [];
    for await (const site of this.#client.all<Site>("/v1/sites?limit=500", "sites")) sites.push(site);
    return sites;
  }

  get(name: string): Promise<Site> {
    return this.#client.json("GET", pathOf(name));
  }

  put(name: string, settings: object): Promise<Site> {
    return this.#client.json("PUT", pathOf(name), settings);
  }

  add(name: string, settings: object): Promise<Site> {
    return this.#client.json("PUT", `${pathOf(name)}?unless=configured`, settings);
  }

  patch(name: string, settings: object): Promise<Site> {
    return this.#client.json("PATCH", pathOf(name), settings);
  }

  editColumns(name: string, edits: WrapperEdits, ofDetails = false): Promise<{ current: number }> {
    return this.#client.json("PUT", `${pathOf(name)}${ofDetails ? "/details" : ""}/wrapper`, edits);
  }

  remove(name: string, purge = false): Promise<void> {
    return this.#client.json("DELETE", `${pathOf(name)}?purge=${purge}`);
  }

  startRun(name: string): Promise<Run> {
    return this.#client.json("POST", `${pathOf(name)}/runs`);
  }

  run({ site, id }: Run): Promise<Run> {
    return this.#client.json("GET", `${pathOf(site)}/runs/${id}`);
  }

  async latestRuns(name: string, limit: number): Promise<Run[]> {
    return (await this.#client.json<{ runs: Run[] }>("GET", `${pathOf(name)}/runs?limit=${limit}`)).runs;
  }

  async notifications(name: string, limit: number): Promise<Notification[]> {
    const found: Notification[] = [];
    for await (const each of this.#client.all<Notification>(`${pathOf(name)}/notifications`, "notifications")) {
      if (found.push(each) === limit) break;
    }
    return found;
  }

  notification(name: string, id: string): Promise<Notification> {
    return this.#client.json("GET", `${pathOf(name)}/notifications/${encodeURIComponent(id)}`);
  }

  async testNotifications(name: string): Promise<Notification[]> {
    const path = `${pathOf(name)}/notifications/test`;
    return (await this.#client.json<{ notifications: Notification[] }>("POST", path)).notifications;
  }

  retryNotification(name: string, id: string): Promise<Notification> {
    return this.#client.json("POST", `${pathOf(name)}/notifications/${encodeURIComponent(id)}/retry`);
  }

  async firstRecordDay(name: string): Promise<string> {
    return (await this.#client.json<{ day: string }>("GET", `${pathOf(name)}/records/first-day`)).day;
  }

  firstRecords(name: string, limit: number): Promise<RecordsView> {
    return this.#client.json("GET", `${pathOf(name)}/records?limit=${limit}`);
  }
}

/** Checked here too, since a name such as ".." would never reach the site's route. */
function pathOf(name: string): string {
  const problem = siteNameProblem(name);
  if (problem) throw new UsageError(`A site's name ${problem}.`);
  return `/v1/sites/${encodeURIComponent(name)}`;
}
