import { best, flatten, groupBy, sum } from "../model/statistics.ts";

/** The field that a column is given. Fields are positions in a row of the scores. */
export interface Assignment {
  field: number;
  /** That it is this field and not another or none, given what the other columns hold. */
  probability: number;
  /** The log-odds by which the next best reading falls short. */
  margin: number;
  /** The column's field in that reading, if it has one. */
  rival: number | undefined;
}

/** A column takes a field, or none. Whoever held the field is given the best that is then free, or none. */
interface Move {
  column: number;
  field: number | undefined;
  holder?: number;
  given?: number;
  gain: number;
}

/** Rounding errors must not pass for gains. */
const LEAST_GAIN = 1e-9;

/**
 * Gives each column at most one field, and each field at most one column. `scores[column][field]` is the log-odds
 * that the field is the column rather than that the column is missing, so nothing is assigned below 0.
 */
export function assign(scores: readonly (readonly number[])[]): (Assignment | undefined)[] {
  const held: (number | undefined)[] = scores.map(() => undefined);
  const scoreOf = (column: number, field?: number): number =>
    field === undefined ? 0 : (scores[column]?.[field] ?? 0);

  function movesOf(column: number): Move[] {
    const own = held[column];
    const moves: Move[] = own === undefined ? [] : [{ column, field: undefined, gain: -scoreOf(column, own) }];
    const taken = new Set(held);
    const free = [
      undefined,
      ...[...(scores[column]?.keys() ?? [])].filter((field) => field === own || !taken.has(field)),
    ];
    for (const [field, score] of scores[column]?.entries() ?? []) {
      if (field === own || score === Number.NEGATIVE_INFINITY) continue;
      const gain = score - scoreOf(column, own);
      const holder = held.indexOf(field);
      if (holder < 0) {
        moves.push({ column, field, gain });
        continue;
      }
      const given = best(free, (other) => scoreOf(holder, other));
      moves.push({ column, field, holder, given, gain: gain + scoreOf(holder, given) - scoreOf(holder, field) });
    }
    return moves;
  }

  for (let isSettled = false; !isSettled; ) {
    isSettled = true;
    for (const column of scores.keys()) {
      const move = best(movesOf(column), ({ gain }) => gain);
      if (!move || move.gain < LEAST_GAIN) continue;
      held[column] = move.field;
      if (move.holder !== undefined) held[move.holder] = move.given;
      isSettled = false;
    }
  }

  const moves = scores.map((_, column) => movesOf(column));
  const threats = groupBy(flatten(moves), ({ holder }) => holder);
  return held.map((field, column) => {
    if (field === undefined) return undefined;
    // Exchanges are among the column's own moves already.
    const losses = (threats.get(column) ?? []).filter(
      (move) => move.given === undefined || move.given !== held[move.column],
    );
    const readings = [...(moves[column] ?? []), ...losses];
    const next = best(readings, ({ gain }) => gain) as Move;
    const probability = 1 / (1 + sum(readings, ({ gain }) => Math.exp(gain)));
    return { field, probability, margin: -next.gain, rival: next.column === column ? next.field : next.given };
  });
}
