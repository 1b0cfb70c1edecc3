import { type Pattern, parsePath, sharedTokens, tokensOf } from "../../dom/class-tokens.ts";
import { textIn } from "../../dom/content.ts";
import { childElements } from "../../dom/query.ts";
import type { Element, Node } from "../../dom/tree.ts";
import type { Cell, HeadingLocator } from "../../schema/types.ts";
import type { FoundRecord } from "./records.ts";

/** Gives each record the nearest heading of each level above it. */
export function addHeadings(records: FoundRecord[], locators: readonly HeadingLocator[], renamed: boolean): void {
  if (locators.length === 0) return;
  const occupied = new Set(records.flatMap(({ span }) => span));
  const finders = locators.map((locator) => ({
    ...locator,
    find: headingFinder(parsePath(locator.path), occupied, renamed),
  }));
  for (const { span, cells } of records) {
    let outer = -1;
    let nested: Cell[] | undefined;
    for (const { field, up, level, find } of finders) {
      // The levels of a tree share one make of heading, so one climb finds them all.
      if (level !== undefined) nested ??= headingsOver(span[0], up, find);
      const heading = level === undefined ? find(ancestorOf(span[0], up)) : nested?.[level];
      // A subheading's reign ends at the next heading above it.
      if (!heading?.element || heading.element.index < outer) continue;
      cells[field] = heading;
      outer = heading.element.index;
    }
  }
}

/** Outermost first. */
function headingsOver(node: Node | undefined, up: number, find: (node: Node) => Cell | undefined): Cell[] {
  const headings: Cell[] = [];
  for (let ancestor = node, n = 0; ancestor && n <= up; ancestor = ancestor.parent ?? undefined, n++) {
    const heading = find(ancestor);
    if (heading) headings.push(heading);
  }
  return headings.reverse();
}

function ancestorOf(node: Node | undefined, up: number): Node | undefined {
  let ancestor = node;
  for (let n = 0; n < up; n++) ancestor = ancestor?.parent ?? undefined;
  return ancestor;
}

function headingFinder(
  path: Pattern[],
  occupied: Set<Node>,
  renamed: boolean,
): (node: Node | undefined) => Cell | undefined {
  const before = new Map<Node, Cell | undefined>();
  return (node) => {
    if (!node?.parent) return undefined;
    if (!before.has(node)) {
      let latest: Cell | undefined;
      for (const sibling of node.parent.children) {
        before.set(sibling, latest);
        const element =
          sibling.kind === "element" && !occupied.has(sibling) ? follow(sibling, path, occupied, renamed) : undefined;
        const value = element && textIn(element);
        if (value) latest = { value, element };
      }
    }
    return before.get(node);
  };
}

function follow(
  element: Element,
  [step, ...rest]: Pattern[],
  occupied: Set<Node>,
  renamed: boolean,
): Element | undefined {
  if (!step || element.tag !== step.tag || occupied.has(element)) return undefined;
  if (step.tokens.length > 0 && !renamed && sharedTokens(tokensOf(element), step.tokens) === 0) return undefined;
  if (rest.length === 0) return element;
  for (const child of childElements(element)) {
    const found = follow(child, rest, occupied, renamed);
    if (found) return found;
  }
  return undefined;
}
