import fc from "fast-check";
import { describe, expect, it, onTestFinished } from "vitest";
import { injectFaults, seeded } from "../support/faults.ts";
import { told } from "../support/paged-shop.ts";
import { startReceiver } from "../support/receiver.ts";
import { testSystem } from "../support/services.ts";
import { books, CAPTCHA_PAGE, EMPTY_PAGE, listPage, tablePage } from "../support/shop.ts";

const SITE = "/v1/sites/shop";
const DAY_MS = 86_400_000;
const ALL = books(30);
const cheaper = (book) => ({ ...book, price: "$5.25" });
const said = (type: string, ...places: number[]) => places.map((place) => `${type} ${ALL[place].title}`);

async function uploadedShop(settings = {}) {
  const system = await testSystem();
  onTestFinished(system.close);
  await system.call("PUT", SITE, settings);
  let seen = 0;
  return {
    system,
    put: (path: string, page, metadata = {}) =>
      system.drop(`shop/${path}`, typeof page === "string" ? page : listPage(page), metadata),
    /** Lets everything settle and a day pass, and gives the changes since the last call. */
    async news(options = {}) {
      await system.drain(options);
      system.advance(DAY_MS);
      const { changes } = await system.get(`${SITE}/changes`);
      const fresh = changes.slice(0, changes.length - seen);
      seen = changes.length;
      return told(fresh).sort();
    },
  };
}

/** Two pages of eight. */
async function pagedShop(settings = {}) {
  const shop = await uploadedShop(settings);
  shop.put("1.html", ALL.slice(0, 8));
  shop.put("2.html", ALL.slice(8, 16));
  expect(await shop.news()).toEqual([]);
  return shop;
}

it("gives a page's changes to the list, the feed and a webhook, as a run does", async () => {
  const receiver = await startReceiver();
  onTestFinished(receiver.stop);
  const { system, put, news } = await uploadedShop({ notify: [{ url: receiver.url, where: "price < before.price" }] });
  put("list.html", ALL.slice(0, 8));
  put("list.html", [cheaper(ALL[1]), ...ALL.slice(2, 9)]);
  expect(await news()).toEqual([...said("added", 8), ...said("changed", 1), ...said("removed", 0)]);
  expect(await system.get(`${SITE}/feed.atom`)).toContain("shop: 1 added, 1 changed, 1 removed");
  expect(system.announcements).toMatchObject([{ type: "changes", detail: { added: 1, records: 8 } }]);
  expect(receiver.messages()).toMatchObject([{ data: { changes: [{ moved: { price: { by: -12.25 } } }] } }]);
  expect([...system.objects.keys()].filter((key) => key.includes("/uploads-"))).toHaveLength(1);
});

describe("a page of a list", () => {
  it("says nothing of the other pages' records", async () => {
    const { put, news } = await pagedShop();
    put("1.html", ALL.slice(1, 8));
    expect(await news()).toEqual(said("removed", 0));
    put("3.html", ALL.slice(16, 20));
    expect(await news()).toEqual(said("added", 16, 17, 18, 19).sort());
    put("2.html", CAPTCHA_PAGE);
    put("3.html", EMPTY_PAGE);
    expect(await news()).toEqual(said("removed", 16, 17, 18, 19).sort());
  });

  it("passes records on to the next, though that comes later", async () => {
    const { system, put, news } = await pagedShop();
    put("1.html", [ALL[20], ALL[21], ...ALL.slice(0, 6)]);
    while (system.jobs[0].dueAt < system.services.now().getTime() + 10_000) await system.deliver(system.jobs.shift());
    system.advance(20_000);
    put("2.html", [ALL[6], cheaper(ALL[7]), ...ALL.slice(8, 15)]);
    expect(await news()).toEqual([...said("added", 20, 21), ...said("changed", 7), ...said("removed", 15)].sort());
  });

  it("waits longer for an uploader who takes a minute a page", async () => {
    const { system, put, news } = await uploadedShop();
    for (const page of [0, 1, 2]) {
      put(`${page}.html`, ALL.slice(page * 8, page * 8 + 8));
      await system.drain();
      system.advance(60_000);
    }
    await news();
    put("0.html", ALL.slice(0, 7));
    for (const _ of ["upload", "comparison"]) await system.deliver(system.jobs.shift());
    system.advance(60_000);
    put("1.html", ALL.slice(7, 16));
    expect(await news()).toEqual([]);
  });

  it("tells of a record on two pages once, and keeps it while either has it", async () => {
    const { put, news } = await pagedShop();
    put("2.html", ALL.slice(7, 16));
    put("1.html", [...ALL.slice(0, 7), cheaper(ALL[7])]);
    put("2.html", [cheaper(ALL[7]), ...ALL.slice(8, 16)]);
    expect(await news()).toEqual(said("changed", 7));
    put("1.html", ALL.slice(0, 7));
    expect(await news()).toEqual([]);
  });

  it("is not the page that its canonical link names", async () => {
    const { put, news } = await uploadedShop();
    const head = '<link rel="canonical" href="https://shop.example/books">';
    put("a.html", listPage(ALL.slice(0, 8), head));
    await news();
    put("b.html", listPage(ALL.slice(8, 12), head));
    expect(await news()).toEqual(said("added", 8, 9, 10, 11).sort());
  });
});

