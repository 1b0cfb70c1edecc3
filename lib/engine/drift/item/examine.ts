// Whether an item wrapper still fits a page. One record says little by its values, so this goes by where they are found.
import type { ParsedPage } from "../../dom/page.ts";
import { share } from "../../model/statistics.ts";
import { isRow, ROW_REACH } from "../../records/item/choose.ts";
import { labelKey } from "../../records/item/labels.ts";
import { type ItemReading, readItem } from "../../records/item/read.ts";
import { isLacking } from "../../records/item/roles/availability.ts";
import { buyButtons } from "../../records/item/roles/buying.ts";
import { readSheet } from "../../records/item/sheet.ts";
import type { Sheet } from "../../records/item/types.ts";
import { withPicked } from "../../records/rules/picked.ts";
import { Table } from "../../records/rules/table.ts";
import { cutOffReason } from "../../schema/baseline/ending.ts";
import { findFlaws } from "../../schema/baseline/flaws.ts";
import { isNotice } from "../../schema/baseline/messages.ts";
import { fingerprintOf } from "../../schema/baseline.ts";
import { compileCondition } from "../../schema/condition.ts";
import { columnsOf } from "../../schema/rules.ts";
import type { Column, Field, ItemWrapper, Reading } from "../../schema/types.ts";
import { shareOfType } from "../../values/column.ts";
import { itemsOf, valueContext } from "../../values/index.ts";
import { FLAWS, TYPE_NAMES } from "../faults.ts";
import type { Importance } from "../importance.ts";
import type { ColumnHealth, Verdict } from "../types.ts";
import { quote } from "../wording.ts";
import { findSuccessors } from "./successors.ts";

export interface ItemExamination extends Omit<Verdict, "diff"> {
  reading: Reading;
}

const OBSTACLES = { captcha: "a captcha or bot check", error: "an error page", login: "a login wall" } as const;
/** The share of the known pages that must have had a field for it to be expected. */
const USUAL = 0.9;
const NAMED_LABELS = 5;

export function examineItem(wrapper: ItemWrapper, page: ParsedPage): ItemExamination {
  const item = readItem(wrapper.records, wrapper.fields, page);
  const reading = withPicked(item, wrapper.fields);
  const absence = explainAbsence(wrapper, item);
  if (absence)
    return { ...absence, notices: [...(page.warnings ?? [])], columns: [], reading: { ...reading, records: [] } };

  const expected = wrapper.fields.filter((field) => isExpected(wrapper, field) && isInMarkup(wrapper, field));
  const agreement = expected.length > 0 ? share(expected, ({ id }) => item.findings.get(id)?.isPlaced) : 1;
  const columns = judgeColumns(wrapper, reading);
  const reasonsOf = (wanted: ColumnHealth["health"]): string[] =>
    columns.flatMap(({ health, reason }) => (health === wanted && reason ? reason : []));
  const findings = [
    ...(reading.records.length === 0 ? ["The wrapper finds no item on the page."] : []),
    ...(reading.records.length > 0 && agreement < 0.5
      ? ["Most of the item's values are not where they were, so the page has another layout."]
      : []),
    ...reasonsOf("broken"),
  ];
  const notices = [...reasonsOf("emptied"), ...(wrapper.closed ? [] : newRows(wrapper, item))];
  const moved = wrapper.columns.flatMap(({ name, fields: [id = ""] }) => {
    const finding = item.findings.get(id);
    const hasMoved = finding?.facts.length && !finding.isPlaced && wrapper.records.places[id]?.at.length;
    return hasMoved ? `Column ${quote(name)} stands in other markup than it did.` : [];
  });
  const reasons = findings.length > 0 ? findings : [...notices, ...moved];
  const status = findings.length > 0 ? "drifted" : reasons.length > 0 ? "cosmetic" : "unchanged";
  return { status, reasons, notices: [...(page.warnings ?? []), ...notices], columns, reading };
}

/** Whether nearly every page so far has had a field. */
export function isExpected(wrapper: ItemWrapper, { id, fill }: Field): boolean {
  const profile = fingerprintOf(wrapper)?.fields[id];
  return (profile?.records ? profile.filled / profile.records : fill) >= USUAL;
}

/** As for lists. A specification is minor unless it was asked for, since the next item has other rows. */
export function weighColumn(wrapper: ItemWrapper, { name, required, fields }: Column): Importance {
  const { key = [], where, closed, records } = wrapper;
  const field = wrapper.fields.find(({ id }) => id === fields[0]);
  if (required || key.includes(name)) return "essential";
  if (!field || !isExpected(wrapper, field)) return "minor";
  if (where !== undefined && compileCondition(where).names.includes(name)) return "essential";
  if (columnsOf(wrapper).some((column) => column.required)) return "minor";
  const role = records.places[field.id]?.role ?? "";
  if (role === "title" || role === "price") return "essential";
  return (closed || role === "sku") && !/^(?:url|old_price|images)$/.test(role) ? "wanted" : "minor";
}

/** A label or a key in data outlives a redesign, and may be missing without one, so neither says whether there was one. */
function isInMarkup({ records }: ItemWrapper, { id }: Field): boolean {
  return /^(?:css|after) /.test(records.places[id]?.at[0] ?? "");
}

