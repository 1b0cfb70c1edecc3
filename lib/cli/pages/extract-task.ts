import { type Verdict, verifyAndExtract } from "../../engine/drift/index.ts";
import type { Extraction, ExtractOptions, Wrapper } from "../../engine/records/index.ts";
import { openSource, type Source } from "./source.ts";

export interface ExtractTask {
  kind: "extract";
  wrapper: Wrapper;
  options: ExtractOptions;
}

export type Extracted = Extraction<object> & Pick<Verdict, "status" | "reasons">;

export function extractPage({ wrapper, options }: ExtractTask, source: Source): Extracted {
  const { verdict, extraction } = verifyAndExtract(wrapper, openSource(source), options);
  return { ...extraction, status: verdict.status, reasons: verdict.reasons };
}
