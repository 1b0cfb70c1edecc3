// Which of a page's values, learned afresh, takes the place of each old field.
import type { ParsedPage } from "../../dom/page.ts";
import { best } from "../../model/statistics.ts";
import { type Candidate, fillOf, valuesOf } from "../../records/item/align.ts";
import { bindColumns } from "../../records/item/bind.ts";
import { findField } from "../../records/item/find.ts";
import { type Study, studyItems } from "../../records/item/study.ts";
import { fingerprintOf } from "../../schema/baseline.ts";
import { columnsOf } from "../../schema/rules.ts";
import type { Field, ItemWrapper } from "../../schema/types.ts";
import { mixOverlap, patternOverlap } from "../../values/likeness.ts";
import { profileValues } from "../../values/profile.ts";

export interface Succession {
  candidate: Candidate;
  sure: boolean;
  evidence: string;
}

/** The log-odds at which a match by name needs no look. */
const SURE = 2.2;

/** `matches` is by the id of the old field. */
export function findSuccessors(
  wrapper: ItemWrapper,
  pages: readonly ParsedPage[],
): { study: Study; matches: Map<string, Succession> } {
  const study = studyItems(pages);
  const { places } = wrapper.records;
  const matches = new Map<string, Succession>();
  const looksAlike = ({ id, type }: Field, candidate: Candidate): boolean => {
    const [known, now] = [fingerprintOf(wrapper)?.fields[id], profileValues(valuesOf(candidate), type)];
    return !known?.filled || now.filled === 0 || patternOverlap(known, now) > 0 || mixOverlap(known, now) > 0.6;
  };

  for (const field of wrapper.fields) {
    const place = places[field.id];
    const role = place?.role && study.roles.find((one) => one.place.role === place.role);
    if (place?.role && role) {
      // A page has several codes, and the new one must be of the old one's make.
      const sure = place.role !== "sku" || looksAlike(field, role);
      matches.set(field.id, { candidate: role, sure, evidence: `the page's ${place.role.replace("_", " ")}` });
    } else if (place) {
      const facts = study.sheets.map((sheet) => findField(place, sheet, {}).facts);
      const [first] = facts.flat();
      const same =
        first &&
        best(study.profiles, ({ candidate }) =>
          Number(candidate.facts.flat().includes(first) && candidate.place.all === place.all),
        )?.candidate;
      if (!same?.facts.flat().includes(first as NonNullable<typeof first>)) continue;
      const isNamed = /^(?:label|data) /.test(place.at[0] ?? "");
      if (isNamed || looksAlike(field, same))
        matches.set(field.id, { candidate: same, sure: true, evidence: isNamed ? "same label or key" : "same markup" });
    }
  }

  const taken = new Set([...matches.values()].map(({ candidate }) => candidate));
  const open = wrapper.fields.flatMap((field) => {
    const column = columnsOf(wrapper).find(({ fields }) => fields[0] === field.id);
    if (!column || matches.has(field.id) || !places[field.id]) return [];
    const aliases = [...(column.aliases ?? []), field.label ?? field.name];
    return { field, wanted: { name: column.name, aliases, ...(column.meaning && { meaning: column.meaning }) } };
  });
  const free = { ...study, profiles: study.profiles.filter(({ candidate }) => !taken.has(candidate)) };
  for (const [n, found] of bindColumns(
    open.map(({ wanted }) => wanted),
    free,
  ).entries()) {
    const { field } = open[n] as (typeof open)[number];
    if (!found || fillOf(found.candidate) === 0) continue;
    const sure = found.odds >= SURE && looksAlike(field, found.candidate);
    matches.set(field.id, { candidate: found.candidate, sure, evidence: "named alike" });
  }
  return { study, matches };
}
