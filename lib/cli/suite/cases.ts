// The files of `tpgrid test`: saved pages, each with a wrapper above it and its expected records beside it.
import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import * as z from "zod/mini";
import { TpgridError } from "../../engine/errors.ts";
import { readJsonFile } from "../files.ts";
import { pagesIn } from "../pages/folders.ts";

export interface TestCase {
  page: string;
  expected: string;
  /** Undefined where no folder from the page's up to the suite's has one. */
  wrapper: string | undefined;
}

export const WRAPPER_FILE = "wrapper.json";
const ENDING = ".expected.json";

const expectation = z.strictObject({
  url: z.optional(z.url()),
  fetchedAt: z.optional(z.iso.datetime({ offset: true })),
  encoding: z.optional(z.string()),
  typed: z.optional(z.boolean()),
  status: z.optional(z.enum(["empty", "blocked"])),
  records: z.array(z.record(z.string(), z.unknown())),
});

/** How a page is read, and what must come out. With no `status`, the wrapper must fit. */
export type Expectation = z.infer<typeof expectation>;

/** An expected file whose page is gone is a case too, so that no test is lost unnoticed. */
export function findCases(folder: string): TestCase[] {
  if (!statSync(folder).isDirectory()) throw new TpgridError("bad-file", `${folder} is a file, not a folder.`);
  const named = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(ENDING) && !/(?:^|[\\/])\./.test(path))
    .map((path) => join(folder, path.slice(0, -ENDING.length)));
  const saved = pagesIn(folder).filter((path) => !path.endsWith(ENDING) && !path.endsWith(WRAPPER_FILE));
  return [...new Set([...saved, ...named.sort()])].map((page) => ({
    page,
    expected: page + ENDING,
    wrapper: nearestWrapper(dirname(page), folder),
  }));
}

/** @throws TpgridError naming the first fault. */
export function readExpectation(path: string): Expectation {
  const content = readJsonFile(path);
  const { data, error } = expectation.safeParse(Array.isArray(content) ? { records: content } : content);
  if (data) return data;
  const [issue] = error.issues;
  const fault =
    issue?.code === "unrecognized_keys"
      ? `has the unknown key ${JSON.stringify(issue.keys[0])}`
      : `has no valid ${issue?.path.join(".") || "records"}`;
  throw new TpgridError("bad-file", `${path} ${fault}. It takes ${Object.keys(expectation.shape).join(", ")}.`);
}

function nearestWrapper(folder: string, top: string): string | undefined {
  const path = join(folder, WRAPPER_FILE);
  if (existsSync(path)) return path;
  return relative(top, folder) === "" ? undefined : nearestWrapper(dirname(folder), top);
}
