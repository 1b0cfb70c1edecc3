import type { Capture } from "../archive/capture.ts";
import type { JobRequest } from "../crawl/request.ts";
import type { Skip } from "../crawl/skips.ts";
import type { CrawlRef } from "./archive-crawls.ts";
import { type PassedLink, PassedLinks } from "./archive-passed-links.ts";
import { fromCursor, type Paged, type PageRequest, toCursor } from "./cursor.ts";
import { JobItems, type JobRef } from "./jobs.ts";
import type { Table } from "./table.ts";

export interface Outcome {
  capture?: Capture;
  skip?: Skip;
}

/** What a page links to. */
interface Links {
  /** Address keys, end to end, in base64. */
  joined: string;
  /** The packs of passed links that hold the rest. */
  packs: string[];
}

const READ_SIZE = 100;
/** Keeps a page's links well inside one item. Its own map has them all. */
const MAX_LINKS = 10_000;
const ADDRESS_KEY = /.{24}/g;
const AMONG_PASSED = /^passed ([\d!-]{0,20}) (\d+)$/;

/** What became of a crawl's addresses, by their keys: those that were captured and those that were skipped. */
export class CrawlLog {
  readonly #table: Table;
  readonly #requests: JobItems<JobRequest>;
  readonly #captures: JobItems<Capture>;
  readonly #skips: JobItems<Skip>;
  /** The first release kept a plain list of keys. */
  readonly #links: JobItems<Links | string[]>;
  readonly passed: PassedLinks;

  constructor(table: Table, { site, id }: CrawlRef) {
    const job: JobRef = { type: "crawl", site, id };
    this.#table = table;
    this.#requests = new JobItems(table, job, "queue");
    this.#captures = new JobItems(table, job, "capture");
    this.#skips = new JobItems(table, job, "skip");
    this.#links = new JobItems(table, job, "links");
    this.passed = new PassedLinks(table, job);
  }

  /** For a person's question: this also searches the links that were passed over. */
  async outcomeOf(key: string): Promise<Outcome> {
    const [outcome = {}] = await this.outcomes([key]);
    const link = outcome.capture || outcome.skip ? undefined : await this.passed.find(key);
    return link ? { skip: skipOf(link) } : outcome;
  }

  async outcomes(keys: string[]): Promise<Outcome[]> {
    const found = await this.#table.getMany(keys.flatMap((key) => [this.#captures.key(key), this.#skips.key(key)]));
    return keys.map((_, index) => ({ capture: found[2 * index], skip: found[2 * index + 1] }) as Outcome);
  }

  capturesOf(keys: string[]): Promise<(Capture | undefined)[]> {
    return this.#captures.get(keys);
  }

  /** The first capture of an address stands: that one is returned. */
  async addCapture(capture: Capture): Promise<Capture> {
    const key = this.#captures.key(capture.key);
    return (await this.#table.create(key, capture)) ? capture : ((await this.#table.get<Capture>(key)) ?? capture);
  }

  /** Adds what was read from a captured page. */
  putPage(capture: Capture): Promise<void> {
    return this.#captures.put([[capture.key, capture]]);
  }

  putLinks({ key }: Capture, keys: string[], packs: string[]): Promise<void> {
    const joined = Buffer.from(keys.slice(0, MAX_LINKS).join(""), "hex").toString("base64");
    return this.#links.put([[key, { joined, packs }]]);
  }

  /** The address keys that each capture links to. */
  async linksOf(captures: Capture[]): Promise<string[][]> {
    const stored = await this.#links.get(captures.map(({ key }) => key));
    const passed = await this.passed.keysIn(stored.flatMap((links = []) => (Array.isArray(links) ? [] : links.packs)));
    return stored.map((links = []) => {
      if (Array.isArray(links)) return links;
      const keys = Buffer.from(links.joined, "base64").toString("hex").match(ADDRESS_KEY) ?? [];
      return [...keys, ...links.packs.flatMap((name) => passed.get(name) ?? [])].slice(0, MAX_LINKS);
    });
  }

  putSkips(skips: [key: string, skip: Skip][]): Promise<void> {
    return this.#skips.put(skips);
  }

  deleteSkips(keys: string[]): Promise<void> {
    return this.#skips.delete(keys);
  }

  /** Those with an item of their own, then the links that were passed over. A page may be short and still have a cursor. */
  async skips({ limit = READ_SIZE, cursor }: PageRequest): Promise<Paged<Skip>> {
    const [, name, offset = 0] = (cursor && AMONG_PASSED.exec(fromCursor(cursor))) || [];
    const own = name === undefined ? await this.#skips.page({ limit, cursor }) : { items: [], cursor: undefined };
    if (own.cursor) return own;
    const from = { name: name ?? "", offset: Number(offset) };
    const { links, next, more } = await this.passed.read(from, limit - own.items.length);
    const items = [...own.items, ...(await this.passed.unmarked(links)).map(skipOf)];
    return { items, cursor: more ? toCursor(`passed ${next.name} ${next.offset}`) : undefined };
  }

  /** @param tidies See `PassedLinks.all`. */
  async *allSkips(tidies = false): AsyncGenerator<Skip> {
    yield* this.#skips.all();
    for await (const link of this.passed.all(tidies)) yield skipOf(link);
  }

  /** In the order of fetching. A page may hold fewer than `limit`, or none, and still have a cursor. */
  async captures(page: PageRequest): Promise<Paged<Capture>> {
    const { items: requests, cursor } = await this.#requests.page(page);
    const captures = await this.capturesOf(requests.map(({ key }) => key));
    const isOwn = (capture: Capture | undefined, index: number): capture is Capture =>
      capture?.position === requests[index]?.position;
    return { items: captures.filter(isOwn), cursor };
  }

  async allCaptures(): Promise<Capture[]> {
    const captures: Capture[] = [];
    let cursor: string | undefined;
    do {
      const page = await this.captures({ limit: READ_SIZE, cursor });
      captures.push(...page.items);
      cursor = page.cursor;
    } while (cursor);
    return captures;
  }
}

const skipOf = ({ url, reason, via }: PassedLink): Skip => ({ url, reason, via });
