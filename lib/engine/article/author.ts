import { firstMeta, isArticleType, linkedText, type Metadata } from "../dom/metadata.ts";
import { attribute, collapseSpace, textOf } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";
import { HINT } from "./hints.ts";
import type { Layout } from "./layout.ts";
import { countWords } from "./words.ts";

const BYLINE_OPENING =
  /^(?:(?:(?:written|posted|published|story|words|text|guide|review|geschrieben|veröffentlicht|écrit|publié|escrito) )?(?:by|von|par|por|door)[: ]|(?:authors?|autor(?:in)?|auteur|автор|作者|著者|记者|文) ?[:：/]) ?/i;
const DATE_BEFORE_BYLINE = /^.{0,40}\d\W{1,3}(?=(?:by|von|par|por|door) |作者|记者)/i;
const AFTER_NAME =
  /\s(?:says|said|wrote|writes|sagte?|schreibt|schrieb|meint|dit|dice|dijo|on|am|le|at|updated|published|posted)(?![\p{L}-])|\s[-–—/]\s|[|·•(（:：]|,?\s\d|,?\s(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d/iu;
const NOT_A_NAME =
  /^(?:https?:|www\.|\d+(?:\W|$)|(?:about|author|by|posted|published|updated|written)\b|\S{3,9}\.? \d)/i;
const AUTHOR_MARK = /author(?!i[sz])|autor\b|auteur|byline|\bfn\b/i;
const NOT_THE_NAME = /(?:author|byline)[-_]*(?:bio|desc|job|role|title|label|date|time|avatar|image|prefix)/i;
/** In elements. */
const LARGEST_BYLINE = 8;
const LONGEST_NAME = 8;
/** How many blocks before and after the headline a byline may stand. */
const BYLINE_REACH = { before: 3, after: 12 } as const;

/** The name in a byline or a comment's stamp: "Ann Lee" of "By Ann Lee on 3 May" or "Ann Lee says:". */
export function cleanName(line: string): string | undefined {
  const text = collapseSpace(line.slice(0, 200)).replace(BYLINE_OPENING, "");
  if (NOT_A_NAME.test(text)) return undefined;
  const name = text.split(AFTER_NAME, 1)[0]?.replace(/[\s,;]+$/, "");
  return name && /\p{L}/u.test(name) && countWords(name) <= LONGEST_NAME ? name : undefined;
}

/** From JSON-LD, else meta tags, else the byline. `isForeign` rules out names in comments and boilerplate. */
export function findAuthor(
  layout: Layout,
  metadata: Metadata,
  headline: Element | undefined,
  isForeign: (element: Element) => boolean,
): string | undefined {
  const stated = firstMeta(
    metadata,
    "author",
    "article:author",
    "dc.creator",
    "parsely-author",
    "citation_author",
    "byl",
  );
  const isSite = stated === firstMeta(metadata, "og:site_name");
  return (
    linkedAuthors(metadata) ??
    (stated && !isSite ? cleanName(stated) : undefined) ??
    shownAuthor(layout, headline, isForeign)
  );
}

function linkedAuthors({ linkedData }: Metadata): string | undefined {
  const work = linkedData.find(
    ({ types, properties, owner }) => properties.author && owner?.property !== "review" && types.some(isArticleType),
  );
  const nameOf = (author: unknown): unknown => {
    if (typeof author !== "object" || author === null) return author;
    const { name, "@id": id } = author as Record<string, unknown>;
    return name ?? linkedData.find(({ properties }) => id && properties["@id"] === id)?.properties.name;
  };
  const names = [work?.properties.author].flat().flatMap((author) => cleanName(linkedText(nameOf(author)) ?? "") ?? []);
  return [...new Set(names)].join(", ") || undefined;
}

function shownAuthor(
  layout: Layout,
  headline: Element | undefined,
  isForeign: (element: Element) => boolean,
): string | undefined {
  const at = headline ? layout.start(headline) : 0;
  const near = layout.blocks.slice(Math.max(0, at - BYLINE_REACH.before), at + BYLINE_REACH.after);
  for (const { text, element, words } of near) {
    if (element === headline || isForeign(element) || words > 2 * LONGEST_NAME) continue;
    const byline = text.replace(DATE_BEFORE_BYLINE, "");
    const name = BYLINE_OPENING.test(byline) ? cleanName(byline) : undefined;
    if (name && !/^\p{Ll}+ /u.test(name)) return name;
  }
  const marked = layout.page.document.elements.filter(
    (element) => element.end - element.index <= LARGEST_BYLINE && isAuthorMark(element, layout) && !isForeign(element),
  );
  // Of marks within marks the inner one holds just the name, without a job title or a label.
  const innermost = marked.filter((element, at) => (marked[at + 1]?.index ?? Infinity) >= element.end);
  for (const element of [...innermost, ...marked]) {
    const name = cleanName(textOf(element));
    if (name) return name;
  }
  return undefined;
}

function isAuthorMark(element: Element, layout: Layout): boolean {
  if (element.tag === "a" && attribute(element, "rel") === "author") return true;
  const names = layout.hints(element) & HINT.author ? element.attributes.map(({ value }) => value).join() : "";
  return AUTHOR_MARK.test(names) && !NOT_THE_NAME.test(names);
}
