import type { ComponentChildren, VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { cellText } from "../../format/cell.ts";
import { useSize } from "./use-size.ts";

/** A record of texts or of typed values. */
type Shown = Record<string, unknown>;

export interface TableColumn {
  name: string;
  type?: string;
}

export interface CellAt {
  record: number;
  column?: string;
}

interface Props {
  columns: TableColumn[];
  records: Shown[];
  /** A cell to mark and bring into view. */
  marked?: CellAt;
  onPoint?(cell: CellAt | undefined): void;
  onNearEnd?(): void;
  /** Makes each heading a button. */
  onHeading?(column: string, place: DOMRect): void;
  /** What a click on a row's number does. */
  rowAction?: { label: string; sign: string; run(record: number): void };
}

/** As in table.css. Only the rows in view exist, so their height must be known. */
const ROW_HEIGHT = 34;
const SPARE_ROWS = 10;
const ADDRESS = /^https?:\/\/\S+$/;
const SHOWN_ITEMS = 12;
/** The room that a list's length and its items' frames take. */
const LIST_CHARACTERS = 8;
const WIDTH = { sampledRecords: 40, perCharacter: 7.2, padding: 26, least: 70, number: 48 };
/** The title, the link and the price must fit side by side, also on a phone. */
const WIDEST = { text: 260, address: 130 };
const WIDEST_ON_A_PHONE = { text: 130, address: 70 };
const PHONE_WIDTH = 500;

const px = (length: number): string => `${length}px`;

/** Records of any number. The arrow keys move from cell to cell. */
export function RecordTable({ columns, records, marked, onPoint, onNearEnd, onHeading, rowAction }: Props): VNode {
  const box = useRef<HTMLDivElement>(null);
  const [view, setView] = useState({ top: 0, height: 800 });
  const [cursor, setCursor] = useState<CellAt>();
  const widest = (useSize(box)?.width ?? innerWidth) < PHONE_WIDTH ? WIDEST_ON_A_PHONE : WIDEST;
  const widths = useMemo(
    () => columns.map((column) => widthOf(column, records, widest)),
    [columns, records[0], widest],
  );
  const first = Math.max(0, Math.floor(view.top / ROW_HEIGHT) - SPARE_ROWS);
  const end = Math.min(records.length, Math.ceil((view.top + view.height) / ROW_HEIGHT) + SPARE_ROWS);
  const shown = marked ?? cursor;

  const measure = (): void =>
    setView({ top: box.current?.scrollTop ?? 0, height: Math.max(box.current?.clientHeight ?? 0, innerHeight) });
  useLayoutEffect(measure, []);
  useEffect(() => {
    if (end === records.length) onNearEnd?.();
  }, [end, records.length]);
  useEffect(() => {
    if (shown && box.current)
      reveal(
        box.current,
        shown.record,
        widths,
        columns.findIndex(({ name }) => name === shown.column),
      );
  }, [shown?.record, shown?.column]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const next = moved(cursor, event.key, columns, records.length);
    if (!next) return;
    event.preventDefault();
    setCursor(next);
    onPoint?.(next);
  };
  const current = cursor && records[cursor.record]?.[cursor.column ?? ""];

  return (
    <div class="records" ref={box} onScroll={measure}>
      <table
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the table takes the arrow keys
        tabIndex={0}
        aria-label="Records"
        aria-rowcount={records.length + 1}
        style={{ width: px(widths.reduce((a, b) => a + b, WIDTH.number)) }}
        onKeyDown={onKeyDown}
        onBlur={() => setCursor(undefined)}
        onPointerLeave={() => onPoint?.(undefined)}
      >
        <thead>
          <tr aria-rowindex={1}>
            <th style={{ width: px(WIDTH.number) }} aria-label="Number" />
            {columns.map(({ name, type }, at) => (
              <th key={name} style={{ width: px(widths[at] ?? 0) }} title={name}>
                {onHeading ? (
                  <button
                    type="button"
                    aria-label={`Column ${name}`}
                    aria-haspopup="dialog"
                    onClick={(event) => onHeading(name, event.currentTarget.getBoundingClientRect())}
                  >
                    <span class="clip">
                      {name} <small>{type}</small>
                    </span>
                  </button>
                ) : (
                  name
                )}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          <tr class="spacer" style={{ height: px(first * ROW_HEIGHT) }} />
          {records.slice(first, end).map((record, offset) => {
            const at = first + offset;
            return (
              <tr key={at} aria-rowindex={at + 2} class={shown?.record === at ? "marked" : ""}>
                <th scope="row">
                  {rowAction ? (
                    <button
                      type="button"
                      aria-label={`${rowAction.label} ${at + 1}`}
                      title={`${rowAction.label} ${at + 1}`}
                      data-sign={rowAction.sign}
                      onClick={() => rowAction.run(at)}
                    >
                      {at + 1}
                    </button>
                  ) : (
                    at + 1
                  )}
                </th>
                {columns.map(({ name }) => {
                  const text = textOf(record[name]);
                  const isMarked = shown?.record === at && shown.column === name;
                  return (
                    <td
                      key={name}
                      class={isMarked ? "marked" : ""}
                      title={text}
                      onPointerEnter={() => onPoint?.({ record: at, column: name })}
                    >
                      <Cell value={record[name]} />
                    </td>
                  );
                })}
              </tr>
            );
          })}
          <tr class="spacer" style={{ height: px((records.length - end) * ROW_HEIGHT) }} />
        </tbody>
      </table>
      <output class="unseen">
        {cursor && `Row ${cursor.record + 1}, ${cursor.column}: ${textOf(current) || "empty"}`}
      </output>
    </div>
  );
}

/** A list is shown item by item, after its length, since the cell may have room for few of them. */
function Cell({ value }: { value: unknown }): ComponentChildren {
  // Addresses all begin alike, so it is their end that is kept in view.
  if (typeof value === "string" && ADDRESS.test(value)) {
    return (
      <div class="clip tail">
        <bdi dir="ltr">{value}</bdi>
      </div>
    );
  }
  if (!Array.isArray(value) || value.length < 2) return textOf(value);
  return (
    <>
      <small class="muted">({value.length})</small>
      {value.slice(0, SHOWN_ITEMS).map((item, at) => (
        <span key={at} class="item">
          {textOf(item)}
        </span>
      ))}
    </>
  );
}

/** A typed amount reads "14.99 GBP", and a nested record as its values. */
function textOf(value: unknown): string {
  if (typeof value !== "object" || value === null) return cellText(value);
  return Object.values(value)
    .map(textOf)
    .filter(Boolean)
    .join("amount" in value ? " " : "; ");
}

function widthOf({ name, type = "" }: TableColumn, records: Shown[], widest: typeof WIDEST): number {
  const texts = records.slice(0, WIDTH.sampledRecords).map((record) => textOf(record[name]));
  const isList = records.slice(0, WIDTH.sampledRecords).some((record) => Array.isArray(record[name]));
  const longest = Math.max(
    name.length + type.length + 3,
    ...texts.map((text) => text.length + (isList ? LIST_CHARACTERS : 0)),
  );
  const most = texts.some((text) => /^(?:https?:|data:|\/)/.test(text)) ? widest.address : widest.text;
  return Math.round(Math.min(most, Math.max(WIDTH.least, longest * WIDTH.perCharacter + WIDTH.padding)));
}

function moved(from: CellAt | undefined, key: string, columns: TableColumn[], count: number): CellAt | undefined {
  const steps: Record<string, [number, number]> = {
    ArrowDown: [1, 0],
    ArrowUp: [-1, 0],
    ArrowRight: [0, 1],
    ArrowLeft: [0, -1],
    PageDown: [15, 0],
    PageUp: [-15, 0],
    End: [count, 0],
    Home: [-count, 0],
  };
  const step = steps[key];
  if (!step || count === 0) return undefined;
  const within = (value: number, length: number): number => Math.min(length - 1, Math.max(0, value));
  const column = columns.findIndex(({ name }) => name === from?.column);
  return {
    record: within((from?.record ?? -1) + step[0], count),
    column: columns[within(column + step[1], columns.length)]?.name,
  };
}

function reveal(box: HTMLElement, record: number, widths: number[], column: number): void {
  const nearest = (now: number, start: number, length: number, room: number): number =>
    Math.min(start, Math.max(now, start + length - room));
  box.scrollTop = nearest(box.scrollTop, record * ROW_HEIGHT, ROW_HEIGHT, box.clientHeight - ROW_HEIGHT);
  if (column < 0) return;
  const left = widths.slice(0, column).reduce((a, b) => a + b, 0);
  box.scrollLeft = nearest(box.scrollLeft, left, widths[column] ?? 0, box.clientWidth - WIDTH.number);
}
