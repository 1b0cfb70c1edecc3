import { execFile, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from "vitest";
import { buildCommand } from "../../scripts/build-command.ts";
import { startOrigin } from "../support/origin.ts";
import { scratch, teaList, titlesIn, titlesOn } from "./pages.ts";

const PAGES = Array.from({ length: 300 }, (_, index) => index + 1);
const manyPages = (): Record<string, string> =>
  Object.fromEntries(PAGES.map((page) => [`${page}.html`, teaList(page)]));

let dist: string;
const command = (...args: string[]): string[] => [join(dist, "cli.cjs"), ...args];
const run = (...args: string[]) =>
  spawnSync(process.execPath, command(...args), { encoding: "utf8", maxBuffer: 2 ** 26 });

// Worker threads and the quick start need the build.
beforeAll(async () => {
  dist = mkdtempSync(join(tmpdir(), "tpgrid-dist-"));
  symlinkSync(resolve("node_modules"), join(dist, "node_modules"), "junction");
  writeFileSync(join(dist, "package.json"), '{"type": "module"}');
  await buildCommand(dist);
});
afterAll(() => rmSync(dist, { recursive: true }));

describe("the command as a process", () => {
  it("extracts in order on several threads, around a bad page", () => {
    const { status, stdout, stderr } = run("extract", scratch({ ...manyPages(), "3.html": "" })(), "--jobs", "3");
    expect(titlesIn(stdout)).toEqual(PAGES.filter((page) => page !== 3).flatMap(titlesOn));
    expect(stderr).toMatch(/^tpgrid: .*3\.html: The page is empty\.\n$/);
    expect(status).toBe(1);
  });

  it("analyses the same on one thread as on two", () => {
    const folder = scratch(manyPages())();
    const { stdout } = run("analyze", folder, "--jobs", "2");
    expect(JSON.parse(stdout)).toHaveLength(PAGES.length);
    expect(stdout).toBe(run("analyze", folder, "--jobs", "1").stdout);
  });

  it("ends quietly when its reader does", async () => {
    const child = spawn(process.execPath, command("extract", scratch(manyPages())(), "--format", "jsonl"));
    let stderr = "";
    child.stderr.on("data", (chunk) => {
      stderr += chunk;
    });
    child.stdout.destroy();
    expect([(await once(child, "close"))[0], stderr]).toEqual([0, ""]);
  });
});

describe("a command with a script of its own", () => {
  const bytecode = (): string => join(dist, "extract.cjs.bytecode");
  const extractTeas = (): void => {
    const { status, stdout, stderr } = run("extract", scratch({ "1.html": teaList(1) })("1.html"));
    expect([status, stderr, titlesIn(stdout)]).toEqual([0, "", titlesOn(1)]);
  };
  /** A run that is slow, as on a busy machine, keeps none. */
  const keepBytecode = (): void => {
    for (let tries = 0; tries < 5 && !existsSync(bytecode()); tries++) extractTeas();
  };
  beforeEach(() => rmSync(bytecode(), { force: true, recursive: true }));

  it("loads no other file and no package, and so nothing of AWS", () => {
    const path = scratch({
      "1.html": teaList(1),
      "spy.cjs": 'process.on("exit", () => console.error(JSON.stringify(Object.keys(require.cache))));',
    });
    const args = ["--require", path("spy.cjs"), ...command("extract", path("1.html"))];
    const { stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
    expect(titlesIn(stdout)).toEqual(titlesOn(1));
    expect(JSON.parse(stderr)).toEqual([expect.stringMatching(/spy\.cjs$/), join(dist, "cli.cjs")]);
    const scripts = ["cli.cjs", "extract.cjs"].map((name) => readFileSync(join(dist, name), "utf8")).join("\n");
    const packages = [...scripts.matchAll(/(?:node_modules\/|require\("|from ")([@\w-]+)/g)].map(([, name]) => name);
    expect(packages).toContain("parse5");
    expect(packages.filter((name) => /aws|smithy/.test(name ?? ""))).toEqual([]);
  });

  it("takes its bytecode back, and so does not write it again", () => {
    keepBytecode();
    const written = statSync(bytecode()).mtimeMs;
    extractTeas();
    expect(statSync(bytecode()).mtimeMs).toBe(written);
  });

  it("keeps no bytecode from a run that did no work", () => {
    expect([run("extract", "--help").status, run("extract", "missing.html").status]).toEqual([0, 1]);
    expect(existsSync(bytecode())).toBe(false);
  });

  it.each([
    ["damaged", (file: Buffer) => file.fill(0xff, 1000, file.length - 1000)],
    ["cut off", (file: Buffer) => file.subarray(0, file.length >> 1)],
    ["empty", () => ""],
  ])("does without bytecode that is %s", (_, spoil) => {
    keepBytecode();
    writeFileSync(bytecode(), spoil(readFileSync(bytecode())));
    extractTeas();
  });

  it("does not run the bytecode of an earlier script of the same length", () => {
    keepBytecode();
    const script = join(dist, "extract.cjs");
    const source = readFileSync(script, "utf8");
    onTestFinished(() => writeFileSync(script, source));
    writeFileSync(script, source.replace("Print the records of", "Print the RECORDS of"));
    expect(run("extract", "--help").stdout).toContain("RECORDS");
  });

  it("says nothing where it cannot keep bytecode", () => {
    mkdirSync(bytecode());
    extractTeas();
  });

  it("finds what it loads late: the HTTP client, selectors and East Asian encodings", async () => {
    const greenTea = "\x97\xce\x92\x83";
    const body = Buffer.from(teaList(1).replace("Genmaicha", greenTea), "latin1");
    const origin = await startOrigin(() => ({ headers: { "content-type": "text/html; charset=shift_jis" }, body }));
    onTestFinished(origin.stop);
    const args = command("extract", origin.url, "--allow-private", "--within", "#teas");
    const { stdout } = await promisify(execFile)(process.execPath, args);
    expect(titlesIn(stdout)).toContain("緑茶 no. 1");
  });

  it("learns and verifies", () => {
    const path = scratch({ "1.html": teaList(1), "2.html": teaList(2) });
    writeFileSync(path("teas.json"), run("learn", path("1.html")).stdout);
    expect(run("verify", path("teas.json"), path("2.html"))).toMatchObject({ status: 0, stderr: "" });
  });
});
