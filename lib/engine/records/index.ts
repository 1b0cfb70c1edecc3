export { displayOrder } from "../schema/display.ts";
export { isSchemaName } from "../schema/ready-made.ts";
export type {
  Collection,
  Column,
  ColumnRule,
  ColumnSelector,
  Extraction,
  ExtractOptions,
  Field,
  LearnOptions,
  RecordLocation,
  Row,
  Schema,
  Selectors,
  TableRules,
  TableSchema,
  TypedRow,
  Wrapper,
  WrapperEdits,
} from "../schema/types.ts";
export { readSchema, readWrapper } from "../schema/validate.ts";
export { explainGrid } from "./explain.ts";
export { extract, locate } from "./extract.ts";
export { findFurther } from "./further.ts";
export { isItemWrapper } from "./item/read.ts";
export { findCollections, learn, learnAndExtract } from "./learn.ts";
export { learnListAt } from "./list-at.ts";
export { editWrapper } from "./rules/edit.ts";
export { addColumnAt } from "./rules/point.ts";
export { toSelectors } from "./selectors.ts";
