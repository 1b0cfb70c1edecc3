// The library. Every name here is a promise: it keeps working in every later release.
export {
  type Analysis,
  type AnalyzeOptions,
  type Article,
  type ArticleComment,
  analyze,
  type Sentiment,
} from "./engine/article/index.ts";
export type {
  Category,
  CategoryEvidence,
  CategoryLabel,
  CategoryOptions,
  CategoryStage,
  CategoryWords,
} from "./engine/category/index.ts";
export { CATEGORIES } from "./engine/category/index.ts";
export type {
  DateOptions,
  DateOrder,
  DateOrders,
  DateRole,
  DateSource,
  DateTally,
  DateValue,
  FoundDate,
  PageDates,
  ReadDateOptions,
  Readings,
} from "./engine/dates/index.ts";
export { majorityOrders, reviseDate, tallyVotes } from "./engine/dates/index.ts";
export { type Page, type PageInput, type PageRequest, type ParsedPage, parsePage } from "./engine/dom/index.ts";
export type {
  AreaDiff,
  ColumnHealth,
  ColumnMapping,
  DiffRow,
  GridDiff,
  Repair,
  RepairField,
  RepairOptions,
  Status,
  Verdict,
} from "./engine/drift/index.ts";
export {
  carryRules,
  growBaseline,
  repair,
  type VerifiedExtraction,
  verify,
  verifyAndExtract,
} from "./engine/drift/index.ts";
export * from "./engine/errors.ts";
export {
  type Block,
  type BlockField,
  buildGrid,
  extractByGrid,
  type Grid,
  type GridExplanation,
  type GridRow,
  type Pair,
  type RunnerUp,
  type TagSet,
} from "./engine/grid/index.ts";
export { LIMITS } from "./engine/limits.ts";
export type { Further, Trail } from "./engine/pagination/index.ts";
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
  findFurther,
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
export type { ColumnType, Locale, TypedValue } from "./engine/values/index.ts";
export { BadXtmError, type DublinCore, fromXtm, toXtm, type XtmOptions } from "./engine/xtm/index.ts";
