// The engine's work for a site's wrappers; see ../tasks.ts.
import type { ParsedPage } from "../../engine/dom/index.ts";
import { growBaseline, type VerifiedExtraction, verify, verifyAndExtract } from "../../engine/drift/index.ts";
import { carryRules, type LearnOptions, learn, type Wrapper } from "../../engine/records/index.ts";

/** A page's verdict and records, and the wrapper's baseline with that page in it. */
export function verifyAndGrow(
  wrapper: Wrapper,
  page: ParsedPage,
): VerifiedExtraction & { baseline: Wrapper["fingerprint"] } {
  return { ...verifyAndExtract(wrapper, page), baseline: growBaseline(wrapper, page).fingerprint };
}

export function fits(wrapper: Wrapper, page: ParsedPage): boolean {
  return ["unchanged", "cosmetic"].includes(verify(wrapper, page).status);
}

export interface Succession {
  /** The wrapper whose columns and rules the new one takes over. */
  predecessor: Wrapper;
  /** Set where another list may have been chosen. The rules then pass on only if the new list fills every column. */
  mayBeOtherList?: boolean;
}

export function learnSuccessor(page: ParsedPage, options: LearnOptions, succession?: Succession): Wrapper {
  const learned = learn(page, options);
  if (!succession) return learned;
  const { predecessor, mayBeOtherList } = succession;
  const carried = carryRules(predecessor, learned, page);
  const losesColumn = predecessor.columns.some(
    ({ fields }, n) => fields.length > 0 && !carried.columns[n]?.fields.length,
  );
  return mayBeOtherList && losesColumn ? learned : carried;
}
