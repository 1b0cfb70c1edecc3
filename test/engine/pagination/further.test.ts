import { describe, expect, it } from "vitest";
import { extract, findFurther, learn } from "../../../lib/index.ts";
import { cards, framed, goods, rows, rss } from "../../support/answers.ts";

const ORIGIN = "https://shed.example";
const items = goods(6);

/** The way on from a page, in short: its kind, its address and its body. */
function wayOn(html: string | Uint8Array, { at = "/api", headers = {}, body = undefined, ...trail } = {}) {
  const page = { html, url: ORIGIN + at, headers };
  const sent = body && { method: "POST", body: { type: "application/json", text: JSON.stringify(body) } };
  const further = findFurther(learn(page), page, { request: { url: page.url, ...sent }, ...trail });
  return (
    further &&
    [further.kind, further.request?.url.replace(ORIGIN, ""), further.request?.body?.text].filter(Boolean).join(" ")
  );
}

describe("the paging of an answer", () => {
  it.each([
    ["/api", { next: "/api?page=2" }, "linked /api?page=2"],
    ["/api", { _links: { next: { href: "?after=6" } } }, "linked /api?after=6"],
    [
      "/api",
      {
        links: [
          { rel: "self", href: "/api" },
          { rel: "next", href: "/api/2" },
        ],
      },
      "linked /api/2",
    ],
    ["/api", { "@odata.nextLink": `${ORIGIN}/api?$skip=6` }, "linked /api?$skip=6"],
    ["/api?q=a%E4+b", { meta: { next_cursor: "k/6=" } }, "inferred /api?q=a%E4+b&cursor=k%2F6%3D"],
    ["/api", { nextPageToken: "abc" }, "inferred /api?pageToken=abc"],
    [
      "/api?start_cursor=a&created_after=2020",
      { next_cursor: "b", has_more: true },
      "inferred /api?start_cursor=b&created_after=2020",
    ],
    ["/api", { offset: "itr7/rec9" }, "inferred /api?offset=itr7%2Frec9"],
    ["/api", { continue: { at: 6, continue: "-" } }, "inferred /api?at=6&continue=-"],
    ["/api", { pageable: { pageNumber: 0, offset: 0 }, number: 0, totalPages: 2 }, "inferred /api?page=1"],
    ["/api?p=1", { next_page: 2 }, "inferred /api?p=2"],
    ["/api", { page: 1, total_pages: 3 }, "inferred /api?page=2"],
    ["/api", { page: 0, nbPages: 2 }, "inferred /api?page=1"],
    ["/api", { startAt: 0, total: 20 }, "inferred /api?startAt=6"],
    ["/api?offset=0&limit=50", { count: 20 }, "inferred /api?offset=6&limit=50"],
    ["/api?page=1", { count: 6 }, "probed /api?page=2"],
    ["/api/page/1", {}, "probed /api/page/2"],
    ["/api?from=2020", {}, undefined],
    ["/api?page=1", { next: null }, undefined],
    ["/api?page=1", { cursor: "last", has_more: false }, undefined],
    ["/api?page=3", { page: 3, total_pages: 3 }, undefined],
    ["/api?offset=14", { offset: 14, total: 20 }, undefined],
    ["/api", { facets: { shade: { total: 90, next: "/shades?page=2" } } }, undefined],
  ])("at %s with %j is %s", (at, facts, expected) => {
    expect(wayOn(JSON.stringify({ items, ...facts }), { at })).toBe(expected);
  });

  it("takes no record's own link for the list's", () => {
    expect(wayOn(JSON.stringify([{ ...items[0], next: "/goods/2", total: 99 }]))).toBeUndefined();
  });

  it("reads headers, a feed's link, and a header that stands before the list", () => {
    const list = JSON.stringify(items);
    const link = '</api?a=1,2>; title="x, <y>"; rel="last", </api?page=2>; rel="next"';
    expect(wayOn(list, { headers: { Link: link } })).toBe("linked /api?page=2");
    expect(wayOn(list, { headers: { "X-Total-Count": "9" } })).toBe("inferred /api?page=2");
    expect(wayOn(rss(items, '<atom:link rel="next" href="/feed?paged=2"/>'))).toBe("linked /feed?paged=2");
    expect(wayOn(JSON.stringify([{ page: 1, pages: 2 }, items]))).toBe("inferred /api?page=2");
  });

  it("puts a cursor or a number into the body that was posted", () => {
    const query = "query($from: String) { goods(after: $from) }";
    const connection = { edges: items.map((node) => ({ node })), pageInfo: { hasNextPage: true, endCursor: "c6" } };
    expect(wayOn(JSON.stringify({ data: { goods: connection } }), { body: { query } })).toBe(
      `inferred /api ${JSON.stringify({ query, variables: { from: "c6" } })}`,
    );
    expect(wayOn(JSON.stringify({ items, total: 9 }), { body: { paging: { page: 1 } } })).toBe(
      'inferred /api {"paging":{"page":2}}',
    );
  });

  it("goes by a path where the user gives one", () => {
    const answer = JSON.stringify({ items, on: { to: "/api/b" }, next: "/wrong" });
    expect(wayOn(answer, { next: "on.to" })).toBe("linked /api/b");
    expect(wayOn(answer, { next: "since=items.id" })).toBe("inferred /api?since=505");
    expect(wayOn(answer, { next: "on.typo" })).toBe("unreachable");
  });
});

