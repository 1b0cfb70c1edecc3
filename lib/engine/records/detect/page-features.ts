import { textIn } from "../../dom/content.ts";
import { isCentralPlace } from "../../dom/place.ts";
import { attribute, closest, ownText } from "../../dom/query.ts";
import type { Element } from "../../dom/tree.ts";
import type { Features } from "../../model/linear.ts";
import type { Survey } from "./survey.ts";

const ARTICLE_TYPE = /"@type"\s?:\s?\[?"(?:\w{0,20}Article|BlogPosting)"/g;
const ITEM_TYPE =
  /"@type"\s?:\s?\[?"(?:Product(?:Group)?|JobPosting|Recipe|Movie|Book|\w{0,20}Event|RealEstateListing)"/g;
const LIST_TYPE = /"@type"\s?:\s?\[?"(?:ItemList|CollectionPage|SearchResultsPage|OfferCatalog)"/;
const SINGLE_CLASS = /single|postid|detail|pdp|template-(?:product|article)|product-(?:view|page)/i;
const PERMALINK = /\/(?:19|20)\d\d\/\d\d?\/(?:\d\d?\/)?(?!page\/|index\.)[^/]{0,200}[a-z]/i;
const LIST_ADDRESS =
  /search|such|recherche|busca|list|categor|collections?\/[^/]*$|\/tags?\/|[?&/](?:page|p|q|query|sort|k)[=/]/i;
const ITEM_ADDRESS = /\/(?:products?|p|dp|item|itm|details?|expose)\/|\d{5}/i;
const COUNT =
  /(?:[2-9]|\d\d)\s?(?:results|items|products|jobs|listings|properties|Ergebnisse|Treffer|Artikel|résultats|resultados|件)|\d\s?[-–]\s?\d+ (?:of|von|sur|de) \d/i;
const THREAD_ADDRESS = /thread|topic|forum|\/t\//i;
/** What pages are called that are there to do something, or to speak of the site itself. */
const ERRAND =
  /\b(?:log[ -]?[io]n|sign[ -]?(?:in|up|on)\b|regist(?:er|ration)\b|password|conta[ct]t|kontakt|anmeld|connexion|about[ -]us|privacy|impressum)/i;
/** The most texts between a headline and a form that belongs to it. */
const FORM_REACH = 15;
const SLUG_WORDS = 5;
/** A character of Chinese, Japanese or Korean says about as much as two letters. */
const WIDE = /[\u3040-\ud7af]/g;

/** What a page says of itself, in its metadata, its address and its controls: whether it is a list, or about one thing. */
export function pageFeatures(survey: Survey): Features {
  const { page, outline, headline, pagers } = survey;
  const { document, url } = page;
  const boxes: Element[] = [];
  const properties = new Map<string | undefined, string | undefined>();
  const counts = { pre: 0, sort: 0, quantity: 0, next: 0, item: 0, post: 0 };
  let data = "";
  let title = "";
  for (const element of document.elements) {
    const { tag } = element;
    if (tag === "meta") properties.set(attribute(element, "property"), attribute(element, "content"));
    else if (tag === "title") title ||= ownText(element);
    else if (tag === "pre") counts.pre++;
    else if (tag === "textarea") boxes.push(element);
    else if (tag === "script" && attribute(element, "type") === "application/ld+json") data += ownText(element);
    else if (tag === "link" && attribute(element, "rel") === "next") counts.next++;
    else if (tag === "input" || tag === "select") {
      const name = `${attribute(element, "type")} ${attribute(element, "name")} ${attribute(element, "id")}`;
      if (name.startsWith("password")) boxes.push(element);
      else if (/sort|orderby/i.test(name)) counts.sort++;
      else if (/qty|quantity/i.test(name)) counts.quantity++;
    } else {
      const type = attribute(element, "itemtype");
      if (type && /\/(?:Product|JobPosting|Recipe|Movie)$/.test(type)) counts.item++;
      else if (type && /\/(?:DiscussionForumPosting|QAPage)$/.test(type)) counts.post++;
    }
  }
  const isOneOrTwo = (count = 0): number => Number(count === 1 || count === 2);
  const type = properties.get("og:type") ?? "";
  const bodyClass = attribute(document.body, "class") ?? "";
  const heading = headline ? textIn(headline).replace(WIDE, "xx") : "";
  return {
    published: Number(properties.has("article:published_time")),
    describesArticle: isOneOrTwo(data.match(ARTICLE_TYPE)?.length),
    describesItem:
      isOneOrTwo(data.match(data.includes('"hasVariant"') ? /"hasVariant"/g : ITEM_TYPE)?.length) ||
      isOneOrTwo(counts.item),
    describesList: Number(LIST_TYPE.test(data)),
    typedArticle: Number(type === "article"),
    typedItem: Number(/product(?!\.group)|movie|book/.test(type)),
    singleClass: Number(SINGLE_CLASS.test(bodyClass)),
    ...addressFeatures(url),
    longHeadline: Math.min(1, Math.max(0, heading.length - 20) / 25),
    code: Number(counts.pre > 1),
    errand: Number(ERRAND.test(heading) || ERRAND.test(title.slice(0, 30))),
    writing: Number(boxes.some(({ tag }) => tag === "textarea")),
    formAtHeadline: Number(boxes.some((box) => isAtHeadline(box, survey))),
    describesThread: Number(/DiscussionForumPosting|QAPage/.test(data) || counts.post > 0),
    oneQuantity: isOneOrTwo(counts.quantity),
    sortable: Number(counts.sort > 0),
    hasPager: Number(pagers.length + counts.next > 0),
    countsResults: Number(outline.pieces.some(({ text }) => text.length < 80 && COUNT.test(text))),
  };
}

export function addressFeatures(url: string | undefined): Features {
  const address = url?.replace(/^[^/]*\/\/[^/]*|#.*/gs, "") ?? "";
  const path = address.replace(/\?.*/s, "");
  return {
    noAddress: Number(url === undefined),
    slug: Number(path.split("/").some(isSlug)),
    permalink: Number(PERMALINK.test(path)),
    listAddress: Number(LIST_ADDRESS.test(address)),
    itemAddress: Number(ITEM_ADDRESS.test(path)),
    threadAddress: Number(THREAD_ADDRESS.test(url ?? "")),
    errandAddress: Number(ERRAND.test(path)),
  };
}

/** Many sites keep a form for signing in, or for writing to them, in a corner of every page. */
function isAtHeadline(box: Element, survey: Survey): boolean {
  const { outline, headline } = survey;
  const form = closest(box, (element) => outline.of(element).pieces > 0);
  if (!form || !isCentralPlace(survey.placeOf(box.parent))) return false;
  return headline
    ? box.index > headline.index && outline.of(form).firstPiece - outline.after(headline) < FORM_REACH
    : box.tag === "input";
}

function isSlug(segment: string): boolean {
  return segment.split(/[-_]/).filter((word) => /^[a-z%]/i.test(word)).length >= SLUG_WORDS;
}
