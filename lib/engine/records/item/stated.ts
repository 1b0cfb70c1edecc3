// What a page states of its item for machines: JSON-LD, microdata, meta tags, embedded state, forms and its address.
import { hasWords, linkOf, textIn } from "../../dom/content.ts";
import { type LinkedItem, linkedText, readMetadata } from "../../dom/metadata.ts";
import type { ParsedPage } from "../../dom/page.ts";
import { parseHtml } from "../../dom/parse.ts";
import { attribute, closest, collapseSpace, descendants } from "../../dom/query.ts";
import type { Element } from "../../dom/tree.ts";
import { isObject } from "../../json.ts";
import { wordsIn } from "../../match/words.ts";
import { best, groupBy, share } from "../../model/statistics.ts";
import { JSON_LD, readSources } from "../../sources/embedded/sources.ts";
import type { Fact } from "./types.ts";

type Entry = [key: string, value: string, element?: Element, isNumber?: boolean];

/** Types that describe the site or the page around the item. */
const FRAME_TYPE =
  /^(?:Web(?:Site|Page)|ItemPage|\w*List|ListItem|Breadcrumb|SiteNavigationElement|WP\w+|SearchAction|ImageObject|FAQPage)$/;
const LESSER_TYPE = /^(?:Organization|Corporation|Person|VideoObject|\w*Store)$/;
/** Keys that lead to other things than the item, or to plumbing. */
const ELSEWHERE =
  /^(?:@|__)|^(?:reviews?|comments?|itemListElement|potentialAction|mainEntityOfPage|isPartOf|breadcrumbs?|logo|video|sameAs)$|related|similar|recommend|sell$|token/i;
const TELLING_META = /^(?:og|product|article|book|music|video):|^twitter:(?:title|image)$|^(?:description|author)$/;
const CODE_NAME = /sku|asin|(?:product|prod|item|article|offer|listing|ad)[-_.]?(?:id|code|n[or]|number|ref)|^pid$/i;
const DEEPEST_KEY = 4;
const DEEPEST_STATE = 12;
const MOST_VALUES = 40;
const MOST_KEYS = 200;
/** In keys, and in elements. */
const ENVELOPE = 3;
const LARGEST_TRAIL = 80;

/** Keys start with their source: "ld.offers.price", "item.sku", "meta.og:title", "state.id", "form.sku", "trail.category" or "url.1". */
export function findStated(page: ParsedPage, asides?: Uint8Array): Fact[] {
  const { meta, title, linkedData } = readMetadata(page);
  const subject = wordsIn(`${title ?? ""} ${meta.get("og:title")?.[0] ?? ""}`);
  const entries: Entry[] = [
    ...flatten(mainItem(linkedData, subject)?.properties, "ld"),
    ...[...meta].flatMap(([key, values]) =>
      TELLING_META.test(key) ? values.map((value): Entry => [`meta.${key}`, value]) : [],
    ),
    ...(title ? [["meta.title", title] as Entry] : []),
    ...(asides
      ? [
          ...inMarkup(page, asides),
          ...flatten(page.data ? unwrapped(page.data.value) : mainState(page, subject), "state"),
          ...inTrail(page, subject),
          ...inAddress(page),
        ]
      : []),
  ];
  return [...groupBy(entries, ([key]) => key)].map(([label, group]) => {
    const [[, value, element, isNumber]] = group as [Entry];
    const all = [...new Set(group.map((entry) => entry[1]))].slice(0, MOST_VALUES);
    return {
      kind: "stated",
      label,
      value,
      from: -1,
      to: -1,
      isNumber,
      ...(element && { element }),
      ...(all[1] && { all }),
    };
  });
}

function mainItem(items: readonly LinkedItem[], subject: string[]): LinkedItem | undefined {
  const own = items.filter(
    ({ types, owner }) =>
      !types.some((type) => FRAME_TYPE.test(type)) && (!owner || /^(?:mainEntity|about|object)$/.test(owner.property)),
  );
  const merit = ({ types, properties }: LinkedItem): number =>
    2 * likeness(properties.name ?? properties.headline ?? properties.title, subject) +
    Number("offers" in properties) -
    Number(types.some((type) => /Article$|Posting$/.test(type))) / 2 -
    2.5 * Number(types.some((type) => LESSER_TYPE.test(type)));
  const main = best(own, merit);
  return main && merit(main) > -1 ? main : undefined;
}

/** An answer's one thing, without an envelope such as `{ "product": ... }`. */
function unwrapped(value: unknown): unknown {
  const inner = typeof value === "object" && value !== null ? Object.values(value) : [];
  const objects = inner.filter((one) => typeof one === "object" && one !== null);
  return objects.length === 1 && inner.length <= ENVELOPE && (isObject(objects[0]) || inner.length === 1)
    ? unwrapped(objects[0])
    : value;
}

