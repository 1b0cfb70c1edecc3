export { type Assignment, assign } from "./assign.ts";
export { type Match, matchColumns, scoreFields } from "./match.ts";
export { nameColumns } from "./names.ts";
export type { Wanted } from "./wanted.ts";
