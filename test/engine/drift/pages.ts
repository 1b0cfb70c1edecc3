import type { Page } from "../../../lib/engine/dom/page.ts";

export interface Book {
  id: number;
  title: string;
  author: string;
  price: string;
  published: string;
  stock: number;
  sold: number;
}

const ADJECTIVES = ["Silent", "Crooked", "Last", "Burning", "Hollow", "Distant", "Salted"];
const NOUNS = [
  "Harbour",
  "Orchard",
  "Winter",
  "Ledger",
  "Lantern",
  "Meridian",
  "Causeway",
  "Garden",
  "Tide",
  "Mill",
  "Road",
];
const PLACES = ["of the North", "at Dawn", "and Other Stories", "in the Valley of Glass", "beyond the River"];
const AUTHORS = [
  "Ada Quill",
  "Ben Okafor",
  "Chloe Marsh",
  "Dev Patel",
  "Eva Lind",
  "Finn Doyle",
  "Gita Rao",
  "Hugo Brandt",
];

export function books(count: number, from = 0): Book[] {
  return Array.from({ length: count }, (_, offset) => {
    const n = from + offset;
    return {
      id: 1000 + n,
      title: `The ${ADJECTIVES[n % 7]} ${NOUNS[n % 11]} ${PLACES[n % 5]}`,
      author: AUTHORS[n % 8] ?? "",
      price: `$${10 + ((n * 7) % 40)}.${10 + ((n * 13) % 90)}`,
      published: `2025-0${1 + (n % 9)}-${10 + (n % 18)}`,
      stock: 10 + ((n * 17) % 89),
      sold: 10 + ((n * 31 + 5) % 83),
    };
  });
}

export function site(content: string, banner = ""): Page {
  const menu = ["Home", "Catalogue", "About"].map((name) => `<li><a href="/${name.toLowerCase()}">${name}</a></li>`);
  const html = `<!doctype html><html lang="en"><head><title>Books</title></head><body>
    <header><nav><ul>${menu.join("")}</ul></nav></header>${banner}
    <main><h1>Catalogue</h1>${content}</main>
    <footer><p>Open daily</p><address>1 High Street</address></footer></body></html>`;
  return { html, url: "https://books.example/catalogue" };
}

export const PARTS = {
  Title: (book: Book): string => `<a href="/book/${book.id}">${book.title}</a>`,
  Author: (book: Book): string => book.author,
  Price: (book: Book): string => book.price,
  Published: (book: Book): string => book.published,
  Stock: (book: Book): string => String(book.stock),
  Sold: (book: Book): string => String(book.sold),
};

export type Part = keyof typeof PARTS;

export const USUAL: Part[] = ["Title", "Author", "Price", "Published"];

export function table(items: Book[], parts: Part[] = USUAL, headers: string[] = parts): string {
  const head =
    headers.length > 0 ? `<thead><tr>${headers.map((header) => `<th>${header}</th>`).join("")}</tr></thead>` : "";
  const rows = items.map((book) => `<tr>${parts.map((part) => `<td>${PARTS[part](book)}</td>`).join("")}</tr>`);
  return `<table class="books">${head}<tbody>${rows.join("")}</tbody></table>`;
}

export function card(book: Book, extra = ""): string {
  return `<li class="book"><h2 class="title">${PARTS.Title(book)}</h2><p class="author">${book.author}</p>
    <span class="price">${book.price}</span><time class="published">${book.published}</time>${extra}</li>`;
}

export function cards(items: Book[], render: (book: Book, n: number) => string = (book) => card(book)): string {
  return `<ul class="results">${items.map(render).join("")}</ul>`;
}

/** A layout that shares no tag, class or order with the others. */
export function tiles(items: Book[], parts: Part[] = ["Price", "Published", "Title", "Author"]): string {
  const tile = (book: Book): string =>
    parts.map((part) => `<div class="t-${part.toLowerCase().slice(0, 3)}">${PARTS[part](book)}</div>`).join("");
  return `<section class="shelf">${items.map((book) => `<article class="tile">${tile(book)}</article>`).join("")}</section>`;
}
