import { firstMeta, linkedText, type Metadata } from "../dom/metadata.ts";
import type { Element } from "../dom/tree.ts";
import type { Block } from "./blocks.ts";
import { share } from "./collections.ts";
import type { Features } from "./model.ts";
import { hasStockPhrase, pointsElsewhere } from "./phrases.ts";
import type { Survey } from "./survey.ts";
import { tokensOf } from "./words.ts";

const SENTENCE_END = /[.!?。！？:][)"'”’»」]?$/;
const PRICE = /[$€£¥₹] ?\d|\d ?[€円元]/;
const CUT_SHORT = /(?:\.\.\.|…)\]?(?: ?(?:read|continue) \w+\W{0,3})?$/i;
const MOST_KEYWORDS = 12;
/** A block is described where the page's descriptions hold its opening. */
const DESCRIBED = { fewestWords: 6, opening: 30, searched: 10_000 } as const;

/** The shallow features of a block's own words, and of its neighbours'. */
export function textFeatures({ layout: { blocks }, roles }: Survey): Features {
  const linkDensity = (block?: Block): number => (block ? share(block.linkWords, block.words) : 0);
  return {
    words: ({ words }) => words,
    linkDensity,
    // Words to a line of 80 characters.
    textDensity: ({ words, text }) => share(words, Math.ceil(text.length / 80)),
    endsSentence: ({ text }) => SENTENCE_END.test(text.slice(-2)),
    cutShort: ({ text }) => CUT_SHORT.test(text.slice(-24)),
    stockPhrase: ({ text }) => hasStockPhrase(text),
    pointer: ({ text }) => pointsElsewhere(text),
    copies: roles.copies,
    capitals: ({ text, words }) => share(countOf(text, isCapital), words),
    digits: ({ text }) => share(countOf(text, isDigit), text.length),
    stops: ({ text, words }) => share(countOf(text, isStop), words),
    price: ({ text, words }) => words < 20 && PRICE.test(text),
    stamp: roles.isStamp,
    previousWords: ({ index }) => blocks[index - 1]?.words ?? 0,
    nextWords: ({ index }) => blocks[index + 1]?.words ?? 0,
    previousLinkDensity: ({ index }) => linkDensity(blocks[index - 1]),
    nextLinkDensity: ({ index }) => linkDensity(blocks[index + 1]),
    afterImage: ({ index, leaves }) =>
      blocks[index - 1]?.text === "" || leaves.some((leaf) => leaf.kind === "element" && leaf.tag === "img"),
  };
}

const isCapital = (code: number): boolean => code >= 65 && code <= 90;
const isDigit = (code: number): boolean => code >= 48 && code <= 57;
const isStop = (code: number): boolean => code === 46 || code === 33 || code === 63 || code === 0x3002;

function countOf(text: string, matches: (code: number) => boolean): number {
  let count = 0;
  for (let at = 0; at < text.length; at++) if (matches(text.charCodeAt(at))) count++;
  return count;
}

/** How a block bears on what the page says that it is about. */
export function topicFeatures({ layout, metadata, title, wider }: Survey): Features {
  const keywords = new Set(tokensOf(title ?? "").filter(({ length }) => length > 3));
  const keyword = new RegExp([...keywords].slice(0, MOST_KEYWORDS).join("|") || "$^", "i");
  const onTopic = layout.total(({ text, words }) => (keyword.test(text) ? words : 0));
  const descriptions = descriptionsOf(metadata).join(" ").slice(0, DESCRIBED.searched);
  const described = layout.running(({ text, words }) =>
    Number(words >= DESCRIBED.fewestWords && descriptions.includes(text.slice(0, DESCRIBED.opening))),
  );
  const describedIn = (element: Element): number => described(layout.end(element)) - described(layout.start(element));
  return {
    parentOnTopic: ({ box }) => share(onTopic(wider(box)), layout.words(wider(box))),
    described: ({ index }) => described(index + 1) - described(index),
    parentDescribed: ({ box }) => describedIn(wider(box)),
    beforeDescribed: ({ index }) => described(index + 1) === 0 && described(layout.blocks.length) > 0,
  };
}

function descriptionsOf(metadata: Metadata): (string | undefined)[] {
  const items = metadata.linkedData.filter(({ owner }) => !owner);
  const linked = items.flatMap(({ properties }) => [properties.description, properties.articleBody]);
  return [firstMeta(metadata, "og:description", "description"), ...linked.map(linkedText)];
}
