import type { VNode } from "preact";
import type { GridDiff } from "../../api/types.ts";
import { counted } from "../ui/words.ts";

export function GridDifference({ diff }: { diff: GridDiff }): VNode {
  return (
    <div class="pair">
      <Area title="Inside the records" area={diff.data} />
      <Area title="Elsewhere on the page" area={diff.elsewhere} />
    </div>
  );
}

function Area({ title, area: { shared, removed, added } }: { title: string; area: GridDiff["data"] }): VNode {
  const rows = [...removed.map((row) => ({ ...row, sign: "−" })), ...added.map((row) => ({ ...row, sign: "+" }))];
  return (
    <section class="card pane">
      <header>
        <strong>{title}</strong>
        <span class="muted hint">{counted(shared, "row")} unchanged</span>
      </header>
      <ul class="diff">
        {rows.length === 0 && <li class="muted">No difference</li>}
        {rows.map(({ sign, tagSet, count, sample }) => (
          <li key={sign + tagSet} class={sign === "+" ? "good" : "bad"}>
            <code class="clip" title={tagSet}>
              {sign} {tagSet}
            </code>
            <span class="clip">{sample}</span>
            <span class="muted">×{count}</span>
          </li>
        ))}
      </ul>
    </section>
  );
}
