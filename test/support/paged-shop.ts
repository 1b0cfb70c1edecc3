import { createHash } from "node:crypto";
import { type Reply, startOrigin } from "./origin.ts";
import { books, EMPTY_PAGE, listPage } from "./shop.ts";

/** A shop on loopback whose books, design and faults a test changes between runs. Its pages are /books?page=N. */
export async function startShop(count = 20) {
  const shop = {
    books: books(count),
    perPage: 8,
    design: listPage as (items: ReturnType<typeof books>) => string,
    pager: true,
    etags: false,
    pastTheEnd: { status: 404, body: "Not found" } as Reply,
    /** Answers in the shop's place, where it returns a reply. */
    fault: (_page: number): Reply | undefined | Promise<Reply | undefined> => undefined,
  };
  const origin = await startOrigin(async ({ url = "", headers }) => {
    const page = Number(new URL(url, "http://127.0.0.1").searchParams.get("page") ?? 1);
    const fault = await shop.fault(page);
    if (fault) return fault;
    const items = shop.books.slice((page - 1) * shop.perPage, page * shop.perPage);
    if (items.length === 0) return page === 1 ? { body: EMPTY_PAGE } : shop.pastTheEnd;
    const hasNext = shop.pager && page * shop.perPage < shop.books.length;
    const pager = `<div class="pager">${hasNext ? `<a rel="next" href="/books?page=${page + 1}">Next</a>` : ""}</div>`;
    const body = shop.design(items).replace("</main>", `${pager}</main>`);
    if (!shop.etags) return { body };
    const etag = `"${createHash("sha1").update(body).digest("hex")}"`;
    return headers["if-none-match"] === etag ? { status: 304 } : { body, headers: { etag } };
  });
  return Object.assign(shop, { origin, url: `${origin.url}/books` });
}

export type Shop = Awaited<ReturnType<typeof startShop>>;

/** The title among a record's cells, whatever its column is called. */
function titleOf(record: object): string | undefined {
  return Object.values(record).find((cell) => typeof cell === "string" && cell.startsWith("The "));
}

export const titles = (records: object[]): (string | undefined)[] => records.map(titleOf);

/** Such as "added The Harbour at Dusk". */
export const told = (changes: { type: string; record: object }[]): string[] =>
  changes.map(({ type, record }) => `${type} ${titleOf(record)}`);