describe("a page under a new name each time", () => {
  it("is known by the address that it is given, though all its records are new", async () => {
    const { put, news } = await uploadedShop();
    const address = (page: number) => ({ "source-url": `https://shop.example/books?page=${page}` });
    put("monday/1.html", ALL.slice(0, 6), address(1));
    put("monday/2.html", ALL.slice(6, 12), address(2));
    await news();
    put("tuesday/1.html", ALL.slice(12, 18), address(1));
    put("tuesday/2.html", ALL.slice(0, 6), address(2));
    expect(await news()).toEqual(
      [...said("added", 12, 13, 14, 15, 16, 17), ...said("removed", 6, 7, 8, 9, 10, 11)].sort(),
    );
  });

  it("is known by its address and records within minutes, and an older one that comes late changes nothing", async () => {
    const { put, news } = await uploadedShop();
    const fetched = (minute: number) => ({
      "fetched-at": `2026-03-01T08:0${minute}:00Z`,
      "source-url": "https://shop.example/",
    });
    put("2.html", ALL.slice(0, 8), fetched(2));
    put("3.html", ALL.slice(1, 8), fetched(3));
    expect(await news()).toEqual(said("removed", 0));
    put("1.html", [cheaper(ALL[3]), ...ALL.slice(4, 9)], fetched(1));
    expect(await news()).toEqual([]);
  });

  it("removes nothing if it has no address, since it may be another view of the list", async () => {
    const { put, news } = await uploadedShop();
    put("a.html", ALL.slice(0, 8));
    put("b.html", [cheaper(ALL[1]), ...ALL.slice(2, 9)]);
    expect(await news()).toEqual([...said("added", 8), ...said("changed", 1)]);
    put("old.html", [ALL[20], ...ALL.slice(0, 7)], { "fetched-at": "2020-01-01T00:00:00Z" });
    expect(await news()).toEqual([]);
  });
});

describe("no change on the site", () => {
  it("is a redesign, or a person's edit", async () => {
    const { system, put, news } = await pagedShop();
    put("1.html", tablePage([cheaper(ALL[0]), ...ALL.slice(1, 8)]));
    expect(await news()).toEqual(said("changed", 0));
    await system.call("PUT", `${SITE}/wrapper`, { rename: { price: "cost" }, where: "cost < 30" });
    expect(await news()).toEqual([]);
    put("2.html", [cheaper(ALL[8]), ...ALL.slice(9, 16)]);
    expect(await news()).toEqual(said("changed", 8));
    expect((await system.get(`${SITE}/changes`)).changes[0].before).toEqual({ cost: "$26.99" });
  });

  it("is a page that was uploaded before changes were kept", async () => {
    const { system, put, news } = await pagedShop();
    await system.services.table.delete({ pk: "site#shop", sk: "upload-comparison" });
    for (const [path, first] of [
      ["1.html", 0],
      ["2.html", 8],
    ] as const) {
      put(path, ALL.slice(first, first + 8));
      expect(await news()).toEqual([]);
    }
  });

  it("is a record that leaves an appendOnly list and comes back", async () => {
    const { put, news } = await pagedShop({ appendOnly: true });
    for (const first of [2, 0]) {
      put("1.html", ALL.slice(first, 8));
      expect(await news()).toEqual([]);
    }
  });
});

it("gives the same changes whatever the order of events, their repeats and the storage's faults", async () => {
  const next = [
    ALL[20],
    ALL[21],
    ALL[22],
    ...ALL.slice(0, 6),
    cheaper(ALL[6]),
    ...ALL.slice(7, 12),
    ...ALL.slice(13, 16),
  ];
  const check = async (seed: number): Promise<void> => {
    const { system, put, news } = await pagedShop();
    const random = seeded(seed);
    const events = [0, 1, 2].map((page) => put(`${page + 1}.html`, next.slice(page * 6, page * 6 + 6)));
    system.jobs.push(...events.map((event) => ({ ...event })));
    for (const message of system.jobs) message.dueAt = random();
    const faults = injectFaults(system, 0.1, random);
    // The clock stands still for these, as a wait for the next page must not end while that page is being read.
    await Promise.all(system.jobs.splice(0).map((job) => system.deliver(job).catch(() => system.jobs.push(job))));
    await system.drain({ retry: true });
    faults.on = false;
    expect(await news()).toEqual([...said("added", 20, 21, 22), ...said("changed", 6), ...said("removed", 12)].sort());
  };
  await fc.assert(fc.asyncProperty(fc.nat(), check), { seed: 3, numRuns: 8 });
});
