// Most links that a crawl meets it does not follow. An item for each would cost many times the page that they stand on,
// so those of one step are packed together, without a look at the table. An address that the frontier has a mark for
// does not count here, and one that a later worker met again is struck out when the crawl ends.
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

interface Row {
  url: string;
  /** Null once it is struck out. It is still one of its page's links. */
  reason: Skip["reason"] | null;
  /** Its key's first digits, which spare a search the hashing of every address. */
  hint: string;
}

type Columns = [urls: string[], reasons: Row["reason"][], hints: string[]];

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

  /** Resolves to the names of their packs. @param links All from one page. */
  async put(step: number, links: PassedLink[]): Promise<string[]> {
    const parts: PassedLink[][] = [];
    let length = 0;
    for (const link of links) {
      length += link.url.length;
      const part = Math.floor(length / MAX_PACK_LENGTH);
      parts[part] ??= [];
      parts[part].push(link);
    }
    const { via, depth = 0 } = links[0] ?? {};
    const packs = parts.map((part, n) =>
      packed({ name: placeOfStep(step).name + padded(n, 5), via, depth }, part.map(rowOf)),
    );
    await this.#packs.put(packs);
    return packs.map(([name]) => name);
  }

  /** The address keys in these packs, by name, including those that are struck out. */
  async keysIn(names: string[]): Promise<Map<string, string[]>> {
    const packs = (await this.#packs.get(names)).filter((pack) => pack !== undefined);
    return new Map(packs.map((pack) => [pack.name, rowsOf(pack).map(({ url }) => addressKey(url))]));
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
        if (row && row.reason === (reason ?? row.reason)) links.push(...linkOf(pack, row));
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
      if (row?.reason) return linkOf(pack, row)[0];
    }
    return undefined;
  }

  /** Each address once, and none that has a mark. @param tidies Also strikes the repeats out in their packs. */
  async *all(tidies = false): AsyncGenerator<PassedLink> {
    let marked: Set<string> | undefined;
    const met = new Set<string>();
    for await (const pack of this.#packs.all()) {
      marked ??= await this.#marks.names();
      const rows = rowsOf(pack);
      let isStruck = false;
      for (const row of rows) {
        const [link] = linkOf(pack, row);
        if (!link) continue;
        if (met.has(link.key)) [row.reason, isStruck] = [null, true];
        else if (!marked.has(link.key)) yield link;
        met.add(link.key);
      }
      if (tidies && isStruck) await this.#packs.put([packed(pack, rows)]);
    }
  }
}

function packed({ name, via, depth }: Omit<Pack, "packed">, rows: Row[]): [string, Pack] {
  const columns: Columns = [rows.map(({ url }) => url), rows.map(({ reason }) => reason), rows.map(({ hint }) => hint)];
  return [
    name,
    { name, via, depth, packed: brotliCompressSync(JSON.stringify(columns), COMPRESSION).toString("base64") },
  ];
}

function rowsOf({ packed }: Pack): Row[] {
  const [urls, reasons, hints]: Columns = JSON.parse(brotliDecompressSync(Buffer.from(packed, "base64")).toString());
  return reasons.map((reason, n) => ({ url: urls[n] ?? "", reason, hint: hints[n] ?? "" }));
}

const rowOf = ({ url, reason, key }: PassedLink): Row => ({ url, reason, hint: key.slice(0, HINT_LENGTH) });

function linkOf({ via, depth }: Pack, { url, reason }: Row): PassedLink[] {
  return reason ? [{ key: addressKey(url), url, reason, via, depth }] : [];
}
