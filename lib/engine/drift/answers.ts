// What only a JSON answer or a feed can show: that it is an error, that its list is empty, that a key was renamed.
import type { PageData } from "../dom/data/read.ts";
import { isJsonObject, type Json } from "../json.ts";
import { tally } from "../model/statistics.ts";
import { isAnswerLocator, objectsOf } from "../records/answers.ts";
import { columnsOf } from "../schema/rules.ts";
import { findLists, leavesOf, valuesAt } from "../sources/answer/index.ts";
import { spread } from "../values/cells.ts";
import type { Absence } from "./absence.ts";
import { fillOf } from "./fields.ts";
import type { Inspection } from "./inspection.ts";
import { quote } from "./wording.ts";

const COMPLAINT = /^(?:errors?|error_?(?:message|msg|description)|exception|fault)$/i;
const MESSAGE = /(?:^|\.)(?:message|msg|detail|description|title|reason)$/i;
const SAYS_NONE = /(?:^|\.)(?:total|count|nb_?hits|num_?found)\w*$/i;
/** A key that fewer records had may be missing from a whole page by chance. */
const USUALLY_FILLED = 0.8;
const JUDGED_RECORDS = 300;

/** Why an answer has no records, where it has neither other records nor HTML to look at. */
export function findAnswerAbsence({ wrapper, reading }: Inspection, data: PageData): Absence | undefined {
  const { records } = wrapper;
  const { value } = data;
  const path = isAnswerLocator(records) ? records.locator.path : undefined;
  // The object that stands in place of a list at the top may share a key with the records.
  if (reading.records.length > Number(path?.length === 0 && !Array.isArray(value))) return undefined;
  const complaint = complaintIn(value);
  if (complaint) return { status: "blocked", reason: `The answer is an error: it says ${quote(complaint)}.` };
  if (
    path &&
    reading.records.length > 0 &&
    Object.keys(reading.records[0]?.cells ?? {}).length > wrapper.fields.length / 2
  )
    return undefined;
  const lists = path ? valuesAt(value, path.at(-1) === "*" ? path.slice(0, -1) : path) : [];
  const empty: Absence = { status: "empty", reason: "The answer's list is empty." };
  if (lists.length > 0 && lists.every(isVacant)) return empty;
  const { body } = reading.page.document;
  if (findLists(data).some(({ confidence }) => confidence >= 0.5) || body.children.length > 0) return undefined;
  const leaves = [...leavesOf({ answer: value })];
  const isCounted = leaves.some(([key, { texts }]) => SAYS_NONE.test(key) && texts[0] === "0");
  if (isCounted || (!path && leaves.some(([key, { texts }]) => !texts[0] && !MESSAGE.test(key)))) return empty;
  const said = leaves.find(([key, { texts }]) => MESSAGE.test(key) && texts[0])?.[1].texts[0] ?? reading.page.source;
  return { status: "blocked", reason: `The answer holds no list: it says ${quote(said.trim())}.` };
}

/** A key that the records no longer have, beside one that they did not have, is drift however minor its column. */
export function checkKeys(inspection: Inspection): string | undefined {
  const { gone, added } = changedKeys(inspection);
  const [lost] = gone;
  if (!lost || added.length === 0) return undefined;
  const news = added.slice(0, 3).map(quote).join(", ");
  return `Column ${quote(lost.column)} came from the key ${quote(lost.key)}, which is gone. The records now have ${news}.`;
}

export function findNewKeys(inspection: Inspection): string[] {
  const { added } = inspection.wrapper.closed ? { added: [] } : changedKeys(inspection);
  return added[0] === undefined ? [] : [`The records have a key that no column takes, ${quote(added[0])}.`];
}

function changedKeys({ wrapper, known, reading }: Inspection): {
  gone: { key: string; column: string }[];
  added: string[];
} {
  const { records } = wrapper;
  if (!isAnswerLocator(records)) return { gone: [], added: [] };
  const leaves = spread(objectsOf(records, reading.page), JUDGED_RECORDS).map(leavesOf);
  const present = new Set(leaves.flatMap((record) => [...record.keys()]));
  const filled = tally(leaves.flatMap((record) => [...record].flatMap(([key, { texts }]) => (texts[0] ? key : []))));
  // A null stands for all that would be inside it.
  const isThere = (key: string): boolean =>
    present.has(key) || [...present].some((outer) => !filled.has(outer) && key.startsWith(`${outer}.`));
  const gone = known.flatMap(({ field: { id }, print }) => {
    const [key = "", column] = [records.keys[id], columnsOf(wrapper).find(({ fields }) => fields.includes(id))];
    return column && fillOf(print) >= USUALLY_FILLED && !isThere(key) ? [{ key, column: column.name }] : [];
  });
  const keys = new Set(Object.values(records.keys));
  const added = [...filled].flatMap(([key, count]) => (!keys.has(key) && count > leaves.length / 2 ? key : []));
  return { gone, added };
}

function isVacant(value: Json): boolean {
  return value === null || (typeof value === "object" && Object.keys(value).length === 0);
}

function complaintIn(value: Json): string | undefined {
  if (!isJsonObject(value)) return undefined;
  const hasFailed =
    value.success === false ||
    value.ok === false ||
    /^(?:error|fail)/i.test(JSON.stringify(value.status ?? "").slice(1));
  const told = Object.entries(value).filter(([key, inner]) => hasFailed || (COMPLAINT.test(key) && inner));
  const leaves = [...leavesOf(Object.fromEntries(told))].filter(([, { texts }]) => texts[0]);
  return (leaves.find(([key]) => MESSAGE.test(key) || COMPLAINT.test(key)) ?? leaves[0])?.[1].texts[0];
}
