import type { Page } from "../../../lib/engine/dom/page.ts";

export const PARAGRAPHS = [
  "The footbridge over the weir reopened on Monday, eight months after a winter flood carried away two of its five spans.",
  "Engineers lifted the new deck into place overnight, using a crane that had to be floated up the river in three parts.",
  "The council says that the bridge now stands a metre higher than before, which should keep it clear of the worst floods.",
  "Walkers had faced a detour of four kilometres along the main road, and several shops on the east bank lost half of their trade.",
  "A small ceremony is planned for the spring, when the children of the primary school will be asked to give the bridge a name.",
] as const;

export const PROSE = PARAGRAPHS.map((text) => `<p>${text}</p>`).join("\n");

interface Frame {
  head?: string;
  lang?: string;
  url?: string;
}

/** Content between a site's usual header and footer. */
export function sitePage(content: string, frame: Frame = {}): Page {
  const {
    head = "<title>Footbridge reopens | River Post</title>",
    lang = "en",
    url = "https://riverpost.example/a/1",
  } = frame;
  const html = `<!doctype html><html lang="${lang}"><head>${head}</head><body>
    <header><a href="/">River Post</a><nav><ul>
      <li><a href="/local">Local</a></li><li><a href="/about">About us</a></li><li><a href="/contact">Contact</a></li>
    </ul></nav></header>
    ${content}
    <footer><p>© River Post. All rights reserved.</p><a href="/privacy">Privacy policy</a></footer>`;
  return { html, url };
}

/** An article with something in the middle of its text, and something below it. */
export function articlePage({ within = "", below = "", ...frame }: Frame & { within?: string; below?: string }): Page {
  const [first, ...rest] = PARAGRAPHS.map((text) => `<p>${text}</p>`);
  return sitePage(
    `<main><article><h1>Footbridge reopens</h1>${first}${within}${rest.join("")}</article>${below}</main>`,
    frame,
  );
}

export function repeat(count: number, make: (number: number) => string): string {
  return Array.from({ length: count }, (_, at) => make(at + 1)).join("\n");
}
