export { type Assignment, assign } from "./assign.ts";
export { type Match, matchColumns, scoreFields, type Wanted } from "./match.ts";
