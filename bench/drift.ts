import { isDeepStrictEqual, parseArgs } from "node:util";
import { type ParsedPage, parsePage } from "../lib/engine/dom/page.ts";
import { repair, verify } from "../lib/engine/drift/index.ts";
import { NoCollectionError } from "../lib/engine/errors.ts";
import { extract, learn } from "../lib/engine/records/index.ts";
import { readRecords } from "../lib/engine/records/read.ts";
import type { Extraction, Wrapper } from "../lib/engine/schema/types.ts";
import { BREAKING, HARMLESS } from "./drift/changes.ts";
import { type LabelledPage, readSites } from "./drift/corpus.ts";
import { Random } from "./drift/random.ts";

const FIGURES = ["learned", "caught", "quiet", "repaired", "trustworthy"] as const;
const FLOORS: Partial<Record<Figure, number>> = { caught: 0.99, quiet: 0.98 };
/** A column is right where its F1 reaches this. */
const GOOD_COLUMN = 0.85;
/** Columns that fewer records fill are not judged. */
const JUDGED_FILL = 0.5;

type Figure = (typeof FIGURES)[number];

interface Trial {
  kind: string;
  figures: Partial<Record<Figure, boolean>>;
  note?: string;
}

/**
 * Learns each site's first page, applies seeded changes to each of its pages, and compares what comes out with what
 * the wrapper read before the change. Options: `--corpus DIR`, `--seed TEXT`, `--only SITE`, `--change REGEX`, `--cases`.
 */
export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({
    args,
    options: {
      corpus: { type: "string", default: "../shared/corpus/records" },
      seed: { type: "string", default: "1" },
      only: { type: "string", default: "" },
      change: { type: "string", default: "" },
      cases: { type: "boolean", default: false },
    },
  });
  const trials: Trial[] = [];
  let stranger: ParsedPage | undefined;
  for (const { name, pages } of readSites(values.corpus, values.only)) {
    for (const trial of trySite(pages, stranger, `${values.seed}/${name}`, new RegExp(values.change))) {
      trials.push(trial);
      const missed = FIGURES.filter((figure) => trial.figures[figure] === false);
      if (values.cases && missed.length > 0)
        console.log(`${name}, ${trial.kind}: not ${missed.join(", ")}. ${trial.note ?? ""}`);
    }
    stranger = pages[0]?.page;
  }
  report(trials);
}

function* trySite(
  pages: readonly LabelledPage[],
  stranger: ParsedPage | undefined,
  seed: string,
  wanted: RegExp,
): Generator<Trial> {
  const wrapper = pages[0] && learnWell(pages[0]);
  yield { kind: "first page", figures: { learned: wrapper !== undefined } };
  if (!wrapper) return;
  if (stranger && wanted.test("another site")) {
    const figures = {
      caught: isAlarm(verify(wrapper, stranger).status),
      trustworthy: !repair(wrapper, stranger).confident,
    };
    yield { kind: "another site", figures };
  }
  for (const [n, labelled] of pages.entries()) {
    const { page } = labelled;
    const expected = extract(wrapper, page);
    if (!hasLabelledCount(expected, labelled)) continue;
    const { status, reasons } = verify(wrapper, page);
    if (n > 0)
      yield { kind: "another page", figures: { quiet: !isAlarm(status) }, note: `Page ${n + 1}: ${reasons.join(" ")}` };
    if (isAlarm(status)) continue;

    const reading = readRecords(wrapper, page);
    for (const [kind, change] of Object.entries({ ...HARMLESS, ...BREAKING })) {
      const changed = wanted.test(kind) && change(reading, new Random(`${seed}/${n}/${kind}`));
      if (!changed) continue;
      const after = parsePage({ html: changed.html, url: page.url });
      // A page may show a value twice, and then taking one away changes nothing.
      const readsAsBefore = isDeepStrictEqual(extract(wrapper, after), expected);
      if (changed.removed && readsAsBefore) continue;
      const trial =
        kind in HARMLESS
          ? tryHarmless(wrapper, after, expected)
          : tryBreaking(wrapper, after, expected, changed.removed);
      // A wrapper that follows a swap by its labels has nothing to be caught at.
      if (changed.swapped && readsAsBefore) delete trial.figures.caught;
      yield { kind, figures: trial.figures, note: `Page ${n + 1}: ${trial.note}` };
    }
  }
}

