import { firstMeta, type Metadata } from "../dom/metadata.ts";
import { attribute, classesOf, closest, contains } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";
import { type Block, headingLevel } from "./blocks.ts";
import { best, share, sum } from "./collections.ts";
import { HINT } from "./hints.ts";
import { type Layout, proseOf, type Total } from "./layout.ts";
import { groupByName, shapeOf } from "./repetition.ts";
import type { Roles } from "./roles.ts";
import { headedSections, isPlainlyNamed, namedSections } from "./sections.ts";

/** Messages by several people: the posts of a thread, or the comments under an article. */
export interface Discussion {
  readonly kind: "thread" | "comments";
  /** One element for each message, in page order; replies may nest. Empty on most pages. */
  readonly items: readonly Element[];
  /** Whether an element is among the comments, or the headings, forms and counts that go with them. */
  readonly inComments: (element: Element) => boolean;
}

/** What finding a discussion starts from. */
interface Scene {
  readonly layout: Layout;
  readonly metadata: Metadata;
  readonly roles: Roles;
  readonly headline: Element | undefined;
}

const FORUM_HOST = /\/\/(?:[\w-]*forums?|community|discuss\w*|boards?|bbs)\./i;
const FORUM_PATH =
  /\/(?:for[ou]ms?|threads?|questions|discussions?|r\/\w+\/comments)\/|viewtopic|showthread|showtopic|\/(?:topic|t(?:\/[^/]+)?)\/\d|\/item\?id=/i;
const FORUM_SOFTWARE = /discourse|vbulletin|phpbb|xenforo|mybb|invision|flarum|nodebb|vanilla|discuz|bbpress/i;
const FORUM_TYPES = new Set(["DiscussionForumPosting", "QAPage"]);
const DAY_AND_HOUR = /(?:19|20)\d\d\D{1,8}\d\d?[:.h]\d\d/;
const ASIDE = HINT.sidebar | HINT.related | HINT.navigation;

/** Prose between the headline and the first message from which the messages are comments on it. */
const ARTICLE_WORDS = 40;
/** The share of a page's prose from which messages with no article before them are the page's subject. */
const THREAD_SHARE = 0.5;
/** Messages needed where the page says what they are, and where only their repetition does. */
const FEWEST = { comments: 1, posts: 2, unannounced: 3 } as const;

/** Finds messages by their repetition: elements of one name that each hold somebody's words and a stamp. */
export function findDiscussion(scene: Scene): Discussion {
  const { layout, roles, headline } = scene;
  const inAside = layout.within(layout.holders.filter((element) => isAside(element, layout)));
  const open = layout.holders.filter((element) => !inAside(element) && !contains(element, headline ?? layout.body));
  const stamped = open.filter(
    (element) => layout.size(element) > 1 && roles.dates(element) + roles.authors(element) > 0,
  );
  const named = namedSections(layout, headline);
  const headed = headedSections(layout, roles, headline);
  const inComments = layout.within([...named, ...headed.flat()]);

  const forum = isForum(scene);
  const messages = bestMessages(stamped, scene, forum || hasTextarea(layout) ? FEWEST.posts : FEWEST.unannounced) ?? [];
  const [first] = messages;
  const standing = first && !forum && !inComments(first) ? standingOf(messages, scene) : undefined;
  if (first && (forum || standing === "thread")) return { kind: "thread", items: messages, inComments: () => false };

  const inSections = open.filter(inComments);
  const items =
    bestMessages(stamped.filter(inComments), scene, FEWEST.comments) ??
    bestBodies(inSections, scene) ??
    plainComments(inSections, scene) ??
    (standing === "comments" ? messages : []);
  // A heading alone proves nothing: documentation has sections on "Comments" and "Responses".
  const starts = new Set(items.map((item) => layout.start(item)));
  const held = layout.total(({ index }) => Number(starts.has(index)));
  const proven = headed.filter((section) => sum(section, held) > 0 || sum(section, roles.dates) > 1).flat();
  return { kind: "comments", items, inComments: layout.within([...named, ...proven, ...items]) };
}

