// Pages that are data through and through: JSON answers and feeds.
export { type AnswerField, chooseFields, nameOfKey } from "./fields.ts";
export { type Leaf, leavesOf } from "./leaves.ts";
export { findLists, isKeyed } from "./lists.ts";
export { readPath, recordsAt, valuesAt, writePath } from "./paths.ts";
