import { findIn, linkOf } from "../../dom/content.ts";
import { closest } from "../../dom/query.ts";
import { groupBy, mean, mode, share, sum, variety } from "../../model/statistics.ts";
import type { Cell } from "../../schema/types.ts";
import { spread } from "../../values/cells.ts";
import { elementsOf, type Span } from "../apply/spans.ts";
import { type Candidate, fillOf } from "../induce/candidate.ts";
import { isHeadedTable, type RecordBlock } from "./blocks.ts";
import { textMass } from "./outline.ts";

export const ADDRESS_MASS = { link: 2, image: 4 } as const;
export const GROUP = 0.3;

/** A table with headers is plainly data, however few its columns. */
const HEADED_TABLE = 0.82;
const OUT_OF_STEP = 0.92;

/** What a field adds to an average record. A list counts by its first item: one that matters more is the collection. */
export function fieldMass(field: Candidate): number {
  const { source, cells, values } = field;
  const mass = mean(cells, (cell) => {
    if (!cell) return 0;
    return source === "text"
      ? textMass((typeof cell.value === "string" ? cell.value : (cell.value[0] ?? "")).length)
      : ADDRESS_MASS[source];
  });
  return mass * (0.4 + 0.6 * Math.sqrt(variety(values)));
}

export function isNavigation({ source, cells, values }: Candidate): boolean {
  if (source !== "text") return source === "link" || values.length < 0.3 * cells.length;
  const isLinked = ({ element }: Cell): boolean =>
    element !== undefined &&
    (closest(element, ({ tag }) => tag === "a") ?? findIn(element.children, linkOf)) !== undefined;
  return (
    values.length < 0.3 * cells.length ||
    (share(cells, (cell) => !cell || isLinked(cell)) > 0.7 &&
      mean(values, ({ length }) => length) < 32 &&
      share(values, (value) => /\d/.test(value)) < 0.5)
  );
}

/** Rises steeply to three fields and a half, then slowly, so that a whole record beats its parts. */
export function richness(fields: number, block: RecordBlock): number {
  return Math.max(
    isHeadedTable(block) ? HEADED_TABLE : 0.12,
    Math.min(0.12 + 0.28 * (fields - 1), 0.82 + 0.04 * (fields - 3.5), 1),
  );
}

/** Records that span siblings have the same ones each time. The sections of an article do not. */
export function evenness({ spans, breaks, startsLate }: RecordBlock): number {
  const makeOf = (span: Span): string =>
    elementsOf(span)
      .map(({ tag }) => tag)
      .filter((tag, n, tags) => tag !== tags[n - 1])
      .join();
  if (breaks || spans.every(({ length }) => length === 1)) return 1;
  return (startsLate ? OUT_OF_STEP : 1) * (0.2 + 0.8 * mode(spread(spans, 24).map(makeOf)).share);
}

/** Whether most of what the records say is in lists whose items have several texts each. */
export function holdsRecords(fields: Candidate[]): boolean {
  const texts = fields.filter(({ source }) => source === "text");
  const length = ({ values }: Candidate): number => sum(values, (value) => value.length);
  const lists = groupBy(
    texts.filter((field) => field.list && fillOf(field) > 0.5),
    ({ trail }) => trail.find(({ repeats }) => repeats),
  );
  return [...lists.values()].some((list) => {
    const items = mean(list[0]?.cells ?? [], (cell) => cell?.value.length ?? 0);
    return (
      list.length > 1 &&
      items >= 2 &&
      list.every(({ values }) => variety(values) > 0.5) &&
      sum(list, length) > 0.7 * sum(texts, length)
    );
  });
}

export function unity({ isGroups }: RecordBlock): number {
  return isGroups ? GROUP : 1;
}

export function repetition(records: number): number {
  return Math.max(0.15, (records - 1) / (records + 1));
}
