import type { Row } from "../../engine/records/index.ts";
import { isMoney } from "../../format/values.ts";
import { annexOf } from "../typed/annex.ts";

/** By how much a number or an amount changed. */
export interface Movement {
  from: number;
  to: number;
  by: number;
  /** Of the former value, to two decimals. Null where that was 0. */
  percent: number | null;
  /** For an amount. */
  currency?: string | null;
}

/** Only for what is a number on both sides, or an amount in one currency. */
export function movements(before: Row, after: Row, columns: string[]): Record<string, Movement> | undefined {
  const [old, now] = [annexOf(before), annexOf(after)];
  const entries = columns.flatMap((column): [string, Movement][] => {
    const [from, to] = [old[column], now[column]];
    if (typeof from === "number" && typeof to === "number") return [[column, movement(from, to)]];
    if (!isMoney(from) || !isMoney(to) || from.currency !== to.currency) return [];
    return [[column, { ...movement(from.amount, to.amount), currency: to.currency }]];
  });
  const moved = entries.filter(([, { by }]) => by !== 0);
  return moved.length > 0 ? Object.fromEntries(moved) : undefined;
}

function movement(from: number, to: number): Movement {
  // A difference has no more decimals than its terms, whatever binary fractions make of 19.99 - 17.49.
  const by = Number((to - from).toFixed(Math.max(decimalsOf(from), decimalsOf(to))));
  return { from, to, by, percent: from === 0 ? null : Number(((100 * by) / Math.abs(from)).toFixed(2)) };
}

function decimalsOf(value: number): number {
  const [digits = "", exponent] = value.toExponential().split("e");
  return Math.max(0, (digits.split(".")[1]?.length ?? 0) - Number(exponent));
}

/** Such as "-2.5 (-20%)". */
export function describeMovement({ by, percent }: Movement): string {
  const signed = (value: number): string => (value > 0 ? `+${value}` : String(value));
  return percent === null ? signed(by) : `${signed(by)} (${signed(percent)}%)`;
}
