import { text } from "node:stream/consumers";
import { cards, framed, type Good, goods, rows, rss } from "./answers.ts";
import { type Reply, startOrigin } from "./origin.ts";

const SIZE = 6;

const json = (value: unknown, headers = {}): Reply => ({
  body: JSON.stringify(value),
  headers: { "content-type": "application/json", ...headers },
});
const list = (some: Good[], after = ""): Reply => ({ body: framed(`<ul class="goods">${cards(some)}</ul>${after}`) });
const loadMore = (url: string): string => `<button class="btn" data-url="${url}">Load more</button>`;

/** A site on loopback that serves one list of 20 goods in every way that is not a plain link, six to a page. */
export async function startShed() {
  const shed = {
    goods: goods(20),
    /** What the JSON calls a good's price. */
    priceKey: "price",
    /** Answers in place of the usual ones, by path and query. */
    faults: new Map<string, Reply>(),
    /** Its ASP.NET page's state is this long. */
    stateLength: 40,
    origin: await startOrigin(async (request) => {
      const fault = shed.faults.get(request.url);
      if (fault) return fault;
      const { pathname, searchParams } = new URL(request.url, shed.origin.url);
      const body = await text(request);
      const isJson = request.headers["content-type"] === "application/json";
      const asked = isJson ? JSON.parse(body) : Object.fromEntries(body ? new URLSearchParams(body) : searchParams);
      return answer(pathname, asked, request.method) ?? { status: 404, body: "Not found" };
    }),
  };

  function answer(path: string, asked, method: string): Reply | undefined {
    const [all, page] = [shed.goods, Number(asked.page ?? 1)];
    const from = (start: number) => all.slice(start, start + SIZE);
    const asData = (some: Good[]) => some.map(({ price, ...good }) => ({ ...good, [shed.priceKey]: price }));
    const [some, goesOn] = [from((page - 1) * SIZE), page * SIZE < all.length];
    const cursor = Number((asked.cursor ?? asked.variables?.after ?? "c0").slice(1));
    const [nextCursor, hasNextPage] = [`c${cursor + SIZE}`, cursor + SIZE < all.length];
    const routes: Record<string, () => Reply> = {
      "/api/linked": () => json({ items: asData(some), next: goesOn ? `?page=${page + 1}` : null }),
      "/api/header": () => json(asData(some), goesOn ? { link: `<?page=${page + 1}>; rel="next"` } : {}),
      "/api/cursor": () => json({ data: asData(from(cursor)), meta: { next_cursor: hasNextPage ? nextCursor : "" } }),
      "/api/counted": () => json({ results: asData(some), page, total_pages: Math.ceil(all.length / SIZE) }),
      "/api/offset": () =>
        json({ rows: asData(from(Number(asked.skip ?? 0))), skip: Number(asked.skip ?? 0), total: all.length }),
      "/api/silent": () => (some.length > 0 ? json(asData(some)) : { status: 400, body: "{}" }),
      "/api/odd": () =>
        json({
          items: asData(from(Math.max(0, (asked.since ?? 0) - 499))),
          hasMore: asked.since < 519 || !asked.since,
        }),
      "/graphql": () =>
        json({
          data: {
            goods: {
              edges: asData(from(cursor)).map((node) => ({ node })),
              pageInfo: { endCursor: nextCursor, hasNextPage },
            },
          },
        }),
      "/feed.xml": () => ({ body: rss(some, goesOn ? `<atom:link rel="next" href="?page=${page + 1}"/>` : "") }),
      "/bare": () => (page === 1 ? list(some, loadMore("/bare?page=2")) : { body: cards(some) }),
      "/named": () => {
        const button = goesOn ? loadMore(`/named?page=${page + 1}`) : "";
        return page === 1 ? list(some, button) : { body: cards(some) + button };
      },
      "/wrapped": () =>
        page === 1 ? list(some, loadMore("/wrapped?page=2")) : json({ html: cards(some), has_more: goesOn }),
      "/mixed": () => list(some, loadMore("/api/linked?page=2")),
      "/anchor": () => list(some, '<a class="more" href="/api/linked?page=2">Load more</a>'),
      "/scripted": () => list(some, "<button>Load more</button>"),
      "/search": () => (method === "POST" && asked.q === "wood & tin" ? list(some) : { status: 405 }),
      "/api/search": () =>
        asked.q === "wood" && typeof asked.page === "number" ? json({ hits: asData(some) }) : { status: 405 },
      "/Goods.aspx": () => grid(asked),
      "/shelves": () => ({
        body: framed(
          `<ul>${["North", "East", "South", "West"].map((side, n) => `<li class="shelf"><h3><a href="/shelf?page=${n + 1}">${side} wall shelf</a></h3><p>Holds ${n + 3} sorts of goods, stacked by hand.</p></li>`).join("")}</ul>`,
        ),
      }),
      "/shelf": () => list(some),
      "/sitemap.xml": () => ({
        body: `<sitemapindex>${[1, 3].map((n) => `<sitemap><loc>${shed.origin.url}/part.xml?page=${n}</loc></sitemap>`).join("")}</sitemapindex>`,
      }),
      "/part.xml": () => ({
        body: `<urlset>${["/about", "/shelf?page=1", `/shelf?page=${page}`, `/shelf?page=${page + 1}`].map((to) => `<url><loc>${shed.origin.url}${to}</loc></url>`).join("")}</urlset>`,
      }),
    };
    return routes[path]?.();
  }

  /** Like ASP.NET, it takes a postback only with the state of the page before. */
  function grid({ __EVENTARGUMENT = "Page$1", __VIEWSTATE }): Reply {
    const page = Number(__EVENTARGUMENT.slice(5));
    const stateOf = (n: number) => `/w+${n}=`.padEnd(shed.stateLength, "A");
    if (page > 1 && __VIEWSTATE !== stateOf(page - 1)) return { status: 403, body: "Invalid viewstate" };
    const pager = Array.from({ length: Math.ceil(shed.goods.length / SIZE) }, (_, n) =>
      n + 1 === page
        ? `<td><span>${page}</span></td>`
        : `<td><a href="javascript:__doPostBack('grid','Page$${n + 1}')">${n + 1}</a></td>`,
    );
    return {
      body: framed(`<form method="post" action="./Goods.aspx"><input type="hidden" name="__VIEWSTATE" value="${stateOf(page)}">
<table id="grid"><tr><th>Name</th><th>Price</th><th>Stock</th></tr>${rows(shed.goods.slice((page - 1) * SIZE, page * SIZE))}
<tr><td colspan="3"><table><tr>${pager.join("")}</tr></table></td></tr></table></form>`),
    };
  }

  return shed;
}

