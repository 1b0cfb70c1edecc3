export { formatGridDiff } from "../schema/baseline/grid.ts";
export { adaptToAnswer } from "./adapt.ts";
export { carryRules } from "./carry.ts";
export { repair } from "./repair.ts";
export type * from "./types.ts";
export { growBaseline, type VerifiedExtraction, verify, verifyAndExtract, verifyAndRead } from "./verify.ts";
