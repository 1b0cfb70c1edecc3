import { mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { ApiClient } from "../../lib/client/index.ts";
import { SILENT_LOG } from "../../lib/local/log.ts";
import { startSystem } from "../../lib/local/system.ts";
import { startShop } from "../support/paged-shop.ts";
import { followShop } from "./scheduled-scenario.ts";

const DAY_MS = 86_400_000;

it("follows a site under serve, which is restarted for each run", async () => {
  const [shop, data] = await Promise.all([startShop(), mkdtemp(join(tmpdir(), "tpgrid-scheduled-"))]);
  const start = () => startSystem({ data, allowPrivate: true, log: SILENT_LOG });
  let system = await start();
  vi.useFakeTimers({ toFake: ["Date"], shouldAdvanceTime: true });
  onTestFinished(async () => {
    await Promise.all([system.stop(), shop.origin.stop()]);
    vi.useRealTimers();
    await rm(data, { recursive: true });
  });
  const client = () => new ApiClient(system.url);

  await followShop(
    {
      json: (method, path, body) => client().json(method, path, body),
      text: async (path) => (await client().fetch(path)).text(),
      async fire() {
        await system.stop();
        vi.setSystemTime(Date.now() + DAY_MS);
        system = await start();
        await system.idle();
      },
      settle: () => system.idle(),
      announcements: async (site) =>
        (await client().json("GET", `/v1/sites/${site}/announcements`)).announcements.reverse(),
    },
    shop,
  );

  await client().json("DELETE", "/v1/sites/shop?purge=true");
  await system.idle();
  const left = await readdir(data, { recursive: true, withFileTypes: true });
  expect(left.filter((entry) => entry.isFile() && /site=shop|schedules/.test(entry.parentPath))).toEqual([]);
}, 300_000);
