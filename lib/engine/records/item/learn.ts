// Learns an item wrapper: each sample page is one record.
import type { ParsedPage } from "../../dom/page.ts";
import { meaningOf } from "../../match/wanted.ts";
import { type DraftColumn, needsField, withPattern } from "../../schema/rules.ts";
import type { ItemLocator, TableSchema } from "../../schema/types.ts";
import { checkSought } from "../rules/choice.ts";
import { complete, completeLearned, type Fitted, placeOfExample, rulesAsked, TELLING_EXAMPLE } from "../rules/fit.ts";
import { type Candidate, fillOf } from "./align.ts";
import { bindColumns } from "./bind.ts";
import { labelKey } from "./labels.ts";
import { layOut, notationOf } from "./layout.ts";
import { type Study, studyItems } from "./study.ts";

export function learnItem(
  pages: readonly ParsedPage[],
  schema: TableSchema | undefined,
): Fitted & { records: ItemLocator } {
  const study = studyItems(pages);
  const asked = schema ? rulesAsked(schema) : [];
  const chosen = findAsked(asked.filter(needsField), study);
  const { columns, records, readings } = layOut(study, [...chosen.values()]);
  const { fields } = readings[0];
  if (!schema) return { records, readings, rules: completeLearned({ columns, fields }, readings) };

  const placed = asked.flatMap((rule): DraftColumn[] => {
    if (!needsField(rule)) return [rule];
    const candidate = chosen.get(rule);
    const meaning = meaningOf(rule);
    const byName = {
      fields: fields.filter(({ id }) => records.places[id] === candidate?.place).map(({ id }) => id),
      ...(meaning && { meaning }),
      ...notationOf(candidate?.place, study),
    };
    const byExample = placeOfExample(rule, readings, candidate && fillOf(candidate) > 0 ? TELLING_EXAMPLE : 1);
    return withPattern({ name: rule.name, ...(byExample ?? byName) }, rule);
  });
  const fitted = complete({ ...schema, columns: placed, closed: true, fields }, placed, readings);
  checkSought(schema, fitted.rules);
  return { records, ...fitted };
}

/** The next item may have a sale or a row that the samples lack, so a column that is not found waits under its own name. */
function findAsked(rules: readonly DraftColumn[], study: Study): Map<DraftColumn, Candidate> {
  const bound = bindColumns(rules, study).map((found) => found?.candidate);
  const isFound = (candidate: Candidate | undefined): candidate is Candidate =>
    candidate !== undefined && fillOf(candidate) > 0;
  const entries = rules.flatMap((rule, n): [DraftColumn, Candidate][] => {
    const { name, aliases = [], required, hidden } = rule;
    const at = [name, ...aliases].map((label) => `label ${labelKey(label)}`);
    const candidate = bound[n] ?? { place: { at }, facts: study.sheets.map(() => []) };
    return isFound(bound[n]) || (!required && !hidden && bound.some(isFound)) ? [[rule, candidate]] : [];
  });
  return new Map(entries);
}
