/** Gives a function's value at a point, and writes its gradient there. */
export type Objective = (point: Float64Array, gradient: Float64Array) => number;

interface Step {
  moved: Float64Array;
  /** How the gradient changed over it. */
  turned: Float64Array;
  curvature: number;
}

const MOST_STEPS = 300;
const REMEMBERED_STEPS = 8;
const TOLERANCE = 1e-7;
/** A step must gain this share of what the gradient promised. */
const SUFFICIENT_GAIN = 1e-4;

/** L-BFGS with a backtracking line search. */
export function minimize(objective: Objective, start: Float64Array): Float64Array {
  const evaluate = (point: Float64Array): { point: Float64Array; gradient: Float64Array; value: number } => {
    const gradient = new Float64Array(point.length);
    return { point, gradient, value: objective(point, gradient) };
  };
  const history: Step[] = [];
  let here = evaluate(start);
  for (let count = 0; count < MOST_STEPS; count++) {
    const uphill = direction(here.gradient, history);
    const promised = dot(uphill, here.gradient);
    let next = evaluate(plus(here.point, -1, uphill));
    for (let size = 1; next.value > here.value - SUFFICIENT_GAIN * size * promised && size > TOLERANCE; ) {
      size /= 2;
      next = evaluate(plus(here.point, -size, uphill));
    }
    if (here.value - next.value <= TOLERANCE * Math.abs(here.value)) break;
    const [moved, turned] = [plus(next.point, -1, here.point), plus(next.gradient, -1, here.gradient)];
    const curvature = dot(moved, turned);
    if (curvature > 0 && history.push({ moved, turned, curvature }) > REMEMBERED_STEPS) history.shift();
    here = next;
  }
  return here.point;
}

/** The gradient, corrected for the curvature that the last steps showed. */
function direction(gradient: Float64Array, history: readonly Step[]): Float64Array {
  const last = history.at(-1);
  const scale = last ? last.curvature / dot(last.turned, last.turned) : 1 / (1 + Math.sqrt(dot(gradient, gradient)));
  const correct = (vector: Float64Array, n: number): Float64Array => {
    const step = history[n];
    if (!step) return vector.map((value) => value * scale);
    const along = dot(step.moved, vector) / step.curvature;
    const inner = correct(plus(vector, -along, step.turned), n - 1);
    return plus(inner, along - dot(step.turned, inner) / step.curvature, step.moved);
  };
  return correct(gradient, history.length - 1);
}

function dot(a: Float64Array, b: Float64Array): number {
  return a.reduce((total, value, n) => total + value * (b[n] ?? 0), 0);
}

function plus(a: Float64Array, factor: number, b: Float64Array): Float64Array {
  return a.map((value, n) => value + factor * (b[n] ?? 0));
}
