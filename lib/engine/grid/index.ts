export { extractByGrid } from "./extract.ts";
export { buildGrid } from "./grid.ts";
export { readPairs } from "./pairs.ts";
export type { Block, BlockField, Grid, GridExplanation, GridRow, Pair, RunnerUp, TagSet } from "./types.ts";