describe("what follows a list", () => {
  const list = (after: string, before = "") => framed(`${before}<ul class="goods">${cards(items)}</ul>${after}`);

  it.each([
    ['<button data-url="/more?page=2">Load more</button>', "inferred /more?page=2"],
    [
      '<div class="load-more" data-endpoint="/more" data-page="1"><span>Mehr laden</span></div>',
      "inferred /more?page=2",
    ],
    [`<a href="#" onclick="grow('/more?offset=6')">Show 6 more items</a>`, "inferred /more?offset=6"],
    ['<div hx-get="/more?page=2" hx-trigger="revealed"></div>', "inferred /more?page=2"],
    ['<turbo-frame src="/more?page=2" loading="lazy"></turbo-frame>', "inferred /more?page=2"],
    [
      '<form action="/find"><input name="q" value="a b"><button name="page" value="2">Next</button></form>',
      "inferred /find?q=a+b&page=2",
    ],
    [
      '<form method="post"><input type="hidden" name="pageNo" value="1"><b>1</b> <a href="javascript:go(2)">2</a></form>',
      "inferred /goods pageNo=2",
    ],
    ["<button>Load more</button>", "unreachable"],
    ['<nav class="pagination"><button aria-current="page">1</button><button>2</button></nav>', "unreachable"],
    ["<p>Showing <b>1–6</b> of <b>1,048</b></p>", "unreachable"],
    ["<p>Showing 1–6 of 6</p><button>Load more</button>", undefined],
    ["<button disabled>Load more</button>", undefined],
    ['<div style="display:none"><button>Load more</button></div>', undefined],
    ['<div class="filters"><label>Red</label><button>Show more</button></div>', undefined],
    [`<p>${"We have sold goods from this shed for many years. ".repeat(4)}</p><button>Show more</button>`, undefined],
    ['<div class="carousel"><button>Next</button></div>', undefined],
  ])("with %s is %s", (after, expected) => expect(wayOn(list(after), { at: "/goods" })).toBe(expected));

  it("is told by extract", () => {
    const read = (html: string) => extract(learn({ html }), { html });
    expect(read(list('<button data-url="/more?page=2">Load more</button>'))).toMatchObject({
      next: "/more?page=2",
      more: '"Load more"',
    });
    expect(read(list("<button>Load more</button>"))).not.toHaveProperty("next");
  });

  it("goes by a selector where the user gives one", () => {
    expect(
      wayOn(list('<a rel="next" href="/wrong">Next</a><a class="on" href="/b">Onward</a>'), { next: "a.on" }),
    ).toBe("linked /b");
  });

  it("is guessed after a bare fragment, unless fragments have named their successors", () => {
    expect(wayOn(cards(items), { at: "/more?offset=6", page: 2 })).toBe("probed /more?offset=12");
    expect(wayOn(cards(items), { at: "/more?offset=12", page: 3 })).toBeUndefined();
  });

  describe("on an ASP.NET grid", () => {
    const to = (page: number | string, text = page) =>
      `<td><a href="javascript:__doPostBack('g$1','Page$${page}')">${text}</a></td>`;
    const grid = (pager: string) =>
      framed(`<form method="post" action="./Goods.aspx"><input type="hidden" name="__EVENTTARGET"><input type="hidden" name="__VIEWSTATE" value="a+/=">
        <select name="town"><option>All<option selected value="7">Kelder</select><input type="checkbox" name="old"><input type="submit" name="find" value="Find">
        <table><tr><th>Name</th><th>Price</th><th>Stock</th></tr>${rows(items)}<tr><td colspan="3"><table><tr>${pager}</tr></table></td></tr></table></form>`);
    const posted = (page: number | string) =>
      `inferred /Goods.aspx __VIEWSTATE=a%2B%2F%3D&town=7&__EVENTTARGET=g%241&__EVENTARGUMENT=Page%24${page}`;

    it.each([
      [`${to(1)}<td><span>2</span></td>${to(3)}${to(4)}`, posted(3)],
      [`${to(9)}<td><span>10</span></td>${to(11, "...")}`, posted(11)],
      [`${to("Prev", "&lt;")}${to("Next", "&gt;")}`, posted("Next")],
      [`${to(2, "...")}${to(3)}<td><span>4</span></td>`, undefined],
    ])("with the pager %s", (pager, expected) => expect(wayOn(grid(pager))).toBe(expected));

    it("is posted in the page's encoding", () => {
      const html = grid(`<td>1</td>${to(2)}`)
        .replace("utf-8", "windows-1252")
        .replace("a+/=", "Bänk 1");
      expect(wayOn(Buffer.from(html, "latin1"))).toContain("__VIEWSTATE=B%E4nk+1&");
    });
  });
});
