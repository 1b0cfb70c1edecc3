import { describe, expect, it } from "vitest";
import { analyze } from "../../../lib/engine/article/index.ts";
import { articlePage, PARAGRAPHS } from "./pages.ts";

const SAID = [
  "I walked over it this morning with the dog, and it hardly sways at all now, which is more than could be said of the old one.",
  "Eight months is a long time for two spans, and somebody at the council ought to explain where all of that money has gone.",
];
const each = (make) => SAID.map((text, at) => make(["Ines", "Tomas"][at], `${at + 3} March 2026`, text)).join("");
const FORM = "<form><textarea></textarea></form>";

describe("comments that no class names", () => {
  it.each([
    [
      "timed, on a page with a form",
      `<div>${each((name, day, text) => `<div class="x"><h6>${name} | ${day} - 16:40</h6><p>${text}</p></div>`)}</div>${FORM}`,
    ],
    [
      "under a heading in a box of its own",
      `<div><div><h3>2 Kommentare</h3><p>Bitte anmelden.</p><a href="/in">Login</a></div><div>${each((name, day, text) => `<div><p>${name}</p><p>${day}</p><p>${text}</p></div>`)}</div></div>`,
    ],
    [
      "under a count",
      `<div><p>{ 2 comments… read them or <a href="#f">add one</a> }</p><dl>${each((name, day, text) => `<dt>${name} ${day}</dt><dd>${text}</dd>`)}</dl></div>`,
    ],
    [
      "under a heading in Czech",
      `<div><h3>Komentáře</h3>${each((name, day, text) => `<div><p>${name}, ${day}</p><p>${text}</p></div>`)}</div>`,
    ],
  ])("are found and kept out of the text: %s", (_, below) => {
    const { text, comments } = analyze(articlePage({ below }));
    expect(comments.map((comment) => comment.text)).toEqual(SAID);
    expect(text).toBe(PARAGRAPHS.join("\n\n"));
  });

  it("are not the entries of a live blog", () => {
    const head = '<script type="application/ld+json">{"@type":"LiveBlogPosting"}</script>';
    const below = `<div>${each((_, day, text) => `<div class="x"><p>${day} 16:40</p><p>${text}</p></div>`)}</div>${FORM}`;
    expect(analyze(articlePage({ below, head })).comments).toEqual([]);
  });
});
