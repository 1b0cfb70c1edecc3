export { inferType, typeColumn, valueContext } from "./column.ts";
export type {
  CellValue,
  ColumnType,
  Money,
  Notation,
  TypedValue,
  ValueContext,
  ValueProfile,
  ValueSource,
} from "./types.ts";
