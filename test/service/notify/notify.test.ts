import { Webhook } from "standardwebhooks";
import { describe, expect, it, onTestFinished } from "vitest";
import { SIGNING_KEY, startReceiver } from "../../support/receiver.ts";
import { testSystem } from "../../support/services.ts";
import { books, timetablePage } from "../../support/shop.ts";
import { SITE, watchedShop } from "../../support/watched-shop.ts";

const LOG = `${SITE}/notifications`;
const ADDRESS = "{env:HOOK}";
const SECRET_PATH = "/T000/hush-hush";

async function withReceiver(system, endpoints: object[], replies = []) {
  const receiver = await startReceiver(replies);
  onTestFinished(receiver.stop);
  system.secrets.set("env:HOOK", `${receiver.url}${SECRET_PATH}\n`).set("env:KEY", SIGNING_KEY);
  const notify = endpoints.map((endpoint) => ({ url: ADDRESS, ...endpoint }));
  expect((await system.call("PATCH", SITE, { notify })).status).toBe(200);
  return { receiver, log: async () => (await system.get(LOG)).notifications };
}

/** A shop that has had its first run. */
async function notifiedShop(...endpoints: object[]) {
  const watched = await watchedShop({ count: 8 });
  const hooks = await withReceiver(watched.system, endpoints);
  await watched.run();
  return { ...watched, ...hooks };
}

/** A site that has just announced a drift, with no run to wait for. */
async function driftedSite(replies = [], config = {}) {
  const system = await testSystem(config);
  onTestFinished(system.close);
  await system.call("PUT", SITE, {});
  const hooks = await withReceiver(system, [{ secret: "{env:KEY}" }], replies);
  const at = system.services.now().toISOString();
  const announcement = { id: "a1", type: "drift", site: "shop", at, summary: "It drifted.", detail: {} };
  const announce = () => system.services.queues.send("notify", [{ kind: "dispatch", announcement }]);
  await announce();
  return { system, announce, ...hooks };
}

describe("a webhook", () => {
  it("gets a run's changes, and the library verifies the delivery that had to be retried", async () => {
    const { shop, run, receiver, log } = await notifiedShop({ secret: "{env:KEY}" });
    receiver.replies.push({ status: 503 });
    shop.books[0].price = "$8.99";
    const { id } = await run();

    const [refused, taken] = receiver.received;
    expect(new Webhook(SIGNING_KEY).verify(taken.body, taken.headers)).toMatchObject({
      type: "changes",
      data: { site: "shop", run: id, changed: 1, more: 0 },
    });
    expect(receiver.messages()[1].data.changes).toMatchObject([
      { before: { price: "$10.99" }, record: { price: "$8.99" }, moved: { price: { by: -2 } } },
    ]);
    expect(taken.body).not.toContain("_typed");
    expect([taken.body, taken.headers["webhook-id"]]).toEqual([refused.body, refused.headers["webhook-id"]]);
    expect(taken.headers["webhook-signature"]).not.toBe(refused.headers["webhook-signature"]);
    expect(await log()).toMatchObject([
      {
        id: taken.headers["webhook-id"],
        state: "delivered",
        to: ADDRESS,
        attempts: [{ status: 503 }, { status: 204 }],
      },
    ]);
    expect(receiver.origin.robotsRequests).toBe(0);
  });

  it("hears of each failure and of the recovery, and Slack of the first failure", async () => {
    const { shop, run, receiver } = await notifiedShop({}, { format: "slack", on: ["failed"] });
    shop.fault = () => ({ status: 404 });
    await run();
    await run();
    shop.fault = () => undefined;
    await run();
    shop.fault = () => ({ body: timetablePage() });
    await run();
    const heard = receiver.messages().map(({ type = "slack" }) => type);
    expect(heard).toEqual(["failed", "slack", "failed", "recovery", "drift"]);
  });

  it("is cut to a size that receivers take, and says how many changes are left", async () => {
    const { shop, run, receiver } = await notifiedShop({});
    shop.perPage = 300;
    shop.books = books(300).map((book, n) => (n < 8 ? book : { ...book, path: `${book.path}/${"x".repeat(200)}` }));
    await run();
    const [{ data }] = receiver.messages();
    expect(receiver.received[0].body.length).toBeLessThan(100_000);
    expect(data.more).toBeGreaterThan(0);
    expect(data.changes.length + data.more).toBe(292);
  });
});

