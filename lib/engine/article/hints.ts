import type { Element } from "../dom/tree.ts";
import { entryOf } from "./collections.ts";

/**
 * What markup says an element is for: the words of its tag, role, id, classes and microdata.
 * A word that ends in `*` also matches longer words.
 */
const VOCABULARY = {
  navigation: "nav navbar navigation navi menu* submenu megamenu breadcrumb* pagination pager paging toolbar skip toc",
  header: "header masthead banner topbar ticker breaking",
  footer: "footer* contentinfo copyright colophon legal",
  sidebar: "aside sidebar* complementary rail side",
  widget: "widget*",
  related:
    "related* recommend* recirc* popular trending similar upsell* crosssell* outbrain taboola yarpp readmore also suggest*",
  more: "more next prev previous latest recent",
  teaser: "teaser* card cards tile excerpt carousel slider swiper slick",
  share: "share* sharing social* follow addthis addtoany likes",
  advert: "ad ads advert* adsense sponsor* promo* dfp werbung anzeige",
  signup: "newsletter* subscri* signup optin paywall login register donate donation cta mailchimp",
  consent: "cookie* consent* gdpr onetrust cybot* didomi",
  overlay:
    "modal* popup* dialog alertdialog overlay lightbox drawer tooltip tip dropdown flyout offcanvas minicart chat",
  comment:
    "comment comments commentlist commentbody commentbox commenttext commentsection usercomments kommentar* komentar* commentaire* comentar* commento commenti reactie* yorum* talkback* disqus wpdiscuz cmt",
  reply: "respond reply replies",
  author: "author* byline* bio username user nickname poster creator fn autor* auteur writer",
  date: "time date* timestamp published pubdate posted datum",
  meta: "meta metadata postmeta tags tag categories category actions reaction* vote* stats",
  caption: "figcaption caption* credit* figure gallery photo",
  signature: "signature* postsignature sig",
  review: "review* rating* testimonial*",
  form: "form label fieldset button btn search filter* facet* sort cart",
  screenReader: "sr screenreader visually visuallyhidden offscreen",
  panel: "tab tabs tabpanel accordion* collaps* panel faq* details spoiler",
  note: "disclaimer* disclosure notice alert affiliate",
  summary: "summary lead lede standfirst dek subtitle intro abstract",
  product: "product* description spec specs specification* features",
  title: "title headline heading subject",
  body: "articlebody body text richtext prose markdown wysiwyg rte",
  content: "content entry post story",
  article: "article",
  main: "main",
} as const;

export type HintName = keyof typeof VOCABULARY;

export const HINT_NAMES = Object.keys(VOCABULARY) as HintName[];

/** One bit for each hint, so that a set of hints is a number. There is room for 32. */
export const HINT = Object.fromEntries(HINT_NAMES.map((name, bit) => [name, 1 << bit])) as Record<HintName, number>;

/** The hints that mark boilerplate rather than content. */
export const CHROME =
  HINT.navigation |
  HINT.footer |
  HINT.sidebar |
  HINT.related |
  HINT.share |
  HINT.advert |
  HINT.signup |
  HINT.consent |
  HINT.overlay |
  HINT.comment;

const HINT_ATTRIBUTES = new Set(["class", "id", "role", "itemprop", "data-testid", "data-component", "data-role"]);

/** Classes that state an element's topic, state or styling rather than its job. */
const NOT_A_JOB = /^(?:tag|category|has|no|with|is|format|status|text|bg|font)-|[:[]/;

interface Entry {
  readonly word: string;
  readonly isStem: boolean;
  readonly bit: number;
}

/** The vocabulary by its first letters. */
const KEY_LENGTH = 3;
let entries: Map<string, Entry[]> | undefined;

/** The hints of each element, by index. */
export function readHints(elements: readonly Element[]): Int32Array {
  const known = new Map<string, number>();
  const ofName = (name: string): number => entryOf(known, name, () => hintsOfName(name));
  const ofNames = (names: string): number =>
    known.get(names) ?? entryOf(known, names, () => names.split(/\s+/).reduce((bits, name) => bits | ofName(name), 0));
  const hints = new Int32Array(elements.length);
  for (const element of elements) {
    let bits = ofName(element.tag);
    for (const { name, value } of element.attributes) if (HINT_ATTRIBUTES.has(name)) bits |= ofNames(value);
    hints[element.index] = bits;
  }
  return hints;
}

export function hintsWithoutId({ tag, attributes }: Element): number {
  const names = attributes.flatMap(({ name, value }) =>
    name !== "id" && HINT_ATTRIBUTES.has(name) ? value.split(/\s+/) : [],
  );
  return names.reduce((bits, name) => bits | hintsOfName(name), hintsOfName(tag));
}

function hintsOfName(name: string): number {
  if (NOT_A_JOB.test(name)) return 0;
  entries ??= indexVocabulary();
  let bits = 0;
  for (const part of name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []) {
    const found = part.toLowerCase();
    for (const { word, isStem, bit } of entries.get(found.slice(0, KEY_LENGTH)) ?? []) {
      if (isStem ? found.startsWith(word) : found === word) bits |= bit;
    }
  }
  return bits;
}

function indexVocabulary(): Map<string, Entry[]> {
  const index = new Map<string, Entry[]>();
  for (const name of HINT_NAMES) {
    for (const pattern of VOCABULARY[name].split(" ")) {
      const word = pattern.replace("*", "");
      entryOf(index, word.slice(0, KEY_LENGTH), () => []).push({ word, isStem: word !== pattern, bit: HINT[name] });
    }
  }
  return index;
}
