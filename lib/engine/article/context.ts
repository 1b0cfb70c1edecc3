import { contains } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";
import { type Block, headingLevel } from "./blocks.ts";
import { best, share, sum } from "./collections.ts";
import type { Features } from "./model.ts";
import type { Survey } from "./survey.ts";

/** How many blocks on each side make a block's neighbourhood. */
const REACH = 4;

/** What the second forest sees besides: how the first judged the block's neighbours, section and container. */
export function contextFeatures({ layout, wider, pathTotal }: Survey, chances: Float64Array): Features {
  const { blocks } = layout;
  const chance = (block?: Block): number => (block ? (chances[block.index] ?? 0) : 0);
  const likely = (block: Block): number => chance(block) * block.words;
  const mass = layout.total(likely);
  const pageMass = mass(layout.body);
  const purity = (element: Element): number => share(mass(element), layout.words(element));
  const container = best(layout.holders, (element) => 2.5 * mass(element) - layout.words(element)) ?? layout.body;

  const typicalChance = share(
    sum(blocks, (block) => chance(block) * likely(block)),
    pageMass,
  );

  const [pathMass, pathWords] = [pathTotal(likely), pathTotal(({ words }) => words)];

  const [massBefore, wordsBefore] = [layout.running(likely), layout.running(({ words }) => words)];
  const purityOf = (from: number, to: number): number =>
    share(massBefore(to) - massBefore(from), wordsBefore(to) - wordsBefore(from));

  const headings: (Block | undefined)[] = [];
  for (const block of blocks) headings.push(headingLevel(block.box) ? block : headings.at(-1));

  return {
    chance,
    previousChance: ({ index }) => chance(blocks[index - 1]),
    nextChance: ({ index }) => chance(blocks[index + 1]),
    purityBefore: ({ index }) => purityOf(index - REACH, index),
    purityAfter: ({ index }) => purityOf(index + 1, index + 1 + REACH),
    headingChance: ({ index }) => chance(headings[index]),
    massBefore: ({ index }) => share(massBefore(index), pageMass),
    massAfter: ({ index }) => share(pageMass - massBefore(index + 1), pageMass),
    parentPurity: ({ box }) => purity(wider(box)),
    parentMass: ({ box }) => share(mass(wider(box)), pageMass),
    grandparentPurity: ({ box }) => purity(wider(wider(box))),
    pathPurity: (block) => share(pathMass(block), pathWords(block)),
    pathMass: (block) => share(pathMass(block), pageMass),
    inContainer: ({ element }) => contains(container, element),
    containerMass: () => share(mass(container), pageMass),
    pageMass: () => pageMass,
    // On a list or a product, the likeliest blocks may all be unlikely.
    relativeChance: (block) => share(chance(block), typicalChance),
  };
}
