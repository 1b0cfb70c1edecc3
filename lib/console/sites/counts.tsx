import type { VNode } from "preact";
import type { Site } from "../../api/types.ts";

const BAR = { step: 5, width: 3.5, height: 20 };

/** The record count, with a bar for each of the latest good runs. */
export function Counts({ status }: Pick<Site, "status">): VNode {
  const { records, moreRecords, recordCounts: counts } = status;
  if (records === undefined) return <span class="muted">–</span>;
  const total = records.toLocaleString("en") + (moreRecords ? "+" : "");
  if (counts.length === 0) return <span class="counts">{total}</span>;
  const most = Math.max(1, ...counts);
  return (
    <span class="counts">
      {total}
      <svg width={counts.length * BAR.step} height={BAR.height} role="img">
        <title>Records in the latest runs: {counts.join(", ")}</title>
        {counts.map((count, at) => {
          const height = Math.max(1, (count / most) * BAR.height);
          return <rect key={at} x={at * BAR.step} y={BAR.height - height} width={BAR.width} height={height} rx={1} />;
        })}
      </svg>
    </span>
  );
}
