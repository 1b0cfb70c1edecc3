// What the user can do to a draft's table. Each takes the present step, and gives the next.
import type { Edits, Inspection } from "../../api/types.ts";
import { inspect } from "../api/pages.ts";
import { type Draft, newId, type Step } from "./drafts.ts";

const tables = new WeakMap<Step, Inspection>();

export function stepOf(table: Inspection, facts: Omit<Step, "id" | "order"> & Partial<Step>): Step {
  const step = { order: table.displayOrder, ...facts, id: newId(), wrapper: table.wrapper };
  tables.set(step, table);
  return step;
}

export async function tableOf(draft: Draft, step: Step): Promise<Inspection> {
  const table = tables.get(step) ?? (await inspect(draft, { wrapper: step.wrapper, typed: step.typed }));
  tables.set(step, table);
  return table;
}

export async function choose(draft: Draft, { typed }: Step, choice: Step["choice"], done: string): Promise<Step> {
  const table = await inspect(draft, { ...choice, typed });
  if (!table.wrapper) throw new Error(table.notice);
  return stepOf(table, { choice, rank: choice.within ? undefined : table.chosen, typed, done });
}

export async function edit(draft: Draft, step: Step, edits: Edits, done: string): Promise<Step> {
  // A new type shows only in typed values.
  const typed = step.typed || edits.add?.some(({ type }) => type !== undefined);
  const table = await inspect(draft, { wrapper: step.wrapper, edits: [{ order: step.order }, edits], typed });
  // What was said of a column follows its name, and goes with it.
  const now = (name: string): string[] => table.columns.filter((each) => each === (edits.rename?.[name] ?? name));
  const [column] = step.follow ? now(step.follow.column) : [];
  const follow = step.follow && column !== undefined ? { ...step.follow, column } : undefined;
  return stepOf(table, { ...step, order: table.columns, follow, download: step.download?.flatMap(now), typed, done });
}

/** A change that leaves the list's own table as it is. */
export async function note(
  draft: Draft,
  step: Step,
  changes: Pick<Step, "follow" | "download" | "done">,
): Promise<Step> {
  return stepOf(await tableOf(draft, step), { ...step, ...changes });
}

export async function showTyped(draft: Draft, step: Step, typed: boolean): Promise<Step> {
  const table = await inspect(draft, { wrapper: step.wrapper, typed });
  return stepOf(table, { ...step, typed, done: typed ? "Parsed the values" : "Showed the values as written" });
}

/** A click on the page. `column` is the one that it came to, and there is no step if the table had that already. */
export async function point(draft: Draft, step: Step, element: number): Promise<{ next?: Step; column?: string }> {
  const { wrapper, order, typed, choice } = step;
  const { schema } = choice;
  const table = await inspect(draft, { wrapper, edits: [{ order }], point: element, schema, typed });
  const { pointed } = table;
  if (!pointed || "within" in pointed)
    return { next: stepOf(table, { choice: { ...pointed, schema }, typed, done: "Took the list that you clicked" }) };
  const { column, isNew } = pointed;
  const done = `Added the column ${column}`;
  return { column, next: isNew ? stepOf(table, { ...step, order: table.columns, done }) : undefined };
}
