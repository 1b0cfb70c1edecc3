import { type Comparison, pairFeatures } from "./features.ts";
import type { FieldView } from "./fields.ts";

export type Evidence = (typeof EVIDENCE)[number][0];

/** Each in words for a person, with the features that stand for it and the value that one of them must reach. */
const EVIDENCE = [
  ["same header or label", ["label"], 0.6],
  ["same values in the records seen before", ["recordsAgree"], 0.6],
  ["still read by the old wrapper", ["path"], 1],
  ["same link shape", ["address words"], 0.1],
  ["same value pattern", ["typed patterns"], 0.1],
  ["similar values", ["text patterns", "text known values"], 0.1],
  ["same name", ["name", "classes"], 0.5],
  ["same text and link pair", ["partners"], 0.2],
] as const;

export function evidenceFor(comparison: Comparison, old: FieldView, next: FieldView): Evidence[] {
  const features = pairFeatures(comparison, old, next) ?? {};
  return EVIDENCE.filter(([, names, least]) => names.some((name) => (features[name] ?? 0) >= least)).map(
    ([words]) => words,
  );
}