function explainAbsence(
  wrapper: ItemWrapper,
  { page, absence, records }: ItemReading,
): Pick<Verdict, "status" | "reasons" | "gone"> | undefined {
  const blocked = (reason: string): Pick<Verdict, "status" | "reasons"> => ({ status: "blocked", reasons: [reason] });
  const fingerprint = fingerprintOf(wrapper);
  const cutOff = fingerprint && page.source.includes("<") && cutOffReason(page, fingerprint.ending);
  if (cutOff) return blocked(`The download was cut off: ${cutOff}.`);
  if (absence?.kind === "gone")
    return { status: "empty", gone: true, reasons: [`The item is gone: the page says ${quote(absence.text)}.`] };
  if (absence) return blocked(`The page is ${OBSTACLES[absence.kind]}: it says ${quote(absence.text)}.`);
  return records.length === 0 && readSheet(page).pieces.length === 0 ? blocked("The page is blank.") : undefined;
}

function judgeColumns(wrapper: ItemWrapper, reading: Reading): ColumnHealth[] {
  const table = new Table(wrapper, reading);
  const { page, records } = reading;
  let successors: ReturnType<typeof findSuccessors> | undefined;
  /** What the page, learned afresh, has for a column that the wrapper leaves empty. */
  const missedBy = ({ fields: [id = ""] }: Column): { value: string; sure: boolean } | undefined => {
    successors ??= findSuccessors(wrapper, [page]);
    const found = successors.matches.get(id);
    const value = found?.candidate.facts[0]?.[0]?.value;
    return found && value !== undefined ? { value, sure: found.sure } : undefined;
  };
  return columnsOf(wrapper).map((column): ColumnHealth => {
    const { name, required } = column;
    const weight = weighColumn(wrapper, column);
    const sound = { name, matters: weight !== "minor", health: "ok" } as const;
    const trouble = (fault: string, holds: boolean): ColumnHealth => ({
      ...sound,
      health: holds ? "broken" : "emptied",
      reason: `Column ${quote(name)} ${fault}.`,
    });
    if (records.length === 0)
      return column.value === undefined && sound.matters ? trouble("has no value", true) : sound;
    const [value] = itemsOf(table.texts(column)[0] ?? null);
    if (value !== undefined) {
      const fault = faultOf(wrapper, column, value, reading);
      return fault ? trouble(fault, weight === "essential") : sound;
    }
    if (weight === "minor") return sound;
    const missed = missedBy(column);
    if (missed)
      return trouble(`is empty, where the page shows ${quote(missed.value)}`, missed.sure || weight === "essential");
    const isExcused = column.type === "money" && !required && isUnpriced(readSheet(page));
    return weight === "essential" && !isExcused ? trouble("is empty", true) : sound;
  });
}

/** An item needs no price where nothing offers to sell it, or where "Sold out" or "On request" says why it has none. */
function isUnpriced(sheet: Sheet): boolean {
  const saysWhy = (text: string): boolean =>
    isLacking(text) || (isNotice("standIn", text) && !/^(?:no|not yet|be|keine)\b|shipping|delivery/i.test(text));
  return buyButtons(sheet).length === 0 || sheet.shown.some(({ value }) => value.length < 60 && saysWhy(value));
}

function faultOf(wrapper: ItemWrapper, column: Column, value: string, reading: Reading): string | undefined {
  const field = wrapper.fields.find(({ id }) => id === column.fields[0]);
  if (!field) return undefined;
  const flaws = findFlaws(reading, field, []);
  const flaw = (["unrendered", "garbled", "doubled"] as const).find(
    (one) => flaws[one] && !fingerprintOf(wrapper)?.fields[field.id]?.flaws?.[one],
  );
  if (flaw) return `${FLAWS[flaw]}: ${quote(value)}`;
  // A label vouches for its value, whatever that looks like. A place in the markup may have been taken by a neighbour.
  const isStranger =
    isInMarkup(wrapper, field) &&
    !wrapper.records.places[field.id]?.role &&
    !/\d/.test(value) &&
    shareOfType(column.type, [value], valueContext(reading.page)) === 0;
  return isStranger && !isNotice("standIn", value)
    ? `held ${TYPE_NAMES[column.type]} and now holds ${quote(value)}`
    : undefined;
}

/** Rows of a specification table that no sample had. A repair adds them as columns. */
function newRows({ fields }: ItemWrapper, { page, findings }: ItemReading): string[] {
  const read = [...findings.values()].flatMap(({ facts }) => facts).filter(({ from }) => from >= 0);
  const known = new Set(fields.map(({ label = "" }) => labelKey(label)));
  const rows = readSheet(page)
    .shown.filter(isRow)
    .filter(
      ({ label = "", from, to, isLoose }) =>
        !isLoose &&
        !known.has(labelKey(label)) &&
        !read.some((fact) => fact.from < to && from < fact.to) &&
        read.some((fact) => fact.kind === "labelled" && Math.abs(fact.from - from) <= ROW_REACH),
    );
  const labels = rows.slice(0, NAMED_LABELS).map(({ label }) => quote(label));
  return rows.length > 0 ? [`The page has specifications that no column takes: ${labels.join(", ")}.`] : [];
}
