export { furtherOf } from "./further.ts";
export { nextInLinkHeader } from "./link-header.ts";
export { findNextLink } from "./next-link.ts";
export type { Further, Trail } from "./types.ts";
