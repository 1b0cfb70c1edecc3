export { compileCondition } from "./condition.ts";
export type { Row } from "./types.ts";
