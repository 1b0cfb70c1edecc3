// Turns a click on one value of one record into a column.
import { imageOf, linkOf, textIn } from "../../dom/content.ts";
import { type PageInput, parsePage, resolveLink } from "../../dom/page.ts";
import { attribute, classesOf, closest, collapseSpace, contains } from "../../dom/query.ts";
import type { Element } from "../../dom/tree.ts";
import { BadWrapperError } from "../../errors.ts";
import { columnsOf } from "../../schema/rules.ts";
import type { Cell, ColumnRule, Field, Reading, RecordReading, Wrapper } from "../../schema/types.ts";
import { readWrapper } from "../../schema/validate.ts";
import { claimName, toName } from "../../text/to-name.ts";
import { firstOf, itemsOf } from "../../values/index.ts";
import { readRecords } from "../read.ts";
import { editWrapper } from "./edit.ts";
import { selectorOf } from "./example.ts";

export interface PointedColumn {
  wrapper: Wrapper;
  column: string;
  /** False where the table had that value already. */
  isNew: boolean;
}

/** Something that a click on an element may mean. */
interface Target {
  element: Element;
  source: Field["source"];
  value: string;
  attribute?: string;
}

/** Where an element with no text, such as a row of stars, keeps its value. */
const TELLING_ATTRIBUTE = /^(?:aria-label|title|alt|content|datetime|value|data-(?:rating|score|value))$/;
const NAMING_ATTRIBUTES = ["itemprop", "data-testid"];

/**
 * The wrapper with a column for what an element shows. A second click on a link's text takes its address.
 * @param index The element's `Element.index`.
 * @returns Undefined where the element is in none of the wrapper's records.
 * @throws BadWrapperError where it holds no value, or several.
 */
export function addColumnAt(wrapper: Wrapper, input: PageInput, index: number): PointedColumn | undefined {
  const reading = readRecords(wrapper, parsePage(input));
  const element = reading.page.document.elements[index];
  const record = element && reading.records.find(({ elements }) => elements.some((own) => contains(own, element)));
  if (!element || !record) return element && headingAt(wrapper, element, reading);
  let present: string | undefined;
  for (const target of targetsAt(element, record, reading)) {
    const field = reading.fields.find(({ id, source }) => source === target.source && reads(record.cells[id], target));
    const shown = field && wrapper.columns.find(({ fields }) => fields.includes(field.id));
    if (!shown) return field ? showField(wrapper, field) : addTarget(wrapper, target, record, reading);
    present ??= shown.name;
  }
  if (present !== undefined) return { wrapper, column: present, isNew: false };
  throw new BadWrapperError(
    textIn(element) ? "That holds several values. Click one of them." : "That has no text, picture or link to take.",
  );
}

/** A heading over groups of records is a field of theirs that stands outside them. */
function headingAt(wrapper: Wrapper, element: Element, { fields, records }: Reading): PointedColumn | undefined {
  const holdsIt = (cell: Cell | undefined): boolean => cell?.element !== undefined && contains(cell.element, element);
  const field = fields.find(({ id, heading }) => heading && records.some(({ cells }) => holdsIt(cells[id])));
  if (!field) return undefined;
  const shown = wrapper.columns.find((column) => column.fields.includes(field.id));
  return shown ? { wrapper, column: shown.name, isNew: false } : showField(wrapper, field);
}

function targetsAt(element: Element, record: RecordReading, { page, fields }: Reading): Target[] {
  const nearest = (matches: (each: Element) => boolean): Element | undefined =>
    closest(element, (each) => record.elements.some((own) => contains(own, each)) && matches(each));
  const address = (source: "link" | "image", holder: Element | undefined, read: typeof linkOf): Target[] => {
    const written = holder && read(holder);
    return holder && written ? [{ element: holder, source, value: resolveLink(page, written) }] : [];
  };
  const link = address(
    "link",
    nearest((each) => linkOf(each) !== undefined),
    linkOf,
  );
  const text = textIn(element);
  if (!text) {
    const image = address("image", element, imageOf);
    const teller = image.length > 0 ? undefined : nearest((each) => !textIn(each) && told(each).length > 0);
    return [...image, ...(teller ? told(teller).slice(0, 1) : []), ...link];
  }
  const texts = fields.flatMap(({ id, source }) => (source === "text" ? (record.cells[id] ?? []) : []));
  const own = texts.filter((cell) => cell.element === element);
  const inside = texts.filter((cell) => cell.element && contains(element, cell.element));
  // The margin around a value stands for that value, without any label that was cut from it.
  const cells = own.length > 0 || inside.length > 1 ? own : inside;
  if (cells.length === 0) return inside.length > 1 ? link : [{ element, source: "text", value: text }, ...link];
  const targets = cells.map(
    (cell): Target => ({ element: cell.element ?? element, source: "text", value: firstOf(cell.value) ?? text }),
  );
  return [...targets, ...link];
}

function told(element: Element): Target[] {
  return element.attributes
    .filter(({ name, value }) => TELLING_ATTRIBUTE.test(name) && value.trim() !== "")
    .map(({ name, value }) => ({ element, source: "text", value: collapseSpace(value), attribute: name }));
}

/** Two texts of a record may be equal by chance, so a text must also stand in the same place. */
function reads(cell: Cell | undefined, { element, source, value }: Target): boolean {
  if (!cell || !itemsOf(cell.value).includes(value)) return false;
  const places = [cell.element ?? [], cell.more ?? []].flat();
  return source !== "text" || places.some((place) => contains(place, element) || contains(element, place));
}

/** A field that was dropped, or that a schema passed over. */
function showField(wrapper: Wrapper, { id, name, type }: Field): PointedColumn {
  const hidden = wrapper.hidden?.find(({ fields, pattern }) => fields.join() === id && pattern === undefined);
  if (hidden)
    return { wrapper: editWrapper(wrapper, { add: [{ name: hidden.name }] }), column: hidden.name, isNew: true };
  const column = freeName(wrapper, name);
  const columns = [...wrapper.columns, { name: column, type, fields: [id] }];
  return { wrapper: readWrapper({ ...wrapper, columns }), column, isNew: true };
}

function addTarget(wrapper: Wrapper, target: Target, record: RecordReading, reading: Reading): PointedColumn {
  const { element, source, attribute: held } = target;
  const rule: ColumnRule = {
    name: freeName(wrapper, source === "text" ? nameOf(element) : source),
    css: selectorOf(element, record, reading),
    ...(held && { attribute: held }),
    ...(source !== "text" && { type: source }),
  };
  return { wrapper: editWrapper(wrapper, { add: [rule] }, reading.page), column: rule.name, isNew: true };
}

function nameOf(element: Element): string {
  const words = [...NAMING_ATTRIBUTES.flatMap((name) => attribute(element, name) ?? []), ...classesOf(element)];
  // Generated classes have digits or capitals. Of "card__price", the last part tells the most.
  const word = words.find((each) => /^[a-z][a-z_-]{2,}$/.test(each));
  return toName(word?.split("__").at(-1) ?? "") ?? "value";
}

function freeName(wrapper: Wrapper, name: string): string {
  return claimName(name, new Set(columnsOf(wrapper).map((column) => column.name)));
}
