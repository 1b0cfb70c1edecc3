import type { VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Grid } from "../../api/types.ts";
import { counted, percent } from "../ui/words.ts";

interface Props {
  block: NonNullable<Grid["block"]>;
  current?: number;
  onPair(pair: number | undefined): void;
  onElement(element: number): void;
}

const RECORDS_AT_ONCE = 100;

/** A row for each field and a column for each record. */
export function BlockPicture({ block, current, onPair, onElement }: Props): VNode {
  const { records, fields, addresses } = block;
  const rows = useMemo(
    () => [
      ...fields.map(({ column, tagSets, items }) => ({
        column,
        about: tagSets.slice(0, 2).join(" "),
        items,
        isText: true,
      })),
      ...addresses.map(({ column, elements }) => ({ column, about: "address", items: elements, isText: false })),
    ],
    [block],
  );
  const holes = useMemo(
    () =>
      records.flatMap((_, record) =>
        rows.flatMap(({ column, items }) => (items[record] === null ? { record, column } : [])),
      ),
    [rows],
  );
  const [start, setStart] = useState(0);
  const [visited, setVisited] = useState(-1);
  const hole = holes[visited];
  const box = useRef<HTMLDivElement>(null);
  useEffect(
    () => box.current?.querySelector(".hole.marked")?.scrollIntoView({ block: "nearest", inline: "center" }),
    [hole],
  );

  const visit = (by: number): void => {
    const at = (Math.max(visited, by < 0 ? 0 : -1) + by + holes.length) % holes.length;
    const { record = 0 } = holes[at] ?? {};
    setVisited(at);
    setStart(record - (record % RECORDS_AT_ONCE));
    onPair(records[record]?.first);
  };
  const end = Math.min(records.length, start + RECORDS_AT_ONCE);
  const cell = ({ column, items, isText }: (typeof rows)[number], record: number): VNode => {
    const item = items[record] ?? null;
    if (item === null) {
      return (
        <td
          key={record}
          class={hole?.record === record && hole.column === column ? "hole marked" : "hole"}
          title={`Record ${record + 1} has no ${column}`}
          onPointerEnter={() => onPair(records[record]?.first)}
        />
      );
    }
    return (
      <td
        key={record}
        class={isText && item === current ? "marked" : ""}
        onPointerEnter={() => (isText ? onPair : onElement)(item)}
      >
        {isText ? item : "•"}
      </td>
    );
  };

  return (
    <>
      <h3>The record block</h3>
      <p class="muted">
        {counted(records.length, "record")} at <code>{block.path}</code>, with {counted(holes.length, "hole")} and a
        confidence of {percent(block.confidence)}.
      </p>
      <div class="tools">
        <button type="button" disabled={holes.length === 0} onClick={() => visit(-1)}>
          Previous hole
        </button>
        <button type="button" disabled={holes.length === 0} onClick={() => visit(1)}>
          Next hole
        </button>
        <output class="muted">{hole && `Record ${hole.record + 1} has no ${hole.column}.`}</output>
      </div>
      <div class="scroll" ref={box}>
        <table class="block" onPointerLeave={() => onPair(undefined)}>
          <tbody>
            {rows.map((row) => (
              <tr key={row.column}>
                <th scope="row">
                  {row.column} <small>{row.about}</small>
                </th>
                {Array.from({ length: end - start }, (_, offset) => cell(row, start + offset))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {records.length > RECORDS_AT_ONCE && (
        <label class="slider">
          <span class="muted">
            Records {start + 1} to {end}
          </span>
          <input
            type="range"
            min={0}
            max={records.length - 1}
            step={RECORDS_AT_ONCE}
            value={start}
            onInput={(event) => setStart(Number(event.currentTarget.value))}
          />
        </label>
      )}
    </>
  );
}
