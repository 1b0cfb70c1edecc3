// What only a JSON answer or a feed can show: that it is an error, that its list is empty, that a key was renamed.
import type { PageData } from "../dom/data/read.ts";
import { isJsonObject, type Json } from "../json.ts";
import { tally } from "../model/statistics.ts";
import { isAnswerLocator, objectsOf } from "../records/answers.ts";
import { columnsOf } from "../schema/rules.ts";
import { findLists, leavesOf, valuesAt } from "../sources/answer/index.ts";
import { spread } from "../values/cells.ts";
import type { Absence } from "./absence.ts";
import type { Examination } from "./examine.ts";
import { fillOf } from "./fields.ts";
import type { Inspection } from "./inspection.ts";
import type { Pins } from "./matching.ts";
import type { Successor } from "./successors.ts";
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

/**
 * An answer's field succeeds itself where its key is still there and sound, so that only the others are matched.
 * Lists that share few keys are of different things. `chosen` are a person's choices, which come first.
 */
export function keptKeys({ inspection, columns }: Examination, { collection }: Successor, chosen: Pins): Pins {
  const { wrapper, reading } = inspection;
  const [before, now] = [wrapper.records, collection.wrapper.records];
  if (!isAnswerLocator(before) || !isAnswerLocator(now) || !collection.confident) return new Map();
  const ids = new Map(Object.entries(now.keys).map(([id, key]) => [key, id]));
  const kept = Object.entries(before.keys).flatMap(([old, key]) =>
    ids.has(key) ? [[old, ids.get(key) as string] as const] : [],
  );
  if (kept.length < wrapper.fields.length / 2) return new Map();
  const isBroken = (_: unknown, n: number): boolean => reading.records.length > 0 && columns[n]?.health === "broken";
  const suspects = columnsOf(wrapper)
    .filter(isBroken)
    .flatMap(({ fields }) => fields);
  return new Map(kept.filter(([old, id]) => !suspects.includes(old) && ![...chosen.values()].includes(id)));
}

/** A key that is still there, with values that are not its column's, has changed its meaning. A person must say to what. */
export function doubtsAboutKeys({ inspection, columns }: Examination, chosen: Pins): string[] {
  const { wrapper, shown } = inspection;
  if (!isAnswerLocator(wrapper.records)) return [];
  const isFilled = (id: string): boolean =>
    !chosen.has(id) && shown.some(({ field, profile }) => field.id === id && profile.filled > 0);
  return columnsOf(wrapper).flatMap(
    ({ fields }, n) => (columns[n]?.health === "broken" && fields.some(isFilled) && columns[n].reason) || [],
  );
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
  const gone = known.flatMap(({ field: { id }, profile }) => {
    const [key = "", column] = [records.keys[id], columnsOf(wrapper).find(({ fields }) => fields.includes(id))];
    return column && fillOf(profile) >= USUALLY_FILLED && !isThere(key) ? [{ key, column: column.name }] : [];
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
