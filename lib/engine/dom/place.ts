import { remembering } from "../text/remember.ts";
import { landmarksOf, wordsOf } from "./class-tokens.ts";
import { isHidden } from "./content.ts";
import { attribute } from "./query.ts";
import type { Element } from "./tree.ts";

/** What a block's score is multiplied by for lying in each part of a page. The lowest that applies counts. */
const PLACE = { chrome: 0.12, aside: 0.3, showcase: 0.5, hidden: 0.55, content: 1 } as const;

const words = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));
const CHROME_TAGS = words("nav footer");
const ASIDE_TAGS = words("aside header dialog");
const CHROME_ROLES = words("navigation contentinfo menu menubar banner dialog listbox tablist");
const CHROME_WORDS = words(
  "footer breadcrumb breadcrumbs pagination pager cookie cookies consent modal facet facets refinements",
);
/** A restaurant has a menu too, so these count only for elements that are mostly links. */
const MENU_WORDS = words("nav navbar navigation navi menu menus submenu megamenu dropdown toc navbox");
const ASIDE_WORDS =
  words(`sidebar aside side filter filters related recommended recommendations popular trending comments
  commentlist comment share social ads faq newsletter header references`);

const SHOWCASE_WORDS = words("carousel slider slides slideshow flexslider swiper ticker playlist");

/** How much like the page's own content an element's own markup says that it is, from 0 to 1. */
export function placeWeight(element: Element, isLinks = true): number {
  if (CHROME_TAGS.has(element.tag)) return PLACE.chrome;
  if (element.attributes.length === 0) return ASIDE_TAGS.has(element.tag) ? PLACE.aside : PLACE.content;
  const role = attribute(element, "role") ?? "";
  if (CHROME_ROLES.has(role)) return PLACE.chrome;
  let weight: number = ASIDE_TAGS.has(element.tag) || role === "complementary" ? PLACE.aside : PLACE.content;
  const weigh = isLinks ? weightAmongLinks : weightAmongText;
  for (const token of landmarksOf(element)) weight = Math.min(weight, weigh(token));
  return isHidden(element) ? Math.min(weight, PLACE.hidden) : weight;
}

const weightAmongLinks = remembering((token) => markWeight(token, true));
const weightAmongText = remembering((token) => markWeight(token, false));

function markWeight(token: string, isLinks: boolean): number {
  const parts = wordsOf(token);
  // "has-sidebar" and "category-menu" speak of something else than the element.
  if (/^(?:has|with|no|category|tag|is)$/.test(parts[0] ?? "") && parts.length > 1) return PLACE.content;
  if (parts.some((word) => CHROME_WORDS.has(word) || (isLinks && MENU_WORDS.has(word)))) return PLACE.chrome;
  if (parts.some((word) => ASIDE_WORDS.has(word))) return PLACE.aside;
  return parts.some((word) => SHOWCASE_WORDS.has(word)) ? PLACE.showcase : PLACE.content;
}

export function isMain(element: Element): boolean {
  return element.tag === "main" || attribute(element, "role") === "main";
}

/** Content on a closed tab is content still. */
export function isCentralPlace(weight: number): boolean {
  return weight >= PLACE.hidden;
}
