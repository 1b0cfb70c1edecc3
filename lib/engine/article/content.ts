import { contains } from "../dom/query.ts";
import type { Block } from "./blocks.ts";
import { contextFeatures } from "./context.ts";
import { blockFeatures } from "./features.ts";
import { type FeatureColumns, predict, probability, type Tree, tabulate } from "./model.ts";
import type { Survey } from "./survey.ts";
import { FIRST_PASS, SECOND_PASS } from "./trees.ts";

/** Two passes: the first judges each block alone, the second with the first's verdicts on the blocks around it. */
export interface TextModel {
  readonly first: readonly Tree[];
  readonly second: readonly Tree[];
}

export const FITTED_MODEL: TextModel = { first: FIRST_PASS, second: SECOND_PASS };

/** The chance of each block being main text. */
export function judgeBlocks(survey: Survey, { first, second }: TextModel): Float64Array {
  const own = tabulate(survey.layout.blocks, blockFeatures(survey));
  return predict(second, withContext(survey, own, predict(first, own))).map(probability);
}

export function withContext(survey: Survey, own: FeatureColumns, firstOdds: Float64Array): FeatureColumns {
  return new Map([...own, ...tabulate(survey.layout.blocks, contextFeatures(survey, firstOdds.map(probability)))]);
}

/** Whether a block is the model's to judge. The headline and comments are never main text. */
export function isOpen({ headline, discussion }: Survey, { text, element }: Block): boolean {
  return text !== "" && !(headline && contains(headline, element)) && !discussion.inComments(element);
}
