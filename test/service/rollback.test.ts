import { afterEach, beforeEach, describe, expect, it } from "vitest";
import { checkHealth } from "../../lib/service/upkeep.ts";
import { changeSite } from "../../lib/store/sites.ts";
import { createWrapper, getWrapper } from "../../lib/store/wrappers.ts";
import { testSystem } from "../support/services.ts";
import { books, listPage, tablePage } from "../support/shop.ts";
import { SITE, watchedShop } from "../support/watched-shop.ts";

type System = Awaited<ReturnType<typeof testSystem>>;

/** Does something just before the next write into an area of the bucket. */
function beforeWrite({ services: { objects } }: System, area: string, act: () => Promise<unknown>): void {
  const { put } = objects;
  objects.put = async (key, ...rest) => {
    if (key.startsWith(area)) {
      objects.put = put;
      await act();
    }
    await put(key, ...rest);
  };
}

async function rollBack(system: System): Promise<void> {
  expect((await system.call("PUT", `${SITE}/wrapper`, { version: 1 })).body.active).toEqual([1]);
  await system.drain();
}

/** The wrapper version of every stored record, served or not. */
const storedVersions = ({ objects }: System): number[] =>
  [...objects]
    .filter(([key]) => key.startsWith("records/"))
    .flatMap(([, lines]) => lines.toString().trim().split("\n"))
    .map((line) => JSON.parse(line)._wrapper);

describe("an upload in flight during a rollback", () => {
  let system: System;
  beforeEach(async () => {
    system = await testSystem();
    await system.ingest("shop/0.html", listPage());
  });
  afterEach(() => system.close());

  const rename = () => system.call("PUT", `${SITE}/wrapper`, { rename: { price: "cost" } });
  const held = async () => (await system.get(`${SITE}/uploads?only=held`)).uploads.map(({ key }) => key);

  it("is extracted again by the version that is back in use", async () => {
    await rename();
    beforeWrite(system, "records/", () => rollBack(system));
    await system.ingest("shop/1.html", listPage(books(8, 8)));
    expect(storedVersions(system)).toEqual(Array(16).fill(1));
    expect((await system.get(`${SITE}/records`)).columns).not.toContain("cost");
  });

  it("is held if only the rejected version fits it", async () => {
    beforeWrite(system, "records/", () => rollBack(system));
    await system.ingest("shop/1.html", tablePage(books(8, 4)));
    expect([storedVersions(system), await held()]).toEqual([Array(8).fill(1), ["shop/1.html"]]);
  });

  it("puts no repair of the rejected version to use", async () => {
    await rename();
    beforeWrite(system, "pages/", () => rollBack(system));
    await system.ingest("shop/1.html", tablePage(books(8, 4)));
    const { active } = await system.get(`${SITE}/wrappers`);
    expect((await system.get(`${SITE}/wrappers/${active[0]}`)).basedOn).toBe(1);
    expect((await system.get(`${SITE}/records`)).columns).not.toContain("cost");
  });

  it("is put right though its job breaks off after publishing", async () => {
    await rename();
    beforeWrite(system, "records/", async () => {
      await rollBack(system);
      const { queues } = system.services;
      const { send } = queues;
      queues.send = async () => {
        queues.send = send;
        throw new Error("down");
      };
    });
    system.drop("shop/1.html", listPage(books(8, 8)));
    await system.drain({ retry: true });
    expect(storedVersions(system)).toEqual(Array(16).fill(1));
  });

  it("loses the records that a broken-off try had published", async () => {
    const { table } = system.services;
    beforeWrite(system, "records/", async () => {
      table.put = () => Promise.reject(new Error("down"));
    });
    system.drop("shop/1.html", tablePage(books(8, 4)));
    const upload = system.jobs.pop();
    await expect(system.deliver(upload)).rejects.toThrow("down");
    Reflect.deleteProperty(table, "put");
    await rollBack(system);
    await system.deliver({ ...upload, attempt: 2 });
    expect([storedVersions(system), await held()]).toEqual([Array(8).fill(1), ["shop/1.html"]]);
  });

  it("does not spoil the version for a later approval", async () => {
    await rename();
    await rollBack(system);
    await system.call("PUT", `${SITE}/wrapper`, { version: 2 });
    await system.ingest("shop/1.html", listPage(books(8, 8)));
    expect(storedVersions(system)).toEqual(Array(16).fill(2));
  });
});

