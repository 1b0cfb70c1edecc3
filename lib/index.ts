// The library. Every name here is a promise: it keeps working in every later release.
export * from "./engine/article/index.ts";
export type * from "./engine/category/types.ts";
export { CATEGORIES } from "./engine/category/types.ts";
export { majorityOrders, reviseDate, tallyVotes } from "./engine/dates/index.ts";
export type * from "./engine/dates/types.ts";
export { type Page, type PageInput, type ParsedPage, parsePage } from "./engine/dom/page.ts";
export {
  carryRules,
  growBaseline,
  repair,
  type VerifiedExtraction,
  verify,
  verifyAndExtract,
} from "./engine/drift/index.ts";
export type * from "./engine/drift/types.ts";
export * from "./engine/errors.ts";
export * from "./engine/grid/index.ts";
export { LIMITS } from "./engine/limits.ts";
export {
  type Collection,
  type Column,
  type ColumnRule,
  type ColumnSelector,
  displayOrder,
  type Extraction,
  type ExtractOptions,
  editWrapper,
  explainGrid,
  extract,
  type Field,
  findCollections,
  type LearnedWrapper,
  type LearnOptions,
  learn,
  locate,
  type RecordLocation,
  type Row,
  readSchema,
  readWrapper,
  type Schema,
  type Selectors,
  type TableSchema,
  type TypedRow,
  toSelectors,
  type Wrapper,
  type WrapperEdits,
} from "./engine/records/index.ts";
export type { ColumnType, TypedValue } from "./engine/values/index.ts";
export { BadXtmError, type DublinCore, fromXtm, toXtm, type XtmOptions } from "./engine/xtm/index.ts";
