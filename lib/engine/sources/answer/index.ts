// Pages that are data through and through: JSON answers and feeds.
export { chooseFields, nameOfKey } from "./fields.ts";
export { leavesOf } from "./leaves.ts";
export { findLists, isKeyed } from "./lists.ts";
export { readPath, recordsAt, valuesAt, writePath } from "./paths.ts";
