import type { ParsedPage } from "../../engine/dom/index.ts";
import { type Verdict, verifyAndExtract } from "../../engine/drift/index.ts";
import type { Extraction, ExtractOptions, Wrapper } from "../../engine/records/index.ts";

export interface ExtractTask {
  kind: "extract";
  wrapper: Wrapper;
  options: ExtractOptions;
}

export type Extracted = Extraction<object> & Pick<Verdict, "status" | "reasons" | "gone">;

export function extractPage({ wrapper, options }: ExtractTask, page: ParsedPage): Extracted {
  const { verdict, extraction } = verifyAndExtract(wrapper, page, options);
  // The page's own warnings are reported as it is opened.
  const warnings = [
    ...verdict.notices.filter((notice) => !page.warnings?.includes(notice)),
    ...(extraction.warnings ?? []),
  ];
  const { status, reasons, gone } = verdict;
  return { ...extraction, ...(warnings.length > 0 && { warnings }), status, reasons, gone };
}