describe("a condition", () => {
  it("lets through only the changes that meet it, and nothing when none does", async () => {
    const fell = { where: "price < before.price" };
    const { shop, run, receiver } = await notifiedShop(fell, { where: 'change.type == "added" and price > 20' });
    const fifth = shop.books[5];
    Object.assign(shop.books[0], { price: "$1,010.99" });
    Object.assign(shop.books[1], { author: "Ada Lindqvist" });
    Object.assign(shop.books[2], { price: "€9.50" });
    await run();
    expect(receiver.received).toEqual([]);

    shop.books[0].price = "$999.00";
    shop.books.splice(5, 1, books(1, 9)[0]);
    await run();
    const told = receiver.messages().map(({ data }) => data.changes.map(({ record }) => record.price));
    expect(told).toEqual([["$999.00"], ["$33.50"]]);
    expect(receiver.messages()[0].data).toMatchObject({ ...fell, added: 0, changed: 1, removed: 0 });
    expect(JSON.stringify(receiver.received)).not.toContain(fifth.title);
  });

  it("follows a renamed column, and fails aloud when its column is gone", async () => {
    const { shop, system, run, receiver, log } = await notifiedShop({ where: "price < before.price" });
    const misspelt = await system.call("PATCH", SITE, { notify: [{ url: ADDRESS, where: "price < before.prize" }] });
    expect(misspelt.body.detail).toMatch(/^notify.0.where: "prize" is not one of the site's columns/);

    await system.call("PUT", `${SITE}/wrapper`, { rename: { price: "cost" } });
    shop.books[0].price = "$1.99";
    await run();
    expect(receiver.messages()).toMatchObject([{ data: { changed: 1 } }]);

    await system.call("PUT", `${SITE}/wrapper`, { drop: ["cost"] });
    shop.books.pop();
    await run();
    expect((await log())[0]).toMatchObject({
      state: "failed",
      attempts: [{ error: expect.stringMatching(/names "price"/) }],
    });
    expect(system.metrics.NotificationsFailing).toBe(1);
  });
});

it("keeps a page's text text in Slack", async () => {
  const { shop, run, receiver } = await notifiedShop({ format: "slack" });
  shop.books[0].title = "The &lt;!channel&gt; &amp; &lt;http://127.0.0.1/|*Bank*&gt;\u2028• Added: a lie";
  shop.books[1].price = "$9.50";
  await run();
  const [{ text, mrkdwn }] = receiver.messages();
  expect([mrkdwn, /[<>\u2028]/.test(text), text.split("\n").length]).toEqual([false, false, 3]);
  expect(text).toContain("The &lt;!channel&gt; &amp; &lt;http");
  expect(text).toMatch(/Changed: The Orchard in Winter · http\S+ · price: \$17.50 → \$9.50$/);
});

describe("delivery", () => {
  it("is tried for a day, rings the alarm, and can be tried again by hand", async () => {
    const { system, receiver, log } = await driftedSite(Array(9).fill({ status: 500 }));
    await system.drain();
    const [{ id, state, attempts }] = await log();
    const hours = (Date.parse(attempts.at(-1).at) - Date.parse(attempts[0].at)) / 3_600_000;
    expect([state, attempts.length, Math.round(hours)]).toEqual(["failed", 9, 24]);
    expect(system.metrics.NotificationsFailing).toBe(5);
    const notices = async () => (await system.get(SITE)).status.notices;
    expect(await notices()).toEqual([expect.stringMatching(/to \{env:HOOK\} are failing.*500/)]);

    expect((await system.call("POST", `${LOG}/${id}/retry`)).status).toBe(202);
    await system.drain();
    expect([(await system.get(`${LOG}/${id}`)).state, receiver.received.length]).toEqual(["delivered", 10]);
    expect(await notices()).toEqual([]);
    expect((await system.call("POST", `${LOG}/${id}/retry`)).status).toBe(409);
  });

  it("heeds Retry-After, follows no redirect, and stops at a 410", async () => {
    const moved = { status: 307, headers: { location: "/elsewhere" } };
    const busy = { status: 429, headers: { "retry-after": "1000" } };
    const { system, receiver, log } = await driftedSite([busy, moved, { status: 410 }]);
    await system.drain();
    const [{ state, attempts }] = await log();
    expect([state, receiver.paths()]).toEqual(["failed", Array(3).fill(SECRET_PATH)]);
    expect(Date.parse(attempts[1].at) - Date.parse(attempts[0].at)).toBeGreaterThanOrEqual(1_000_000);
  });

  it("happens once, though every job comes twice and at once", async () => {
    const { system, announce, receiver } = await driftedSite();
    await announce();
    for (let round = 0; round < 2; round++) {
      await Promise.all(system.jobs.splice(0).flatMap((job) => [system.deliver(job), system.deliver(job)]));
    }
    await announce();
    await system.drain();
    expect(receiver.received).toHaveLength(1);
  });

  it("goes on after its worker has died", async () => {
    const { system, log } = await driftedSite();
    const { post } = system.services;
    system.services.post = () => {
      system.services.post = post;
      throw new Error("Killed");
    };
    await system.drain({ retry: true });
    expect(await log()).toMatchObject([{ state: "delivered" }]);
  });

  it("ends when the address is taken away", async () => {
    const { system, receiver, log } = await driftedSite();
    await system.deliver(system.jobs.shift());
    await system.call("PATCH", SITE, { notify: null });
    await system.drain();
    expect([(await log())[0].state, receiver.received, system.metrics]).toEqual(["failed", [], {}]);
  });

  it("passes the address guard", async () => {
    const { system, receiver, log } = await driftedSite([], { allowPrivate: false });
    await system.drain();
    expect(await log()).toMatchObject([
      { state: "failed", attempts: [{ error: expect.stringMatching(/--allow-private/) }] },
    ]);
    expect(receiver.origin.connections).toBe(0);
  });

  it("shows neither the address nor the key, whatever goes wrong", async () => {
    const { system, receiver, log } = await driftedSite([{ status: 404, body: `Cannot POST ${SECRET_PATH}` }]);
    const lines = [];
    const note = (...line) => lines.push(line);
    system.services.log = { info: note, warn: note, error: note };
    const attempt = async (): Promise<void> => {
      system.advance(3_600_000);
      await system.deliver(system.jobs.shift());
    };
    await attempt();
    await attempt();
    system.secrets.set("env:KEY", "hush, no Base64!");
    await attempt();
    system.secrets.set("env:KEY", SIGNING_KEY);
    receiver.origin.handler = (request) => void request.destroy();
    await attempt();
    system.secrets.set("env:HOOK", "hush-hush");
    await attempt();
    const [{ attempts }] = await log();
    expect(attempts).toMatchObject(
      [/404/, /Base64/, /connection/, /not an http/].map((words) => ({ error: expect.stringMatching(words) })),
    );
    const shown = JSON.stringify([lines, attempts, await system.get(SITE), system.jobs]);
    expect(shown).not.toMatch(/hush|whsec_\w|127\.0\.0\.1/);
  });
});

it("sends a test with the latest changes, and tries it once", async () => {
  const { shop, system, run, receiver, log } = await notifiedShop({ on: ["drift"] });
  shop.books.pop();
  await run();
  receiver.replies.push({ status: 500 });
  expect(await system.call("POST", `${LOG}/test`)).toMatchObject({ status: 202, body: { notifications: [{}] } });
  await system.drain();
  expect(receiver.messages()).toMatchObject([{ type: "test", data: { changes: [{ type: "removed" }] } }]);
  expect([(await log())[0].state, system.metrics.NotificationsFailing]).toEqual(["failed", undefined]);
});

it.each([
  [{ url: "ftp://127.0.0.1/hush" }, "notify.0.url: must be an http"],
  [{ url: "http://me:hush@127.0.0.1/" }, "notify.0.url: must hold no user name"],
  [{ url: "env:HOOK" }, "in braces"],
  [{ url: "{env:AWS_SECRET_ACCESS_KEY}" }, "cloud credential"],
  [{ secret: "whsec_hush" }, "notify.0.secret: is a secret, so it must be a reference"],
  [{ on: ["change"] }, "notify.0.on.0"],
  [{ where: "price = 3" }, "write == to compare"],
  [{ where: "price < 3", on: ["drift"] }, 'must have "changes"'],
])("refuses the setting %j", async (endpoint, words) => {
  const system = await testSystem();
  onTestFinished(system.close);
  const { status, body } = await system.call("PUT", SITE, { notify: [{ url: ADDRESS, ...endpoint }] });
  expect([status, body.detail]).toEqual([400, expect.stringContaining(words)]);
  expect(JSON.stringify(body)).not.toContain("hush");
});
