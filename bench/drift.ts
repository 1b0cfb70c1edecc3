import { parseArgs } from "node:util";
import { type ParsedPage, parsePage } from "../lib/engine/dom/page.ts";
import { NoCollectionError } from "../lib/engine/errors.ts";
import { share } from "../lib/engine/model/statistics.ts";
import { extract, learn } from "../lib/engine/records/index.ts";
import { readRecords } from "../lib/engine/records/read.ts";
import type { Extraction, Wrapper } from "../lib/engine/schema/types.ts";
import { DEFAULT_CORPUS, type LabelledPage, readSites } from "../scripts/fit/corpus.ts";
import { Random } from "../scripts/fit/random.ts";
import { BREAKING, HARMLESS } from "./drift/changes.ts";
import { type Outcome, outcomeOf } from "./drift/outcome.ts";
import { HARMLESS_PARTIAL, PARTIAL } from "./drift/partial.ts";

const FIGURES = ["safe", "unattended", "quiet"] as const;
const LEAST_SAFE = 0.98;
const CHANGES = { ...HARMLESS, ...HARMLESS_PARTIAL, ...BREAKING, ...PARTIAL };

interface Trial extends Outcome {
  kind: string;
}

/**
 * Learns each site's first page, makes seeded changes to it, and compares what a site that repairs itself would publish
 * with what the wrapper read before. Options: `--corpus DIR`, `--seed TEXT`, `--only REGEX`, `--change REGEX`, `--cases`.
 */
export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({
    args,
    options: {
      corpus: { type: "string", default: DEFAULT_CORPUS },
      seed: { type: "string", default: "1" },
      only: { type: "string", default: "" },
      change: { type: "string", default: "" },
      cases: { type: "boolean", default: false },
    },
  });
  const trials: Trial[] = [];
  let stranger: ParsedPage | undefined;
  for (const { id, pages } of readSites(values.corpus)) {
    if (!pages[0] || !new RegExp(values.only).test(id)) continue;
    for (const trial of trySite(pages, stranger, `${values.seed}/${id}`, new RegExp(values.change))) {
      trials.push(trial);
      const isAlarm =
        !trial.quiet && (trial.kind in HARMLESS || trial.kind in HARMLESS_PARTIAL || trial.kind === "another page");
      if (values.cases && (!trial.safe || isAlarm))
        console.log(`${id}, ${trial.kind}: not ${trial.safe ? "quiet" : "safe"}. ${trial.note}`);
    }
    stranger = parsePage(pages[0].page);
  }
  report(trials);
}

function* trySite(
  [first, ...others]: readonly LabelledPage[],
  stranger: ParsedPage | undefined,
  seed: string,
  wanted: RegExp,
): Generator<Trial> {
  const page = first && parsePage(first.page);
  const wrapper = page && learnIfAble(page);
  if (!first || !page || !wrapper) return;
  const expected = extract(wrapper, page);
  if (!hasLabelledCount(expected, first)) return;

  const reading = readRecords(wrapper, page);
  for (const [kind, change] of Object.entries(CHANGES)) {
    const changed = wanted.test(kind) && change(reading, new Random(`${seed}/${kind}`));
    if (changed)
      yield { kind, ...outcomeOf(wrapper, parsePage({ html: changed.html, url: page.url }), expected, changed) };
  }
  if (stranger && wanted.test("another site"))
    yield { kind: "another site", ...outcomeOf(wrapper, stranger, expected, {}) };
  for (const labelled of wanted.test("another page") ? others : []) {
    const other = parsePage(labelled.page);
    const own = extract(wrapper, other);
    if (hasLabelledCount(own, labelled)) yield { kind: "another page", ...outcomeOf(wrapper, other, own, {}) };
  }
}

function learnIfAble(page: ParsedPage): Wrapper | undefined {
  try {
    return JSON.parse(JSON.stringify(learn(page)));
  } catch (error) {
    if (error instanceof NoCollectionError) return undefined;
    throw error;
  }
}

function hasLabelledCount({ records }: Extraction, labelled: LabelledPage): boolean {
  return Math.abs(records.length - labelled.records.length) <= 0.15 * labelled.records.length;
}

function report(trials: readonly Trial[]): void {
  const line = (title: string, cells: readonly string[]): void =>
    console.log(title.padEnd(18) + cells.map((cell) => cell.padStart(12)).join(""));
  const row = (title: string, kinds: readonly string[]): void => {
    const some = trials.filter(({ kind }) => kinds.includes(kind));
    if (some.length > 0)
      line(title, [String(some.length), ...FIGURES.map((figure) => share(some, (trial) => trial[figure]).toFixed(3))]);
  };
  line("", ["pages", ...FIGURES]);
  for (const kind of Object.keys(CHANGES)) row(kind, [kind]);
  row("all seeded", Object.keys(CHANGES));
  for (const kind of ["another page", "another site"]) row(kind, [kind]);
  if (share(trials, ({ safe }) => safe) >= LEAST_SAFE) return;
  console.error(`safe is below ${LEAST_SAFE}`);
  process.exitCode = 1;
}
