import { remembering } from "../text/remember.ts";
import { attribute, BLOCK_TAGS, childElements, closest, textOf } from "./query.ts";
import type { Element, Node } from "./tree.ts";

/** What raised text is to a reader. Run into the figure before it, each would make another number of it. */
export type Raised = "note" | "power" | "cents";

const RAISING_STYLE = /vertical-align\s*:\s*super/i;
const CENTS_CLASS = /(?<![a-z])cents?(?![a-z])|[a-z]Cents?|[Ff]raction|[Dd]ecimal/;
const NOTE_CLASS = /(?:^|[\s_-])(?:foot-?note|noteref|fn-?ref|fn|reference)(?:$|[\s_-])/i;
const NOTE_SIGN = /^(?:(?:\[[^\]]{1,24}\] ?)+|[*†‡§¶]+|\(?(?:\d{1,3}|[a-z])\)|\d{1,3}(?:, ?\d{1,3})+)$/;
const EXPONENT = /^[-−–+]?\d{1,3}$/;
/** Ten, a digit, a bracket, a variable or a unit. */
const BASE = /(?:(?<![\d.,\p{Sc}])(?:10|\d)|\)|(?<!\p{L})(?:\p{L}\p{Ll}?|\p{Ll}{3}))$/u;
const WHOLE_AMOUNT = /(?<![\d.,])\d+(?:[.,]\d{3})*[.,]?\s?\p{Sc}?$/u;
const CONTEXT = 24;
const ROWS_COMPARED = 12;

/** Undefined for text on the line, and for raised text that reads as it stands: "1st", "®". */
export function raisedAs(element: Element): Raised | undefined {
  element.raised ??= judgeRaised(element) ?? false;
  return element.raised || undefined;
}

const namesCents = remembering((classes) => CENTS_CLASS.test(classes));

function judgeRaised(element: Element): Raised | undefined {
  if (element.tag !== "sup" && followsWholeAmount(element)) return "cents";
  if (element.tag !== "sup" && (element.attributes.length === 0 || element.end - element.index > 4)) return undefined;
  const classes = attribute(element, "class") ?? "";
  if (element.tag === "a" && isNoteLink(element, classes)) return "note";
  const isCents = classes !== "" && namesCents(classes);
  if (element.tag !== "sup" && !isCents && !RAISING_STYLE.test(attribute(element, "style") ?? "")) return undefined;
  const text = textOf(element);
  if (isCents) return /^\d\d$/.test(text) ? "cents" : undefined;
  if (NOTE_SIGN.test(text) || NOTE_CLASS.test(classes) || childElements(element).some(leadsDownThePage)) return "note";
  const before = textBefore(element);
  if (/^[a-d]$/.test(text)) return /\d\d$|\p{L}{4}$/u.test(before) ? "note" : undefined;
  if (!EXPONENT.test(text) || before === "" || /^[/⁄]/.test(textBeside(element, 1))) return undefined;
  if (/^\d\d$/.test(text) && WHOLE_AMOUNT.test(before) && isInPrice(element) && recursInColumn(element) !== false)
    return "cents";
  const isArea = /^[23]$/.test(text) && /\d ?\p{L}+$/u.test(before);
  if (/^\D/.test(text) || isArea || BASE.test(before)) return "power";
  // Where a whole column has them, they may be powers, and a cell that keeps them is at least not a wrong number.
  return /\d$/.test(before) && recursInColumn(element) ? "power" : "note";
}

/** "−12" as "⁻¹²". */
export function toSuperscript(exponent: string): string {
  return exponent.replace(/\S/g, (sign) => "⁰¹²³⁴⁵⁶⁷⁸⁹⁺"["0123456789+".indexOf(sign)] ?? "⁻");
}

/** Two digits in an element of their own, hard against "$12", can only be its cents. A style sheet raises them. */
function followsWholeAmount(element: Element): boolean {
  const only = element.children[0];
  if (only?.kind !== "text" || only.text.length !== 2 || element.children.length > 1) return false;
  if (!/^\d\d$/.test(only.text) || element.tag === "a" || BLOCK_TAGS.has(element.tag)) return false;
  const siblings = element.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(element) - 1];
  const isJoined = previous?.kind === "element" || (previous?.kind === "text" && /\d$/.test(previous.text));
  return (
    isJoined &&
    siblings.length <= 6 &&
    /\p{Sc} ?\d+(?:[.,]\d{3})*$/u.test(textBefore(element)) &&
    textBeside(element, 1).length <= 4
  );
}

function leadsDownThePage(link: Element): boolean {
  return link.tag === "a" && /#./.test(attribute(link, "href") ?? "");
}

function isNoteLink(link: Element, classes: string): boolean {
  if (attribute(link, "role") === "doc-noteref") return true;
  if (!attribute(link, "href")?.startsWith("#")) return false;
  const [only, other] = link.children;
  const isRaised = !other && only?.kind === "element" && only.tag === "sup";
  return (
    isRaised ||
    ((NOTE_CLASS.test(classes) ? /^\W?\w{1,3}\W?$/ : /^\[\d+\]$/).test(textOf(link)) && textBefore(link) !== "")
  );
}

/** The end of the line's text so far. */
function textBefore(element: Element): string {
  return textBeside(element, -1).slice(-CONTEXT);
}

function textBeside(element: Element, step: 1 | -1): string {
  let text = "";
  for (let inner = element; inner.parent && !BLOCK_TAGS.has(inner.tag); inner = inner.parent) {
    const siblings = inner.parent.children;
    for (let n = siblings.indexOf(inner) + step; siblings[n]; n += step) {
      const node = siblings[n] as Node;
      if (text.length >= CONTEXT || (node.kind === "element" && BLOCK_TAGS.has(node.tag))) return text.trim();
      const piece = node.kind === "text" ? node.text.replace(/\s+/g, " ") : textOf(node);
      text = step > 0 ? text + piece : piece + text;
    }
  }
  return text.trim();
}

function isInPrice(element: Element): boolean {
  const around = `${textBefore(element)} ${textBeside(element, 1).slice(0, 4)}`;
  const isPriced = (box: Element): boolean =>
    element.depth - box.depth <= 3 && /pri[cxsj]|preis|amount/i.test(attribute(box, "class") ?? "");
  return /\p{Sc}|\b[A-Z]{3}\b|zł|Kč|kr\b|lei\b|лв|руб/u.test(around) || closest(element, isPriced) !== undefined;
}

/** Whether most cells of its column have raised text too. Undefined outside a table. */
function recursInColumn(element: Element): boolean | undefined {
  const cell = closest(element, ({ tag }) => BLOCK_TAGS.has(tag));
  const row = cell?.parent;
  if (cell?.tag !== "td" || !row?.parent) return undefined;
  const column = childElements(row).indexOf(cell);
  const rows = row.parent.children.slice(0, 2 * ROWS_COMPARED).filter((node) => node.kind === "element");
  const holdsOne = (box: Element): boolean => box.tag === "sup" || childElements(box).some(holdsOne);
  return (
    rows.filter((other) =>
      childElements(other)
        .slice(column, column + 1)
        .some(holdsOne),
    ).length >
    rows.length / 2
  );
}
