import { closest, contains } from "../../dom/query.ts";
import type { Element, Node } from "../../dom/tree.ts";
import type { Pass } from "../../grid/blocks.ts";
import type { PlacedPair } from "../../grid/pairs.ts";
import { collect, mode } from "../../model/statistics.ts";
import type { Span } from "../apply/spans.ts";
import type { RecordBlock } from "./blocks.ts";

/** The trail goes round two or three times by chance. */
const FEWEST_RECORDS = 4;

/**
 * A block of the tpGrid as runs of siblings, which is how a wrapper knows records. They are the children of the element
 * that most often holds two neighbouring passes. A pass that no run of its own holds is left out.
 */
export function toRecordBlock(passes: Pass[], pairs: readonly PlacedPair[]): RecordBlock | undefined {
  const at = (item: number): PlacedPair => pairs[item] as PlacedPair;
  const meeting = ({ first }: Pass): number | undefined =>
    closest(at(first).element, (element) => contains(element, at(first - 1).element))?.depth;
  const depth = mode(passes.slice(1).map(meeting)).value;
  const childOver = (item: number): Node | undefined => {
    const pair = pairs[item];
    if (pair?.element.depth === depth) return pair?.node;
    return pair && closest(pair.element, ({ parent }) => parent?.depth === depth);
  };
  const cursors = new Map<Element, number>();
  const spans = collect(passes, ({ first, last }): Span | undefined => {
    const [start, end] = [childOver(first), childOver(last)];
    const parent = start?.parent;
    if (start?.kind !== "element" || !parent || end?.parent !== parent || childOver(first - 1) === start)
      return undefined;
    const from = parent.children.indexOf(start, cursors.get(parent));
    cursors.set(parent, from);
    return parent.children.slice(from, parent.children.indexOf(end, from) + 1);
  });
  return spans.length >= FEWEST_RECORDS ? { spans, isFromGrid: true } : undefined;
}
