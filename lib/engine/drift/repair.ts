import { type PageInput, parsePage } from "../dom/page.ts";
import { isItemWrapper } from "../records/item/read.ts";
import type { Column, Wrapper } from "../schema/types.ts";
import { readWrapper } from "../schema/validate.ts";
import { doubtsAboutKeys, keptKeys } from "./answers.ts";
import { carry } from "./carry.ts";
import { namesOf, noRepair, readPins, withPlaceholders } from "./corrections.ts";
import { withOldCuts } from "./cuts.ts";
import { findDoubts, isInDoubt } from "./doubts.ts";
import { evidenceFor } from "./evidence.ts";
import { type Examination, examine, parseOrBlank } from "./examine.ts";
import { importanceOf } from "./importance.ts";
import { repairItem } from "./item/repair.ts";
import { LIKELY, matchFields, type Pins, SURE } from "./matching.ts";
import { withParts } from "./parts.ts";
import { withCut, withSpokenTitle } from "./spoken.ts";
import type { Successor } from "./successors.ts";
import type { ColumnMapping, Repair, RepairField, RepairOptions } from "./types.ts";
import { withVariant } from "./variants.ts";
import { quote } from "./wording.ts";

/**
 * Learns a page's layout and maps it onto a wrapper's columns.
 * @throws BadWrapperError where `options.mapping` names an unknown column or field.
 */
export function repair(given: Wrapper, input: PageInput, options: RepairOptions = {}): Repair {
  const { mapping = {} } = options;
  const checked = readWrapper(given);
  if (isItemWrapper(checked))
    return repairItem(checked, [parseOrBlank(input), ...(options.others ?? []).map(parsePage)], mapping);
  const examination = examine(checked, input);
  const { status, inspection } = examination;
  const { wrapper } = inspection;
  if (status === "blocked" || status === "empty") return noRepair(examination.reasons, []);
  const extended = withVariant(examination);
  const [likeliest, ...others] = extended ? [extended] : examination.successors();
  if (!likeliest) return noRepair(["The page shows no list of records to learn from."], wrapper.columns);
  const best = withSpokenTitle(examination, likeliest);

  const corrected = withPlaceholders(wrapper, mapping);
  const chosen = readPins(
    corrected,
    best.shown.map(({ field }) => field.id),
    mapping,
  );
  const pins = new Map([...keptKeys(examination, best, chosen), ...chosen]);
  const successor = { ...best, matches: settle(examination, best, pins) };
  const ids = new Map([...successor.matches].map(([old, { next }]) => [old.field.id, next.parts]));
  for (const [id, pinned] of pins) if (pinned !== null) ids.set(id, [pinned]);
  const repaired = withCut(carry(corrected, best.collection.wrapper, best.reading, ids), best);
  const reasons = [
    ...doubtsAboutKeys(examination, chosen),
    ...findDoubts(examination, successor, others, pins, repaired),
  ];
  const carried = repaired.columns.slice(0, wrapper.columns.length);
  const fields = best.shown.map(({ field: { id, type }, profile }): RepairField => {
    const column = repaired.columns.find(({ fields: own }) => own.includes(id))?.name ?? null;
    return { id, type, samples: profile.samples, column };
  });
  const lost = namesOf(carried.filter((column, n) => column.fields.length === 0 && wrapper.columns[n]?.fields.length));
  const explained = wrapper.columns.map((column, n) => {
    const field = fields.find(({ id }) => id === carried[n]?.fields[0]) ?? null;
    return explain(column, field, successor, Object.hasOwn(mapping, column.name));
  });
  return {
    wrapper: repaired,
    confident: reasons.length === 0,
    reasons,
    notices: explained.flatMap((entry) => noticeOf(entry, lost, reasons) ?? []),
    kept: namesOf(carried.filter(({ fields: own, value }) => own.length > 0 || value !== undefined)),
    added: namesOf(repaired.columns.slice(carried.length)),
    lost,
    mapping: explained,
    fields,
  };
}

function noticeOf(
  { column, field, sure }: ColumnMapping,
  lost: readonly string[],
  doubts: readonly string[],
): string | undefined {
  const subject = `Column ${quote(column)}`;
  if (sure || doubts.some((doubt) => doubt.startsWith(subject))) return undefined;
  if (lost.includes(column)) return `${subject} has no clear match in the new layout, and is left empty.`;
  return field ? `${subject} is likely, but not surely, the field that holds ${quote(field.samples[0])}.` : undefined;
}

/** A guess is left out, so that its column is empty rather than wrong. One that a person will be asked about stays. */
function settle(examination: Examination, successor: Successor, pins: Pins): Successor["matches"] {
  const { known, shown, odds } = successor;
  const widened = withParts(matchFields(known, shown, odds, pins), successor, shown, pins);
  const matches = [...withOldCuts(examination, { ...successor, matches: widened }, pins)];
  return new Map(
    matches.filter(
      ([{ field }, match]) =>
        match.margin >= LIKELY || isInDoubt(match, importanceOf(field.id, examination.importance)),
    ),
  );
}

function explain(column: Column, field: RepairField | null, successor: Successor, isCorrected: boolean): ColumnMapping {
  const old = successor.known.find((view) => view.field.id === column.fields[0]);
  const match = old && successor.matches.get(old);
  return {
    column: column.name,
    type: column.type,
    samples: old?.profile.samples ?? [],
    field,
    sure: isCorrected || (match !== undefined && match.margin >= SURE),
    evidence: isCorrected ? ["chosen by a person"] : match ? evidenceFor(successor, old, match.next) : [],
  };
}
