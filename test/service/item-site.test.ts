import { expect, it, onTestFinished } from "vitest";
import { GONE_PAGE, LAMPS, lampPage, redesignedLampPage } from "../support/lamp-shop.ts";
import { testSystem } from "../support/services.ts";

const SITE = "/v1/sites/lamps";

async function itemSite(settings = {}) {
  const system = await testSystem();
  onTestFinished(system.close);
  await system.call("PUT", SITE, { item: true, ...settings });
  for (const [n, lamp] of LAMPS.entries()) system.drop(`lamps/${n}.html`, lampPage(lamp));
  await system.drain();
  const records = async () => (await system.get(`${SITE}/records`)).records;
  return { system, records };
}

it("gives one record for each upload, with the rows of all of them as columns", async () => {
  const { records } = await itemSite();
  expect(await records()).toMatchObject(
    LAMPS.map(({ name, price, specs }) => ({
      title: name,
      price,
      battery: specs.Battery ?? null,
      voltage: specs.Voltage ?? null,
    })),
  );
});

it("drops an item that is gone, and repairs itself after a redesign", async () => {
  const { system, records } = await itemSite({ schema: ["title", "price", "sku"] });
  system.drop("lamps/0.html", GONE_PAGE);
  system.drop("lamps/1.html", redesignedLampPage({ ...LAMPS[1], price: "$19.00" }));
  await system.drain();
  expect((await records()).map(({ price }) => price)).toEqual(["$19.00", "$68.00", "$45.00", "$82.00"]);
  expect((await system.get(`${SITE}/wrappers`)).wrappers.map(({ origin }) => origin).sort()).toEqual([
    "learned",
    "repaired",
  ]);
});

it("refuses a choice of list", async () => {
  const system = await testSystem();
  onTestFinished(system.close);
  expect(JSON.stringify(await system.call("PUT", SITE, { item: true, within: "main" }))).toContain("chooses a list");
});
