export { firstOf, isAddress, isPlaceholder, itemsOf, spread } from "./cells.ts";
export { inferType, valueContext } from "./column.ts";
export { withoutTracking } from "./links.ts";
export { currencyProblem, localeProblem, statedContext } from "./locale.ts";
export { provenNotation, readNumber, typeColumn } from "./typed.ts";
export type {
  CellValue,
  ColumnType,
  Locale,
  Money,
  Notation,
  TypedColumn,
  TypedValue,
  ValueContext,
} from "./types.ts";
