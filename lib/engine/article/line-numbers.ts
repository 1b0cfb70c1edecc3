import { attribute, textOf } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";

const GUTTER_NAME = /(?:^|[\s_-])(?:lnt?|gutter|line[-_]?(?:nos?|num\w*)|linenodiv|blob-num)(?:$|[\s_-])/i;
const UNSELECTABLE = /user-select\s*:\s*none|\bselect-none/i;
const FEWEST_BARE_LINES = 3;

/** Whether an element is the numbering that a highlighter puts beside code. */
export function isLineNumbering(element: Element, isInCode: boolean): boolean {
  if (!isInCode && element.tag !== "pre" && element.tag !== "td" && element.tag !== "div") return false;
  const names = `${attribute(element, "class") ?? ""} ${attribute(element, "style") ?? ""}`;
  const isNamed = isInCode
    ? GUTTER_NAME.test(names) || UNSELECTABLE.test(names) || attribute(element, "aria-hidden") === "true"
    : GUTTER_NAME.test(names);
  if (!isNamed && element.tag !== "pre") return false;
  const text = textOf(element);
  if (!/^\d[\d .:|]*$/.test(text)) return false;
  if (isInCode) return true;
  // Outside code, a named cell may be a table's own figure, unless it counts lines and code follows.
  const numbers = text.split(" ").map(Number);
  const counts = numbers.every((number, at) => number === (numbers[0] ?? 0) + at);
  return counts && (isNamed || numbers.length >= FEWEST_BARE_LINES) && standsBeforeCode(element);
}

function standsBeforeCode(gutter: Element): boolean {
  const cell = gutter.tag === "pre" && gutter.parent?.tag === "td" ? gutter.parent : gutter;
  const siblings = cell.parent?.children ?? [];
  const next = siblings.slice(siblings.indexOf(cell) + 1).find((node) => node.kind === "element");
  const isCode = (element: Element): boolean =>
    element.tag === "pre" || element.tag === "code" || /code/.test(attribute(element, "class") ?? "");
  const first = next?.children.find((node) => node.kind === "element");
  return next !== undefined && (isCode(next) || (first !== undefined && isCode(first)));
}
