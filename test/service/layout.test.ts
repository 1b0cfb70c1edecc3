import { afterEach, beforeEach, describe, expect, it } from "vitest";
import { testSystem } from "../support/services.ts";
import { books, CAPTCHA_PAGE, EMPTY_PAGE, listPage, tablePage, tilePage, timetablePage } from "../support/shop.ts";

let system: Awaited<ReturnType<typeof testSystem>>;
let columns: string[];
beforeEach(async () => {
  system = await testSystem();
  await system.ingest("shop/0.html", listPage(), { "fetched-at": "2026-01-10T08:00:00Z" });
  ({ columns } = await system.get("/v1/sites/shop/records"));
});
afterEach(() => system.close());

const announced = () => system.announcements.map(({ type }) => type).filter((type) => type !== "changes");
const records = async () => (await system.get("/v1/sites/shop/records")).records;
const states = async () => (await system.get("/v1/sites/shop/wrappers")).wrappers.map(({ state }) => state);
const review = () => system.call("PATCH", "/v1/sites/shop", { repair: "review" });

async function change(body) {
  const answer = await system.call("PUT", "/v1/sites/shop/wrapper", body);
  await system.drain();
  return answer;
}

describe("a redesign", () => {
  it("is repaired at once, announced once, and keeps the columns", async () => {
    await system.ingest("shop/1.html", tablePage(books(8, 4)));
    await system.ingest("shop/2.html", tablePage(books(8, 12)));
    const answer = await system.get("/v1/sites/shop/records");
    expect(answer.columns).toEqual(columns);
    expect(answer.records.at(-1)).toMatchObject({
      title: books(20)[19].title,
      price: books(20)[19].price,
      _wrapper: 2,
    });
    expect(system.metrics.Drift).toBe(1);
    expect(system.announcements).toMatchObject([
      { type: "repair", site: "shop", detail: { atOnce: true, version: 2 } },
    ]);
    expect((await system.get("/v1/sites/shop/announcements")).announcements).toEqual(system.announcements);
  });

  it("does not flap when the two layouts come by turns", async () => {
    for (const n of [1, 2, 3, 4, 5]) await system.ingest(`shop/${n}.html`, (n % 2 ? tablePage : listPage)(books(8, n)));
    expect(await states()).toEqual(["current", "active"]);
    expect(announced()).toEqual(["repair"]);
    expect(await records()).toHaveLength(48);
  });

  it("gets one repair when several of its pages come together", async () => {
    const events = [1, 2, 3].map((n) => system.drop(`shop/${n}.html`, tablePage(books(8, n))));
    await Promise.all(events.map((event) => system.deliver(event)));
    expect(await states()).toEqual(["current", "active"]);
    expect(new Set(system.announcements.map(({ id }) => id)).size).toBe(1);
  });

  it("waits for approval under review, and then leaves no gap", async () => {
    await review();
    await system.ingest("shop/1.html", tablePage(books(8, 4)));
    await system.ingest("shop/2.html", tablePage(books(8, 12)));
    expect(await records()).toHaveLength(8);
    expect(await states()).toEqual(["proposed", "current"]);
    expect((await system.get("/v1/sites/shop/uploads?only=held")).uploads).toHaveLength(2);

    expect((await change({ version: 2 })).body).toMatchObject({ current: 2, columns });
    expect(await records()).toHaveLength(24);
    expect((await system.get("/v1/sites/shop/uploads?only=held")).uploads).toEqual([]);
    expect(announced()).toEqual(["drift", "repair"]);
  });

  it("takes a person's correction of the mapping", async () => {
    await review();
    await system.ingest("shop/1.html", tablePage(books(8, 4)));
    const { repair, verdict } = (await system.call("POST", "/v1/sites/shop/repair-preview")).body;
    expect(verdict.status).toBe("drifted");
    const fieldOf = (name) => repair.mapping.find(({ column }) => column === name).field.id;
    await change({ mapping: { title: fieldOf("author"), author: fieldOf("title") } });
    expect((await records()).at(-1)).toMatchObject({ title: books(12)[11].author, _wrapper: 3 });
  });

  it("is rolled back with its records, and not repaired again unasked", async () => {
    await system.ingest("shop/1.html", tablePage(books(8, 4)));
    await change({ version: 1 });
    expect(await records()).toHaveLength(8);
    expect([...system.objects.keys()].filter((key) => key.startsWith("records/"))).toHaveLength(1);
    expect(await states()).toEqual(["proposed", "retired", "current"]);
  });

  it("gives way to its key's last good upload when it is rolled back", async () => {
    await system.ingest("shop/0.html", tablePage(books(9, 4)));
    await system.ingest("shop/0.html", tablePage(books(10, 4)));
    await change({ version: 1 });
    expect((await records()).map(({ title }) => title)).toEqual(books().map(({ title }) => title));
  });

  it("that was rolled back waits for approval and says why, while another is still repaired at once", async () => {
    await system.ingest("shop/1.html", tablePage(books(8, 4)));
    await change({ version: 1 });
    expect((await system.get("/v1/sites/shop")).status.drift.reasons.at(-1)).toMatch(/was rolled back/);
    await system.ingest("shop/2.html", tilePage(books(8, 6)));
    expect((await records()).map(({ _upload }) => _upload)).toEqual(
      [0, 2].flatMap((n) => Array(8).fill(`shop/${n}.html`)),
    );
    expect((await system.get("/v1/sites/shop")).status.health).toBe("drifted");
  });

  it("is still repaired at once after a rename was undone", async () => {
    await change({ rename: { price: "cost" } });
    await change({ version: 1 });
    await system.ingest("shop/1.html", tablePage(books(8, 4)));
    expect([(await records()).length, announced()]).toEqual([16, ["repair"]]);
  });

  it("is announced even if the first try to send fails", async () => {
    const { publish } = system.services.announcer;
    system.services.announcer.publish = () => Promise.reject(new Error("down"));
    const event = system.drop("shop/1.html", tablePage(books(8, 4)));
    await expect(system.deliver(event)).rejects.toThrow("down");
    system.services.announcer.publish = publish;
    await system.drain();
    expect(announced()).toEqual(["repair"]);
  });
});

