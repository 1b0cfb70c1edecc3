import { closest } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";
import { barTest } from "./bars.ts";
import { type Block, headingLevel } from "./blocks.ts";
import { entryOf } from "./collections.ts";
import { isOpen } from "./content.ts";
import { CHROME, HINT } from "./hints.ts";
import { hasStockPhrase, pointsElsewhere } from "./phrases.ts";
import type { Survey } from "./survey.ts";

/** A block is main text from this share of the chance of the page's likeliest block: every page has a main text. */
const LIKELY = 0.58;
/** A text this long in two slots of a template is a copy, made for another screen size or as a pull quote. */
const SHORTEST_COPY = 10;
const STRUCTURE_TAGS = new Set("ul ol li dl dt dd table thead tbody tfoot tr td th caption blockquote".split(" "));
const OUT_OF_FLOW = CHROME | HINT.caption | HINT.meta | HINT.author | HINT.form;

/** The likely blocks among the children of one element. */
interface Flow {
  readonly first: Block;
  last: Block;
}

/** The main text: the blocks that the model finds likely, held to the rules that a reader would never see broken. */
export function selectBlocks(survey: Survey, chances: Float64Array): Block[] {
  const isBarred = barTest(survey, chances);
  const open = survey.layout.blocks.filter((block) => isOpen(survey, block) && !isBarred(block));
  const chance = ({ index }: Block): number => chances[index] ?? 0;
  const threshold = LIKELY * open.reduce((highest, block) => Math.max(highest, chance(block)), 0);
  const likely = new Set(open.filter((block) => chance(block) >= threshold));
  const inFlow = flowTest(survey, likely);
  return withoutCopies(
    survey,
    open.filter((block) => likely.has(block) || inFlow(block)),
  );
}

/** Headings, lists, tables, code and short paragraphs that stand side by side with the main text belong to it. */
function flowTest({ layout, roles, around, headline }: Survey, likely: Set<Block>): (block: Block) => boolean {
  // The whole list, table or quotation around a block, or the wrappers of a code block.
  const wholeOf = ({ box }: Block): Element => {
    const isPart = (parent: Element): boolean =>
      STRUCTURE_TAGS.has(parent.tag) || (box.tag === "pre" && layout.size(parent) === 1);
    return closest(box, ({ parent }) => !parent || !isPart(parent)) ?? box;
  };
  const flows = new Map<Element | null, Flow>();
  for (const block of likely) entryOf(flows, wholeOf(block).parent, () => ({ first: block, last: block })).last = block;
  const likelyTags = new Set([...likely].map(({ box }) => box.tag));
  const afterHeadline = headline ? layout.end(headline) : 0;

  // A table of data straight after the text, as a product's specifications are, though in a box of its own.
  const continuesText = (whole: Element, { element }: Block): boolean => {
    const before = layout.blocks[layout.start(whole) - 1];
    const isData = (whole.tag === "table" || whole.tag === "dl") && layout.linkWords(whole) === 0;
    return (
      isData && before !== undefined && likely.has(before) && !(around(element) & ~around(before.element) & OUT_OF_FLOW)
    );
  };

  return (block) => {
    const { index, box, text } = block;
    const whole = wholeOf(block);
    if (continuesText(whole, block)) return true;
    const flow = flows.get(whole.parent);
    if (!flow || layout.linkWords(whole) > layout.words(whole) / 2) return false;
    if (around(block.element) & ~around(flow.first.element) & OUT_OF_FLOW) return false;
    const between = index > flow.first.index && index < flow.last.index;
    if (box.tag === "pre" || STRUCTURE_TAGS.has(whole.tag))
      return between || (index > flow.first.index && layout.linkWords(whole) === 0);
    if (pointsElsewhere(text) || hasStockPhrase(text)) return false;
    if (!headingLevel(box)) return box.tag === "p" && between && roles.copies(block) <= 1;
    // Right under the headline, a heading with no peer further down is a standfirst.
    const isSection = index > afterHeadline || (index === afterHeadline && likelyTags.has(box.tag));
    return between || (isSection && index + 1 === flow.first.index);
  };
}

function withoutCopies({ pathOf }: Survey, blocks: Block[]): Block[] {
  const firstPaths = new Map<string, number>();
  return blocks.filter((block) => {
    if (block.words < SHORTEST_COPY || block.box.tag === "pre" || block.box.tag === "td") return true;
    return entryOf(firstPaths, block.text, () => pathOf(block)) === pathOf(block);
  });
}
