import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Grid } from "../../api/types.ts";
import { counted, percent } from "../ui/words.ts";
import { TrailPicture } from "./trail-picture.tsx";

interface Props {
  grid: Grid;
  /** The pair under the pointer in the page. */
  marked?: number;
  onPoint(pair: number | undefined): void;
}

/** Pairs and records drawn at once. */
const WINDOW = { pairs: 160, lead: 10, records: 100 };

export function GridPanel({ grid, marked, onPoint }: Props): VNode {
  const { block, pairs } = grid;
  const startFor = (pair: number): number => Math.max(0, Math.min(pair - WINDOW.lead, pairs.length - WINDOW.pairs));
  const [start, setStart] = useState(() => startFor(block?.records[0]?.first ?? 0));
  const [pointed, setPointed] = useState<number>();
  const end = Math.min(pairs.length, start + WINDOW.pairs);
  const current = marked ?? pointed;
  const pair = pairs[current ?? -1];
  const point = (item: number | undefined): void => {
    setPointed(item);
    onPoint(item);
  };
  useEffect(() => {
    if (current !== undefined && (current < start || current >= end)) setStart(startFor(current));
  }, [current]);

  return (
    <div class="grid-panel">
      <div class="scroll">
        <h3>The trail</h3>
        <p class="muted">
          Each dot is a text, in the row of the tags before it. Records show as a pattern that repeats.
        </p>
        <TrailPicture grid={grid} start={start} end={end} current={current} onPoint={point} />
        <label class="slider">
          <span class="muted">Pair</span>
          <input
            type="range"
            min={0}
            max={pairs.length - 1}
            value={current ?? start}
            onInput={(event) => point(Number(event.currentTarget.value))}
          />
          <span class="muted">of {pairs.length.toLocaleString("en")}</span>
        </label>
        {block ? (
          <BlockPicture block={block} current={current} onPoint={point} />
        ) : (
          <p>The markup shows no block of records.</p>
        )}
      </div>
      <footer class="clip">
        {pair && current !== undefined ? (
          <>
            <strong>{current}</strong>{" "}
            <code>
              {grid.trail[current]} {tagSetText(pair.tagSet)}
            </code>{" "}
            {pair.text}
          </>
        ) : (
          <span class="muted">Point at a dot, a cell or the page.</span>
        )}
      </footer>
    </div>
  );
}

function BlockPicture({
  block,
  current,
  onPoint,
}: {
  block: NonNullable<Grid["block"]>;
  current?: number;
  onPoint: Props["onPoint"];
}): VNode {
  return (
    <>
      <h3>The record block</h3>
      <p class="muted">
        {counted(block.records.length, "record")} at <code>{block.path}</code>, with{" "}
        {counted(block.holes.length, "hole")} and a confidence of {percent(block.confidence)}.
        {block.records.length > WINDOW.records && ` The first ${WINDOW.records} are shown.`}
      </p>
      <div class="scroll">
        <table class="block" onPointerLeave={() => onPoint(undefined)}>
          <tbody>
            {block.fields.map(({ column, tagSets, items }) => (
              <tr key={column}>
                <th scope="row">
                  {column} <small>{tagSets.slice(0, 2).join(" ")}</small>
                </th>
                {items.slice(0, WINDOW.records).map((item, record) => (
                  <td
                    key={record}
                    class={item === null ? "hole" : item === current ? "marked" : ""}
                    title={item === null ? `Record ${record + 1} has no ${column}` : undefined}
                    onPointerEnter={() => onPoint(item ?? undefined)}
                  >
                    {item}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}

function tagSetText(tagSet: Record<string, number>): string {
  return Object.entries(tagSet)
    .map(([tag, count]) => `<${tag}>${count > 1 ? `×${count}` : ""}`)
    .join("");
}
