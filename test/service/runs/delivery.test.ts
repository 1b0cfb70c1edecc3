import { describe, expect, it } from "vitest";
import { checkHealth } from "../../../lib/service/upkeep.ts";
import { injectFaults, seeded } from "../../support/faults.ts";
import { titles, told } from "../../support/paged-shop.ts";
import { books } from "../../support/shop.ts";
import { SITE, watchedShop } from "../../support/watched-shop.ts";

const PAGES = ["/books", "/books?page=2", "/books?page=3"];
const MINUTE = 60_000;

const tick = (dueAt: string) => ({ queue: "verify", job: { kind: "scheduled", site: "shop", dueAt } });

describe("jobs that come twice", () => {
  it("repeat nothing, whether at once or long after", async () => {
    const { shop, system, records } = await watchedShop({ schedule: "rate(1 hour)" });
    const delivered = [];
    system.jobs.push(tick("2026-03-04T10:00:00Z"));
    for (let round = 0; round < 4 && system.jobs.length > 0; round++) {
      const message = system.jobs.pop();
      delivered.push(message);
      await Promise.all([system.deliver(message), system.deliver(message)]);
    }
    await system.drain();
    for (const message of [...delivered, tick("2026-03-04T09:00:00Z")]) await system.deliver(message);
    await system.drain();
    expect(shop.origin.paths()).toEqual(PAGES);
    expect((await system.get(`${SITE}/runs`)).runs).toMatchObject([{ state: "done", trigger: "schedule" }]);
    expect([(await records()).length, system.metrics.RunsDone]).toEqual([20, 1]);
  });
});

describe("runs of one site", () => {
  it("never overlap, and requests share the one that waits", async () => {
    const { shop, system, start } = await watchedShop();
    const ids = await Promise.all([start(), start(), start(), start()]);
    while (system.jobs.length > 0) await Promise.all([system.drain(), system.drain()]);
    const { runs } = await system.get(`${SITE}/runs`);
    expect(runs.map(({ id, state }) => [id, state])).toEqual(
      [...new Set(ids)]
        .sort()
        .reverse()
        .map((id) => [id, "done"]),
    );
    expect(shop.origin.paths()).toEqual([...PAGES, ...PAGES]);
  });

  it("do not start from the schedule once it is paused", async () => {
    const { system } = await watchedShop({ schedule: "rate(1 hour)", paused: true });
    await system.deliver(tick("2026-03-04T10:00:00Z"));
    expect((await system.get(`${SITE}/runs`)).runs).toEqual([]);
  });
});

describe("a worker that dies", () => {
  it("is taken over, and can do no harm if it wakes up again", async () => {
    const { shop, system, start, runOf, records } = await watchedShop();
    const id = await start();
    await system.deliver(system.jobs.shift());
    const message = system.jobs.shift();
    let wakeUp: (reply: object) => void;
    const frozen = new Promise<void>((reached) => {
      shop.fault = () => {
        shop.fault = () => undefined;
        reached();
        return new Promise((resolve) => {
          wakeUp = resolve;
        });
      };
    });
    const zombie = system.deliver(message);
    await frozen;
    system.jobs.push(message);
    await system.drain();
    const done = await runOf(id);
    wakeUp({ status: 403 });
    await zombie;
    expect([done.state, await runOf(id), titles(await records())]).toEqual(["done", done, titles(shop.books)]);
    expect((await system.get(`${SITE}/runs/${id}/pages`)).pages.map(({ status }) => status)).toEqual([200, 200, 200]);
  });

  it("leaves a run that the health check wakes, even when its job is lost", async () => {
    const { shop, system, start, runOf } = await watchedShop();
    const id = await start();
    await system.deliver(system.jobs.shift());
    system.jobs.length = 0;
    await checkHealth(system.services);
    expect(system.jobs).toEqual([]);
    system.advance(11 * MINUTE);
    await checkHealth(system.services);
    await system.drain();
    expect([(await runOf(id)).state, shop.origin.paths()]).toEqual(["done", PAGES]);
  });

  it("at the same step every time fails its run, and the next can go", async () => {
    const { system, run, runOf } = await watchedShop({ count: 8 });
    const { put } = system.services.objects;
    system.services.objects.put = () => Promise.reject(new Error("out of memory"));
    const { id } = await run({ retry: true });
    expect(system.deadLetters).toHaveLength(1);
    system.services.objects.put = put;
    system.advance(2 * MINUTE);
    expect((await run()).state).toBe("done");
    expect(await runOf(id)).toMatchObject({ state: "failed", error: { code: "interrupted" } });
  });
});

describe("a clock that jumped ahead and was put back", () => {
  it("stops neither the run in progress nor the schedule", async () => {
    const { shop, system } = await watchedShop({ schedule: "rate(1 hour)", delayMs: 20 });
    const due = () => tick(system.services.now().toISOString());
    const replies = [{ status: 503 }];
    shop.fault = () => replies.pop();
    system.advance(600 * MINUTE);
    await system.deliver(due());
    const [waiting] = system.jobs.splice(0);
    system.advance(-600 * MINUTE);
    await system.deliver(waiting);
    await system.drain();
    await system.deliver(due());
    await system.drain();
    expect((await system.get(`${SITE}/runs`)).runs).toMatchObject([{ state: "done" }, { state: "done" }]);
    expect(system.services.now().getTime() - Date.now()).toBeLessThan(MINUTE);
  });
});

describe("storage that fails", () => {
  it.each([1, 2, 3])("loses and doubles nothing (seed %i)", async (seed) => {
    const { shop, system, start, records } = await watchedShop();
    const faults = injectFaults(system, 0.08, seeded(seed));
    const expected = [];
    for (let round = 0; round < 4; round++) {
      faults.on = false;
      if (round > 0) {
        const [gone, fresh] = [shop.books.shift(), books(1, 20 + round)[0]];
        shop.books.push(fresh);
        expected.unshift(`added ${fresh.title}`, `removed ${gone.title}`);
      }
      await start();
      faults.on = true;
      await system.drain({ retry: true });
      faults.on = false;
      system.advance(11 * MINUTE);
      await checkHealth(system.services);
      await system.drain();
    }
    expect(faults.injected).toBeGreaterThan(20);
    expect((await system.get(`${SITE}/runs`)).runs.map(({ state }) => state)).toEqual(Array(4).fill("done"));
    expect(told((await system.get(`${SITE}/changes`)).changes)).toEqual(expected);
    expect(titles(await records())).toEqual(titles(shop.books));
    expect(new Set(system.announcements.map(({ id }) => id)).size).toBe(3);
    expect([...system.objects.keys()].filter((key) => key.startsWith("records/"))).toHaveLength(12);
  });
});
