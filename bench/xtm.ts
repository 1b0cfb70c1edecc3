/** Every corpus page to XTM and back: validity, fidelity, time and size. */
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { parseArgs } from "node:util";
import { gunzipSync, gzipSync } from "node:zlib";
import { parsePage } from "../lib/engine/dom/page.ts";
import { fromXtm, toXtm } from "../lib/engine/xtm/index.ts";
import { danglingReferences, treeLines } from "../test/support/trees.ts";

const RESTORED_FLOOR = 0.99;

interface Measure {
  name: string;
  /** What xmllint or the reference check objects to. */
  invalid?: string;
  /** The first node that differs. */
  difference?: string;
  writeMs: number;
  readMs: number;
  htmlBytes: number;
  htmlGzipped: number;
  xtmBytes: number;
  xtmGzipped: number;
}

export async function run(args: string[]): Promise<void> {
  const { corpus, dtd } = parseArgs({
    args,
    options: {
      corpus: { type: "string", default: "../shared/corpus" },
      dtd: { type: "string", default: "../shared/specs/xtm/xtm1.dtd" },
    },
  }).values;
  const files = readdirSync(corpus, { recursive: true, encoding: "utf8" }).filter((name) =>
    /\.html?(\.gz)?$/.test(name),
  );
  if (files.length === 0) throw new Error(`There is no page under ${corpus}.`);
  const measures = files.sort().map((name) => measure(corpus, join(corpus, name), dtd));
  for (const { name, invalid, difference } of measures) {
    if (invalid) console.log(`invalid   ${name}: ${invalid}`);
    if (difference) console.log(`different ${name}: ${difference}`);
  }
  report(measures);
}

function measure(corpus: string, file: string, dtd: string): Measure {
  const html = file.endsWith(".gz") ? gunzipSync(readFileSync(file)) : readFileSync(file);
  const page = { html, url: "https://example.org/folder/page.html" };
  const [xtm, writeMs] = timed(() => toXtm(page));
  const [restored, readMs] = timed(() => fromXtm(xtm));
  const [before, after] = [treeLines(parsePage(page).source), treeLines(restored)];
  const longer = before.length > after.length ? before : after;
  const at = longer.findIndex((_, index) => before[index] !== after[index]);
  return {
    name: relative(corpus, file),
    invalid: validate(xtm, dtd),
    difference: at < 0 ? undefined : `${before[at]?.slice(0, 100)} came back as ${after[at]?.slice(0, 100)}`,
    writeMs,
    readMs,
    htmlBytes: html.length,
    htmlGzipped: gzipSync(html).length,
    xtmBytes: Buffer.byteLength(xtm),
    xtmGzipped: gzipSync(xtm).length,
  };
}

function validate(xtm: string, dtd: string): string | undefined {
  const lint = spawnSync("xmllint", ["--noout", "--nonet", "--dtdvalid", dtd, "-"], { input: xtm, encoding: "utf8" });
  if (lint.status === null) throw new Error("This benchmark needs xmllint.", { cause: lint.error });
  if (lint.status !== 0) return lint.stderr.split("\n")[0];
  const [dangling] = danglingReferences(xtm);
  return dangling === undefined ? undefined : `dangling reference #${dangling}`;
}

/** In processor time, which other work on the machine disturbs less. */
function timed<T>(work: () => T): [T, number] {
  const start = process.cpuUsage();
  const result = work();
  const { user, system } = process.cpuUsage(start);
  return [result, (user + system) / 1000];
}

function report(measures: Measure[]): void {
  const pages = measures.length;
  const sum = (pick: (measure: Measure) => number): number => measures.reduce((total, one) => total + pick(one), 0);
  const median = (pick: (measure: Measure) => number): number =>
    measures.map(pick).sort((a, b) => a - b)[pages >> 1] ?? 0;
  const time = (pick: (measure: Measure) => number): string =>
    `${median(pick).toFixed(1)} ms median, ${(sum(pick) / pages).toFixed(1)} ms mean`;
  const sizes = (xtm: number, html: number): string =>
    `${(xtm / 1e6).toFixed(1)} MB of XTM for ${(html / 1e6).toFixed(1)} MB of HTML (${(xtm / html).toFixed(2)}x)`;
  const valid = measures.filter(({ invalid }) => !invalid).length;
  const same = measures.filter(({ difference }) => !difference).length;
  console.log(`valid      ${valid} of ${pages}`);
  console.log(`same tree  ${same} of ${pages} (${((100 * same) / pages).toFixed(1)}%)`);
  console.log(`toXtm      ${time((one) => one.writeMs)}, parsing and zoning included`);
  console.log(`fromXtm    ${time((one) => one.readMs)}`);
  console.log(
    `size       ${sizes(
      sum((one) => one.xtmBytes),
      sum((one) => one.htmlBytes),
    )}`,
  );
  console.log(
    `gzipped    ${sizes(
      sum((one) => one.xtmGzipped),
      sum((one) => one.htmlGzipped),
    )}`,
  );
  if (valid < pages || same < pages * RESTORED_FLOOR) process.exitCode = 1;
}
