import { attribute, childElements, closest } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";
import { type Block, headingLevel } from "./blocks.ts";
import { HINT } from "./hints.ts";
import { type Layout, proseOf } from "./layout.ts";
import type { Roles } from "./roles.ts";

const COMMENTS_WORD = [
  "comments?|responses?|repl(?:y|ies)|reactions?|discussion",
  "\\S*kommentare?|antwort(?:en)?|reaktion(?:en)?|(?:leser)?meinung(?:en)?|diskussion|kommentarer|kommenttia?|reacties?",
  "commentaires?|r[ée]ponses?|réactions?|coment[aá]ri(?:os?|s|i)|respuestas?|comment[io]|rispost[ae]",
  "koment[aá]\\S*|hozzászólás\\S*|yorum(?:lar)?|комм?ентар\\S*|σχόλι[αο]|تعليق\\S*|التعليقات|תגובות|bình luận",
].join("|");
const COMMENTS_HEADING = new RegExp(
  [
    `^(?:\\S+ ){0,2}\\(?(?:${COMMENTS_WORD})(?:$| ?[:(…»\\d]| (?:to|on|for|so far|zum?|für|sur|en|su|op|till?|do)\\b)`,
    "^\\S+ (?:thoughts? on|gedanken? zu) ",
    "^.{0,8}(?:评论|評論|留言|コメント|댓글).{0,8}$",
  ].join("|"),
  "i",
);
/** Names that can mean nothing but the comments, so they count even under a post with no prose. */
const PLAIN_NAME = /^comments$|^comment-?list$/;
/** Words that must stand between the headline and a heading of comments: a count over an article is no heading. */
const FEWEST_ARTICLE_WORDS = 20;
/** Words in a line such as "12 comments… read them or add one". */
const LONGEST_COUNT = 10;
/** Blocks in a box that only introduces the comments, with a count, a notice and a login. */
const LONGEST_LEAD_IN = 5;
/** How many blocks below that heading the first stamp may stand. */
const HEADING_REACH = 20;

/** Elements named for comments. An opinion piece may be called a "comment" too, so some prose must come first. */
export function namedSections(layout: Layout, headline: Element | undefined): Element[] {
  const from = headline ? layout.end(headline) : 0;
  const opening = layout.blocks.find((block) => block.index >= from && proseOf(block) > 0)?.index ?? from - 1;
  const inCode = layout.inherit(({ tag }) => Number(tag === "pre" || tag === "code"));
  return layout.holders.filter((element) => {
    if (!(layout.hints(element) & HINT.comment) || inCode(element)) return false;

    return layout.start(element) > opening || (layout.start(element) >= from && isPlainlyNamed(element));
  });
}

export function isPlainlyNamed(element: Element): boolean {
  return PLAIN_NAME.test(attribute(element, "id") ?? attribute(element, "class") ?? "");
}

/** Each heading such as "3 responses" with what stands under it, where a stamp follows soon. */
export function headedSections(layout: Layout, roles: Roles, headline: Element | undefined): Element[][] {
  const wordsBefore = layout.running(({ words, linkWords }) => words - linkWords);
  const articleStart = wordsBefore(headline ? layout.end(headline) : 0);
  const sections: Element[][] = [];
  let covered = 0;
  for (const block of layout.blocks) {
    const { index } = block;
    if (index < covered || wordsBefore(index) - articleStart < FEWEST_ARTICLE_WORDS || !announcesComments(block))
      continue;
    const section = sectionUnder(block.box, layout, roles);
    covered = layout.end(section.findLast((element) => layout.size(element) > 0) ?? block.box);
    const start = layout.blocks.slice(index + 1, Math.min(covered, index + HEADING_REACH));
    const firstStamp = start.findIndex(roles.isStamp);
    const proseAllowed = headingLevel(block.box) ? 2 : 0;
    if (firstStamp >= 0 && start.slice(0, firstStamp).filter(proseOf).length <= proseAllowed) sections.push(section);
  }
  return sections;
}

function announcesComments({ box, words, linkWords, text }: Block): boolean {
  const isCount = words <= LONGEST_COUNT && /^\W{0,2}\d+ /.test(text);
  const isLabel =
    (isCount ? linkWords < words / 2 : words <= 2 && linkWords === 0) && (box.tag === "div" || box.tag === "p");
  return (isLabel || headingLevel(box) > 0) && COMMENTS_HEADING.test(text);
}

/** A heading, or the undated box that it opens, with the siblings that follow, up to the next heading of its rank. */
function sectionUnder(heading: Element, layout: Layout, roles: Roles): Element[] {
  const isLeadIn = (box: Element): boolean =>
    layout.start(box) === layout.start(heading) && layout.size(box) <= LONGEST_LEAD_IN && roles.dates(box) === 0;
  const isOutermostWrapper = ({ parent }: Element): boolean =>
    !parent || (layout.size(parent) > layout.size(heading) + 1 && !isLeadIn(parent));
  const top = closest(heading, isOutermostWrapper) ?? heading;
  const after = top.parent ? childElements(top.parent).filter(({ index }) => index > top.index) : [];
  const end = after.findIndex((next) => headingLevel(next) > 0 && headingLevel(next) <= headingLevel(heading));
  return [top, ...(end < 0 ? after : after.slice(0, end))];
}
