import { expect, it } from "vitest";
import { extract, learn } from "../../../lib/engine/records/index.ts";
import { books, card, cards, site } from "../drift/pages.ts";

function renamed({ html, url }) {
  const names = new Map();
  const rename = (name) => names.get(name) ?? names.set(name, `css-${(names.size + 10).toString(36)}q`).get(name);
  return { url, html: html.replace(/(?<=class=")[^"]+/g, (value) => value.split(" ").map(rename).join(" ")) };
}

function expectSameWhenRenamed(page) {
  const wrapper = learn(page);
  const { records } = extract(wrapper, page);
  expect(records).toHaveLength(12);
  expect(extract(wrapper, renamed(page)).records).toEqual(records);
}

it("tells optional look-alikes apart in a record that has only one, by the records that have both", () => {
  const genre = (n) => `<span class="genre">${["Crime", "Poetry", "Travel", "History"][n % 4]}</span>`;
  const binding = (n) => `<span class="binding">${["Paperback", "Hardback", "Spiral"][n % 3]}</span>`;
  const extra = (n) => (n % 6 === 1 ? "" : genre(n)) + (n % 6 === 4 ? "" : binding(n));
  expectSameWhenRenamed(site(cards(books(12), (book, n) => card(book, extra(n)))));
});

it("keeps a last tag in its list, and out of the optional slot after it", () => {
  const tags = (n) => ["sea", "war", "love", "farms"].slice(0, 2 + (n % 3)).map((tag) => `<i class="tag">${tag}</i>`);
  const extra = (n) => `<div class="tags">${tags(n).join("")}${n % 2 ? `<i class="more">and others</i>` : ""}</div>`;
  expectSameWhenRenamed(site(cards(books(12), (book, n) => card(book, extra(n)))));
});

it("leaves out a promoted book that stands in a box of its own", () => {
  const page = site(cards(books(12)));
  const box = `<ul class="promoted">${books(1, 40).map((book) => card(book))}</ul>`;
  const wrapper = learn(page);
  const promoted = renamed({ ...page, html: page.html.replace('<ul class="results">', `${box}$&`) });
  expect(extract(wrapper, promoted).records).toEqual(extract(wrapper, page).records);
});
