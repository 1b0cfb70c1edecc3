import { expect, it } from "vitest";
import type { Page } from "../../../lib/engine/dom/page.ts";
import { repair, verify } from "../../../lib/engine/drift/index.ts";
import { extract, learn } from "../../../lib/engine/records/index.ts";
import { type Book, books } from "./pages.ts";

function app(items: Book[], titleKey = "name"): Page {
  const results = items.map(({ id, title, price, published }) => ({
    [titleKey]: title,
    url: `/book/${id}`,
    price,
    published,
  }));
  const data = `<script id="__NEXT_DATA__" type="application/json">${JSON.stringify({ props: { results } })}</script>`;
  return { html: `<div id="app"></div>${data}`, url: "https://books.example/" };
}

const wrapper = learn(app(books(12)));
const later = books(8, 50);

it("tells other data, no data and a renamed key apart", () => {
  const statuses = [app(later), app([]), app(later, "label")].map((page) => verify(wrapper, page).status);
  expect(statuses).toEqual(["unchanged", "empty", "drifted"]);
});

it("repairs a renamed key", () => {
  const result = repair(wrapper, app(later, "label"));
  expect(result.confident).toBe(true);
  expect(result.wrapper && extract(result.wrapper, app(later, "label"))).toEqual(extract(wrapper, app(later)));
});
