export { assign } from "./assign.ts";
export { matchColumns, scoreFields } from "./match.ts";
export { nameColumns } from "./names.ts";
export type { Wanted } from "./wanted.ts";
