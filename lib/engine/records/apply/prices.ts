import { hasAmount, isBareAmount, isReduced, SAVING } from "../../dom/amounts.ts";
import { parsePattern } from "../../dom/class-tokens.ts";
import { findIn, isShown, shownText, textIn } from "../../dom/content.ts";
import { contains } from "../../dom/query.ts";
import { FORMER_LABEL, isFormerPrice, isStriking } from "../../dom/struck.ts";
import type { Element, Node } from "../../dom/tree.ts";
import type { Field, Slot } from "../../schema/types.ts";
import type { Cells } from "./fill.ts";
import { FORMER_PRICE } from "./signs.ts";
import type { Span } from "./spans.ts";

/** How many elements up from a former price its successor may be sought. */
const REACH = 3;
const FORMER_IN_TEXT = new RegExp(String.raw`\(?\b${FORMER_LABEL.source}:? \D{0,4}\d[\d.,]*(?: ?\p{Sc})?\)?`, "iu");
const TRIMMINGS = /^[\s,;]*(?:(?:now|jetzt|ahora):? )?|(?<![\s,;])[\s,;]+$/gi;

/** The fields that held a price to pay when they were learned. */
export function pricesToPay(fields: readonly Field[], template: readonly Slot[]): Field[] {
  const formerIn = (slots: readonly Slot[], isInside: boolean): string[] =>
    slots.flatMap(({ match, sign, text = [], children = [] }) => {
      const { tag, tokens } = parsePattern(match);
      const isFormer = isInside || sign === FORMER_PRICE || isStriking(tag, tokens);
      return formerIn(children, isFormer).concat(isFormer ? text : []);
    });
  const former = template.flatMap(({ children = [] }) => formerIn(children, false));
  return fields.filter(({ id, name, type, list, label = "" }) => {
    const isPrice = type === "money" || (type === "number" && name === "price");
    return isPrice && !list && !former.includes(id) && name !== "old_price" && !FORMER_LABEL.test(label);
  });
}

/** Where a sale has put a former price into a field's place, or beside its value, the field takes the price to pay. */
export function readPriceToPay(id: string, cells: Cells, span: Span): void {
  const cell = cells[id];
  if (!cell?.element || typeof cell.value !== "string") return;
  const { element, value, nodes = element.children } = cell;
  if (/\d\D+\d/.test(value) && !isBareAmount(value)) {
    const rest = shownText(withoutFormer(nodes)).replace(FORMER_IN_TEXT, "").replace(TRIMMINGS, "");
    if (
      /\d/.test(rest) &&
      (hasAmount(rest) || !hasAmount(value)) &&
      /\d/.test(value.replace(rest, "")) &&
      rest.length < value.length
    ) {
      cell.value = rest;
      return;
    }
  }
  const isInRecord = (box: Element): boolean => span.some((node) => node.kind === "element" && contains(node, box));
  const isUnread = (other: Element): boolean =>
    !Object.values(cells).some(
      (read) => read.element === other && typeof read.value === "string" && /\d/.test(read.value),
    );
  let isFormer = false;
  for (let box = element, n = 0; box.parent && isInRecord(box.parent) && n < REACH; box = box.parent, n++) {
    isFormer ||= isFormerPrice(box);
    const successor = isFormer ? reductionIn(box.parent.children, box, value) : undefined;
    if (!successor) continue;
    if (successor.nodes || isUnread(successor.element)) cells[id] = successor;
    return;
  }
}

function withoutFormer(nodes: readonly Node[]): Node[] {
  return nodes.flatMap((node) => {
    if (node.kind !== "element") return node;
    if (!isShown(node) || isFormerPrice(node)) return [];
    const holdsOne = findIn(node.children, (inner) => isFormerPrice(inner) || undefined);
    return holdsOne ? withoutFormer(node.children) : node;
  });
}

/** The first lower price among a former price's siblings. A saving, such as "-$20" or "Save $20", is none. */
function reductionIn(
  siblings: readonly Node[],
  former: Element,
  price: string,
): { value: string; element: Element; nodes?: Node[] } | undefined {
  for (const node of siblings) {
    if (node === former || (node.kind === "element" && (!isShown(node) || isFormerPrice(node)))) continue;
    const text = node.kind === "element" ? textIn(node) : shownText([node]);
    const value = text.replace(TRIMMINGS, "");
    const inner = node.kind === "element" ? reductionIn(node.children, former, price) : undefined;
    const isPrice = hasAmount(price) ? isBareAmount(value) : /^\d[\d.,' ]*$/.test(value);
    if (isPrice && isReduced(value, price) && node.parent)
      return node.kind === "element"
        ? { value, element: inner?.value === value ? inner.element : node }
        : { value, element: node.parent, nodes: [node] };
    if (inner && !SAVING.test(text)) return inner;
  }
  return undefined;
}
