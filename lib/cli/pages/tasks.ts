import type { ParsedPage } from "../../engine/dom/index.ts";
import type { AnalyzeTask } from "./analyze-task.ts";
import type { ExtractTask } from "./extract-task.ts";
import { describeFailure, openSource, type Source } from "./source.ts";

/** What to do with each page, as plain data that another thread can take. */
export type Task = ExtractTask | AnalyzeTask;

/** What came of one page. */
export type Outcome<Result> =
  { name: string; result: Result; warnings?: readonly string[] } | { name: string; failure: string };

export type Perform<T extends Task, Result> = (task: T, page: ParsedPage, name: string) => Result;

/** One bad page must not lose the others. */
export function attempt<Result>(source: Source, work: (page: ParsedPage, name: string) => Result): Outcome<Result> {
  const { name } = source;
  try {
    const page = openSource(source);
    return { name, result: work(page, name), warnings: page.warnings };
  } catch (error) {
    return { name, failure: describeFailure(name, error) };
  }
}