/** The last step of the breadcrumb trail before the item itself. The first is the home page. */
function inTrail(page: ParsedPage, subject: string[]): Entry[] {
  const { document } = page;
  const linked = readMetadata(page).linkedData.filter(({ owner }) => owner?.item.types.includes("BreadcrumbList"));
  const isTrail = (element: Element): boolean =>
    element.depth > 1 &&
    element.end - element.index < LARGEST_TRAIL &&
    element.attributes.some(({ value }) => /^.{0,60}bread.?crumb/i.test(value));
  const box = document.elements.find((element) => element.end - element.index > 2 && isTrail(element));
  const links = (box ? descendants(document, box) : []).filter(linkOf).map(textIn);
  const steps =
    links.length > 0
      ? links
      : linked.map(({ properties: { name, item } }) => linkedText(name ?? (isObject(item) && item.name)) ?? "");
  const isItem = (step: string): boolean => likeness(step, subject) > 0.9 && wordsIn(step).length >= subject.length / 6;
  const last = steps
    .slice(1)
    .findLast((step) => hasWords(step) && !isItem(step) && !/^\W*(?:prev(?:ious)?|next|back)\b/i.test(step));
  return last ? [["trail.category", last]] : [];
}

/** The fullest object in a page's scripts that bears the page's own title. */
function mainState({ document }: ParsedPage, subject: string[]): unknown {
  const named: Record<string, unknown>[] = [];
  const visit = (value: unknown, depth: number): void => {
    if (typeof value !== "object" || value === null || depth > DEEPEST_STATE) return;
    if (isObject(value)) {
      const name = value.name ?? value.title ?? value.productName;
      const isWhole = typeof name === "string" && wordsIn(name.slice(0, 300)).length >= subject.length / 6;
      if (isWhole && likeness(name, subject) > 0.9) named.push(value);
    }
    for (const [key, inner] of Object.entries(value)) if (!ELSEWHERE.test(key)) visit(inner, depth + 1);
  };
  for (const [name, values] of readSources(document)) if (name !== JSON_LD) visit(values, 0);
  return best(named, (object) => Object.keys(object).length);
}

function likeness(name: unknown, subject: string[]): number {
  return typeof name === "string" ? share(wordsIn(name.slice(0, 300)), (word) => subject.includes(word)) : 0;
}

function flatten(value: unknown, key: string, depth = 0): Entry[] {
  if (Array.isArray(value))
    return value.slice(0, MOST_VALUES).flatMap((item) => (Array.isArray(item) ? [] : flatten(item, key, depth)));
  if (isObject(value)) {
    if (depth >= DEEPEST_KEY) return [];
    if (typeof value.name === "string" && value.value !== undefined && depth > 0)
      return flatten(value.value, `${key}.${value.name}`, depth + 1);
    return Object.entries(value)
      .slice(0, MOST_KEYS)
      .flatMap(([name, inner]) => (ELSEWHERE.test(name) ? [] : flatten(inner, `${key}.${name}`, depth + 1)));
  }
  if (typeof value === "number") return [[key, String(value), undefined, true]];
  const text = linkedText(value);
  return text ? [[key, /<\/?(?:p|br|div|li|b|strong|span)\b/i.test(text) ? textIn(parseHtml(text).body) : text]] : [];
}

function* inMarkup({ document }: ParsedPage, asides: Uint8Array): Generator<Entry> {
  for (const element of document.elements) {
    if (asides[element.index]) continue;
    for (const { name, value } of element.attributes) {
      if (name === "itemprop") yield* microdata(element, value);
      else if (name === "href" && attribute(element, "rel") === "canonical") yield ["meta.canonical", value];
      else if (name.startsWith("data-") && value && CODE_NAME.test(name.slice(5)))
        yield [`form.${name}`, value, element];
    }
    const name = element.tag === "input" ? (attribute(element, "name") ?? attribute(element, "id")) : undefined;
    const value = name && CODE_NAME.test(name) && attribute(element, "value");
    if (value) yield [`form.${name}`, value, element];
  }
}

function microdata(element: Element, property: string): Entry[] {
  if (attribute(element, "itemscope") !== undefined) return [];
  const scope = closest(element.parent, (outer) => attribute(outer, "itemscope") !== undefined);
  const owner = scope && attribute(scope, "itemprop");
  if (ELSEWHERE.test(owner ?? "") || /List|Breadcrumb/.test((scope && attribute(scope, "itemtype")) ?? "")) return [];
  const written = ["content", "datetime", "src"].map((name) => attribute(element, name)).find(Boolean);
  const value = collapseSpace(
    written ?? (element.tag === "link" ? (attribute(element, "href") ?? "") : textIn(element)),
  );
  return value ? [[["item", owner ?? [], property].flat().join("."), value, element]] : [];
}

/** The codes in the page's address, counted from the end of its path, and by name in its query. */
function inAddress({ url }: ParsedPage): Entry[] {
  const address = URL.parse(url ?? "");
  if (!address) return [];
  const codes = (address.pathname.match(/[a-z\d]+/gi) ?? []).filter((word) => /\d/.test(word) && word.length >= 4);
  return [
    ["url", address.href],
    ...codes.toReversed().map((code, n): Entry => [`url.${n + 1}`, code]),
    ...[...address.searchParams].flatMap(([name, value]): Entry[] => (value ? [[`url.${name}`, value]] : [])),
  ];
}
