import type { Change, Dataset, RecordHistory, RecordsPage } from "../../api/types.ts";
import { ApiClient } from "../../client/index.ts";
import { type Query, withQuery } from "../../client/query.ts";
import { nameOf, type Owner } from "../../store/owner.ts";
import { siteNameProblem } from "../../store/sites.ts";
import { UsageError } from "../errors.ts";
import { downloadFile } from "./download.ts";

/** The routes for the records and changes of a site or a dataset. */
export class DataApi {
  readonly name: string;
  readonly #client: ApiClient;
  readonly #base: string;

  constructor(url: string, owner: Owner) {
    const [kind, name] = ["site" in owner ? "site" : "dataset", nameOf(owner)];
    const problem = siteNameProblem(name);
    if (problem) throw new UsageError(`A ${kind}'s name ${problem}.`);
    this.name = name;
    this.#client = new ApiClient(url);
    this.#base = `/v1/${kind}s/${encodeURIComponent(name)}`;
  }

  dataset(): Promise<Dataset> {
    return this.#client.json("GET", this.#base);
  }

  records(query: Query): Promise<RecordsPage> {
    return this.#client.json("GET", this.#path("records", query));
  }

  changes(query: Query): AsyncGenerator<Change> {
    return this.#client.all(this.#path("changes", query), "changes");
  }

  history(query: Query): Promise<RecordHistory> {
    return this.#client.json("GET", this.#path("history", query));
  }

  /** All records as one file, which the server may first have to write. */
  file(query: Query, onWait: () => void): Promise<AsyncIterable<Uint8Array>> {
    const asJson = this.#path("records", { ...query, format: undefined, limit: 1 });
    return downloadFile(this.#client, this.#path("records", query), asJson, onWait);
  }

  #path(route: string, query: Query): string {
    return withQuery(`${this.#base}/${route}`, query);
  }
}

export async function listDatasets(url: string): Promise<Dataset[]> {
  const datasets: Dataset[] = [];
  for await (const dataset of new ApiClient(url).all<Dataset>("/v1/datasets", "datasets")) datasets.push(dataset);
  return datasets;
}
