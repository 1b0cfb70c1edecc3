import { pageLinks } from "../crawl/links.ts";
import { analyze } from "../engine/article/index.ts";
import type { ParsedPage } from "../engine/dom/index.ts";
import { repair, verify, verifyAndExtract } from "../engine/drift/index.ts";
import { findNextLink } from "../engine/pagination/index.ts";
import { extract, learn, type Wrapper } from "../engine/records/index.ts";
import { inspect, styleSheetLinks } from "./inspect/inspect.ts";
import { gzippedXtm, hasList, saysNotFound } from "./pages/tasks.ts";

/** What `Engine.run` can do. Each is pure, and takes and gives only what can be copied to another thread. */
export const TASKS = {
  analyze,
  extract: (wrapper: Wrapper, page: ParsedPage) => extract(wrapper, page),
  extractWithOptions: extract,
  findNextLink,
  gzippedXtm,
  hasList,
  inspect,
  learn,
  pageLinks,
  repair,
  saysNotFound,
  styleSheetLinks,
  verify,
  verifyAndExtract: (wrapper: Wrapper, page: ParsedPage) => verifyAndExtract(wrapper, page),
  verifyAndExtractWithOptions: verifyAndExtract,
};
