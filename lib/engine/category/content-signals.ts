import { contains } from "../dom/query.ts";
import { atLeast, firstMatch, type Signal, signalsOf } from "./signal.ts";
import { isBare, type Survey } from "./survey.ts";

const VOICES = {
  reported:
    /\b(?:said|says|told|according to|spokes\w+|sagte?|erklärte|laut|teilte|selon|a déclaré|dijo|según|disse|afirmou)\b/gi,
  personal: /\b(?:I|[Mm]y|[Ii]ch|[Mm]eine?[nmr]?|mir|mich|[Jj]e|[Mm]on|eu|meu|minha)\b/g,
  addressed: /\b(?:you|your|du|dein\w*|euch|vous|votre|você)\b/gi,
  corporate: /\b(?:we|our|wir|unser\w*|nous|notre|nuestr\w+)\b/gi,
};
const NEWS_AGENCY = /\((?:AP|AFP|dpa|Reuters|ANI|PTI|IANS|EFE|ANSA|APA|UPI)\b|Associated Press/;
/** Elements from the headline within which a price is the page's own. */
const PRICE_REACH = 150;
const PARAGRAPH_LENGTH = 200;

/** What the page holds: one text, a thread, a list, an offer, code. */
export function contentSignals(): Signal[] {
  return [...shapeSignals(), ...markupSignals(), ...voiceSignals()];
}

function shapeSignals(): Signal[] {
  const longestRun = ({ outline }: Survey): number => outline.teasers[0]?.length ?? 0;
  return signalsOf("content", {
    article: [{ news: 1.2, blog: 1.2, documentation: 0.8 }, ({ outline }) => outline.isArticle && "one main text"],
    "no-article": [
      { listing: 0.5, other: 0.5, product: 0.3, forum: 0.3 },
      (survey) => !survey.outline.isArticle && !isBare(survey) && "no main text",
    ],
    "long-text": [{ blog: 0.5, documentation: 0.5 }, ({ outline }) => atLeast(1500, outline.words, "words")],
    thread: [{ forum: 3 }, ({ outline }) => atLeast(2, outline.posts.length, "posts")],
    comments: [{ blog: 1 }, ({ outline }) => atLeast(1, outline.comments.length, "comments")],
    "long-list": [
      { listing: 1 },
      (survey) => !survey.outline.isArticle && atLeast(10, longestRun(survey), "linked items"),
    ],
    "list-is-content": [{ listing: 2.5 }, (survey) => atLeast(4, itemsInContent(survey), "items make up the content")],
    "headline-links": [
      { listing: 1.5 },
      (survey) =>
        survey.linkedHeadings > paragraphs(survey) * 2 &&
        atLeast(8, survey.linkedHeadings, "linked headings and little prose"),
    ],
    paragraphs: [
      { news: 0.7, blog: 0.7, documentation: 0.7, other: 0.5, forum: 0.5 },
      (survey) => atLeast(4, paragraphs(survey), "paragraphs"),
    ],
    "many-dates": [
      { listing: 1, forum: 1 },
      ({ dates, outline }) => !outline.isArticle && atLeast(8, dates.dates.length, "dates"),
    ],
    dated: [{ news: 1, blog: 1, forum: 0.7 }, ({ dates }) => dates.published?.date],
    undated: [
      { other: 0.5, product: 0.3, listing: 0.3, documentation: 0.3 },
      (survey) => !survey.dates.published && !isBare(survey) && "no date of publication",
    ],
    code: [{ documentation: 1.5, blog: 0.7 }, ({ codeBlocks }) => atLeast(2, codeBlocks, "code blocks")],
    "price-at-headline": [{ product: 2 }, (survey) => hasPriceAtHeadline(survey) && "a price by the headline"],
    "many-prices": [{ listing: 1.5, product: 0.5 }, ({ prices }) => atLeast(10, prices.length, "prices")],
    "few-links": [
      { blog: 0.3, other: 0.3 },
      ({ links }) => links.length >= 10 && links.length < 80 && `${links.length} links`,
    ],
    "thread-links": [
      { forum: 2 },
      ({ links }) =>
        atLeast(
          8,
          links.filter((link) => /viewtopic|showthread|\/(?:threads?|t|members?)\/|memberlist|forumdisplay/.test(link))
            .length,
          "links to threads and members",
        ),
    ],
  });
}

function markupSignals(): Signal[] {
  const named = (pattern: RegExp) => (survey: Survey) => firstMatch(survey.names, pattern);
  return signalsOf("content", {
    "post-markup": [{ blog: 0.7, news: 0.3 }, named(/\b(?:single-post|hentry|blog-?post)\b/)],
    "page-markup": [{ other: 1.5 }, named(/\bpage-id-\d/)],
    "archive-markup": [
      { listing: 1.5 },
      named(/^(?:archive|home blog|blog) |template-collection|catalog-category|search-results?\b/m),
    ],
    "blog-markup": [{ blog: 0.8 }, named(/\bblog[-_]/i)],
    "byline-markup": [{ news: 0.7, blog: 0.3 }, named(/byline|dateline/i)],
    "story-markup": [
      { news: 0.8 },
      named(/article[-_]{0,2}(?:body|text)|story[-_]{0,2}(?:body|content|text)|paywall|breaking/i),
    ],
    "forum-markup": [
      { forum: 2 },
      named(/postbit|postbody|postprofile|topic-?(?:body|list|title)|threadlist|message-user|bbcode|forumlist/i),
    ],
    "docs-markup": [
      { documentation: 1.5 },
      named(/\bdocs?[-_]|headerlink|admonition|toctree|edit-?(?:this-)?page|\bchapter\b/i),
    ],
    "contents-markup": [{ documentation: 0.7, blog: 0.3 }, named(/\btoc\b|table-?of-?contents|on-this-page/i)],
    "product-markup": [
      { product: 1.5 },
      named(
        /single-product|template-product|\bpdp|product[-_]{0,2}(?:gallery|description|detail|single|main)|buy-?box/i,
      ),
    ],
    "list-markup": [{ listing: 1 }, named(/facet|\bplp|sort-?by|product[-_]?(?:grid|listing)|results?[-_]count/i)],
    pagination: [{ listing: 0.8, forum: 0.5 }, named(/paginat|\bpager\b|load-?more/i)],
    "landing-markup": [{ other: 1 }, named(/testimonial|pricing|\bcta\b/i)],
  });
}

function voiceSignals(): Signal[] {
  const voice = (pattern: RegExp, perThousand: number, name: string) => (survey: Survey) => {
    const words = survey.prose.length / 6;
    return atLeast(Math.max(2, (words * perThousand) / 1000), survey.prose.match(pattern)?.length ?? 0, name);
  };
  return signalsOf("content", {
    "reported-speech": [{ news: 1.5 }, voice(VOICES.reported, 4, "attributions")],
    "first-person": [{ blog: 1.2, forum: 1 }, voice(VOICES.personal, 12, "words in the first person")],
    "second-person": [
      { blog: 0.7, other: 0.7, documentation: 0.7, product: 0.5, forum: 0.5 },
      voice(VOICES.addressed, 15, "words to the reader"),
    ],
    "corporate-voice": [{ other: 1, blog: 0.3 }, voice(VOICES.corporate, 15, 'words such as "we"')],
    "news-agency": [{ news: 1.5 }, ({ prose }) => firstMatch(prose, NEWS_AGENCY)?.replace("(", "")],
  });
}

function paragraphs({ prose }: Survey): number {
  return prose.split("\n").filter((line) => line.length > PARAGRAPH_LENGTH).length;
}

/** The length of a run of teasers that fills most of the main content. */
function itemsInContent({ outline: { teasers, content } }: Survey): number {
  if (!content) return teasers[0]?.length ?? 0;
  const items = teasers.flat().filter((item) => contains(content, item));
  const size = items.reduce((sum, item) => sum + item.end - item.index, 0);
  return size * 2 > content.end - content.index ? items.length : 0;
}

function hasPriceAtHeadline({ prices, outline: { headline, teasers } }: Survey): boolean {
  const price = headline && prices.find(({ index }) => index > headline.index);
  if (!price || price.index - headline.index > PRICE_REACH) return false;
  return !teasers.some((run) => run.some((item) => contains(item, price)));
}
