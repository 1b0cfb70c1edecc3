import type { VNode } from "preact";
import type { Repair } from "../../api/types.ts";
import { Badge, Rows } from "../ui/parts.tsx";

/** From an old column to a new field's id, or to null for "it is gone". */
export type Corrections = Record<string, string | null>;

interface Props {
  repair: Repair;
  corrections: Corrections;
  correct(corrections: Corrections): void;
}

const OPTION_LENGTH = 36;

export function MappingTable({ repair, corrections, correct }: Props): VNode {
  const choose = (column: string, field: string): void => {
    // A field fills one column, so an earlier correction that took it gives it up.
    const others = Object.entries(corrections).filter(([, taken]) => !field || taken !== field);
    correct({ ...Object.fromEntries(others), [column]: field || null });
  };
  const fieldChoice = ({ column, field }: Repair["mapping"][number]): VNode => (
    <select
      aria-label={`Field for ${column}`}
      value={(column in corrections ? corrections[column] : field?.id) ?? ""}
      onChange={(event) => choose(column, event.currentTarget.value)}
    >
      <option value="">(none: the column is gone)</option>
      {repair.fields.map(({ id, type, samples }) => (
        <option key={id} value={id}>
          {type}: {samples[0]?.slice(0, OPTION_LENGTH)}
        </option>
      ))}
    </select>
  );
  return (
    <>
      <Rows
        items={repair.mapping}
        columns={{
          Column: ({ column }) => <strong>{column}</strong>,
          "Values before": ({ samples }) => <Samples values={samples} />,
          "Now comes from": fieldChoice,
          "Values now": ({ field }) => <Samples values={field?.samples ?? []} />,
          Evidence: ({ field, sure, evidence }) => (
            <>
              <Badge state={!field ? "lost" : sure ? "sure" : "unsure"} />
              <small>{evidence.join(", ")}</small>
            </>
          ),
        }}
      />
      {repair.added.length > 0 && <p class="muted">New columns: {repair.added.join(", ")}.</p>}
    </>
  );
}

function Samples({ values }: { values: string[] }): VNode {
  return (
    <div class="samples">
      {values.slice(0, 2).map((value, at) => (
        <div key={at} class="clip" title={value}>
          {value}
        </div>
      ))}
    </div>
  );
}
