import { hash } from "node:crypto";
import { generatedPage } from "./pages.ts";

export const PAGES = 20;
export const RECORDS = 200;
export const SKIPPED_LINKS = 400;

const WORDS = [
  "oak",
  "linen",
  "copper",
  "small",
  "round",
  "blue",
  "garden",
  "kitchen",
  "set",
  "tall",
  "plain",
  "woven",
];

/**
 * Its records link within the page and share an image, so that a crawl finds little but the pages.
 * @param edition Each has another price for a few of the records.
 */
export function listPage(number: number, edition = 0): string {
  const next = number < PAGES ? `<a rel="next" href="${number + 1}">Next</a>` : "";
  return generatedPage(RECORDS, "cards", number * RECORDS)
    .replaceAll("/item/", "#item-")
    .replace(/images\/\d+/g, "image")
    .replaceAll("$7.50", `$7.${50 + edition}`)
    .replace("</main>", `${next}</main>`);
}

/** With links that no other page has, each of three words and an id that does not compress. */
export function withLinks(page: string, folder: string, seed: string): string {
  const links = Array.from({ length: SKIPPED_LINKS }, (_, n) => {
    const digest = hash("sha256", `${seed} ${n}`, "buffer");
    const words = [0, 1, 2].map((at) => WORDS[digest.readUInt8(at) % WORDS.length]);
    return `<a href="${folder}${words.join("-")}-${digest.readUInt32BE(4)}">${words[0]}</a>`;
  });
  return page.replace("</body>", `<footer>${links.join(" ")}</footer></body>`);
}

export function jsonPage(number: number): string {
  const products = Array.from({ length: RECORDS }, (_, at) => {
    const n = number * RECORDS + at;
    const title = `${WORDS[n % WORDS.length]} stool number ${n}`;
    return {
      title,
      url: `https://shop.example/item/${n}`,
      image: `https://shop.example/images/${n}.jpg`,
      price: 5.5 + (n % 90),
    };
  });
  return JSON.stringify({ products });
}

/** One product, over a list of others that makes the page as large as `listPage`. */
export function itemPage(n: number): string {
  const name = `The ${WORDS[n % WORDS.length]} stool ${n}`;
  const facts = `<dl><dt>SKU</dt><dd>ST-${1000 + n}</dd><dt>Brand</dt><dd>Maker ${n % 7}</dd></dl>`;
  const item = `<article><h1>${name}</h1><p class="price">$${20 + n}.00</p>${facts}<p class="description">${name} is turned by hand, oiled twice and sent flat in ${2 + n} parts.</p></article>`;
  return listPage(PAGES)
    .replace("<h1>Homeware</h1>", `${item}</main><aside><h2>Also in the shop</h2>`)
    .replace("</ul></main>", "</ul></aside>");
}
