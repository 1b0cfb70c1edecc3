import { closest } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";
import type { Block } from "./blocks.ts";
import { entryOf, sum } from "./collections.ts";
import { proseOf } from "./layout.ts";
import type { Message } from "./messages.ts";
import type { Passage } from "./render.ts";
import type { Survey } from "./survey.ts";
import { tokensOf } from "./words.ts";

const PHRASE_WORDS = 4;
/** The share of a quotation's phrases that earlier posts must hold for it to be an echo of them. */
const ECHO_SHARE = 0.5;

/** The posts, after whatever main text stands before them: an opening post often has markup of its own. */
export function threadPassages(survey: Survey, chosen: readonly Block[], posts: readonly Message[]): Passage[] {
  const firstPost = posts[0]?.element;
  const { layout, headline } = survey;
  const startOf = (element: Element | undefined): number => (element ? layout.start(element) : 0);
  const opening = chosen.filter(({ index }) => index >= startOf(headline) && index < startOf(firstPost));
  const passages = posts.map(({ author, shownDate, body }) => ({ author, date: shownDate, blocks: body }));
  return withoutEchoes(opening.some(proseOf) ? [{ blocks: opening }, ...passages] : passages, survey);
}

/** Leaves out quotations of earlier posts, whose words are in the text already. */
function withoutEchoes(passages: Passage[], { layout, roles }: Survey): Passage[] {
  const lastQuoting = passages.findLastIndex(({ blocks }) => blocks.some(roles.isQuoted));
  const said = new Set<string>();
  const verdicts = new Map<Element, boolean>();
  const isEcho = (block: Block): boolean => {
    const quote = roles.isQuoted(block) && closest(block.box, ({ tag }) => tag === "blockquote");
    if (!quote) return false;
    return entryOf(verdicts, quote, () => {
      const phrases = layout.blocksIn(quote).flatMap((part) => (roles.isStamp(part) ? [] : phrasesOf(part)));
      return sum(phrases, (phrase) => Number(said.has(phrase))) > ECHO_SHARE * phrases.length;
    });
  };
  return passages.map((passage, at) => {
    const own = passage.blocks.filter((block) => !isEcho(block));
    if (at < lastQuoting) for (const block of own) for (const phrase of phrasesOf(block)) said.add(phrase);
    return own.length > 0 ? { ...passage, blocks: own } : passage;
  });
}

function phrasesOf({ text }: Block): string[] {
  const tokens = tokensOf(text);
  return tokens
    .slice(0, Math.max(1, tokens.length - PHRASE_WORDS + 1))
    .map((_, at) => tokens.slice(at, at + PHRASE_WORDS).join(" "));
}
