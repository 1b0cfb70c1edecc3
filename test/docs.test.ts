// Every relative link in the README and the manual leads to a file, and its anchor to a heading.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import MarkdownIt from "markdown-it";
import { expect, it } from "vitest";

const ROOT = join(import.meta.dirname, "..");
const MANUAL = readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md"));
const PAGES = ["README.md", ...MANUAL.map((name) => `docs/${name}`)];

const markdown = new MarkdownIt();
const blocks = new Map(
  PAGES.map((page) => [join(ROOT, page), markdown.parse(readFileSync(join(ROOT, page), "utf8"), {})]),
);

function relativeLinksIn(file: string): string[] {
  return (blocks.get(file) ?? [])
    .flatMap(({ children }) => children ?? [])
    .flatMap((token) => token.attrGet("href") ?? token.attrGet("src") ?? [])
    .filter((link) => !URL.canParse(link));
}

/** As GitHub makes them from the headings. */
function anchorsIn(file: string): string[] {
  return (blocks.get(file) ?? [])
    .filter((_, n, tokens) => tokens[n - 1]?.type === "heading_open")
    .map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\p{L}\p{N}_ -]/gu, "")
        .replaceAll(" ", "-"),
    );
}

function resolves(link: string, from: string): boolean {
  const [path, anchor] = decodeURI(link).split("#");
  const file = path ? join(dirname(from), path) : from;
  return existsSync(file) && (!anchor || anchorsIn(file).includes(anchor));
}

it.each(PAGES)("%s has no broken link", (page) => {
  const file = join(ROOT, page);
  expect(relativeLinksIn(file).filter((link) => !resolves(link, file))).toEqual([]);
});
