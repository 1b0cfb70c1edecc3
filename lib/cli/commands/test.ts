import { existsSync } from "node:fs";
import type { Command } from "commander";
import { verifyAndExtract } from "../../engine/drift/index.ts";
import { TpgridError } from "../../engine/errors.ts";
import { isItemWrapper } from "../../engine/records/index.ts";
import { toJson } from "../../format/jsonl.ts";
import { absoluteUrl, encodingLabel, isoTime } from "../arguments.ts";
import { describeError } from "../errors.ts";
import { replaceFile } from "../files.ts";
import { EXIT, type Io } from "../io.ts";
import { openSource } from "../pages/source.ts";
import { type Expectation, findCases, readExpectation, type TestCase, WRAPPER_FILE } from "../suite/cases.ts";
import { describeDifferences } from "../suite/differences.ts";
import { printReport, type ReportOptions, reportFormatOption } from "../views/report.ts";
import { safeLines } from "../views/words.ts";
import { loadWrapper } from "../wrappers.ts";

interface Options extends ReportOptions, Pick<Expectation, "url" | "fetchedAt" | "encoding" | "typed"> {
  wrapper?: string;
  update?: boolean;
}

interface Result {
  page: string;
  result: "passed" | "written" | "failed" | "drifted";
  details: string[];
}

export function register(program: Command, io: Io): void {
  program
    .command("test")
    .description("Hold wrappers against saved pages and expected records. Exits 1 on a difference, and 3 on drift.")
    .argument("<dir>", `a folder of pages with a ${WRAPPER_FILE}, or a folder of such folders`)
    .option("-u, --update", "write each page's expected records from what its wrapper reads now")
    .option("-w, --wrapper <file>", `use this wrapper in place of any ${WRAPPER_FILE}`)
    .addOption(reportFormatOption("text"))
    .optionsGroup("Reading pages (--update keeps these in the expected files):")
    .option("--url <url>", "the pages' address; by default a list wrapper's", absoluteUrl)
    .option("--encoding <name>", "what the pages are written in, whatever they declare", encodingLabel)
    .option("--fetched-at <time>", 'when they were fetched, so that "yesterday" is a date', isoTime)
    .option("--typed", "compare numbers, money and dates parsed")
    .optionsGroup("Options:")
    .action(async (folder: string, options: Options) => {
      const cases = findCases(folder);
      if (cases.length === 0) throw new TpgridError("bad-file", `${folder} holds no saved page to test.`);
      const results = cases.map((testCase) => attempt(testCase, options, io));
      await printReport(results, () => describe(results), { format: options.format ?? "text" }, io);
      if (results.some(({ result }) => result === "failed")) io.exitCode = EXIT.failed;
      if (results.some(({ result }) => result === "drifted")) io.exitCode = EXIT.drift;
    });
}

/** One bad file fails its own case, and the others still run. */
function attempt(testCase: TestCase, options: Options, io: Io): Result {
  try {
    return { page: testCase.page, ...runCase(testCase, options, io) };
  } catch (error) {
    return { page: testCase.page, result: "failed", details: [describeError(error)] };
  }
}

function runCase(files: TestCase, options: Options, io: Io): Omit<Result, "page"> {
  const failed = (...details: string[]): Omit<Result, "page"> => ({ result: "failed", details });
  const wrapperFile = options.wrapper ?? files.wrapper;
  if (wrapperFile === undefined) return failed(`There is no ${WRAPPER_FILE} in its folder or above, and no --wrapper.`);
  const expected = existsSync(files.expected) ? readExpectation(files.expected) : undefined;
  if (!expected && !options.update) return failed(`There is no ${files.expected}. Write it with --update.`);

  const wrapper = loadWrapper(wrapperFile, io);
  // A list's pages share an address, but each item has its own.
  const usualUrl = isItemWrapper(wrapper) ? undefined : wrapper.url;
  const { url = usualUrl, fetchedAt, encoding, typed } = { ...expected, ...options };
  const page = openSource({ name: files.page, content: { path: files.page }, url, fetchedAt, encoding });
  const { verdict, extraction } = verifyAndExtract(wrapper, page, { typed });
  if (verdict.status === "drifted") return { result: "drifted", details: verdict.reasons };
  const status = verdict.status === "empty" || verdict.status === "blocked" ? verdict.status : undefined;
  const records = status ? [] : extraction.records;

  if (options.update) {
    replaceFile(files.expected, `${toJson({ url, fetchedAt, encoding, typed, status, records }, 2)}\n`);
    return { result: "written", details: status ? verdict.reasons : verdict.notices };
  }
  if (status !== expected?.status) {
    const wanted = expected?.status ? `the page to be ${expected.status}` : "records";
    return failed(`Expected ${wanted}, but its status is ${verdict.status}.`, ...verdict.reasons);
  }
  const differences = describeDifferences(expected?.records ?? [], records);
  return { result: differences.length > 0 ? "failed" : "passed", details: [...differences, ...verdict.notices] };
}

function describe(results: readonly Result[]): string {
  const totals = (["passed", "written", "failed", "drifted"] as const).flatMap((kind) => {
    const count = results.filter(({ result }) => result === kind).length;
    return count > 0 ? `${count} ${kind}` : [];
  });
  return safeLines([
    ...results.flatMap(({ page, result, details }) => [
      `${result.padEnd(8)}${page}`,
      ...details.map((line) => `          ${line}`),
    ]),
    "",
    totals.join(", "),
  ]);
}
