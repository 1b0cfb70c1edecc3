export { assign } from "./assign.ts";
export { matchByName } from "./by-name.ts";
export { matchColumns, scoreFields } from "./match.ts";
export { nameColumns } from "./names.ts";
export { amountOf } from "./pairs.ts";
export type { Wanted } from "./wanted.ts";