/** An `<aside>` may hold the page's own comments, but "recent comments" are those of other pages. */
function isAside(element: Element, layout: Layout): boolean {
  const hints = layout.hints(element);
  const isOwnComments = hints & HINT.comment && !(hints & (HINT.related | HINT.more | HINT.widget));
  return (hints & ASIDE) !== 0 && !isOwnComments && layout.prose(element) < layout.prose(layout.body) / 3;
}

function hasTextarea({ page }: Layout): boolean {
  return page.document.elements.some(({ tag }) => tag === "textarea");
}

function isForum({ layout, metadata }: Scene): boolean {
  const url = layout.page.url ?? "";
  return (
    FORUM_HOST.test(url) ||
    FORUM_PATH.test(url) ||
    FORUM_SOFTWARE.test(firstMeta(metadata, "generator") ?? "") ||
    metadata.linkedData.some(({ types }) => types.some((type) => FORUM_TYPES.has(type))) ||
    metadata.microdata.some(({ type }) => FORUM_TYPES.has(type))
  );
}

/** What messages are that nothing announces: comments where they end an article, a thread where they are the page. */
function standingOf(
  messages: readonly Element[],
  { layout, metadata, roles, headline }: Scene,
): Discussion["kind"] | undefined {
  const headings = layout.total((block) =>
    Number(headingLevel(block.box) > 0 && block.words > 3 && !roles.isStamp(block)),
  );
  // Where readers can write, a day with its hour marks a message though nothing marks the writer's name.
  const isOpen = hasTextarea(layout) && !metadata.linkedData.some(({ types }) => types.includes("LiveBlogPosting"));
  const timed = layout.total((block) => Number(isOpen && roles.isDate(block) && DAY_AND_HOUR.test(block.text)));
  const signed = messages.filter(
    (item) => roles.dates(item) > 0 && roles.authors(item) + timed(item) > 0 && headings(item) === 0,
  );
  const [first, last] = [messages[0], messages.at(-1)];
  if (!first || !last || signed.length < 0.8 * messages.length) return undefined;
  // Embedded posts and testimonials are quoted, and an article goes on between them.
  const prose = sum(ownTotals(messages, layout.prose), Number);
  const between = sum(layout.blocks.slice(layout.start(first), layout.end(last)), proseOf) - prose;
  if (first.tag === "blockquote" || between > prose / 4) return undefined;
  const before = layout.blocks.slice(headline ? layout.end(headline) : 0, layout.start(first));
  if (sum(before, proseOf) >= ARTICLE_WORDS) return "comments";
  const isThread = messages.length >= FEWEST.unannounced && share(prose, layout.prose(layout.body)) >= THREAD_SHARE;
  return isThread ? "thread" : undefined;
}

/**
 * The square root favours many messages over one wrapper around them all, as does the cost of further dates. The need
 * for a stamp in each keeps a message from being cut into its paragraphs.
 */
function bestMessages(candidates: Element[], { layout, roles }: Scene, fewest: number): Element[] | undefined {
  const titles = layout.total((block) => Number(isLinkedHeading(block)));
  const said = layout.total((block) => (roles.isSpeech(block) && !headingLevel(block.box) ? block.words : 0));
  const isLone = loneMessageTest(candidates, layout, roles);
  const groups = [...groupByName(candidates).values()].filter((group) => group.length >= fewest);
  const scored = groups.map((group) => {
    const [speech, dates, authors] = [said, roles.dates, roles.authors].map((total) => ownTotals(group, total));
    const stamps = (at: number): number => Math.sign(dates?.[at] ?? 0) + Math.sign(authors?.[at] ?? 0);
    const worth = (at: number): number => stamps(at) * Math.sqrt((speech?.[at] ?? 0) / Math.max(2, dates?.[at] ?? 0));
    const items = group.filter((_, at) => stamps(at) > 0);
    const spoken = group.filter((_, at) => worth(at) > 0).length;
    const teasers = items.filter((item) => titles(item) > 0).length > items.length / 2;
    const plausible = !teasers && spoken >= Math.max(fewest, items.length / 2) && (spoken > 1 || items.some(isLone));
    return { items, score: plausible ? sum(group.keys(), worth) * Math.sqrt(spoken / (spoken + 1)) : 0 };
  });
  const top = best(scored, ({ score }) => score)?.score ?? 0;
  // Of equals, the innermost: a lone comment rather than the section around it.
  return scored.findLast(({ score }) => score > 0 && score === top)?.items;
}

