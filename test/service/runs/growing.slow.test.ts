// Lists whose further pages are not simply the next records, for a site and for the command alike.
import { describe, expect, it, onTestFinished } from "vitest";
import { cards, framed, type Good, goods } from "../../support/answers.ts";
import { tpgrid } from "../../support/cli.ts";
import { namesIn } from "../../support/goods-shed.ts";
import { type Reply, startOrigin } from "../../support/origin.ts";
import { testSystem } from "../../support/services.ts";

const SITE = "/v1/sites/shed";

const json = (value: unknown): Reply => ({
  body: JSON.stringify(value),
  headers: { "content-type": "application/json" },
});
const list = (some: Good[], after = ""): Reply => ({ body: framed(`<ul class="goods">${cards(some)}</ul>${after}`) });
const button = (page: number): string => `<button data-url="/?page=${page}">Load more</button>`;

type Answer = (page: number, all: Good[]) => Reply;

async function serve(answer: Answer, settings = {}, query = "") {
  const all = goods(20);
  const origin = await startOrigin(({ url }) => answer(Number(/page=(\d+)/.exec(url)?.[1] ?? 1), all));
  const system = await testSystem();
  onTestFinished(async () => void (await Promise.all([origin.stop(), system.close()])));
  await system.call("PUT", SITE, { url: `${origin.url}/${query}`, delayMs: 0, ...settings });
  return {
    all,
    records: async (query = "") => (await system.get(`${SITE}/records${query}`)).records,
    async run() {
      const { id } = (await system.call("POST", `${SITE}/runs`)).body;
      await system.drain({ remainingMs: () => 0 });
      return system.get(`${SITE}/runs/${id}`);
    },
    async extract(...flags: string[]) {
      const result = await tpgrid([
        "extract",
        `${origin.url}/${query}`,
        "--allow-private",
        "--delay",
        "0",
        "-f",
        "json",
        ...flags,
      ]);
      return { ...result, records: JSON.parse(result.stdout) };
    },
  };
}

describe("a page that repeats all the records before its own", () => {
  it.each<[string, Answer]>([
    ["a link", (n, all) => list(all.slice(0, 6 * n), n < 4 ? `<a rel="next" href="/?page=${n + 1}">Next</a>` : "")],
    ["a button", (n, all) => list(all.slice(0, 6 * n), n < 4 ? button(n + 1) : "")],
    ["a total", (n, all) => json({ items: all.slice(0, 6 * n), page: n, total: all.length })],
    [
      "values that change meanwhile",
      (n, all) =>
        list(
          all.slice(0, 6 * n).map((good) => ({ ...good, price: good.price + n })),
          n < 4 ? button(n + 1) : "",
        ),
    ],
  ])("gives each once, with %s", async (_, answer) => {
    const { all, run, records, extract } = await serve(answer);
    expect(await run()).toMatchObject({ complete: true, records: 20 });
    expect(namesIn(await records())).toEqual(namesIn(all));
    expect(namesIn((await extract("--pages", "9")).records)).toEqual(namesIn(all));
    all.pop();
    expect(await run()).toMatchObject({ complete: true, changes: { added: 0, changed: 0, removed: 1 } });
  });

  it("is not one that only repeats the pinned ones", async () => {
    const { all, run, records } = await serve((n, all) =>
      n === 1 ? list(all.slice(0, 10), button(2)) : list([...all.slice(0, 9), ...all.slice(10)]),
    );
    await run();
    expect(new Set(namesIn(await records()))).toEqual(new Set(namesIn(all)));
  });
});

it.each<[string, Answer, string?]>([
  [
    "an answer has no records and says that there are more",
    (n, all) => json({ items: n === 2 ? [] : all.slice(6 * n - 6, 6 * n), has_more: true }),
  ],
  ["the site ignores a template's number", (_, all) => json({ items: all.slice(0, 6), has_more: true }), "?p={page}"],
  [
    "a template's second page is missing, though the first counts more",
    (n, all) => (n === 1 ? list(all.slice(0, 6), "<p>Showing 1–6 of 20</p>") : { status: 404 }),
    "?page={page}",
  ],
  ["a Load more asks for itself again", (n, all) => list(all.slice(6 * n - 6, 6 * n), button(2))],
  [
    "a tally's further records come as nothing",
    (n, all) => (n === 1 ? list(all.slice(0, 6), `<p>Showing 6 of 20</p>${button(2)}`) : { body: "" }),
  ],
  [
    "fragments dry up before the first page's count",
    (n, all) =>
      n === 1
        ? list(all.slice(0, 6), `<p>Showing 6 of 20</p>${button(2)}`)
        : { body: cards(n === 2 ? all.slice(6, 12) : []) },
  ],
  ["an API stops short of its total", (n, all) => json({ items: n < 3 ? all.slice(6 * n - 6, 6 * n) : [], total: 20 })],
])("a list is not complete where %s", async (_, answer, query = "") => {
  const { run, extract } = await serve(answer, {}, query);
  expect(await run()).toMatchObject({ state: "done", complete: false, cut: "unreachable" });
  expect((await extract("--pages", "9")).stderr).toMatch(/(?:there is more|may go on).*--render/);
});

it("a list is complete where fragments end at the first page's count", async () => {
  const { run } = await serve((n, all) => {
    const some = all.slice(6 * n - 6, 6 * n);
    return n === 1 ? list(some, `<p>Showing 6 of 20</p>${button(2)}`) : { body: cards(some) };
  });
  expect(await run()).toMatchObject({ complete: true, records: 20 });
});

it("extract says that a linked list goes on", async () => {
  const { extract } = await serve((n, all) => json({ items: all.slice(0, 6), next: `?page=${n + 1}` }));
  expect((await extract()).stderr).toMatch(/goes on at .*page=2.*--pages/);
});

it("a record that moves from a page's markup into its Load more's JSON has not changed", async () => {
  const { all, run, records } = await serve(
    (n, all) => (n === 1 ? list(all.slice(0, 6), button(2)) : json({ items: all.slice(6), has_more: false })),
    { currency: "USD" },
  );
  await run();
  expect((await records("?typed=true")).map(({ price }) => price.currency)).toEqual(all.map(() => "USD"));
  all.unshift(...goods(2, 30));
  all[10].price += 1;
  expect(await run()).toMatchObject({ changes: { added: 2, changed: 1, removed: 0 } });
});