describe("a page that cannot be repaired with confidence", () => {
  it("is held, and the site recovers when its old layout returns", async () => {
    await system.ingest("shop/1.html", timetablePage());
    expect(await records()).toHaveLength(8);
    await system.ingest("shop/2.html", listPage(books(8, 8)));
    expect(announced()).toEqual(["drift", "recovery"]);
  });

  it("keeps the site drifted once it has come back", async () => {
    for (const n of [1, 2, 3, 4, 5, 6]) await system.ingest(`shop/${n}.html`, n % 2 ? timetablePage() : listPage());
    expect(announced()).toEqual(["drift", "recovery", "drift"]);
  });

  it("does not stand in the way of a later, confident proposal", async () => {
    await review();
    await system.ingest("shop/1.html", timetablePage());
    await system.ingest("shop/2.html", tablePage(books(8, 4)));
    const { proposal } = await system.get("/v1/sites/shop/wrappers");
    expect((await system.get(`/v1/sites/shop/wrappers/${proposal}`)).repair.confident).toBe(true);
  });

  it.each([
    ["dismissal", () => system.call("DELETE", "/v1/sites/shop/drift")],
    ["recovery", () => system.ingest("shop/2.html", listPage(books(8, 8)))],
  ])("raises no second drift after a %s, however it comes up again", async (_, end) => {
    const event = system.drop("shop/1.html", timetablePage());
    await system.drain();
    await end();
    await system.deliver(event);
    await system.call("POST", "/v1/sites/shop/extractions");
    await system.ingest("shop/3.html", tablePage(books(8, 4)));
    expect(announced()).toEqual(["drift", "recovery", "repair"]);
    expect((await system.get("/v1/sites/shop/uploads?only=held")).uploads).toHaveLength(1);
  });

  it("is released by rolling back the wrapper that held it", async () => {
    const { wrapper } = (await system.call("POST", "/v1/extract", { html: timetablePage() })).body;
    await change({ wrapper });
    await system.ingest("shop/1.html", listPage(books(8, 8)));
    await change({ version: 1 });
    expect(await records()).toHaveLength(16);
    expect(announced()).toEqual(["drift", "repair"]);
    expect((await system.get("/v1/sites/shop")).status.health).toBe("ok");
  });

  it("can be dismissed", async () => {
    await system.ingest("shop/1.html", timetablePage());
    expect((await system.call("DELETE", "/v1/sites/shop/drift")).status).toBe(204);
    expect((await system.get("/v1/sites/shop")).status.health).not.toBe("drifted");
  });
});