export const namesIn = (records): string[] => records.map((record) => record.name ?? record.title);

/** Each way of paging: what it is, its first address, how many requests it takes, and the site's `request`. */
export const PAGINGS = [
  ["an answer's next link", "/api/linked", 4],
  ["a Link header", "/api/header", 4],
  ["a cursor", "/api/cursor", 4],
  ["a count of pages", "/api/counted", 4],
  ["an offset and a total", "/api/offset", 4],
  ["a page number that only the address has", "/api/silent?page=1", 5],
  ["a feed's next link", "/feed.xml", 4],
  ["a Load more with bare fragments", "/bare", 5],
  ["a Load more whose fragments name the next", "/named", 4],
  ["a Load more with HTML in JSON", "/wrapped", 4],
  ["a Load more with records in JSON", "/mixed", 4],
  ["a Load more that is a link to JSON", "/anchor", 4],
  ["ASP.NET's pager", "/Goods.aspx", 4],
  ["a form with {page}", "/search", 5, { form: { q: "wood & tin", page: "{page}" } }],
  ["a JSON body with {page}", "/api/search", 5, { json: { q: "wood", page: "{page}" } }],
  ["GraphQL's cursor", "/graphql", 4, { json: { query: "query($after: String) { goods(after: $after) }" } }],
] as const;
