/** Gradient-boosted decision trees for logistic loss, grown on histograms. Deterministic. */
import { type FeatureColumns, predict, probability, type Tree } from "../../lib/engine/article/model.ts";

/** Labelled rows. A label may be a fraction, and a row of weight 0 is left out. */
export interface Sample {
  readonly table: FeatureColumns;
  readonly labels: readonly number[];
  readonly weights: readonly number[];
}

export interface Boosting {
  readonly trees: number;
  readonly depth: number;
  readonly rate: number;
  /** Pulls the leaves that hold little weight towards 0. */
  readonly damping: number;
  /** The share of features, and of samples, that each tree sees. */
  readonly featureShare: number;
  readonly sampleShare: number;
}

const BINS = 24;

interface Column {
  readonly name: string;
  readonly thresholds: number[];
  /** For each row, how many thresholds its value is above. */
  readonly bins: Uint8Array;
}

interface Slopes {
  readonly gradients: Float64Array;
  readonly curvatures: Float64Array;
}

const at = (values: ArrayLike<number>, index: number): number => values[index] as number;

export function boost(samples: readonly Sample[], settings: Boosting): Tree[] {
  const rows = samples.flatMap((sample, source) =>
    sample.weights.flatMap((weight, row) =>
      weight > 0 ? { sample, source, row, weight, label: at(sample.labels, row) } : [],
    ),
  );
  const table = new Map<string, Float32Array>();
  for (const name of samples[0]?.table.keys() ?? []) {
    table.set(
      name,
      Float32Array.from(rows, ({ sample, row }) => sample.table.get(name)?.[row] ?? 0),
    );
  }
  const columns = [...table].map(([name, values]) => binned(name, values));
  const odds = new Float64Array(rows.length);
  const slopes = { gradients: new Float64Array(rows.length), curvatures: new Float64Array(rows.length) };
  const random = generator();
  return Array.from({ length: settings.trees }, () => {
    const drawn = samples.map(() => random() < settings.sampleShare);
    const members: number[] = [];
    rows.forEach(({ weight, label, source }, row) => {
      if (!drawn[source]) return;
      const chance = probability(at(odds, row));
      slopes.gradients[row] = weight * (label - chance);
      slopes.curvatures[row] = weight * chance * (1 - chance);
      members.push(row);
    });
    const visible = columns.filter(() => random() < settings.featureShare);
    const tree = grow(Int32Array.from(members), visible, slopes, settings, settings.depth);
    predict([tree], table).forEach((leaf, row) => {
      odds[row] = at(odds, row) + leaf;
    });
    return tree;
  });
}

function grow(rows: Int32Array, columns: Column[], slopes: Slopes, settings: Boosting, depth: number): Tree {
  let [gradient, curvature] = [0, 0];
  for (const row of rows) {
    gradient += at(slopes.gradients, row);
    curvature += at(slopes.curvatures, row);
  }
  const gain = (g: number, c: number): number => (g * g) / (c + settings.damping);
  let split: { column: Column; bin: number } | undefined;
  let bestGain = gain(gradient, curvature) + 0.01;
  for (const column of depth > 0 ? columns : []) {
    const { gradients, curvatures } = histogram(rows, column, slopes);
    let [g, c] = [0, 0];
    for (const bin of column.thresholds.keys()) {
      g += at(gradients, bin);
      c += at(curvatures, bin);
      const splitGain = gain(g, c) + gain(gradient - g, curvature - c);
      if (splitGain > bestGain) [bestGain, split] = [splitGain, { column, bin }];
    }
  }
  if (!split) return Number(((settings.rate * gradient) / (curvature + settings.damping)).toFixed(3));
  const [atMost, above] = partition(rows, split.column, split.bin);
  const branch = (part: Int32Array): Tree => grow(part, columns, slopes, settings, depth - 1);
  return [split.column.name, at(split.column.thresholds, split.bin), branch(atMost), branch(above)];
}

function histogram(rows: Int32Array, { bins }: Column, slopes: Slopes): Slopes {
  const [gradients, curvatures] = [new Float64Array(BINS + 1), new Float64Array(BINS + 1)];
  for (let position = 0; position < rows.length; position++) {
    const row = rows[position] as number;
    const bin = bins[row] as number;
    gradients[bin] = (gradients[bin] as number) + (slopes.gradients[row] as number);
    curvatures[bin] = (curvatures[bin] as number) + (slopes.curvatures[row] as number);
  }
  return { gradients, curvatures };
}

function partition(rows: Int32Array, { bins }: Column, bin: number): [Int32Array, Int32Array] {
  const sorted = new Int32Array(rows.length);
  let [low, high] = [0, rows.length];
  for (const row of rows) sorted[at(bins, row) <= bin ? low++ : --high] = row;
  return [sorted.subarray(0, low), sorted.subarray(low)];
}

/** Thresholds are quantiles of two significant digits, so that the stored trees can be read. */
function binned(name: string, values: Float32Array): Column {
  const sorted = values.toSorted();
  const quantiles = Array.from({ length: BINS }, (_, step) => at(sorted, Math.floor((step * sorted.length) / BINS)));
  const thresholds = [...new Set(quantiles.map((value) => Number(value.toPrecision(2))))];
  const bins = new Uint8Array(values.length);
  values.forEach((value, row) => {
    let bin = 0;
    while (bin < thresholds.length && value > at(thresholds, bin)) bin++;
    bins[row] = bin;
  });
  return { name, thresholds, bins };
}

/** Park and Miller's generator, with a fixed seed. */
function generator(): () => number {
  let state = 20_130_601;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}
