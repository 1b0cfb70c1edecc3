import type { Outline } from "../dom/outline.ts";
import { attribute, closest, contains } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";
import { namesOf } from "./labels.ts";

/** The part of a page that a date stands in, where that tells whose date it is. */
export type Region = "opening-post" | "reply" | "teaser" | "margin" | "link" | "quote";

const MARGIN_NAME =
  /comment(?!s?[-_]?(?:count|link|open|ary))|kommentar|sidebar|related|recent|popular|latest|teaser|recommend|widget|(?:site|page)[-_]?(?:footer|header)|^footer|masthead|topbar|ticker/gi;
const MARGIN_TAGS: ReadonlySet<string> = new Set(["aside", "nav"]);
const QUOTE_TAGS: ReadonlySet<string> = new Set(["blockquote", "figcaption", "pre", "code", "cite"]);

/** Finds an element's region. Each element is looked at once, however many dates it holds. */
export function regionFinder(outline: Outline, url: string | undefined): (element: Element) => Region | undefined {
  const known = new Map<Element, Region | undefined>();
  const given = new Map<Element, Region>();
  for (const teaser of outline.teasers.flat()) given.set(teaser, "teaser");
  for (const reply of [...outline.comments, ...outline.posts]) given.set(reply, "reply");
  if (outline.posts[0]) given.set(outline.posts[0], "opening-post");

  const common = namesAround(outline.headline);

  const find = (element: Element | null): Region | undefined => {
    if (!element || element.tag === "body") return undefined;
    if (known.has(element)) return known.get(element);
    const holdsHeadline = outline.headline !== undefined && contains(element, outline.headline);
    const outer = holdsHeadline ? undefined : find(element.parent);
    const own = holdsHeadline ? undefined : ownRegion(element, outline, url, common);
    const region =
      given.get(element) === "opening-post"
        ? "opening-post"
        : (outer ?? (holdsHeadline ? undefined : given.get(element)) ?? own);
    known.set(element, region);
    return region;
  };
  return find;
}

/** Page builders call every part a widget. A name that the headline's boxes bear too marks no margin. */
function namesAround(headline: Element | undefined): Set<string> {
  const names = new Set<string>();
  for (let box = headline?.parent; box && box.tag !== "body"; box = box.parent) {
    for (const [name] of namesOf(box).matchAll(MARGIN_NAME)) names.add(name);
  }
  return names;
}

function ownRegion(
  element: Element,
  { content }: Outline,
  url: string | undefined,
  common: ReadonlySet<string>,
): Region | undefined {
  if (content && contains(element, content)) return undefined;
  if (element.tag === "a") return leadsAway(attribute(element, "href") ?? "", url) ? "link" : undefined;
  if (QUOTE_TAGS.has(element.tag)) return "quote";
  if (isPageFrame(element)) return "margin";
  const isNamed = namesOf(element)
    .match(MARGIN_NAME)
    ?.some((name) => !common.has(name));
  return MARGIN_TAGS.has(element.tag) || isNamed ? "margin" : undefined;
}

/** The site's header or footer, rather than an article's. */
function isPageFrame(element: Element): boolean {
  if (element.tag !== "header" && element.tag !== "footer") return false;
  return (
    !closest(element, ({ tag }) => tag === "article" || tag === "main") && !/entry|post|article/.test(namesOf(element))
  );
}

/** A post's date often links to the post itself, or to its day's archive. */
function leadsAway(href: string, url: string | undefined): boolean {
  const last = href.split(/[#?]/)[0]?.split("/").findLast(Boolean);
  return last !== undefined && !/^\d\d?$/.test(last) && !url?.includes(last);
}
