import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { tpgrid } from "../support/cli.ts";
import { linksTo, serveSite, warcBodies } from "../support/crawl-site.ts";

it("archive --retry tries again what failed for a passing reason, in the same crawl", async () => {
  let isBroken = true;
  const origin = await serveSite((path) => {
    if (path === "/late") return isBroken ? { status: 503 } : "<p>At last";
    return path === "/" ? linksTo("/late") : undefined;
  });
  const folder = mkdtempSync(join(tmpdir(), "tpgrid-retry-"));
  onTestFinished(() => origin.stop().then(() => rmSync(folder, { recursive: true })));
  const command = (...more) => ["archive", origin.url, "-o", folder, "--allow-private", ...more];
  expect((await tpgrid(command())).stderr).toContain("Add --retry");
  isBroken = false;
  expect((await tpgrid(command("--retry"))).stderr).toContain("Archived 2 pages");
  const warcs = readdirSync(join(folder, "warc")).filter((name) => name.endsWith(".gz"));
  expect([warcs.length, await warcBodies(readFileSync(join(folder, "warc", warcs[0])))]).toEqual([1, origin.served]);
  expect((await tpgrid(["archive", "--check", folder])).code).toBe(0);
  expect((await tpgrid(command("--retry"))).stderr).toContain("no address that is worth another try");
});
