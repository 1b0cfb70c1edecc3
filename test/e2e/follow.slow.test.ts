import { mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { startDetailShop } from "../support/detail-shop.ts";
import { spawnServe } from "../support/serve.ts";
import { followToDetails } from "./follow-scenario.ts";

const PATIENTLY = { timeout: 120_000, interval: 200 };

it("follows a shop to its detail pages under the built serve", async () => {
  const [shop, data] = await Promise.all([startDetailShop(), mkdtemp(join(tmpdir(), "tpgrid-follow-"))]);
  const start = () => spawnServe(data, { flags: ["--allow-private"] });
  let serve = await start();
  onTestFinished(async () => {
    await Promise.all([serve.stop(), shop.origin.stop()]);
    await rm(data, { recursive: true });
  });
  const stored = async (folder = "") => {
    const entries = await readdir(join(data, "objects", folder), { recursive: true, withFileTypes: true });
    return entries.filter((entry) => entry.isFile());
  };

  await followToDetails(
    {
      json: (method, path, body) => serve.call(method, path, body),
      bytes: async (path) => Buffer.from(await (await fetch(serve.url + path)).arrayBuffer()),
      settle: (count) =>
        vi.waitFor(async () => {
          const { runs } = await serve.call("GET", "/v1/sites/shop/runs");
          expect(runs.filter(({ finishedAt }) => finishedAt)).toHaveLength(count);
        }, PATIENTLY),
      async kill() {
        await serve.stop("SIGKILL");
        serve = await start();
      },
    },
    shop,
  );

  expect(await stored("files")).toHaveLength(3);
  await fetch(`${serve.url}/v1/sites/shop?purge=true`, { method: "DELETE" });
  await vi.waitFor(async () => expect(await stored()).toEqual([]), PATIENTLY);
});
