export { findEmbeddedCollections, isEmptyList, readEmbedded } from "./collections.ts";
export { type EmbeddedLocator, isEmbeddedLocator } from "./locator.ts";
export type { EmbeddedCollection } from "./types.ts";
