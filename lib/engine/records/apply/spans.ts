import { HEADING_TAG, isHidden } from "../../dom/content.ts";
import type { Element, Node } from "../../dom/tree.ts";

/** The siblings that make up one record. */
export type Span = Node[];

/** More siblings than this make a section, not a record. */
export const LONGEST_SPAN = 60;

/** A rule or a heading parts records as any number of `<br>`s does. */
export function splitAtBreaks(parent: Element, breaks: number): Span[] {
  const spans: Span[] = [];
  let span: Span = [];
  let pending = 0;
  for (const node of parent.children) {
    if (node.kind === "element" && (node.tag === "br" || node.tag === "hr" || HEADING_TAG.test(node.tag))) {
      pending += node.tag === "br" ? 1 : breaks;
      if (pending >= breaks) span = [];
    } else if (node.kind === "element" || (node.kind === "text" && node.text.trim() !== "")) {
      if (span.length === 0) spans.push(span);
      pending = 0;
    }
    if (span.length > 0 || spans.at(-1) === span) span.push(node);
  }
  return spans;
}

export function elementsOf(span: Span): Element[] {
  return span.filter((node) => node.kind === "element");
}

/** Hidden records are left out, unless they are the rest of the list, which a "show more" button reveals. */
export function withoutHidden(spans: Span[]): Span[] {
  const isShown = ([first]: Span): boolean => first?.kind !== "element" || !isHidden(first);
  const end = spans.findLastIndex(isShown) + 1;
  const isFolded = end === 0 || (spans.length - end > 1 && spans.slice(0, end).every(isShown));
  return isFolded ? spans : spans.filter(isShown);
}
