export { languageOrder, majorityOrders, reviseDate, tallyVotes } from "./ambiguity.ts";
export { findDates } from "./find.ts";
export { readDate, withPlainDigits } from "./read.ts";
export type * from "./types.ts";
export { DATE_SOURCES } from "./types.ts";
