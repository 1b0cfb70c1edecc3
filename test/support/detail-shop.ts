import { createHash } from "node:crypto";
import type { Reply } from "./origin.ts";
import { startShop } from "./paged-shop.ts";
import type { books } from "./shop.ts";

type Book = ReturnType<typeof books>[number] & { pages?: number };

const BINDINGS = ["Paperback", "Hardback", "Spiral bound"];

/** What only a book's own page says. */
export function factsOf({ path, title, pages }: Book) {
  const n = Number(path.slice("/book/".length));
  return {
    sku: `CS-${n * 37}`,
    pages: String(pages ?? 120 + ((n * 13) % 400)),
    binding: BINDINGS[n % BINDINGS.length],
    description: `${title} follows ${n % 17} families along the coast, through one long year of storms, letters and repairs.`,
    cover: `/covers/${n}.png`,
  };
}

function frame(title: string, main: string) {
  return `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>${title} | Corner Shop</title></head><body>
<nav><a href="/">Home</a> <a href="/about">About</a> <a href="/basket">Basket</a></nav><main>${main}</main><footer>Corner Shop</footer></body></html>`;
}

export function bookPage(book: Book) {
  const { sku, pages, binding, description, cover } = factsOf(book);
  return frame(
    book.title,
    `<div class="product"><h1 class="name">${book.title}</h1><img class="cover" src="${cover}" alt="${book.title}" width="400" height="600">
<p class="price">${book.price}</p><div class="description"><p>${description}</p></div>
<table class="specs"><tr><th>SKU</th><td>${sku}</td></tr><tr><th>Pages</th><td>${pages}</td></tr><tr><th>Binding</th><td>${binding}</td></tr></table></div>`,
  );
}

/** The same facts in other markup, and in another order. */
export function redesignedBookPage(book: Book) {
  const { sku, pages, binding, description, cover } = factsOf(book);
  return frame(
    book.title,
    `<article class="pdp"><header><h1>${book.title}</h1><b class="cost">${book.price}</b></header>
<figure><img src="${cover}" alt="${book.title}" width="400" height="600"></figure>
<dl class="facts"><dt>Binding</dt><dd>${binding}</dd><dt>SKU</dt><dd>${sku}</dd><dt>Pages</dt><dd>${pages}</dd></dl>
<section class="about">${description}</section></article>`,
  );
}

/** A page of the shop that has nothing of a book's. */
export function giftCardPage() {
  return frame(
    "Gift cards",
    `<section class="gifts"><h2>Choose an amount</h2><p>Cards are sent by post, and can be spent in the shop for two years.</p>
<form><label>To <input name="to"></label><label>Greeting <textarea></textarea></label><button>Send</button></form></section>`,
  );
}

/** Three pictures in all. */
export function coverOf(path: string): Buffer {
  const n = Number(/\d+/.exec(path)?.[0]);
  return Buffer.concat([Buffer.from("89504e470d0a1a0a", "hex"), Buffer.alloc(40, n % 3)]);
}

/** The paged shop, with a page and a cover for each book. */
export async function startDetailShop(count = 20) {
  const shop = Object.assign(await startShop(count), {
    detailDesign: bookPage,
    /** Answers in the place of a book's page or a cover, where it returns a reply. */
    detailFault: (_path: string): Reply | undefined | Promise<Reply | undefined> => undefined,
    /** The paths under a folder that were asked for since the last call. */
    asked(folder = "/book/"): string[] {
      const taken = shop.origin.requests.filter(({ path }) => path.startsWith(folder));
      shop.origin.requests = shop.origin.requests.filter((request) => !taken.includes(request));
      return taken.map(({ path }) => path);
    },
    notModified: 0,
  });
  const list = shop.origin.handler;
  shop.origin.handler = async (request, response) => {
    const { pathname } = new URL(request.url, shop.origin.url);
    if (pathname === "/books") return list(request, response);
    const fault = await shop.detailFault(pathname);
    if (fault) return fault;
    const book = shop.books.find(({ path }) => new URL(path, shop.origin.url).pathname === pathname);
    const body = pathname.startsWith("/covers/") ? coverOf(pathname) : book && shop.detailDesign(book);
    if (!body) return { status: 404, body: "Not found" };
    if (!shop.etags) return { body };
    const etag = `"${createHash("sha1").update(body).digest("hex")}"`;
    if (request.headers["if-none-match"] !== etag) return { body, headers: { etag } };
    shop.notModified++;
    return { status: 304 };
  };
  return shop;
}

export type DetailShop = Awaited<ReturnType<typeof startDetailShop>>;
