import { isArticleType } from "../dom/metadata.ts";
import { attribute, contains } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";
import { type Block, headingLevel } from "./blocks.ts";
import { best, share, sum } from "./collections.ts";
import { CHROME, HINT, HINT_NAMES } from "./hints.ts";
import { proseOf } from "./layout.ts";
import type { Features } from "./model.ts";
import { meetingWith } from "./structure.ts";
import type { Survey } from "./survey.ts";
import { textFeatures, topicFeatures } from "./text-features.ts";

const TELLING_ANCESTORS = ["li", "table", "blockquote", "article", "main"];
/** Stands for the distance to a headline that the page lacks. */
const FAR = 50;

/** What the first forest sees of a block: its shallow text features and its place in the page's structure. */
export function blockFeatures(survey: Survey): Features {
  const groups = [textFeatures, topicFeatures, markupFeatures, placeFeatures, repetitionFeatures, pageFeatures];
  return Object.assign({}, ...groups.map((group) => group(survey)));
}

function markupFeatures({ layout, around }: Survey): Features {
  const ancestors = layout.inherit(({ tag }) => 1 << (TELLING_ANCESTORS.indexOf(tag) + 1));
  const bodies = layout.holders.filter((element) => layout.hints(element) & HINT.body);
  const inArticleBody = layout.within(bodies.filter((element) => attribute(element, "itemprop") === "articleBody"));
  const inTag =
    (position: number) =>
    ({ box }: Block): boolean =>
      (ancestors(box) & (2 << position)) !== 0;
  const hinted =
    (bits: number) =>
    ({ element }: Block): boolean =>
      (around(element) & bits) !== 0;
  return {
    paragraph: ({ box }) => box.tag === "p",
    code: ({ box }) => box.tag === "pre",
    heading: ({ box }) => headingLevel(box),
    italic: ({ element }) => element.tag === "em" || element.tag === "i" || element.tag === "small",
    chrome: hinted(CHROME),
    "in:articleBody": ({ box }) => inArticleBody(box),
    ...Object.fromEntries(TELLING_ANCESTORS.map((tag, position) => [`in:${tag}`, inTag(position)])),
    ...Object.fromEntries(HINT_NAMES.map((name) => [`hint:${name}`, hinted(HINT[name])])),
  };
}

/** Prose outside the parts that markup calls boilerplate. */
function cleanProseOf({ around, discussion }: Survey): (block: Block) => number {
  return (block) => (around(block.element) & CHROME || discussion.inComments(block.element) ? 0 : proseOf(block));
}

/** Where a block stands to the headline, and to the core: the element whose own paragraphs hold the most prose. */
function placeFeatures(survey: Survey): Features {
  const { layout, headline, wider } = survey;
  const cleanProse = cleanProseOf(survey);
  const [prose, proseBefore] = [layout.total(cleanProse), layout.running(cleanProse)];
  const wordsBefore = layout.running(({ words }) => words);
  const pageProse = prose(layout.body);
  const parent = ({ box }: Block): Element => (layout.size(box) > 1 ? box : wider(box));
  const linkDensity = (element: Element): number => share(layout.linkWords(element), layout.words(element));
  const linkShare = (element: Element): number => share(layout.linkWords(element), layout.linkWords(layout.body));

  const direct = new Float64Array(layout.page.document.elements.length);
  const directProse = ({ index }: Element): number => direct[index] ?? 0;
  for (const block of layout.blocks) direct[parent(block).index] = directProse(parent(block)) + cleanProse(block);
  const core = best(layout.holders, directProse) ?? layout.body;
  const [withCore, withHeadline] = [meetingWith(layout, core), meetingWith(layout, headline ?? layout.body)];
  const headlineAt = headline ? layout.start(headline) : 0;
  return {
    parentProse: (block) => share(prose(parent(block)), pageProse),
    parentLinkDensity: (block) => linkDensity(parent(block)),
    parentWords: (block) => layout.words(parent(block)),
    siblingProse: (block) => share(directProse(parent(block)), directProse(core)),
    grandparentProse: (block) => share(prose(wider(parent(block))), pageProse),
    grandparentLinkDensity: (block) => linkDensity(wider(parent(block))),
    inCore: ({ element }) => contains(core, element),
    coreShare: () => share(prose(core), pageProse),
    wordsWithCore: ({ element }) => share(layout.words(core), layout.words(withCore(element))),
    linksWithCore: ({ element }) => linkShare(withCore(element)),
    blocksAfterCore: ({ index }) => Math.min(0, index - layout.start(core)) + Math.max(0, index + 1 - layout.end(core)),
    depthFromCore: ({ box }) => box.depth - core.depth,
    linksWithHeadline: ({ element }) => linkShare(withHeadline(element)),
    blocksAfterHeadline: ({ index }) => (headline ? index - headlineAt : FAR),
    proseAfterHeadline: ({ index }) => share(proseBefore(index) - proseBefore(headlineAt), pageProse),
    wordsAfterHeadline: ({ index }) => share(wordsBefore(index) - wordsBefore(headlineAt), layout.words(layout.body)),
    pageProse: () => pageProse,
  };
}

function repetitionFeatures(survey: Survey): Features {
  const { layout, runs, pathTotal } = survey;
  const cleanProse = cleanProseOf(survey);
  const [pathProse, pageProse] = [pathTotal(cleanProse), sum(layout.blocks, cleanProse)];
  const inRun = layout.within(runs.flatMap(({ items }) => items));
  const inTeaser = layout.within(runs.flatMap(({ items, teasers }) => (teasers ? items : [])));
  const teaserWords = sum(layout.blocks, ({ element, words }) => (inTeaser(element) ? words : 0));
  return {
    pathProse: (block) => share(pathProse(block), pageProse),
    pathBlocks: pathTotal(() => 1),
    inRun: ({ element }) => inRun(element),
    inTeaser: ({ element }) => inTeaser(element),
    teaserShare: () => share(teaserWords, teaserWords + pageProse),
  };
}

function pageFeatures({ metadata }: Survey): Features {
  const types = [...metadata.linkedData.flatMap(({ types }) => types), ...metadata.microdata.map(({ type }) => type)];
  const article = types.some(isArticleType) || metadata.meta.get("og:type")?.[0] === "article";
  const product = types.includes("Product") || metadata.meta.get("og:type")?.[0] === "product";
  return { statedArticle: () => article, statedProduct: () => product };
}
