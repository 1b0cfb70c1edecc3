import { numberElements, parseHtml } from "./parse.ts";
import { checkDepth } from "./parser/tree-builder.ts";
import { attribute, childElements, contains, ownText, textOf, withTag } from "./query.ts";
import type { Document, Element, Node } from "./tree.ts";

/** A notice about scripts or a tracking pixel has fewer items than this. */
const FEWEST_ITEMS = 4;
const ITEM_TAG = /<(li|tr|p|a|article)[\s>]/gi;

/**
 * Changes a fresh tree into what its readers get: declarative shadow trees with their slots filled, and any
 * `<noscript>` that holds what scripts would have shown, and any table kept in a comment. Says whether there was anything to change.
 */
export function reveal(document: Document): boolean {
  const hasShadows = withTag(document, "template").some(isShadowRoot);
  const standIns = withTag(document, "noscript").filter((element) => isStandIn(element, document));
  if (unfoldAll(standIns, document) + uncommentTables(document) === 0 && !hasShadows) return false;
  if (hasShadows) compose(document.body, undefined, 0);
  Object.assign(document, numberElements(document.root));
  return true;
}

function isShadowRoot(node: Node): node is Element {
  return node.kind === "element" && node.tag === "template" && attribute(node, "shadowrootmode") !== undefined;
}

/** A host's own children, by the slot that each asks for. */
type Slotted = Map<string, Node[]>;

function compose(element: Element, slotted: Slotted | undefined, depth: number): void {
  checkDepth(depth);
  const shadow = element.children.find(isShadowRoot);
  const own = element.children.filter((child) => child !== shadow);
  // A slot passed on to an inner host keeps its own `slot` attribute, so sort before filling.
  const bySlot: Slotted = new Map();
  for (const child of shadow ? own : []) {
    const name = (child.kind === "element" && attribute(child, "slot")) || "";
    const nodes = bySlot.get(name) ?? [];
    for (const node of filled([child], slotted, depth)) nodes.push(node);
    bySlot.set(name, nodes);
  }
  adopt(element, shadow ? filled(shadow.content ?? [], bySlot, depth) : filled(own, slotted, depth));
}

function filled(nodes: readonly Node[], slotted: Slotted | undefined, depth: number): Node[] {
  return nodes.flatMap((node) => {
    if (node.kind !== "element") return node;
    if (node.tag !== "slot" || !slotted) {
      compose(node, slotted, depth + 1);
      return node;
    }
    const name = attribute(node, "name") ?? "";
    const assigned = slotted.get(name) ?? [];
    // Only the first slot of a name is filled.
    slotted.delete(name);
    const isBlank = assigned.every((each) => each.kind !== "element" && textOf(each) === "");
    return isBlank ? filled(node.children, slotted, depth + 1) : assigned;
  });
}

function isStandIn(element: Element, { body }: Document): boolean {
  if (!contains(body, element)) return false;
  const counts = new Map<string | undefined, number>();
  for (const [, tag] of ownText(element).matchAll(ITEM_TAG)) counts.set(tag, (counts.get(tag) ?? 0) + 1);
  return [...counts.values()].some((count) => count >= FEWEST_ITEMS);
}

/** Leaves alone those that only repeat what the page shows. Gives how many were unfolded. */
function unfoldAll(standIns: readonly Element[], document: Document): number {
  const shown = new Set(standIns.length > 0 ? textsIn(document) : []);
  let count = 0;
  for (const noscript of standIns) {
    const inner = parseHtml(`<body>${ownText(noscript)}`);
    const texts = textsIn(inner);
    if (texts.filter((text) => !shown.has(text)).length <= texts.length / 2) continue;
    noscript.tag = "div";
    adopt(noscript, inner.body.children);
    count++;
  }
  return count;
}

/**
 * Sites keep further tables in comments, for a script to show. But a comment may as well hold last year's table, so each
 * becomes a hidden aside: it can be pointed at, and never stands in for a list that the page shows. Gives how many.
 */
function uncommentTables({ comments, body }: Document): number {
  let count = 0;
  for (const comment of comments) {
    const { parent, text } = comment;
    if (!parent || parent.content || !contains(body, parent) || !holdsTable(text)) continue;
    const [aside] = childElements(parseHtml(`<aside hidden>${text}`).body);
    if (!aside) continue;
    aside.parent = parent;
    parent.children[parent.children.indexOf(comment)] = aside;
    count++;
  }
  return count;
}

function holdsTable(comment: string): boolean {
  return /<table/i.test(comment) && comment.split(/<tr[\s>]/i).length > FEWEST_ITEMS;
}

function textsIn({ elements }: Document): string[] {
  return elements.flatMap((element) => (childElements(element).length === 0 && textOf(element)) || []);
}

function adopt(parent: Element, children: Node[]): void {
  parent.children = children;
  for (const child of children) if (child.kind !== "doctype") child.parent = parent;
}
