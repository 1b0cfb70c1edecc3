import { sum } from "../model/statistics.ts";
import { compileCondition } from "../schema/condition.ts";
import { cut } from "../schema/pattern.ts";
import { columnsOf } from "../schema/rules.ts";
import type { Column, Wrapper } from "../schema/types.ts";
import { type FieldView, fillOf } from "./fields.ts";

/**
 * An `essential` column holds the page whatever its trouble. A `wanted` one does while the page still shows its
 * values, since a repair can then bring them back. A `minor` one never does.
 */
export type Importance = "essential" | "wanted" | "minor";

/** With the share of the records that must have it. A salary that many offers lack may well be missing from a whole page. */
const ESSENTIAL = new Map(Object.entries({ title: 0.5, url: 0.5, price: 0.5, salary: 0.8, date: 0.8 }));
const DECORATIVE = /^(?:rating|reviews|badge|tags|discount|old_price|shipping|likes|comments|views)(?:_\d+)?$/;

/** The shown columns and the hidden ones, in that order. */
export function weighColumns(wrapper: Wrapper, known: readonly FieldView[]): Map<Column, Importance> {
  const columns = columnsOf(wrapper);
  const relied = new Set([...(wrapper.key ?? []), ...(wrapper.where ? compileCondition(wrapper.where).names : [])]);
  const hasRequired = columns.some(({ required }) => required);
  const viewOf = (column: Column): FieldView | undefined => known.find(({ field }) => field.id === column.fields[0]);
  const meaningOf = (column: Column): string =>
    column.meaning ?? (wrapper.closed || column.pattern ? column.name : (viewOf(column)?.field.name ?? column.name));

  const fills = new Map(columns.map((column) => [column, fillOfColumn(column, known)]));
  const steady = columns.filter((column) => (fills.get(column) ?? 0) > 0.5);
  const essential = steady.filter((column) => (fills.get(column) ?? 0) > (ESSENTIAL.get(meaningOf(column)) ?? 1));
  // Where no column is known as the title, link, price or date, the first that could be stands for it.
  for (const type of ["text", "link", "money", "date"]) {
    if (essential.some((column) => column.type === type)) continue;
    const first = known.find(
      (view) => view.field.type === type && couldLead(view) && steady.some((column) => viewOf(column) === view),
    );
    essential.push(...steady.filter((column) => viewOf(column) === first && !DECORATIVE.test(meaningOf(column))));
  }

  const weigh = (column: Column): Importance => {
    if (column.required || relied.has(column.name)) return "essential";
    if (hasRequired || !steady.includes(column)) return "minor";
    if (essential.includes(column)) return "essential";
    if (wrapper.closed) return "wanted";
    const view = viewOf(column);
    const isData = view?.field.source === "text" && view.profile.samples.length > 1;
    return isData && !DECORATIVE.test(meaningOf(column)) ? "wanted" : "minor";
  };
  return new Map(columns.map((column) => [column, weigh(column)]));
}

/** That of the weightiest column that a field fills. A field that fills none is minor. */
export function importanceOf(field: string, importance: ReadonlyMap<Column, Importance>): Importance {
  const weights = [...importance].flatMap(([{ fields }, weight]) => (fields.includes(field) ? weight : []));
  return (["essential", "wanted"] as const).find((weight) => weights.includes(weight)) ?? "minor";
}

/** A column may take its values from several fields, each in only some records, or be a part that only some values have. */
function fillOfColumn({ fields, part, pattern }: Column, known: readonly FieldView[]): number {
  const views = known.filter(({ field }) => fields.includes(field.id));
  const fill = sum(views, ({ profile }) => (profile.records === 0 ? 1 : fillOf(profile)));
  const samples = views.flatMap(({ profile }) => profile.samples).filter((sample) => !sample.endsWith("…"));
  const isPatchy = part && pattern && samples.some((sample) => cut(pattern, sample, 1).length === 0);
  return Math.min(fill, isPatchy ? 0.75 : 1);
}

function couldLead({ field, profile, partner }: FieldView): boolean {
  if (profile.records === 0) return true;
  // A counter such as "1 / 23" is no title.
  if (field.type === "text" && !profile.samples.some((sample) => /\p{L}/u.test(sample)) && !partner) return false;
  return (
    !field.heading &&
    fillOf(profile) > 0.9 &&
    (profile.distinct > 0.5 || field.type === "money" || field.type === "date")
  );
}
