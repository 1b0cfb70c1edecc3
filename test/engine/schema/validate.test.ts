import { expect, test } from "vitest";
import { extract, learn } from "../../../lib/index.ts";

const cards = ["Kettle", "Lamp", "Stool", "Basket", "Teapot", "Mirror"].map(
  (name, n) => `<li class="item"><h2><a href="/item/${n}">${name}</a></h2><span class="price">$${n + 5}.50</span></li>`,
);
const page = { html: `<h1>Homeware</h1><ul>${cards.join("")}</ul>`, url: "https://shop.example/" };

test("a wrapper that is changed after use is checked again", () => {
  const wrapper = learn(page, { collection: 1 });
  expect(extract(wrapper, page).records).toHaveLength(6);
  Object.assign(wrapper.columns[0] ?? {}, { type: "colour" });
  expect(() => extract(wrapper, page)).toThrow("columns[0].type must be one of");
});
