import { isHidden } from "../../dom/content.ts";
import { isCentralPlace } from "../../dom/place.ts";
import { closest } from "../../dom/query.ts";
import type { Document, Element } from "../../dom/tree.ts";
import { type Features, score, sigmoid } from "../../model/linear.ts";
import { flatten } from "../../model/statistics.ts";
import { spread } from "../../values/cells.ts";
import type { Span } from "../apply/spans.ts";
import { blockFeatures } from "./block-features.ts";
import type { RecordBlock } from "./blocks.ts";
import { isListWithin, sectionsOf } from "./parts.ts";
import { purposeFeatures } from "./purpose-features.ts";
import type { Survey } from "./survey.ts";
import { CONFIDENCE, RANKING } from "./weights.ts";

export interface RankedBlock extends RecordBlock {
  features: Features;
  /** What each group of features multiplies its odds by. */
  signals: Record<string, number>;
  /** Log-odds against the page's other blocks. */
  odds: number;
  /** Set where it overlaps a better block: it is one of its sections, or a list within or around its records. */
  isPart?: boolean;
  /** Set where it is in a hidden aside, as a table from a comment is. It is taken only when asked for. */
  isConcealed: boolean;
}

/** The most confidence in what is taken only when asked for. */
export const SIDE_MATTER = 0.3;
/** The most log-odds that a runner-up starts from, and the share of its distance from the best that it loses. */
const RUNNER_UP = { odds: 3, discount: 0.4 } as const;
/** A shop whose list is left to a script may still send a few paragraphs, so prose counts in thousands of characters. */
const ABOUT_ONE_THING = { odds: -2, prose: 1000 } as const;
/** A user who points at a list does not care where the page puts it. */
const POSITIONAL: ReadonlySet<string> = new Set(["place", "billing"]);

/** Best first. */
export function rankBlocks(blocks: RecordBlock[], survey: Survey, isPointed = false): RankedBlock[] {
  const described = blockFeatures(blocks, survey);
  const judge = (block: RecordBlock, n: number): RankedBlock => {
    const groups = Object.entries(described[n] ?? {}).filter(([name]) => !(isPointed && POSITIONAL.has(name)));
    const features: Features = Object.assign({}, ...groups.map(([, group]) => group));
    const signals = Object.fromEntries(groups.map(([name, group]) => [name, Math.exp(score(RANKING, group))]));
    const isConcealed =
      closest(block.spans[0]?.[0]?.parent ?? null, (one) => one.tag === "aside" && isHidden(one)) !== undefined;
    return { ...block, features, signals, odds: score(RANKING, features), isConcealed };
  };
  return blocks.map(judge).sort(byOdds);
}

function byOdds(a: RankedBlock, b: RankedBlock): number {
  return Number(a.isConcealed) - Number(b.isConcealed) || b.odds - a.odds;
}

/** The lists that a user may choose from, best first. Of the blocks that read one stretch, the best stands for all. */
export function* distinctLists(ranked: RankedBlock[], survey: Survey): Generator<RankedBlock, undefined> {
  const { outline } = survey;
  let waiting = ranked;
  for (let [winner] = waiting; winner; [winner] = waiting) {
    const list = winner;
    yield list;
    const overlaps = overlapTest(list, survey.page.document);
    // What lies around a list is a list too, as restaurants around dishes are, unless it is rows of titled cards.
    const isNested = (block: RankedBlock): boolean =>
      !list.isPart &&
      (isListWithin(block, list, outline) || (!block.features.repeatedTitles && isListWithin(list, block, outline)));
    const sections = list.isPart ? [] : rankBlocks(sectionsOf(list, outline), survey);
    const others = waiting
      .slice(1)
      .flatMap((block) => (!overlaps(block) ? block : isNested(block) ? { ...block, isPart: true } : []));
    waiting = [...others, ...sections.map((section) => ({ ...section, isPart: true }))].sort(byOdds);
  }
}

/** The probability that a block is what its page is for. The model knows only best blocks, so a runner-up is discounted. */
export function confidenceOf(block: RankedBlock, top: RankedBlock, survey: Survey, page: Features): number {
  const odds = score(CONFIDENCE, { ...page, ...block.features, ...purposeFeatures(block, survey, page), constant: 1 });
  const discounted = Math.min(odds, RUNNER_UP.odds) - RUNNER_UP.discount * Math.abs(top.odds - block.odds);
  return Math.min(sigmoid(block === top ? odds : discounted), block.isPart || block.isConcealed ? SIDE_MATTER : 1);
}

/** Whether a page says that it is about one thing, or has much to say itself, so that a list in its data is only a side matter. */
export function isAboutOneThing(survey: Survey, page: Features): boolean {
  const { body } = survey.page.document;
  const proseBefore = Math.log1p(survey.proseIn(body, body) / ABOUT_ONE_THING.prose);
  return score(CONFIDENCE, { ...page, proseBefore }) < ABOUT_ONE_THING.odds;
}

/** All of a page's blocks, best first. */
export function rankPage(survey: Survey): RankedBlock[] {
  const blocks = survey.blocks.map((block) => withoutAsides(block, survey));
  return rankBlocks(blocks, survey);
}

/** Where the same cards fill both the content and a sidebar or a carousel, the content's are the block. */
function withoutAsides(block: RecordBlock, survey: Survey): RecordBlock {
  if (block.spans.length <= 3) return block;
  const spans = block.spans.filter(([first]) => isCentralPlace(survey.placeOf(first?.parent ?? null)));
  return spans.length > 2 && spans.length < block.spans.length ? { ...block, spans } : block;
}

export function overlapTest({ spans }: RecordBlock, document: Document): (block: RecordBlock) => boolean {
  const covered = new Uint8Array(document.elements.length);
  const holders = new Set<Element>();
  const own = new Set(flatten(spans));
  for (const node of own) {
    if (node.kind === "element") covered.fill(1, node.index, node.end);
    for (let parent = node.parent; parent && !holders.has(parent); parent = parent.parent) holders.add(parent);
  }
  const touches = (span: Span): boolean =>
    span.some(
      (node) =>
        own.has(node) ||
        (node.kind === "element"
          ? covered[node.index] === 1 || holders.has(node)
          : covered[node.parent?.index ?? 0] === 1),
    );
  return (block) => spread(block.spans, 12).some(touches);
}
