import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Grid } from "../../api/types.ts";
import { useLoad } from "../api/hooks.ts";
import { inspect } from "../api/pages.ts";
import { Loaded } from "../ui/states.tsx";
import { BlockPicture } from "./block-picture.tsx";
import { TrailPicture } from "./trail-picture.tsx";
import type { Bench } from "./workbench.tsx";

interface Props {
  /** The element under the pointer in the page, then its ancestors. */
  under: number[];
  onPoint(elements: number[] | undefined): void;
}

/** Pairs drawn at once. */
const WINDOW = { pairs: 160, lead: 10 };

export function GridPanel({ bench: { draft, step }, ...props }: Props & { bench: Bench }): VNode {
  const list = { collection: step.rank, within: step.choice.within, wrapper: step.wrapper };
  const state = useLoad([], async () => (await inspect(draft, { ...list, grid: true })).grid);
  return <Loaded state={state}>{(grid) => grid && <Pictures grid={grid} {...props} />}</Loaded>;
}

function Pictures({ grid, under, onPoint }: Props & { grid: Grid }): VNode {
  const marked = under
    .slice(0, 2)
    .map((element) => grid.elements.indexOf(element))
    .find((item) => item >= 0);
  const { block, pairs } = grid;
  const startFor = (pair: number): number => Math.max(0, Math.min(pair - WINDOW.lead, pairs.length - WINDOW.pairs));
  const [start, setStart] = useState(() => startFor(block?.records[0]?.first ?? 0));
  const [pointed, setPointed] = useState<number>();
  const end = Math.min(pairs.length, start + WINDOW.pairs);
  const current = marked ?? pointed;
  const pair = pairs[current ?? -1];
  const point = (item: number | undefined): void => {
    setPointed(item);
    onPoint(item === undefined ? undefined : grid.elements.slice(item, item + 1));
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
          <BlockPicture block={block} current={current} onPair={point} onElement={(element) => onPoint([element])} />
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

function tagSetText(tagSet: Record<string, number>): string {
  return Object.entries(tagSet)
    .map(([tag, count]) => `<${tag}>${count > 1 ? `×${count}` : ""}`)
    .join("");
}
