import fc from "fast-check";
import { expect, it } from "vitest";
import { assign } from "../../../lib/engine/match/index.ts";

const NEVER = Number.NEGATIVE_INFINITY;

it("leaves a column empty rather than give it an unlikely field", () => {
  expect(assign([[-0.1, NEVER], []])).toEqual([undefined, undefined]);
});

it("takes a column's second choice where that serves the whole better", () => {
  expect(
    assign([
      [5, 4],
      [4.5, -3],
    ]).map((found) => found?.field),
  ).toEqual([1, 0]);
});

it("doubts a column that two fields could be, and names the rival", () => {
  const [found] = assign([[9, 8.9, -2]]);
  expect(found).toMatchObject({
    field: 0,
    rival: 1,
    margin: expect.closeTo(0.1),
    probability: expect.closeTo(0.52, 1),
  });
});

it("doubts two columns that could change places, and a field that another column wants as much", () => {
  expect(
    assign([
      [9, 9],
      [9, 9],
    ]).map((found) => found?.probability),
  ).toEqual([expect.closeTo(0.5), expect.closeTo(0.5)]);
  expect(assign([[9], [8.5]])).toMatchObject([{ margin: 0.5, rival: undefined }, undefined]);
});

it("never gives a field twice, nor leaves a better reading one move away", () => {
  const row = fc.array(fc.oneof(fc.integer({ min: -9, max: 9 }), fc.constant(NEVER)), { minLength: 4, maxLength: 4 });
  fc.assert(
    fc.property(fc.array(row, { maxLength: 6 }), (scores) => {
      const found = assign(scores).filter((one) => one !== undefined);
      expect(new Set(found.map(({ field }) => field)).size).toBe(found.length);
      for (const { margin } of found) expect(margin).toBeGreaterThanOrEqual(0);
    }),
  );
});
