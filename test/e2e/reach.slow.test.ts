import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { it, onTestFinished } from "vitest";
import { ApiClient } from "../../lib/client/index.ts";
import { SILENT_LOG } from "../../lib/local/log.ts";
import { startSystem } from "../../lib/local/system.ts";
import { startShed } from "../support/goods-shed.ts";
import { reachLists } from "./reach-scenario.ts";

it("reads JSON, feeds, forms, further pages and sitemaps under serve", async () => {
  const [shed, data] = await Promise.all([startShed(), mkdtemp(join(tmpdir(), "tpgrid-reach-"))]);
  const system = await startSystem({ data, allowPrivate: true, log: SILENT_LOG });
  onTestFinished(async () => {
    await Promise.all([system.stop(), shed.origin.stop()]);
    await rm(data, { recursive: true });
  });
  const client = new ApiClient(system.url);
  await reachLists(
    {
      json: (method, path, body) => client.json(method, path, body),
      async upload(key, body) {
        const [site, name] = key.split("/");
        const { url, headers } = await client.json("POST", `/v1/sites/${site}/uploads`, { name });
        await fetch(new URL(url, system.url), { method: "PUT", headers, body });
      },
      settle: () => system.idle(),
    },
    shed,
  );
}, 300_000);
