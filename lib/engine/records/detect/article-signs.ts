import { shownText } from "../../dom/content.ts";
import type { ParsedPage } from "../../dom/page.ts";
import { attribute, closest, ownText } from "../../dom/query.ts";
import type { Element } from "../../dom/tree.ts";
import type { Outline } from "./outline.ts";

/** What a page says of itself, in its metadata, its address and its headings. */
export interface Claims {
  /** It gives its own time of publication. */
  published: boolean;
  /** Its JSON-LD describes one article. A blog's index describes many. */
  described: boolean;
  /** It only calls itself an article, as many list pages do too. */
  article: boolean;
  /** Its address spells out a headline. */
  slug: boolean;
  /** Its address names one page under a year and a month. */
  permalink: boolean;
  /** It shows blocks of code. */
  code: boolean;
  login: boolean;
  /** The longest heading that the page's title repeats. */
  headline: { element: Element; length: number } | undefined;
}

const ARTICLE_TYPE = /"@type"\s?:\s?\[?"(?:\w{0,20}Article|BlogPosting)"/g;
const SINGLE_POST = /(?:^|\s)(?:single-post|postid-\d+)(?:\s|$)/;
const PERMALINK = /\/(?:19|20)\d\d\/\d\d?\/(?:\d\d?\/)?(?!page\/|index\.)[^/]{0,200}[a-z]/i;
const TEXT_BODY = /(?:^|[\s-])(?:articleBody|markdown|prose)(?:[\s-]|$)/;
const SLUG_WORDS = 5;
const MOST_HEADINGS = 30;
const LONGEST_TITLE = 600;
/** A character of Chinese, Japanese or Korean says about as much as two letters. */
const WIDE = /[\u3040-\ud7af]/g;

export function readClaims({ document, url }: ParsedPage, outline: Outline): Claims {
  const properties = new Map<string | undefined, string | undefined>();
  const headings: Element[] = [];
  let title: string | undefined;
  let articles = 0;
  let listings = 0;
  let login = false;
  for (const element of document.elements) {
    const { tag } = element;
    if (tag === "h1" || (headings.length < MOST_HEADINGS && (tag === "h2" || tag === "h3"))) headings.push(element);
    else if (tag === "meta") properties.set(attribute(element, "property"), attribute(element, "content"));
    else if (tag === "title") title ??= ownText(element);
    else if (tag === "pre") listings++;
    else if (tag === "input") login ||= attribute(element, "type") === "password";
    else if (tag === "script" && attribute(element, "type") === "application/ld+json")
      articles += ownText(element).match(ARTICLE_TYPE)?.length ?? 0;
  }
  const path = url?.replace(/^[^/]*\/\/[^/]*|[?#].*/gs, "") ?? "";
  return {
    published: properties.has("article:published_time"),
    described: articles === 1 || articles === 2,
    article: properties.get("og:type") === "article" || SINGLE_POST.test(attribute(document.body, "class") ?? ""),
    slug: path.split("/").some(isSlug),
    permalink: PERMALINK.test(path),
    code: listings > 1,
    login,
    headline: findHeadline(headings, `${title ?? ""} ${properties.get("og:title") ?? ""}`, outline),
  };
}

/** Whether an element lies in what its markup calls running text. */
export function isInTextBody(element: Element): boolean {
  const isBody = (one: Element): boolean =>
    TEXT_BODY.test(`${attribute(one, "itemprop") ?? ""} ${attribute(one, "class") ?? ""}`);
  return closest(element, isBody) !== undefined;
}

function isSlug(segment: string): boolean {
  return segment.split(/[-_]/).filter((word) => /^[a-z%]/i.test(word)).length >= SLUG_WORDS;
}

function findHeadline(headings: Element[], title: string, outline: Outline): Claims["headline"] {
  const titleWords = plainWords(title.slice(0, LONGEST_TITLE));
  let headline: Claims["headline"];
  for (const element of headings) {
    if (outline.text(element) > Math.min(title.length, LONGEST_TITLE)) continue;
    const words = plainWords(shownText([element]));
    if (!titleWords.includes(words)) continue;
    const length = words.length + (words.match(WIDE)?.length ?? 0);
    if (length > (headline?.length ?? 0)) headline = { element, length };
  }
  return headline;
}

function plainWords(text: string): string {
  return text
    .toLowerCase()
    .replace(/[\s!-/:-@\u2010-\u2027«»]+/g, " ")
    .trim();
}
