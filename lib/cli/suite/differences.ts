import { isDeepStrictEqual } from "node:util";
import { counted } from "../views/words.ts";

type Row = Record<string, unknown>;

const SHOWN_DIFFERENCES = 10;
const SHOWN_LENGTH = 100;

/** How the records that were read differ from the expected ones, as lines for a person. None where they are the same. */
export function describeDifferences(expected: readonly Row[], found: readonly Row[]): string[] {
  const [wanted, got] = [expected, found].map((rows) => new Set(rows.flatMap(Object.keys))) as [
    Set<string>,
    Set<string>,
  ];
  const columns =
    expected.length > 0 && found.length > 0
      ? [
          ...[...wanted].filter((name) => !got.has(name)).map((name) => `Column ${show(name)} is missing.`),
          ...[...got].filter((name) => !wanted.has(name)).map((name) => `Column ${show(name)} is not expected.`),
        ]
      : [];
  const shared = [...wanted].filter((name) => got.has(name));
  const lines =
    expected.length === found.length ? changedCells(expected, found, shared) : changedRows(expected, found, shared);
  const more = lines.length - SHOWN_DIFFERENCES;
  return [
    ...columns,
    ...lines.slice(0, SHOWN_DIFFERENCES),
    ...(more > 0 ? [`And ${counted(more, "more difference")}.`] : []),
  ];
}

function changedCells(expected: readonly Row[], found: readonly Row[], columns: readonly string[]): string[] {
  return expected.flatMap((row, n) =>
    columns.flatMap((name) => {
      const [wanted, got] = [row[name] ?? null, found[n]?.[name] ?? null];
      return isDeepStrictEqual(wanted, got)
        ? []
        : `Record ${n + 1}, ${name}: expected ${show(wanted)}, found ${show(got)}.`;
    }),
  );
}

/** One missing record would shift all that follow, so records are compared whole. */
function changedRows(expected: readonly Row[], found: readonly Row[], columns: readonly string[]): string[] {
  const keyOf = (row: Row): string => JSON.stringify(columns.map((name) => row[name] ?? null));
  const only = (rows: readonly Row[], others: readonly Row[], wording: string): string[] => {
    const known = new Set(others.map(keyOf));
    return rows.flatMap((row, n) => (known.has(keyOf(row)) ? [] : `Record ${n + 1} ${wording}: ${show(row)}`));
  };
  return [
    `Expected ${counted(expected.length, "record")}, found ${found.length}.`,
    ...only(expected, found, "is missing"),
    ...only(found, expected, "is not expected"),
  ];
}

function show(value: unknown): string {
  const characters = [...JSON.stringify(value)];
  return characters.length > SHOWN_LENGTH ? `${characters.slice(0, SHOWN_LENGTH).join("")}…` : characters.join("");
}
