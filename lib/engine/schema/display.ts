import type { TableRules } from "./types.ts";

const LEADING = ["title", "url", "price"];

/** The names of the columns as a person is shown them: title, link and price first, unless the user chose the order. */
export function displayOrder({ columns, fields, closed }: TableRules): string[] {
  const places = columns.flatMap(({ fields: [id], from }) =>
    from || !id ? [] : fields.findIndex((field) => field.id === id),
  );
  const isChosen = closed || places.some((place, n) => place < (places[n - 1] ?? 0));
  const first = (isChosen ? [] : LEADING).flatMap(
    (leading) =>
      columns.find(({ name }) => name === leading) ?? columns.find(({ meaning }) => meaning === leading) ?? [],
  );
  return [...new Set([...first, ...columns])].map(({ name }) => name);
}
