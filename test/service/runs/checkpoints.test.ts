import { expect, it } from "vitest";
import { OutgrownError, withinRoom } from "../../../lib/service/room.ts";
import { titles } from "../../support/paged-shop.ts";
import { watchedShop } from "../../support/watched-shop.ts";

const PAGES = ["/books", ...[2, 3, 4, 5].map((page) => `/books?page=${page}`)];

it("reads the kept pages again after a kill between checkpoints, and fetches none of them twice", async () => {
  const { shop, system, start, runOf, records } = await watchedShop({ count: 40 });
  const id = await start();
  await system.deliver(system.jobs.shift());
  let isDead = false;
  system.onTableCall(() => {
    if (isDead) throw new Error("killed");
  });
  shop.fault = (page) => {
    isDead = page === 4;
  };
  const message = system.jobs.shift();
  await expect(system.deliver(message)).rejects.toThrow("killed");
  isDead = false;
  shop.fault = () => undefined;
  expect(await runOf(id)).toMatchObject({ state: "running", pages: 1 });

  system.advance(60_000);
  system.jobs.push({ ...message, attempt: 2 });
  await system.drain();
  expect(await runOf(id)).toMatchObject({ state: "done", pages: 5, records: 40 });
  expect(titles(await records())).toEqual(shop.books.map(({ title }) => title));
  // Only the answer that the kill lost.
  expect(shop.origin.paths()).toEqual(PAGES.toSpliced(3, 0, PAGES[3]));
});

it("writes only its records for a page that has not changed", async () => {
  const { system, run } = await watchedShop({ count: 40 });
  await run();
  const { objects } = system.services;
  const [put, areas] = [objects.put, []];
  objects.put = (key, ...rest) => {
    areas.push(key.split("/")[0]);
    return put(key, ...rest);
  };
  expect(await run()).toMatchObject({ state: "done", pages: 5, told: [] });
  const count = (area: string) => areas.filter((each) => each === area).length;
  expect([count("pages"), count("records"), count("runs")]).toEqual([0, 5, 2]);
});

it("asks for a larger worker, before the fetch once it knows the page", async () => {
  const { shop, system, start, runOf } = await watchedShop({ count: 8 });
  const { config, engine } = system.services;
  system.services.engine = withinRoom(engine, config);
  for (const fetches of [2, 3]) {
    const id = await start();
    const message = system.jobs.shift();
    config.smallWorkerMb = 0.1;
    await expect(system.deliver(message)).rejects.toThrow(OutgrownError);
    config.smallWorkerMb = undefined;
    await system.deliver(message);
    await system.drain();
    expect([(await runOf(id)).records, shop.origin.paths().length]).toEqual([8, fetches]);
  }
});
