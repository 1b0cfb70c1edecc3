import { afterAll, beforeAll, expect, it } from "vitest";
import { testSystem } from "../support/services.ts";
import { listPage } from "../support/shop.ts";

let system: Awaited<ReturnType<typeof testSystem>>;
beforeAll(async () => {
  system = await testSystem();
  await system.ingest("shop/1.html", listPage());
});
afterAll(() => system.close());

it("warns of an unknown query parameter in the answer, and says which there are", async () => {
  const { records, warnings } = await system.get("/v1/sites/shop/records?limt=2");
  expect(records).toHaveLength(8);
  expect(warnings).toEqual([expect.stringMatching(/ignored: limt\. This route takes .*limit/)]);
  expect(await system.get("/v1/sites/shop/records?limit=2")).not.toHaveProperty("warnings");
});

it("leaves a file as it is, and warns in a header that the name cannot break", async () => {
  const plain = await system.api.request("/v1/sites/shop/records?format=json");
  const warned = await system.api.request("/v1/sites/shop/records?format=json&a%0D%0A%E2%82%AC=1");
  expect(warned.headers.get("tpgrid-warning")).toContain("a%0D%0A%E2%82%AC");
  expect(await warned.text()).toBe(await plain.text());
});