/** One message has no repetition to show its bounds. It has at most two dates, and no smaller message within. */
function loneMessageTest(candidates: readonly Element[], layout: Layout, roles: Roles): (element: Element) => boolean {
  const isSentence = ({ words, text, box }: Block): boolean =>
    !headingLevel(box) && (words > 3 || /[.!?)。！？]$/.test(text));
  const said = layout.total((block) => (roles.isSpeech(block) && isSentence(block) ? block.words : 0));
  const least = new Map<Element | null, number>();
  for (const element of candidates.toReversed()) {
    if (roles.dates(element) === 0 || said(element) === 0) continue;
    const words = least.get(element) ?? said(element);
    least.set(element, words).set(element.parent, Math.min(words, least.get(element.parent) ?? words));
  }
  const openings = layout.total((block) => {
    const before = layout.blocks[block.index - 1];
    return Number(before !== undefined && roles.isDate(before) && roles.isSpeech(block));
  });
  return (element) => least.get(element) === said(element) && roles.dates(element) <= 2 && openings(element) <= 1;
}

/** Where no element holds a whole comment, as in a `<dl>`, the bodies stand for the comments. */
function bestBodies(candidates: Element[], { layout, roles }: Scene): Element[] | undefined {
  const isBody = (element: Element): boolean => {
    const [before, after] = [layout.blocks[layout.start(element) - 1], layout.blocks[layout.end(element)]];
    // A short comment on one line looks like a stamp, but is of a kind with the next.
    const stamped =
      before &&
      shapeOf(before.box) !== shapeOf(element) &&
      roles.isStamp(before) &&
      [before, after].some((block) => block && roles.isDate(block));
    return (
      stamped === true &&
      roles.speech(element) > 0 &&
      !roles.authors(element) &&
      !headingLevel(element) &&
      roles.dates(element) <= 1
    );
  };
  const isNamed = (element: Element): boolean => element.tag === "dd" || (layout.hints(element) & HINT.comment) !== 0;
  const groups = [...groupByName(candidates.filter(isBody)).values()].filter(
    (group) => group.length > 1 || group.some(isNamed),
  );
  return best(groups, (group) => sum(ownTotals(group, roles.speech), Math.sqrt));
}

/** Comments with no stamp on a line of its own, known by their class or as the items of a list named for them. */
function plainComments(candidates: Element[], { layout, roles }: Scene): Element[] | undefined {
  const isListItem = ({ tag, parent }: Element): boolean => tag === "li" && parent !== null && isPlainlyNamed(parent);
  const says = (element: Element): boolean =>
    roles.speech(element) > 0 ||
    (layout.size(element) === 1 && layout.words(element) > 4 && layout.linkWords(element) < 3);
  const items = candidates.filter(
    (element) => (classesOf(element).includes("comment") || isListItem(element)) && says(element),
  );
  return items.some(({ tag }) => tag !== "span" && tag !== "a") ? items : undefined;
}

/** A measure of each element without the elements of the same group that nest in it. */
function ownTotals(group: readonly Element[], total: Total): number[] {
  const totals = group.map(total);
  const open: number[] = [];
  group.forEach((element, at) => {
    while (open.length > 0 && !contains(group[open.at(-1) ?? 0] ?? element, element)) open.pop();
    const outer = open.at(-1);
    if (outer !== undefined) totals[outer] = (totals[outer] ?? 0) - total(element);
    open.push(at);
  });
  return totals;
}

/** A title that leads to another page makes its item a teaser. */
function isLinkedHeading({ box, words, linkWords, element }: Block): boolean {
  if (!headingLevel(box) || words < 3 || linkWords < words) return false;
  const link = closest(element, ({ tag }) => tag === "a");
  return link !== undefined && !attribute(link, "href")?.includes("#");
}
