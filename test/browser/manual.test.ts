// Runs the commands of the tutorial and the recipes, and holds their output against what the pages show.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { promisify } from "node:util";
import { expect, it, onTestFinished } from "vitest";

const SERVER = /^(?:\w+=\S+ )*tpgrid (example|serve)\b/;
const SHOP = "http://127.0.0.1:8480";

/** "…" stands for anything, and a table's widths depend on the port. */
function patternOf(line: string): RegExp {
  const literal = (text) => text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&").replace(/([ ─])\1*/g, "$1+");
  return new RegExp(`^${line.split("…").map(literal).join(".*")} *$`, "m");
}

it.each(["tutorial", "recipes"])("docs/%s.md works as it says", async (page) => {
  const cwd = mkdtempSync(join(tmpdir(), "tpgrid-manual-"));
  symlinkSync(resolve("dist/cli.cjs"), join(cwd, "tpgrid"));
  const env = { ...process.env, PATH: cwd + delimiter + process.env.PATH };
  let shop = SHOP;
  let printed = "";

  async function start(line: string): Promise<void> {
    const server = spawn("bash", ["-c", `exec env ${line} --port 0`], { cwd, env });
    const ended = once(server, "exit");
    onTestFinished(async () => void (server.kill() && (await ended)));
    const [, url] = / is at (\S+\d)/.exec(String(await once(server.stderr, "data")));
    server.stderr.on("data", (text) => {
      printed += text;
    });
    if (line.includes("serve")) env.TPGRID_API = url;
    else shop = url;
  }

  const blocks = [...readFileSync(`docs/${page}.md`, "utf8").matchAll(/^```(sh|text)\n(.*?)\n```$/gms)];
  expect(blocks.length).toBeGreaterThan(10);
  for (const [, kind, written] of blocks) {
    const block = written.replaceAll(SHOP, shop);
    if (kind === "text") {
      for (const line of block.split("\n"))
        await expect.poll(() => printed, { timeout: 20_000 }).toMatch(patternOf(line));
    } else if (SERVER.test(block)) {
      for (const line of block.split("\n")) await start(line);
    } else {
      printed = "";
      const { stdout, stderr } = await promisify(execFile)("bash", ["-ec", block], { cwd, env });
      printed += `\n${stderr}\n${stdout}`;
    }
  }
});
