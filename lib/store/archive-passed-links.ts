// Most links that a crawl meets it does not follow. An item for each would cost many times the page that they stand on,
// so those of one step are packed together, without a look at the table. An address that the frontier has a mark for
// does not count here, and one that a later worker met again is dropped when the crawl ends.
import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import { type Mark, padded } from "../crawl/request.ts";
import type { Skip } from "../crawl/skips.ts";
import { addressKey } from "../engine/xtm/index.ts";
import { JobItems, type JobRef } from "./jobs.ts";
import type { Table } from "./table.ts";

export interface PassedLink extends Pick<Skip, "url" | "reason" | "via"> {
  key: string;
  depth: number;
}

/** Before the link `offset` of the first pack from `name` on. */
export interface LinkPlace {
  name: string;
  offset: number;
}

interface Pack extends Pick<PassedLink, "via" | "depth"> {
  name: string;
  /** The columns of its links, compressed, in base64. */
  packed: string;
}

/** A key's first digits spare a search the hashing of every address. */
type Columns = [urls: string[], reasons: Skip["reason"][], hints: string[]];

const HINT_LENGTH = 2;
/** Of addresses, which keeps a pack inside an item however badly it compresses. */
const MAX_PACK_LENGTH = 200_000;
const PACKS_A_READ = 20;
const COMPRESSION = { params: { [constants.BROTLI_PARAM_QUALITY]: 5 } };

export const placeOfStep = (step: number): LinkPlace => ({ name: `${padded(step, 8)}-`, offset: 0 });

export class PassedLinks {
  readonly #packs: JobItems<Pack>;
  readonly #marks: JobItems<Mark>;

  constructor(table: Table, job: JobRef) {
    this.#packs = new JobItems(table, job, "passed");
    this.#marks = new JobItems(table, job, "mark");
  }

  /** @param links All from one page. */
  put(step: number, links: PassedLink[]): Promise<void> {
    const parts: PassedLink[][] = [];
    let length = 0;
    for (const link of links) {
      length += link.url.length;
      const part = Math.floor(length / MAX_PACK_LENGTH);
      parts[part] ??= [];
      parts[part].push(link);
    }
    return this.#packs.put(parts.map((part, n) => packed(placeOfStep(step).name + padded(n, 5), part)));
  }

  /** Up to `limit` links, in the order in which they were met. There may be more though none is given. */
  async read(
    from: LinkPlace,
    limit: number,
    reason?: Skip["reason"],
  ): Promise<{ links: PassedLink[]; next: LinkPlace; more: boolean }> {
    const { items, cursor } = await this.#packs.page({ from: from.name, limit: PACKS_A_READ });
    const links: PassedLink[] = [];
    let next = from;
    for (const pack of items) {
      const rows = rowsOf(pack);
      for (let offset = pack.name === from.name ? from.offset : 0; offset < rows.length; offset++) {
        if (links.length === limit) return { links, next: { name: pack.name, offset }, more: true };
        const row = rows[offset];
        if (row && row.reason === (reason ?? row.reason)) links.push(linkOf(pack, row));
      }
      next = { name: `${pack.name}!`, offset: 0 };
    }
    return { links, next, more: cursor !== undefined };
  }

  /** Without those that have been queued, or skipped in their own right. */
  async unmarked(links: PassedLink[]): Promise<PassedLink[]> {
    const marks = await this.#marks.get(links.map(({ key }) => key));
    return links.filter((_, index) => !marks[index]);
  }

  /** Reads every pack if it must. */
  async find(key: string): Promise<PassedLink | undefined> {
    for await (const pack of this.#packs.all()) {
      const row = rowsOf(pack).find(({ url, hint }) => key.startsWith(hint) && addressKey(url) === key);
      if (row) return linkOf(pack, row);
    }
    return undefined;
  }

  /** Each address once, and none that has a mark. @param tidies Also takes the repeats out of their packs. */
  async *all(tidies = false): AsyncGenerator<PassedLink> {
    let marked: Set<string> | undefined;
    const met = new Set<string>();
    for await (const pack of this.#packs.all()) {
      marked ??= await this.#marks.names();
      const links = rowsOf(pack).map((row) => linkOf(pack, row));
      const fresh = links.filter(({ key }) => !met.has(key));
      if (tidies && fresh.length < links.length) await this.#packs.put([packed(pack.name, fresh)]);
      for (const link of fresh) {
        met.add(link.key);
        if (!marked.has(link.key)) yield link;
      }
    }
  }
}

function packed(name: string, links: PassedLink[]): [string, Pack] {
  const columns: Columns = [
    links.map(({ url }) => url),
    links.map(({ reason }) => reason),
    links.map(({ key }) => key.slice(0, HINT_LENGTH)),
  ];
  const { via, depth = 0 } = links[0] ?? {};
  return [
    name,
    { name, via, depth, packed: brotliCompressSync(JSON.stringify(columns), COMPRESSION).toString("base64") },
  ];
}

interface Row extends Pick<Skip, "url" | "reason"> {
  hint: string;
}

function rowsOf({ packed }: Pack): Row[] {
  const [urls, reasons, hints]: Columns = JSON.parse(brotliDecompressSync(Buffer.from(packed, "base64")).toString());
  return reasons.map((reason, n) => ({ url: urls[n] ?? "", reason, hint: hints[n] ?? "" }));
}

function linkOf({ via, depth }: Pack, { url, reason }: Row): PassedLink {
  return { key: addressKey(url), url, reason, via, depth };
}