it("changes no wrapper for empty and blocked pages", async () => {
  await system.ingest("shop/1.html", EMPTY_PAGE);
  await system.ingest("shop/0.html", CAPTCHA_PAGE);
  expect(await states()).toEqual(["current"]);
  expect(announced()).toEqual([]);
  expect(await records()).toHaveLength(8);
});

describe("edits", () => {
  it("reach both layouts in one version, and show at once in the records that are served", async () => {
    await system.ingest("shop/1.html", tablePage(books(8, 4)));
    const { body } = await system.call("PUT", "/v1/sites/shop/wrapper", {
      rename: { price: "cost" },
      drop: ["author"],
    });
    expect(body).toMatchObject({ current: 3, active: [3], columns: ["title", "url", "cost"] });
    const costs = [...books(8), ...books(8, 4)].map(({ price }) => price);
    expect((await system.get("/v1/sites/shop/records")).columns).toEqual(body.columns);
    expect((await records()).map(({ cost }) => cost)).toEqual(costs);
    expect(await system.get("/v1/sites/shop/records?format=csv")).toMatch(/^\W*title,url,cost,_url/);
    await system.drain();
    expect((await records()).map(({ cost, _wrapper }) => [cost, _wrapper])).toEqual(costs.map((cost) => [cost, 3]));
    expect(announced()).toEqual(["repair"]);
  });

  it("reach the replaced pages of the days asked for", async () => {
    await system.ingest("shop/0.html", listPage(books(8, 4)), { "fetched-at": "2026-01-11T08:00:00Z" });
    await system.ingest("shop/0.html", listPage(books(8, 8)), { "fetched-at": "2026-01-12T08:00:00Z" });
    await change({ rename: { price: "cost" } });
    const renamedDays = () =>
      [...system.objects].flatMap(
        ([key, lines]) => (lines.includes('"cost":') && /^records.*=2026-01-(\d+)/.exec(key)?.[1]) || [],
      );
    expect(renamedDays()).toEqual(["12"]);
    await system.call("POST", "/v1/sites/shop/extractions", { from: "2026-01-11", to: "2026-01-11" });
    await system.drain();
    expect(renamedDays()).toEqual(["11", "12"]);
  });

  it("are undone for both layouts by a rollback", async () => {
    await system.ingest("shop/1.html", tablePage(books(8, 4)));
    await change({ rename: { price: "cost" } });
    expect((await change({ version: 2 })).body).toMatchObject({ active: [2, 1], columns });
  });

  it("cannot make the columns' names outgrow a table item", async () => {
    const { wrapper } = await system.get("/v1/sites/shop/wrappers/1");
    const many = Array.from({ length: 5000 }, (_, n) => ({ ...wrapper.columns[0], name: `${"long_".repeat(18)}${n}` }));
    expect((await change({ ...wrapper, columns: many })).body).toMatchObject({ status: 422, code: "too-wide" });
  });

  it("may be a whole wrapper file, and never overwrite a version", async () => {
    const { wrapper } = await system.get("/v1/sites/shop/wrappers/1");
    await change({ ...wrapper, columns: wrapper.columns.slice(0, 1) });
    expect(await states()).toEqual(["current", "retired"]);
    expect((await system.get("/v1/sites/shop/wrappers/1")).wrapper).toEqual(wrapper);
  });

  it("survive relearning, unless that is afresh", async () => {
    await change({ drop: ["price"], rename: { title: "name" } });
    expect((await change({ relearn: true })).body).toEqual({
      current: 3,
      active: [3],
      columns: ["name", "url", "author"],
    });
    expect((await change({ relearn: "afresh" })).body.columns).toEqual(columns);
    expect((await system.get("/v1/sites/shop/records")).columns).toEqual(columns);
  });

  it.each([
    [{}, 400],
    [{ version: 1, drop: ["price"] }, 400],
    [{ version: 9 }, 404],
    [{ drop: ["nothing"] }, 422],
    [{ wrapper: { format: "other" } }, 422],
    [{ mapping: {} }, 409],
  ])("refuse %j with %i", async (body, status) => {
    expect((await change(body)).status).toBe(status);
    expect(await states()).toEqual(["current"]);
  });
});
