import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Grid } from "../../api/types.ts";

interface Props {
  grid: Grid;
  /** The pairs to draw. */
  start: number;
  end: number;
  current?: number;
  onPoint(pair: number | undefined): void;
}

const STEP = { x: 9, y: 13 };
const MARGIN = 8;

/** The paper's grid: a row for each tagSet, a column for each pair, and the trail through them. */
export function TrailPicture({ grid, start, end, current, onPoint }: Props): VNode {
  const box = useRef<HTMLDivElement>(null);
  const trail = grid.trail.slice(start, end);
  const rows = [...new Set(trail)];
  const x = (pair: number): number => MARGIN + (pair - start) * STEP.x;
  const y = (row: string): number => MARGIN + rows.indexOf(row) * STEP.y;
  const [width, height] = [x(end) + MARGIN, rows.length * STEP.y + MARGIN];
  const records = (grid.block?.records ?? []).filter(({ first, last }) => last >= start && first < end);
  const isInBlock = (pair: number): boolean => records.some(({ first, last }) => pair >= first && pair <= last);

  useEffect(() => {
    const view = box.current;
    if (!view || current === undefined) return;
    if (x(current) < view.scrollLeft || x(current) > view.scrollLeft + view.clientWidth)
      view.scrollLeft = x(current) - view.clientWidth / 2;
  }, [current, start]);

  return (
    <div class="trail">
      <svg width={44} height={height} aria-hidden="true">
        {rows.map((row) => (
          <text key={row} x={40} y={y(row) + 3.5}>
            {row}
          </text>
        ))}
      </svg>
      <div class="scroll" ref={box}>
        <svg
          width={width}
          height={height}
          role="img"
          aria-label={`The trail from pair ${start} to pair ${end - 1}`}
          onPointerMove={(event) =>
            onPoint(Math.min(end - 1, start + Math.max(0, Math.round((event.offsetX - MARGIN) / STEP.x))))
          }
          onPointerLeave={() => onPoint(undefined)}
        >
          {records.map(({ first, last }) => (
            <rect
              key={first}
              class="record"
              x={x(first) - STEP.x / 2 + 1}
              width={(last - first + 1) * STEP.x - 2}
              height={height}
              rx={3}
            />
          ))}
          <polyline points={trail.map((row, at) => `${x(start + at)},${y(row)}`).join(" ")} />
          {trail.map((row, at) => {
            const pair = start + at;
            return (
              <circle
                key={pair}
                class={pair === current ? "marked" : isInBlock(pair) ? "inside" : ""}
                cx={x(pair)}
                cy={y(row)}
                r={pair === current ? 5 : 3}
              />
            );
          })}
        </svg>
      </div>
    </div>
  );
}
