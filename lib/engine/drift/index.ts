export { formatGridDiff } from "../schema/baseline/grid.ts";
export { repair } from "./repair.ts";
export type * from "./types.ts";
export { type VerifiedExtraction, verify, verifyAndExtract } from "./verify.ts";
