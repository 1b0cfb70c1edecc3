export { furtherOf } from "./further.ts";
export { nextInLinkHeader } from "./link-header.ts";
export type { Further, ListPlace, Trail } from "./types.ts";
