import type { Outline } from "../dom/outline.ts";
import { type PageInput, type ParsedPage, parsePage } from "../dom/page.ts";
import { closest } from "../dom/query.ts";
import type { Document, Element } from "../dom/tree.ts";
import { findAuthor } from "./author.ts";
import type { Block } from "./blocks.ts";
import { best, sum } from "./collections.ts";
import { FITTED_MODEL, judgeBlocks, type TextModel } from "./content.ts";
import { surveyReadable } from "./fallback.ts";
import { isPlainlyArticle } from "./genre.ts";
import { CHROME, HINT } from "./hints.ts";
import { illustrationsOf } from "./illustrations.ts";
import { findLanguage } from "./language.ts";
import type { Layout } from "./layout.ts";
import { type Message, readMessages } from "./messages.ts";
import { type Passage, renderPassages } from "./render.ts";
import { selectBlocks } from "./selection.ts";
import { threadPassages } from "./thread.ts";

/** A page read for its text. */
export interface Reading {
  /** The page that the outline's elements belong to. */
  readonly page: ParsedPage;
  readonly outline: Outline;
  readonly author: string | undefined;
  markdown(): string;
  readonly comments: readonly Message[];
}

/** The share of the main text that `Outline.content` holds at least. */
const CONTENT_SHARE = 0.9;

/** A kept page is analysed and then zoned, and both need its outline. */
const outlines = new WeakMap<Document, Outline>();

export function readPage(input: PageInput, model: TextModel = FITTED_MODEL): Reading {
  const survey = surveyReadable(parsePage(input));
  const { layout, metadata, title, headline, discussion, roles, around } = survey;
  const messages = readMessages(discussion.items, layout, roles);
  const isThread = discussion.kind === "thread";
  const chosen = selectBlocks(survey, judgeBlocks(survey, model));
  const passages: Passage[] = isThread
    ? threadPassages(survey, chosen, messages)
    : [{ blocks: chosen, illustrations: illustrationsOf(survey, chosen) }];
  const blocks = passages.flatMap((passage) => passage.blocks);
  const { text, markdown } = renderPassages(passages, layout);

  const isForeign = (element: Element): boolean => {
    const holder = closest(element, (candidate) => layout.size(candidate) > 0) ?? element;
    return (around(holder) & (CHROME | HINT.review)) !== 0 || discussion.inComments(holder);
  };
  const teasers = survey.runs.filter((run) => run.teasers && run.items.some((item) => !(around(item) & CHROME)));
  const outline: Outline = {
    title,
    headline,
    content: contentElement(layout, blocks),
    text,
    words: Math.round(sum(blocks, ({ words }) => words)),
    comments: isThread ? [] : discussion.items,
    posts: isThread ? discussion.items : [],
    teasers: teasers.map(({ items }) => items).sort((one, other) => other.length - one.length),
    language: findLanguage(layout.page.document, metadata, text),
    isArticle: !isThread && isPlainlyArticle(survey, blocks),
  };
  const author = (isThread ? passages[0]?.author : undefined) ?? findAuthor(layout, metadata, headline, isForeign);
  if (model === FITTED_MODEL && "document" in input) outlines.set(input.document, outline);
  return { page: layout.page, outline, author, markdown, comments: isThread ? [] : messages };
}

export function outlinePage(page: ParsedPage): Outline {
  return outlines.get(page.document) ?? readPage(page).outline;
}

function contentElement(layout: Layout, blocks: readonly Block[]): Element | undefined {
  const chosen = new Set(blocks);
  const words = layout.total((block) => (chosen.has(block) ? block.words : 0));
  const enough = CONTENT_SHARE * words(layout.body);
  const holders = layout.holders.filter((element) => words(element) > enough);
  return best(holders, ({ depth }) => depth);
}
