import { FOLLOW_LIMITS, type FollowSettings } from "../../crawl/follow-settings.ts";
import { asJoined, detailLink, type Link } from "../../crawl/join.ts";
import { type ParsedPage, parsePage } from "../../engine/dom/index.ts";
import { verifyAndExtract } from "../../engine/drift/index.ts";
import { TpgridError } from "../../engine/errors.ts";
import { type ExtractOptions, learn, readSchema, type Wrapper } from "../../engine/records/index.ts";
import { spread } from "../../engine/values/index.ts";
import type { Fetched } from "../../fetch/index.ts";
import { typesOf } from "../../format/column-types.ts";
import { detailNames } from "../../format/joined-names.ts";
import { EXIT, type Io } from "../io.ts";
import type { Inputs } from "../pages/inputs.ts";
import { notFound } from "../views/words.ts";
import type { Batch } from "./batch.ts";
import { type ListedLink, type Outcome, Visitor } from "./visitor.ts";

export interface DetailSettings extends FollowSettings {
  /** Without one, it is learned from pages all along the list. */
  wrapper?: Wrapper;
  extract: ExtractOptions;
  encoding?: string;
}

interface Item {
  url: string;
  cells: object;
}

const PROVENANCE = ["_detail_state", "_detail_url", "_detail_error"];
/** Rounds of samples that may come to nothing before the pages are taken to have no item. */
const SAMPLE_ROUNDS = 3;
const ENOUGH_SAMPLES = 3;

/** Joins records with their detail pages. */
export class DetailJoin {
  readonly #settings: DetailSettings;
  readonly #io: Io;
  readonly #visitor: Visitor<Item>;
  #wrapper: Wrapper | undefined;
  #refusal = "None of the sampled detail pages could be had.";

  constructor(settings: DetailSettings, inputs: Inputs, io: Io) {
    const { maxPages = FOLLOW_LIMITS.defaultRequests } = settings;
    const spent = (requests: number) => (requests >= maxPages ? `--max-details is ${maxPages}.` : undefined);
    this.#settings = settings;
    this.#io = io;
    this.#wrapper = settings.wrapper;
    this.#visitor = new Visitor({ subject: "Detail pages", spent, fetching: { expects: "page" } }, inputs, io);
  }

  /** Learns the wrapper, so that every batch has the same columns. */
  async prepare(batch: Batch): Promise<void> {
    const links = this.#linksOf(batch).filter((link) => link !== undefined);
    this.#visitor.expect(links);
    if (this.#wrapper) return;
    const samples = new Map<string, [Link, ParsedPage]>();
    const wanted = [...new Map(links.map((link) => [link.identity, link])).values()].slice(0, this.#settings.maxPages);
    for (let round = 0; round < SAMPLE_ROUNDS && samples.size < ENOUGH_SAMPLES; round++) {
      const left = wanted.filter((link) => !samples.has(link.identity) && !this.#visitor.outcomeOf(link));
      await this.#visitor.visit([...spread(left, FOLLOW_LIMITS.samples - samples.size)], (link, answer) => {
        samples.set(link.identity, [link, this.#parse(answer)]);
        return undefined;
      });
    }
    // In the list's order, so that the columns do not depend on which host answered first.
    const ordered = wanted.flatMap(({ identity }) => samples.get(identity)?.[1] ?? []);
    if (ordered.length > 0) this.#learn(ordered);
    for (const [link, page] of samples.values()) this.#visitor.settle(link, this.#read(page));
  }

  async join(batch: Batch): Promise<Batch> {
    const links = this.#linksOf(batch);
    const wanted = links.filter((link) => link !== undefined);
    if (this.#wrapper) await this.#visitor.visit(wanted, (_, answer) => this.#read(this.#parse(answer)));
    for (const link of wanted.filter((each) => !this.#visitor.outcomeOf(each))) {
      this.#visitor.settle(link, { state: "pending", reason: this.#refusal });
    }
    const { schema, extract } = this.#settings;
    const { columns = [] } = this.#wrapper ?? (schema ? readSchema(schema) : {});
    const own = columns.map(({ name }) => name);
    const names = detailNames(batch.columns, own);
    const records = batch.records.map((record, at) => {
      const outcome = this.#visitor.outcomeOf(links[at]);
      const cells = [...names].map(([name, joined]) => [
        joined,
        Reflect.get(outcome?.value?.cells ?? {}, name) ?? null,
      ]);
      return {
        ...record,
        ...Object.fromEntries(cells),
        _detail_state: outcome?.state ?? null,
        _detail_url: outcome?.value?.url ?? links[at]?.url ?? null,
        _detail_error: outcome && outcome.state !== "ok" ? outcome.reason : null,
      };
    });
    const types = {
      ...batch.types,
      ...(extract.typed && typesOf(asJoined(this.#wrapper?.columns ?? [], names), records)),
    };
    return { ...batch, columns: [...batch.columns, ...names.values(), ...PROVENANCE], records, types };
  }

  report(): void {
    this.#visitor.report();
  }

  #linksOf({ records, pages }: Batch): (ListedLink | undefined)[] {
    return records.map((record, at) => {
      const link = detailLink(record, this.#settings.column, pages[at]);
      return link && { ...link, from: pages[at] };
    });
  }

  #parse({ body, url, headers, fetchedAt }: Fetched): ParsedPage {
    return parsePage({ html: body, url, headers, fetchedAt, encoding: this.#settings.encoding });
  }

  #learn(pages: ParsedPage[]): void {
    try {
      this.#wrapper = learn(pages, { item: true, schema: this.#settings.schema });
    } catch (error) {
      if (!(error instanceof TpgridError)) throw error;
      this.#refusal = error.message;
      return;
    }
    const unfilled = this.#wrapper.columns.filter(({ fields, value, from }) => fields.length === 0 && !(value ?? from));
    if (unfilled.length > 0) this.#io.warn("Detail pages", [notFound(unfilled.map(({ name }) => name))]);
  }

  #read(page: ParsedPage): Outcome<Item> {
    const { url = "" } = page;
    if (!this.#wrapper) return { state: "pending", reason: this.#refusal };
    const { verdict, extraction } = verifyAndExtract(this.#wrapper, page, this.#settings.extract);
    const reason = `${url}: ${verdict.reasons.join(" ")}`;
    if (verdict.status === "unchanged" || verdict.status === "cosmetic") {
      return { state: "ok", value: { url, cells: extraction.records[0] ?? {} } };
    }
    if (verdict.status !== "drifted") return { state: verdict.status === "empty" ? "gone" : "failed", reason };
    if (this.#settings.wrapper) this.#io.exitCode = EXIT.drift;
    return { state: "held", reason: `${url} does not fit the wrapper. ${verdict.reasons.join(" ")}` };
  }
}
