// The engine's work for a site's wrappers; see ../tasks.ts.
import type { ParsedPage } from "../../engine/dom/index.ts";
import { carryRules, type VerifiedExtraction, verify, verifyAndRead } from "../../engine/drift/index.ts";
import { extract, type LearnOptions, learn, type Row, type Wrapper } from "../../engine/records/index.ts";
import type { Locale } from "../../engine/values/index.ts";
import { type ParsedExtraction, withParsed } from "../typed/tables.ts";

export interface VerifiedPage extends VerifiedExtraction {
  extraction: ParsedExtraction;
  /** Where the wrapper has a condition, the page's records without it. */
  unfiltered?: Row[];
  /** If asked for, the wrapper's baseline with this page in it. */
  baseline?: Wrapper["fingerprint"];
}

export function verifyPage(wrapper: Wrapper, page: ParsedPage, grows: boolean, locale: Locale = {}): VerifiedPage {
  const { where, ...unconditional } = wrapper;
  const { extraction, typed, ...verified } = verifyAndRead(wrapper, page, { ...locale, grows });
  return {
    ...verified,
    extraction: { ...withParsed(wrapper, extraction, typed), locale },
    unfiltered: where ? extract(unconditional, page).records : undefined,
  };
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

export function learnSuccessor(pages: ParsedPage[], options: LearnOptions, succession?: Succession): Wrapper {
  const [page] = pages;
  const learned = learn(pages, options);
  if (!succession || !page) return learned;
  const { predecessor, mayBeOtherList } = succession;
  const carried = carryRules(predecessor, learned, page);
  const losesColumn = predecessor.columns.some(
    ({ fields }, n) => fields.length > 0 && !carried.columns[n]?.fields.length,
  );
  return mayBeOtherList && losesColumn ? learned : carried;
}
