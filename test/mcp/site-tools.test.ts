import { expect, it, onTestFinished, vi } from "vitest";
import { ApiClient } from "../../lib/client/index.ts";
import { SITE_TOOLS } from "../../lib/mcp/site-tools.ts";
import { FAIR_SCHEMA, fairPage } from "../support/fair.ts";
import { testSystem } from "../support/services.ts";

it("tells an agent that asks for typed records of the values that stay text", async () => {
  const system = await testSystem();
  const fetched = vi.spyOn(globalThis, "fetch").mockImplementation(async (...given) => system.api.request(...given));
  onTestFinished(() => {
    fetched.mockRestore();
    return system.close();
  });
  await system.call("PUT", "/v1/sites/fair", { schema: FAIR_SCHEMA });
  await system.ingest("fair/april.html", fairPage());
  const { run } = SITE_TOOLS.find(({ name }) => name === "read_records");
  const read = (typed) => run({ api: new ApiClient("http://127.0.0.1") }, { site: "fair", typed });
  expect((await read(true)).warnings).toEqual([expect.stringContaining("day or the month first")]);
  expect((await read(false)).warnings).toBeUndefined();
});
