import type { Page } from "../../../lib/engine/dom/page.ts";
import { extract, type LearnOptions, learn, type Row } from "../../../lib/engine/records/index.ts";

export const SITE = "https://shop.example";

export interface Thing {
  n: number;
  name: string;
  maker: string;
  price: string;
  date: string;
  about: string;
}

const ADJECTIVES = ["Copper", "Folding", "Quiet", "Striped", "Walnut", "Pocket", "Enamel"];
const NOUNS = [
  "kettle",
  "ladder",
  "lantern",
  "hammock",
  "compass",
  "satchel",
  "trowel",
  "easel",
  "whisk",
  "abacus",
  "loom",
];
const MAKERS = ["Aldous", "Brandt & Sons", "Corvina", "Delacroix", "Eastwick", "Fenn Works", "Galloway", "Hirata"];

export function things(count: number, from = 0): Thing[] {
  return Array.from({ length: count }, (_, offset) => {
    const n = from + offset;
    const name = `${ADJECTIVES[n % 7]} ${NOUNS[n % 11]}${n >= 77 ? ` ${n}` : ""}`;
    const about = `A ${name.toLowerCase()} that has been made in the same way for ${n + 20} years, and is built to last as long again.`;
    return {
      n,
      name,
      maker: MAKERS[n % 8] ?? "",
      price: `$${11 + 3 * n}.${10 + (n % 90)}`,
      date: `2026-03-${10 + (n % 19)}`,
      about,
    };
  });
}

export function each(count: number, render: (thing: Thing) => string, from = 0): string {
  return things(count, from).map(render).join("\n");
}

export function card({ n, name, maker, price }: Thing): string {
  return `<li class="card"><h3><a href="/p/${n}">${name}</a></h3><span class="brand">${maker}</span><span class="price">${price}</span></li>`;
}

export function cardRow({ n, name, maker, price }: Thing): Row {
  return { title: name, url: `${SITE}/p/${n}`, brand: maker, price };
}

export function links(...names: string[]): string {
  return `<ul>${names.map((name) => `<li><a href="/${name}">${name}</a></li>`).join("")}</ul>`;
}

/** Content between a menu and a footer. */
export function pageOf(content: string, head = ""): Page {
  const menu = links("Home", "Kitchen", "Garden", "Workshop", "Travel", "Offers", "Stores", "Help");
  const html = `<!doctype html><html lang="en"><title>Shop</title>${head}<body><nav>${menu}</nav>
    <div id="content"><h1>Everything</h1>${content}</div><footer>${links("Terms", "Privacy", "Jobs", "Press")}</footer>`;
  return { html, url: `${SITE}/list` };
}

export function cardsPage(count: number, from = 0): Page {
  return pageOf(`<ul class="cards">${each(count, card, from)}</ul>`);
}

/** The records of a page, through a wrapper learned from it and stored as JSON. */
export function recordsOf(content: string | Page, options?: LearnOptions): Row[] {
  const page = typeof content === "string" ? pageOf(content) : content;
  return extract(JSON.parse(JSON.stringify(learn(page, options))), page).records;
}

export function valuesOf(records: Row[]): unknown[][] {
  return records.map((record) => Object.values(record));
}