describe("a run's repair that is rolled back", () => {
  /** Two runs of eight books under the first wrapper, then three of nine under its repair. */
  async function repairedShop() {
    const watched = await watchedShop({ count: 7 });
    const { shop, run } = watched;
    await run();
    shop.books = books(8);
    const lastGood = await run();
    Object.assign(shop, { design: tablePage, books: books(9) });
    for (const _ of [1, 2, 3]) await run();
    await rollBack(watched.system);
    return { ...watched, lastGood };
  }

  it("leaves the last good records served, and the site drifted", async () => {
    const { records, status, news, lastGood, run, system } = await repairedShop();
    expect((await records()).map(({ _run }) => _run)).toEqual(Array(8).fill(lastGood.id));
    expect(await status()).toMatchObject({
      health: "drifted",
      records: 8,
      standIn: lastGood.id,
      drift: { reasons: [expect.any(String)] },
    });
    expect(news().at(-1)).toBe("drift");
    expect((await run()).held).toBe(true);
    await system.call("DELETE", `${SITE}/drift`);
    expect([(await status()).health, (await records()).length]).toEqual(["drifted", 8]);
  });

  it.each([
    ["its version", async () => ({ version: 2 })],
    ["its wrapper", async (system) => (await system.get(`${SITE}/wrappers/2`)).wrapper],
    ["a mapping", async () => ({ mapping: {} })],
  ])("has its records back on going forward with %s", async (_, change) => {
    const { shop, system, run, records, status } = await repairedShop();
    await system.call("PUT", `${SITE}/wrapper`, await change(system));
    await system.drain();
    expect([(await records()).length, await status()]).toMatchObject([9, { health: "ok", records: 9 }]);
    shop.books.pop();
    expect([(await run()).changes, (await status()).records]).toEqual([{ added: 0, changed: 0, removed: 1 }, 8]);
  });

  it("is compared with the last good run when the old layout returns", async () => {
    const { shop, run, status } = await repairedShop();
    Object.assign(shop, { design: listPage, books: books(8) });
    expect([(await run()).told, (await status()).health]).toEqual([[], "ok"]);
  });
});

describe("versions that the first release made", () => {
  /** Leaves a site's items as that release wrote them. */
  async function age({ services: { table } }: System): Promise<void> {
    await changeSite(table, "shop", ({ standIn: _, layout: { revision, republished, ...layout }, ...site }) => ({
      ...site,
      layout,
      published: site.published && { ...site.published, served: undefined },
    }));
  }

  it("come back into use together, though one edit made several", async () => {
    const { system, shop, run } = await watchedShop({ count: 8 });
    const { table } = system.services;
    await run();
    shop.design = tablePage;
    await run();
    for (const [version, basedOn] of [
      [3, 1],
      [4, 2],
    ]) {
      const { beside: _, ...stored } = await getWrapper(table, "shop", basedOn);
      await createWrapper(table, "shop", {
        ...stored,
        version,
        basedOn,
        origin: "edited",
        unattended: false,
        replaces: [basedOn],
      });
    }
    await changeSite(table, "shop", (site) => ({ ...site, layout: { ...site.layout, latest: 4, active: [4, 3] } }));
    const use = async (version) => (await system.call("PUT", `${SITE}/wrapper`, { version })).body.active;
    expect([await use(2), await use(4)]).toEqual([
      [2, 1],
      [4, 3],
    ]);
  });

  it("get their last good run back at the next health check, if a rollback had left none", async () => {
    const { system, shop, run, status } = await watchedShop({ count: 8 });
    await run();
    shop.design = tablePage;
    await run();
    await rollBack(system);
    await age(system);
    expect(await status()).toMatchObject({ health: "ok", records: 0 });
    await checkHealth(system.services);
    await system.drain();
    expect(await status()).toMatchObject({ health: "drifted", records: 8 });
  });
});

it("extracts a run again that was in flight during a rollback", async () => {
  const { system, run } = await watchedShop({ count: 8 });
  await run();
  await system.call("PUT", `${SITE}/wrapper`, { rename: { price: "cost" } });
  beforeWrite(system, "records/", () => rollBack(system));
  await run();
  expect(storedVersions(system)).toEqual(Array(16).fill(1));
});
