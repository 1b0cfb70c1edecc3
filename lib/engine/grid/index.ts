export { extractByGrid } from "./extract.ts";
export { buildGrid } from "./grid.ts";
export type { Block, BlockField, Grid, GridExplanation, GridRow, Pair, RunnerUp, TagSet } from "./types.ts";