function tryHarmless(wrapper: Wrapper, page: ParsedPage, expected: Extraction): Omit<Trial, "kind"> {
  const { status, reasons } = verify(wrapper, page);
  const wrong = wrongColumns(extract(wrapper, page), expected);
  const figures = {
    quiet: !isAlarm(status) && wrong.length === 0,
    ...(wrong.length > 0 && { caught: isAlarm(status) }),
  };
  return { figures, note: `${status}; wrong: ${wrong.join(", ") || "none"}. ${reasons[0] ?? ""}` };
}

function tryBreaking(wrapper: Wrapper, page: ParsedPage, expected: Extraction, removed?: string): Omit<Trial, "kind"> {
  const { wrapper: repaired, confident, reasons, lost } = repair(wrapper, page);
  const wrong = repaired ? wrongColumns(extract(repaired, page), expected) : expected.columns;
  // A removed field may take its link with it, and both are then rightly lost.
  const good = repaired !== undefined && wrong.every((name) => removed !== undefined && lost.includes(name));
  const figures = {
    caught: verify(wrapper, page).status === "drifted",
    ...(removed === undefined && { repaired: good && confident }),
    ...(confident && { trustworthy: good }),
  };
  return { figures, note: `wrong after repair: ${wrong.join(", ") || "none"}. ${reasons[0] ?? ""}` };
}

function learnWell(labelled: LabelledPage): Wrapper | undefined {
  try {
    const wrapper = JSON.parse(JSON.stringify(learn(labelled.page))) as Wrapper;
    return hasLabelledCount(extract(wrapper, labelled.page), labelled) ? wrapper : undefined;
  } catch (error) {
    if (error instanceof NoCollectionError) return undefined;
    throw error;
  }
}

function hasLabelledCount({ records }: Extraction, labelled: LabelledPage): boolean {
  return Math.abs(records.length - labelled.records) <= 0.15 * labelled.records;
}

function isAlarm(status: string): boolean {
  return status !== "unchanged" && status !== "cosmetic";
}

function wrongColumns(found: Extraction, expected: Extraction): string[] {
  const cells = ({ records }: Extraction, column: string): string[] =>
    records.map((record) =>
      [record[column] ?? ""]
        .flat()
        .join("")
        .replace(/[^\p{L}\p{N}]/gu, ""),
    );
  return expected.columns.filter((column) => {
    const [wanted, got] = [cells(expected, column), cells(found, column)];
    const [wantedCount, gotCount] = [wanted.filter(Boolean).length, got.filter(Boolean).length];
    // With as many records they are compared in step, else as sets.
    const right = wanted.filter(
      (cell, n) => cell && (got.length === wanted.length ? got[n] === cell : got.includes(cell)),
    );
    return wantedCount >= JUDGED_FILL * wanted.length && (2 * right.length) / (wantedCount + gotCount) < GOOD_COLUMN;
  });
}

function report(trials: readonly Trial[]): void {
  const outcomes = (some: readonly Trial[], figure: Figure): boolean[] =>
    some.flatMap(({ figures }) => figures[figure] ?? []);
  const mean = (all: boolean[]): number => all.filter(Boolean).length / all.length;
  const line = (title: string, cells: readonly string[]): void =>
    console.log(title.padEnd(18) + cells.map((cell) => cell.padStart(14)).join(""));
  const row = (title: string, some: readonly Trial[]): void =>
    line(
      title,
      FIGURES.map((figure) => outcomes(some, figure)).map((all) =>
        all.length ? `${mean(all).toFixed(3)} (${all.length})` : "",
      ),
    );
  const ofKinds = (kinds: string[]): Trial[] => trials.filter(({ kind }) => kinds.includes(kind));

  const seeded = ["first page", ...Object.keys({ ...HARMLESS, ...BREAKING })];
  line("", FIGURES);
  for (const kind of seeded) row(kind, ofKinds([kind]));
  row("all seeded", ofKinds(seeded));
  for (const kind of ["another page", "another site"]) row(kind, ofKinds([kind]));
  for (const figure of FIGURES) {
    const floor = FLOORS[figure];
    if (floor === undefined || mean(outcomes(ofKinds(seeded), figure)) >= floor) continue;
    console.error(`${figure} is below ${floor}`);
    process.exitCode = 1;
  }
}
