import { expect, it } from "vitest";
import { findNextLink } from "../../../lib/engine/pagination/next-link.ts";

const LIST = "https://example.org/list";
const next = (html: string, url = `${LIST}?page=2`): string | undefined => findNextLink({ html, url });
const to = (page: number, text: string, attributes = ""): string => `<a href="?page=${page}" ${attributes}>${text}</a>`;

it.each([
  ["rel in the head", '<link rel="next" href="?page=3"><p>x'],
  ["rel on a link", to(3, "on", 'rel="nofollow next"')],
  ...[
    "Next »",
    "Next 20 results",
    "← Older posts",
    "Nächste Seite",
    "Page suivante",
    "Siguiente",
    "Следующая",
    "次へ",
    "下一页",
    "다음",
  ].map((words) => [words, to(1, "Previous") + to(3, words)]),
  ["an arrow, not the double one", to(1, "‹") + to(9, "»") + to(3, "›")],
  ["a label on an icon", to(3, "<svg></svg>", 'aria-label="Go to next page"')],
  ["an image's alt", to(3, '<img src="n.gif" alt="Next">')],
  ["a class", `<li class="pager-next">${to(3, "")}</li>`],
  ["numbers around plain text", `<p>${to(1, "1")} | 2 | ${to(3, "3")} | ${to(4, "4")}</p>`],
  ["numbers with a marked link", `<ul><li>${to(1, "1")}<li class="active"><a href="#">2</a><li>${to(3, "3")}</ul>`],
  ["ranges", `<p>${to(1, "1-25")} <b>26-50</b> ${to(3, "51-75")} ${to(4, "76-100")}</p>`],
  ["a scripted link's data-href", '<a rel="next" href="javascript:;" data-href="?page=3">x</a>'],
])("follows %s", (_, html) => {
  expect(next(html ?? "")).toBe(`${LIST}?page=3`);
});

it.each([
  ["the current page", to(2, "Next")],
  ["an earlier page", to(1, "Next", 'rel="next"')],
  ["a disabled link", `<li class="disabled">${to(3, "Next")}</li>`],
  ["the last page", to(9, "»", 'title="Last page"')],
  ["the end of a numbered pager", `<p>${to(1, "1")} <b>2</b></p>`],
  ["a script", '<a href="javascript:go(3)">Next</a><a href="#">Next</a>'],
  ["a headline", '<a href="/story">Next year will be warmer</a>'],
  ["a carousel", '<div class="carousel"><a href="/slide">Next</a></div>'],
  ["each record's own link", [1, 2, 3, 4, 5].map((n) => `<p><a href="/story/${n}">Weiter</a></p>`).join("")],
  ["each thread's own pages", [1, 2, 3, 4].map((n) => `<p>1 <a href="/t/${n}?page=2">2</a></p>`).join("")],
])("does not follow %s", (_, html) => {
  expect(next(html)).toBeUndefined();
});

it("honours <base>, and leaves the link as written on a page with no address", () => {
  expect(next('<base href="/shop/"><a href="p3">Next</a>')).toBe("https://example.org/shop/p3");
  expect(findNextLink({ html: '<a href="p3">Next</a>' })).toBe("p3");
});

it("takes a bare More that closes the page's main list, but not a side list's", () => {
  const rows = (count: number) => "<tr><td><b>A story</b></td></tr>".repeat(count);
  const more = '<tr><td><a href="/x?id=eDxT">More</a></td></tr>';
  const nextOf = (html: string) => findNextLink({ html, url: "https://example.org/" });
  expect(nextOf(`<table>${rows(12)}${more}</table>`)).toBe("https://example.org/x?id=eDxT");
  expect(nextOf(`<table>${rows(40)}</table><table>${rows(12)}${more}</table>`)).toBeUndefined();
});

it("writes the query in the page's encoding, as a browser would ask for it", () => {
  const html = Buffer.from('<meta charset="latin1"><a rel="next" href="?q=café&page=2">Next</a>', "latin1");
  expect(findNextLink({ html, url: LIST })).toBe(`${LIST}?q=caf%E9&page=2`);
});
