import { text } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { learn } from "../../lib/engine/records/index.ts";
import { type Handler, startOrigin } from "../support/origin.ts";
import { testSystem } from "../support/services.ts";
import { books, listPage } from "../support/shop.ts";

let system: Awaited<ReturnType<typeof testSystem>>;
beforeAll(async () => {
  system = await testSystem();
});
afterAll(() => system.close());

const wrapper = learn({ html: listPage() });
const titles = (records) => records.map(({ title }) => title);
const withControl = (control: string, items = books()) => listPage(items).replace("</ul>", `</ul>${control}`);
const LOAD_MORE = withControl('<button data-url="/more?page=2">Load more</button>');
const turn = async (input: object) => (await system.call("POST", "/v1/turn", { wrapper, ...input })).body;

async function walk(handler: Handler) {
  const shop = await startOrigin(handler);
  onTestFinished(() => shop.stop());
  const turns = [await turn({ url: shop.url })];
  while (turns.at(-1).cursor) turns.push(await turn({ cursor: turns.at(-1).cursor }));
  return { turns, last: turns.at(-1), titles: turns.flatMap(({ records = [] }) => titles(records)) };
}

describe("a list, page by page", () => {
  it("follows a Load more through bare markup to its empty end", async () => {
    const pages = {
      "/": LOAD_MORE,
      "/more?page=2": /<li class="book">.*<\/li>(?=<\/ul>)/s.exec(listPage(books(8, 8)))[0],
    };
    const walked = await walk(({ url }) => ({ body: pages[url] ?? "" }));
    expect([walked.titles, walked.last]).toEqual([titles(books(16)), {}]);
  });

  it("reads a Load more that answers with JSON, and says so", async () => {
    const body = JSON.stringify({
      items: books(8, 8).map(({ path, ...book }) => ({ ...book, url: path })),
      next: null,
    });
    const answer = { headers: { "content-type": "application/json" }, body };
    const walked = await walk(({ url }) => (url === "/" ? { body: LOAD_MORE } : answer));
    expect([walked.titles, walked.turns[1].notice]).toEqual([titles(books(16)), expect.stringContaining("JSON")]);
  });

  it("sends a pager's form in the session of its page", async () => {
    const pager =
      '<form method="post"><input type="hidden" name="token" value="t"><button name="page" value="2">Next</button></form>';
    const walked = await walk(async (request) => {
      if (request.method === "GET") return { headers: { "set-cookie": "visit=1" }, body: withControl(pager) };
      const isRight = request.headers.cookie === "visit=1" && (await text(request)) === "token=t&page=2";
      return isRight ? { body: listPage(books(8, 8)) } : { status: 403 };
    });
    expect(walked.titles).toEqual(titles(books(16)));
  });

  it("marks a page that has the records before it too", async () => {
    const { turns } = await walk(({ url }) => ({ body: url === "/" ? LOAD_MORE : listPage(books(16)) }));
    expect(turns.slice(0, 2).map(({ isCumulative }) => isCumulative)).toEqual([false, true]);
  });

  it("says where it cannot go on, and refuses a strange cursor", async () => {
    expect((await walk(() => ({ body: LOAD_MORE }))).last).toEqual({ unreached: expect.any(String) });
    expect(await turn({ html: withControl("<button>Load more</button>") })).toHaveProperty("unreached");
    expect(await turn({ cursor: "e30" })).toMatchObject({ status: 400, errors: [{ field: "cursor" }] });
  });
});
