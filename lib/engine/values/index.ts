export { isAddress, itemsOf, spread } from "./cells.ts";
export { inferType, valueContext } from "./column.ts";
export { withoutTracking } from "./links.ts";
export { provenNotation, readNumber, typeColumn } from "./typed.ts";
export type {
  ColumnType,
  Money,
  Notation,
  TypedColumn,
  TypedValue,
  ValueContext,
} from "./types.ts";
