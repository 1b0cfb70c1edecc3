import { describe, expect, it } from "vitest";
import { titles } from "../../support/paged-shop.ts";
import { SITE, watchedShop } from "../../support/watched-shop.ts";

const columnsOf = (records: object[]) => [
  ...new Set(
    records.map((record) =>
      Object.keys(record)
        .filter((name) => !name.startsWith("_"))
        .join(),
    ),
  ),
];

describe("an edit during a run", () => {
  const rename = (system) => system.call("PUT", `${SITE}/wrapper`, { rename: { author: "writer" } });

  async function expectOneTable({ shop, system, runOf, records }, id: string) {
    const served = await system.get(`${SITE}/records`);
    expect(await runOf(id)).toMatchObject({
      state: "done",
      published: true,
      changes: { added: 0, changed: 0, removed: 0 },
    });
    expect([served.columns.includes("writer"), served.columns.includes("author")]).toEqual([true, false]);
    expect(columnsOf(await records())).toEqual([served.columns.join()]);
    expect(titles(await records())).toEqual(titles(shop.books));
    expect(shop.origin.requests).toHaveLength(6);
  }

  it.each([1, 2, 3, 4, 5, 6, 7])("gives one set of columns and no changes, after step %i", async (steps) => {
    const watched = await watchedShop();
    const { system, run, start } = watched;
    await run();
    const id = await start();
    for (let step = 0; step < steps; step++) await system.deliver(system.jobs.shift(), () => 0);
    expect((await watched.runOf(id)).state).toBe("running");
    expect((await rename(system)).status).toBe(200);
    await system.drain();
    await expectOneTable(watched, id);
  });

  it("is noticed even between the comparison and the publication", async () => {
    const watched = await watchedShop();
    const { system, run } = watched;
    await run();
    const { objects } = system.services;
    const { putStream } = objects;
    objects.putStream = async (key, ...rest) => {
      if (key.includes("baseline")) {
        objects.putStream = putStream;
        await rename(system);
      }
      return putStream(key, ...rest);
    };
    await expectOneTable(watched, (await run()).id);
  });

  it("of the url makes the run read the new list alone", async () => {
    const { shop, system, start, runOf, records } = await watchedShop();
    const id = await start();
    await system.deliver(system.jobs.shift());
    await system.call("PATCH", SITE, { url: `${shop.url}?page=2` });
    await system.drain();
    expect(await runOf(id)).toMatchObject({ state: "done", pages: 2, records: 12 });
    expect(titles(await records())).toEqual(titles(shop.books.slice(8)));
  });
});
