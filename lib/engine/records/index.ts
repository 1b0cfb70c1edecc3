export { editWrapper } from "../schema/edit.ts";
export type {
  Collection,
  Column,
  ColumnSelector,
  Extraction,
  ExtractOptions,
  Field,
  LearnOptions,
  RecordLocation,
  Row,
  Selectors,
  TypedRow,
  Wrapper,
  WrapperEdits,
} from "../schema/types.ts";
export { readWrapper } from "../schema/validate.ts";
export { explainGrid } from "./explain.ts";
export { extract, locate } from "./extract.ts";
export { findCollections, learn } from "./learn.ts";
export { toSelectors } from "./selectors.ts";
