import { expect, it } from "vitest";
import { extract, learn } from "../../../lib/index.ts";

it("keeps the label Name as a column's name, though the field could be the title", () => {
  const people = ["Ines Vogel", "Tomas Berg", "Rui Costa", "Mara Lind", "Odile Roy", "Per Holm"];
  const items = people.map((name, n) => `<li><b>Name:</b> ${name} <b>Age:</b> ${31 + n}</li>`);
  const page = { html: `<main><h1>Crew</h1><ul>${items.join("")}</ul></main>` };
  expect(extract(learn(page), page).records[0]).toEqual({ name: "Ines Vogel", age: "31" });
});

it("does not call the paragraphs of posts their tags", () => {
  const said = ["<p>Does it flicker?", "<p>Try a new bulb.<p>Or the socket.", "<p>That worked!", "<p>Same here."];
  const posts = said.map(
    (text, n) => `<div class="post"><a href="/u/${n}">u${n}</a><time>2026-03-0${n + 1}</time><div>${text}</div></div>`,
  );
  const page = { html: `<h1>Help</h1>${posts.join("")}` };
  expect(extract(learn(page), page).records[1].text).toEqual(["Try a new bulb.", "Or the socket."]);
});
