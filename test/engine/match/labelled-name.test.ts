import { expect, it } from "vitest";
import { extract, learn } from "../../../lib/index.ts";

it("keeps the label Name as a column's name, though the field could be the title", () => {
  const people = ["Ines Vogel", "Tomas Berg", "Rui Costa", "Mara Lind", "Odile Roy", "Per Holm"];
  const items = people.map((name, n) => `<li><b>Name:</b> ${name} <b>Age:</b> ${31 + n}</li>`);
  const page = { html: `<main><h1>Crew</h1><ul>${items.join("")}</ul></main>` };
  expect(extract(learn(page), page).records[0]).toEqual({ name: "Ines Vogel", age: "31" });
});
