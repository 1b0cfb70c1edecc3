import type { ParsedPage } from "../../engine/dom/index.ts";
import { type Verdict, verifyAndExtract } from "../../engine/drift/index.ts";
import type { Extraction, ExtractOptions, Wrapper } from "../../engine/records/index.ts";

export interface ExtractTask {
  kind: "extract";
  wrapper: Wrapper;
  options: ExtractOptions;
}

export type Extracted = Extraction<object> & Pick<Verdict, "status" | "reasons">;

export function extractPage({ wrapper, options }: ExtractTask, page: ParsedPage): Extracted {
  const { verdict, extraction } = verifyAndExtract(wrapper, page, options);
  return { ...extraction, status: verdict.status, reasons: verdict.reasons };
}
