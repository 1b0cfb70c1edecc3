export type { Row } from "./types.ts";
