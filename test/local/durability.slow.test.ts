import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it, onTestFinished } from "vitest";
import { openDataFolder } from "../../lib/local/data-folder.ts";
import { Table } from "../../lib/store/table.ts";
import { format1Folder } from "../support/format-1.ts";
import { spawnServe } from "../support/serve.ts";

it("answers the last of four large writes to each of 320 sites, and still does after a kill", async () => {
  const data = mkdtempSync(join(tmpdir(), "tpgrid-writes-"));
  let serve = await spawnServe(data);
  onTestFinished(async () => {
    await serve.stop();
    rmSync(data, { recursive: true });
  });
  const sites = Array.from({ length: 320 }, (_, n) => `/v1/sites/s${n}`);
  const expectTitle = async (site: string, title: string) =>
    expect((await serve.call("GET", `${site}/metadata`)).added.title, site).toBe(title);
  for (const [n, site] of sites.entries()) {
    await serve.call("PUT", site, {});
    for (const title of ["v1", "v2", "v3", "v4"]) {
      const description = Array.from({ length: 20 }, (_, part) => `${site} ${title} ${part} `.padEnd(4000, "x"));
      await serve.call("PATCH", `${site}/metadata`, { title, description });
      await expectTitle(site, title);
    }
    if (n % 40 === 0) for (const earlier of sites.slice(0, n)) await expectTitle(earlier, "v4");
  }
  await serve.stop("SIGKILL");
  serve = await spawnServe(data);
  for (const site of sites) await expectTitle(site, "v4");
});

it("migrates a format 1 table whole, however often it is killed on the way", async () => {
  const texts = Array.from({ length: 20_000 }, (_, n) => `item ${n} `.repeat(40));
  const data = await format1Folder(texts.map((S) => ({ S })));
  const format = () => readFileSync(join(data, "format"), "utf8").trim();
  const copied = () => statSync(join(data, "table.sqlite"), { throwIfNoEntry: false })?.size ?? -1;
  const moments = [() => copied() >= 0, () => copied() > 2e6, () => copied() > 6e6, () => format() === "2"];
  const formats = [];
  for (const hasCome of moments) {
    const child = spawn(process.execPath, ["dist/cli.cjs", "serve", "--port", "0", "--data", data], {
      stdio: "ignore",
    });
    while (!hasCome() && child.exitCode === null) await sleep(2);
    if (child.kill("SIGKILL")) await once(child, "exit");
    formats.push(format());
  }
  expect(formats).toEqual(["1", "1", "1", "2"]);

  const folder = await openDataFolder(data);
  const table = new Table(folder.items);
  expect(await table.getMany(texts.map((_, n) => ({ pk: "more", sk: `${n}` })))).toEqual(texts);
  expect((await table.query({ pk: "sites" })).items.map(({ sk }) => sk)).toEqual(["shop", "watched"]);
  expect(existsSync(join(data, "table"))).toBe(false);
  folder.release();
});
