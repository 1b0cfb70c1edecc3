import { Parser, type TreeAdapter } from "parse5";
import { BulkTokenizer } from "./parser/tokenizer.ts";
import { checkDepth, checkElementCount, TreeBuilder, type TreeTypes } from "./parser/tree-builder.ts";
import type { Document, Element } from "./tree.ts";

/** Stops as soon as too many elements are open, before the work that grows with their number does. */
class ShallowParser extends Parser<TreeTypes> {
  override onItemPush(node: Element, tagId: number, isTop: boolean): void {
    checkDepth(this.openElements.depth - 1);
    super.onItemPush(node, tagId, isTop);
  }
}

/**
 * The tree that a browser builds from this markup: parse5's tree construction, between a faster tokenizer and our
 * own nodes. Both lean on parts of parse5 that it marks internal, and a test holds the result equal to its own.
 * @throws BadPageError past one of the `LIMITS`
 */
export function parseHtml(source: string, mayHoldNul = true): Document {
  const builder = new TreeBuilder();
  const parser = new ShallowParser({
    treeAdapter: builder as Partial<TreeAdapter<TreeTypes>> as TreeAdapter<TreeTypes>,
  });
  // NUL has a rule of its own in every state, and is too rare to be worth a second copy of them.
  if (mayHoldNul && source.includes("\0")) parser.tokenizer.write(source, true);
  else new BulkTokenizer(withLineFeeds(source), parser).run();
  return finish(parser.document, builder);
}

function withLineFeeds(source: string): string {
  return source.includes("\r") ? source.replace(/\r\n?/g, "\n") : source;
}

/** Numbers the elements. That has to wait for the end, as misnested tags move elements that are already in place. */
function finish({ children }: Element, { templateContents, comments }: TreeBuilder): Document {
  for (const [template, { children: content }] of templateContents) {
    template.content = content;
    for (const node of content) node.parent = template;
  }
  for (const node of children) node.parent = null;
  const root = children.find((node) => node.kind === "element") as Element;
  const part = (...tags: string[]): Element =>
    root.children.find((child) => child.kind === "element" && tags.includes(child.tag)) as Element;
  return {
    children,
    root,
    head: part("head"),
    body: part("body", "frameset"),
    ...numberElements(root),
    comments,
    notes: undefined,
  };
}

type Lists = Pick<Document, "elements" | "byTag">;

/** Lists a tree's elements, and gives each its place and depth. */
export function numberElements(root: Element): Lists {
  const lists: Lists = { elements: [], byTag: new Map() };
  number(root, 0, lists);
  checkElementCount(lists.elements.length);
  return lists;
}

/** A template's content has depths, but is in no list. */
function number(element: Element, depth: number, lists: Lists | undefined): void {
  checkDepth(depth);
  element.depth = depth;
  if (lists) {
    element.index = lists.elements.push(element) - 1;
    const alike = lists.byTag.get(element.tag);
    if (alike) alike.push(element);
    else lists.byTag.set(element.tag, [element]);
  }
  for (const child of element.content ?? element.children) {
    if (child.kind === "element") number(child, depth + 1, element.content ? undefined : lists);
  }
  if (lists) element.end = lists.elements.length;
}
