import { textIn } from "../../dom/content.ts";
import { attribute, ownText } from "../../dom/query.ts";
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
  /\d\s?(?:results|items|products|jobs|listings|properties|Ergebnisse|Treffer|Artikel|résultats|resultados|件)|\d\s?[-–]\s?\d+ (?:of|von|sur|de) \d/i;
const SLUG_WORDS = 5;
/** A character of Chinese, Japanese or Korean says about as much as two letters. */
const WIDE = /[\u3040-\ud7af]/g;

/** What a page says of itself, in its metadata, its address and its controls: whether it is a list, or about one thing. */
export function pageFeatures({ page: { document, url }, outline, headline, pagers }: Survey): Features {
  const properties = new Map<string | undefined, string | undefined>();
  const counts = { pre: 0, password: 0, textarea: 0, sort: 0, quantity: 0, next: 0, item: 0 };
  let data = "";
  for (const element of document.elements) {
    const { tag } = element;
    if (tag === "meta") properties.set(attribute(element, "property"), attribute(element, "content"));
    else if (tag === "pre" || tag === "textarea") counts[tag]++;
    else if (tag === "script" && attribute(element, "type") === "application/ld+json") data += ownText(element);
    else if (tag === "link" && attribute(element, "rel") === "next") counts.next++;
    else if (tag === "input" || tag === "select") {
      const name = `${attribute(element, "type")} ${attribute(element, "name")} ${attribute(element, "id")}`;
      if (name.startsWith("password")) counts.password++;
      else if (/sort|orderby/i.test(name)) counts.sort++;
      else if (/qty|quantity/i.test(name)) counts.quantity++;
    } else if (/\/(?:Product|JobPosting|Recipe|Movie)$/.test(attribute(element, "itemtype") ?? "")) counts.item++;
  }
  const isOneOrTwo = (count = 0): number => Number(count === 1 || count === 2);
  const type = properties.get("og:type") ?? "";
  const bodyClass = attribute(document.body, "class") ?? "";
  const heading = headline ? textIn(headline).replace(WIDE, "xx") : "";
  return {
    published: Number(properties.has("article:published_time")),
    describesArticle: isOneOrTwo(data.match(ARTICLE_TYPE)?.length),
    describesItem: isOneOrTwo(data.match(ITEM_TYPE)?.length) || isOneOrTwo(counts.item),
    describesList: Number(LIST_TYPE.test(data)),
    typedArticle: Number(type === "article"),
    typedItem: Number(/product(?!\.group)|movie|book/.test(type)),
    singleClass: Number(SINGLE_CLASS.test(bodyClass)),
    ...addressFeatures(url),
    longHeadline: Math.min(1, Math.max(0, heading.length - 20) / 25),
    code: Number(counts.pre > 1),
    login: Number(counts.password > 0),
    writing: Number(counts.textarea > 0),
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
  };
}

function isSlug(segment: string): boolean {
  return segment.split(/[-_]/).filter((word) => /^[a-z%]/i.test(word)).length >= SLUG_WORDS;
}
