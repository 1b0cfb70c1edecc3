import { pageLinks } from "../crawl/links.ts";
import { analyze, summarize } from "../engine/article/index.ts";
import type { ParsedPage } from "../engine/dom/index.ts";
import { adaptToAnswer, repair, verify, verifyAndExtract } from "../engine/drift/index.ts";
import type { Trail } from "../engine/pagination/index.ts";
import { editWrapper, extract, findFurther, learn, type Wrapper, type WrapperEdits } from "../engine/records/index.ts";
import { inspect, sourceOf, styleSheetLinks } from "./inspect/inspect.ts";
import { gzippedXtm, hasList, saysNotFound } from "./pages/tasks.ts";
import { fits, learnSuccessor, verifyPage } from "./wrappers/tasks.ts";

/** What `Engine.run` can do. Each is pure, and takes and gives only what can be copied to another thread. */
export const TASKS = {
  adaptToAnswer,
  analyze,
  editWrapper: (wrapper: Wrapper, edits: WrapperEdits, page: ParsedPage) => editWrapper(wrapper, edits, page),
  extract: (wrapper: Wrapper, page: ParsedPage) => extract(wrapper, page),
  extractWithOptions: extract,
  findFurther: (wrappers: Wrapper[], page: ParsedPage, trail: Trail) => findFurther(wrappers, page, trail),
  fits,
  gzippedXtm,
  hasList,
  inspect,
  learn,
  learnSuccessor,
  pageLinks,
  repair,
  repairWithOthers: (wrapper: Wrapper, page: ParsedPage, others: ParsedPage[]) => repair(wrapper, page, { others }),
  saysNotFound,
  sourceOf,
  styleSheetLinks,
  summarize,
  verify,
  verifyAndExtractWithOptions: verifyAndExtract,
  verifyPage,
};
