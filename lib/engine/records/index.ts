export { editWrapper } from "../schema/edit.ts";
export type {
  Collection,
  Column,
  ColumnRule,
  ColumnSelector,
  Extraction,
  ExtractOptions,
  Field,
  LearnedWrapper,
  LearnOptions,
  RecordLocation,
  Row,
  Schema,
  Selectors,
  TypedRow,
  Wrapper,
  WrapperEdits,
} from "../schema/types.ts";
export { readSchema, readWrapper } from "../schema/validate.ts";
export { explainGrid } from "./explain.ts";
export { extract, locate } from "./extract.ts";
export { findCollections, learn } from "./learn.ts";
export { toSelectors } from "./selectors.ts";
