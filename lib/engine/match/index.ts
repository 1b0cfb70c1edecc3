export { type Assignment, assign } from "./assign.ts";
export type { Wanted } from "./features.ts";
export { type Match, matchColumns, scoreFields } from "./match.ts";
export { nameColumns } from "./names.ts";
