import { mean, share, variety } from "../../model/statistics.ts";
import type { Cell } from "../../schema/types.ts";
import type { Cells } from "../apply/fill.ts";
import { fieldFeatures, isInWidget, lendCaption, textsIn } from "./boilerplate.ts";
import { type FieldCandidate, tagOf, textOf, withCells } from "./candidate.ts";
import { decide } from "./decide.ts";
import type { Probe } from "./template.ts";
import { mergeVariants } from "./variants.ts";

/** Keeps what a person would make a column of: no labels, separators, buttons, icons or duplicates. */
export function chooseFields(probes: Probe[], records: Cells[]): FieldCandidate[] {
  const all = probes.map((probe) =>
    withCells(
      probe,
      records.map((cells) => cells[probe.id]),
    ),
  );
  // A picture's description stands in only where the records show no words of their own.
  const isAlt = ({ source, slot }: FieldCandidate): boolean => source === "text" && tagOf(slot) === "img";
  const hasText = all.some(
    (candidate) => candidate.source === "text" && !isAlt(candidate) && variety(candidate.values) > 0,
  );
  const read = all.filter((candidate) => candidate.values.length > 0 && !(hasText && isAlt(candidate)));
  const links = withoutDuplicates(
    read.filter(({ source }) => source === "link"),
    read,
  );
  const distinct = read.filter((field) => field.source !== "link" || links.includes(field));
  const kept = distinct.filter(
    (field) =>
      !isInWidget(field, distinct) &&
      decide(
        "isField",
        fieldFeatures(field, distinct),
        () => `${[...new Set(field.values)].slice(0, 3).join(" | ")}\n<${tagOf(field.slot)} ${field.source}`,
      ),
  );
  for (const field of distinct) if (!kept.includes(field)) lendCaption(field, distinct);
  return withoutDuplicates(mergeVariants(kept), kept);
}

/** Of fields that say the same, the fullest stays; among links, the one around the longest text. */
function withoutDuplicates(candidates: FieldCandidate[], all: FieldCandidate[]): FieldCandidate[] {
  const worth = (candidate: FieldCandidate): number => {
    const texts = candidate.source === "link" ? textsIn(candidate, all) : [];
    const length = Math.max(0, ...texts.map(({ values }) => mean(values, (value) => value.length)));
    return (
      candidate.values.length +
      (length / (length + 10)) * 0.4 +
      0.5 * share(candidate.values, (value) => !value.includes("#"))
    );
  };
  const kept: FieldCandidate[] = [];
  for (const { candidate } of candidates
    .map((one) => ({ candidate: one, worth: worth(one) }))
    .sort((a, b) => b.worth - a.worth)) {
    if (!kept.some((other) => repeats(candidate, other))) kept.push(candidate);
  }
  return candidates.filter((candidate) => kept.includes(candidate));
}

function repeats(copy: FieldCandidate, original: FieldCandidate): boolean {
  if ((copy.source === "text") !== (original.source === "text")) return false;
  const key = (cell: Cell): string => (copy.source === "text" ? textOf(cell) : withoutFragments(textOf(cell)));
  let misses = Math.floor(copy.values.length * 0.05);
  const agrees = copy.cells.every((cell, n) => {
    const other = original.cells[n];
    return !cell || (other && key(cell) === key(other)) || misses-- > 0;
  });
  if (!agrees || copy.source !== "text") return agrees;
  const headers = [copy, original].map(({ trail }) => trail.findLast((slot) => slot.header ?? slot.label));
  if (headers[0] !== headers[1] && headers.every(Boolean)) return false;
  // Two counts that are 0 throughout agree by chance.
  return variety(copy.values) >= 0.2 || /\p{L}/u.test(copy.values[0] ?? "") || copy.slot.match === original.slot.match;
}

function withoutFragments(addresses: string): string {
  return addresses.includes("#") ? addresses.replace(/#\S*/g, "") : addresses;
}
