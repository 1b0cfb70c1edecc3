import { closest, contains } from "../dom/query.ts";
import { isCaption } from "./bars.ts";
import type { Block } from "./blocks.ts";
import { CHROME, HINT } from "./hints.ts";
import type { Survey } from "./survey.ts";

/** The images among the main text, with their captions. */
export function illustrationsOf(survey: Survey, chosen: readonly Block[]): Block[] {
  const { layout, headline, discussion, around } = survey;
  const [first, last] = [chosen[0], chosen.at(-1)];
  if (!first || !last) return [];
  const foreign = (CHROME | HINT.author | HINT.teaser) & ~around(first.element);
  const text = new Set(chosen);
  const textWords = layout.total((block) => (text.has(block) ? block.words : 0));
  const otherWords = layout.total((block) =>
    text.has(block) || around(block.element) & HINT.caption ? 0 : block.words,
  );
  // An image goes with the nearest text around it, captions aside.
  const goesWithText = ({ box }: Block): boolean => {
    const owner = closest(box, (element) => textWords(element) + otherWords(element) > 0) ?? box;
    return textWords(owner) > 0 || (headline !== undefined && contains(owner, headline));
  };
  const from =
    headline && layout.end(headline) <= first.index
      ? layout.end(headline)
      : layout.start(first.box.parent ?? first.box);
  return layout.blocks
    .slice(from, Math.max(last.index, layout.end(last.box.parent ?? last.box)))
    .filter((block) => (!block.text || isCaption(block)) && !text.has(block))
    .filter(
      (block) => !(around(block.element) & foreign) && !discussion.inComments(block.element) && goesWithText(block),
    );
}
