import { readDate } from "../dates/read.ts";
import { attribute, closest, collapseSpace, textOf } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";
import { cleanName } from "./author.ts";
import { type Block, linesOf } from "./blocks.ts";
import { HINT } from "./hints.ts";
import type { Layout } from "./layout.ts";
import type { Stamp } from "./stamps.ts";

const NAME_TAGS = new Set(["b", "strong", "cite"]);
/** What stands between a stamp and the words: "says:", a dash. */
const JOINT = /^(?:\s*(?:says|said|wrote)(?=\s?:))?[\s:：,–—-]*/;
/** A date that nothing marks, up to a colon or the end of its line. */
const LOOSE_DATE = /^(.{0,50}?\d.{0,12}?)(?::\s|\n)/;

/** Takes apart a message whose name, date and words are all one block: `<b>Ann</b> (3 May 2025): Thanks!` */
export function splitOneLiner(block: Block, layout: Layout): (Stamp & { body: Block[] }) | undefined {
  const isDate = (element: Element): boolean => (layout.hints(element) & HINT.date) !== 0;
  const isMark = (element: Element): boolean =>
    isDate(element) || NAME_TAGS.has(element.tag) || (layout.hints(element) & HINT.author) !== 0;
  const marks = new Set<Element>();
  const start = block.leaves.findIndex((leaf) => {
    if (leaf.kind !== "text" || !/[\p{L}\p{N}]/u.test(leaf.text)) return false;
    const mark = closest(leaf.parent, (element) => element === block.element || isMark(element));
    if (mark && mark !== block.element) marks.add(mark);
    return mark === block.element;
  });
  if (start < 0 || marks.size === 0) return undefined;

  const rest = linesOf({ ...block, leaves: block.leaves.slice(start) });
  const time = [...marks].find(isDate);
  const loose = time ? undefined : LOOSE_DATE.exec(rest)?.[1];
  const dateLine = loose && readDate(loose) ? loose : undefined;
  const said = rest.slice(dateLine?.length ?? 0).replace(JOINT, "");
  const name = [...marks].find((mark) => !isDate(mark));
  const shownDate = time ? textOf(time) : dateLine;
  return {
    author: name && cleanName(textOf(name)),
    dates: [time && attribute(time, "datetime"), shownDate].flatMap((date) => date ?? []),
    shownDate,
    body: [{ ...block, leaves: [{ kind: "text", text: said, parent: block.element }], text: collapseSpace(said) }],
  };
}
