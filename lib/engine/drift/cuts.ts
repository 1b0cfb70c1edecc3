// Learning may cut up an element that the old wrapper read whole. A repair must not shorten a column's values so.
import { sharedTokens, tokensOf } from "../dom/class-tokens.ts";
import { closest, contains } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";
import type { RecordReading } from "../schema/types.ts";
import type { Examination } from "./examine.ts";
import { type FieldView, joined, type ShownField } from "./fields.ts";
import { importanceOf } from "./importance.ts";
import { type Pins, SURE, valueOdds } from "./matching.ts";
import type { Successor } from "./successors.ts";

/** Where a text's old element is still there, gives its column all of it, but for what is surely another column's. */
export function withOldCuts(examination: Examination, successor: Successor, pins: Pins): Successor["matches"] {
  const { shown, reading, twins } = successor;
  const matches = new Map(successor.matches);
  const isFree = ({ field: { id, source, type, list }, profile }: ShownField): boolean =>
    source === "text" &&
    type !== "money" &&
    !list &&
    profile.samples.length > 1 &&
    ![...pins.values()].includes(id) &&
    ![...matches.values()].some(
      ({ next, margin }) => next.parts.includes(id) && (margin >= SURE || next.parts.length > 1),
    );
  for (const [old, match] of successor.matches) {
    const { next, margin } = match;
    if (
      margin < SURE ||
      next.field.list ||
      next.parts.length > 1 ||
      pins.has(old.field.id) ||
      !mayGrow(old, examination)
    )
      continue;
    const boxes = reading.records.map((record) => boxOf(old, record, next.field.id));
    const isInside = ({ field: { id } }: ShownField): boolean =>
      reading.records.every(({ cells }, n) => {
        const [box, element] = [boxes[n], cells[id]?.element];
        return !cells[id] || (box && element && contains(box, element));
      });
    const parts = shown.filter((view) => view === next || (isFree(view) && isInside(view)));
    if (parts.length < 2) continue;
    const whole = { ...parts.reduce((a, b) => joined(a, b)), field: next.field };
    if (valueOdds(old, whole, twins) < -SURE) continue;
    for (const [other, its] of matches) if (parts.includes(its.next)) matches.delete(other);
    matches.set(old, { ...match, next: whole });
  }
  return matches;
}

/** What is new inside a title is a badge. So is whatever has spoilt the values that the old wrapper reads. */
function mayGrow({ field }: FieldView, { inspection, importance, columns }: Examination): boolean {
  const isSpoilt = [...importance.keys()].some(
    ({ fields }, n) => fields.includes(field.id) && columns[n]?.health !== "ok",
  );
  return (
    field.type === "text" &&
    importanceOf(field.id, importance) !== "essential" &&
    !(isSpoilt && inspection.reading.records.length > 0)
  );
}

/** The element around a cell that has an old field's tag and most of its classes. */
function boxOf(old: FieldView, { elements: [top], cells }: RecordReading, id: string): Element | undefined {
  const { tag, tokens = [] } = old.markup() ?? {};
  const isOld = (element: Element): boolean =>
    element.depth > (top?.depth ?? 0) &&
    element.tag === tag &&
    2 * sharedTokens(tokens, tokensOf(element)) > tokens.length;
  return closest(cells[id]?.element ?? null, isOld);
}
