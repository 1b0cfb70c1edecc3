import type { VNode } from "preact";
import type { Row } from "../../api/types.ts";
import { useAction } from "../api/hooks.ts";
import { Dialog, Field, Form } from "../ui/forms.tsx";
import type { TableColumn } from "../ui/record-table.tsx";
import { Failure } from "../ui/states.tsx";
import { bothOf, type Edit, exclusionsOf } from "./edits.ts";

interface Props {
  /** The row that was clicked, if one was. */
  row?: Row;
  columns: TableColumn[];
  records: Row[];
  where?: string;
  edit: Edit;
  close(): void;
}

/** Rows are left out by a rule, so that their like stay out of later pages too. */
export function RowsDialog({ row, columns, records, where, edit, close }: Props): VNode {
  const keep = (condition: string, done: string): Promise<unknown> => edit({ where: condition }, done).then(close);
  const { run, busy, error } = useAction(keep);
  return (
    <Dialog title="Leave rows out" close={close}>
      {row && (
        <div class="items exclusions">
          {exclusionsOf(row, columns, records).map(({ rows, keep: condition, count }) => (
            <button
              key={condition}
              type="button"
              disabled={busy}
              onClick={() => run(bothOf(where, condition), `Left out the rows ${rows}`)}
            >
              <span class="clip">Rows {rows}</span>
              <small>{count}</small>
            </button>
          ))}
        </div>
      )}
      <Failure error={error} />
      <Form action="Apply" submit={({ where: typed = "" }) => keep(typed, "Changed which rows are kept")}>
        <Field
          label={row ? "Or keep only the rows where" : "Keep only the rows where"}
          name="where"
          value={where}
          placeholder='price < 100 and brand != "Acme"'
          hint="Also exists(column), empty(column), and ~= for a pattern. Leave it empty to keep every row."
        />
      </Form>
    </Dialog>
  );
}
