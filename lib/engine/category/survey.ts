import type { PageDates } from "../dates/types.ts";
import { type Metadata, readMetadata } from "../dom/metadata.ts";
import type { Outline } from "../dom/outline.ts";
import type { ParsedPage } from "../dom/page.ts";
import { attribute, closest, contains, textOf } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";

/** What the signals look at, gathered in one pass over the page. */
export interface Survey {
  outline: Outline;
  dates: PageDates;
  metadata: Metadata;
  host: string;
  /** Decoded. Undefined for a page with no address. */
  path: string | undefined;
  query: string;
  /** schema.org types that are not part of another item, from JSON-LD and microdata. */
  types: string[];
  menu: string[];
  /** Menu items that are marked as the current one, and breadcrumbs. */
  trail: string[];
  /** What forms, fields and buttons say. */
  inputs: string[];
  /** Every distinct class and id, one a line. */
  names: string;
  /** Addresses of scripts, styles and the like, with each `<link>`'s `rel`, one a line. */
  assets: string;
  links: string[];
  /** Elements whose own text is a price. */
  prices: Element[];
  codeBlocks: number;
  /** Headings that are links, as teasers' are. */
  linkedHeadings: number;
  /** The start of the main text. */
  prose: string;
}

/** A page of 50,000 records says what it is long before its end. */
const SAMPLE = { menu: 400, inputs: 200, names: 4000, links: 2000, prose: 6000, path: 500 };
const SHORT = { elements: 8, menuItem: 32, input: 60, price: 32 };
const BARE_LINKS = 15;
const PRICE = /[$€£¥₹₽]\s?\d|\d\s?(?:[€₽円元원]|zł|kr\b|EUR|USD|CHF)|(?:USD|EUR|CHF|Rs\.?)\s?\d/;
const FIELD_TAGS: ReadonlySet<string> = new Set(["form", "textarea", "input", "select", "button", "label"]);
const FIELD_ATTRIBUTES: ReadonlySet<string> = new Set(["id", "name", "placeholder", "aria-label"]);

export function surveyPage(page: ParsedPage, outline: Outline, dates: PageDates): Survey {
  const metadata = readMetadata(page);
  const names = new Set<string>();
  const assets: string[] = [];
  const survey: Survey = {
    outline,
    dates,
    metadata,
    ...addressOf(page.url),
    types: typesOf(metadata),
    menu: [],
    trail: [],
    inputs: [],
    names: "",
    assets: "",
    links: [],
    prices: [],
    codeBlocks: 0,
    linkedHeadings: 0,
    prose: outline.text.slice(0, SAMPLE.prose),
  };
  for (const element of page.document.elements) {
    const { tag } = element;
    for (const { name, value } of element.attributes) {
      if ((name === "class" || name === "id") && names.size < SAMPLE.names) names.add(value);
    }
    if (tag === "a") addLink(element, survey);
    else if (tag === "pre") survey.codeBlocks++;
    else if (tag === "script") assets.push(attribute(element, "src") ?? "");
    else if (tag === "link") assets.push(`${attribute(element, "rel")} ${attribute(element, "href")?.slice(0, 200)}`);
    else if (FIELD_TAGS.has(tag) && survey.inputs.length < SAMPLE.inputs) survey.inputs.push(...wordingOf(element));
    else if (isLinkedHeading(element)) survey.linkedHeadings++;
    if (showsPrice(element)) survey.prices.push(element);
  }
  return { ...survey, names: [...names].join("\n"), assets: assets.join("\n") };
}

/** A page with next to no links, prices, lists or schema. What it lacks then says nothing about it. */
export function isBare({ links, prices, types, outline }: Survey): boolean {
  return (
    links.length < BARE_LINKS &&
    prices.length + outline.teasers.length === 0 &&
    types.every((type) => /^(Article|Web\w+)$/.test(type))
  );
}

function addressOf(url: string | undefined): Pick<Survey, "host" | "path" | "query"> {
  if (!url || !URL.canParse(url)) return { host: "", path: undefined, query: "" };
  // Archives and proxies carry the page's own address in their path.
  const inner = /.\/(https?:\/\/.*)/.exec(url.split("?")[0] ?? "")?.[1];
  const { hostname, pathname, search } = new URL(inner && URL.canParse(inner) ? inner : url);
  return { host: hostname, path: decode(pathname).slice(0, SAMPLE.path), query: search };
}

function decode(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

function typesOf({ linkedData, microdata }: Metadata): string[] {
  const linked = linkedData.filter(({ owner }) => !owner || /^(mainEntity|publisher)/.test(owner.property));
  return [...linked.flatMap(({ types }) => types), ...microdata.map(({ type }) => type)];
}

function addLink(link: Element, survey: Survey): void {
  if (survey.links.length < SAMPLE.links) survey.links.push(attribute(link, "href")?.slice(0, 200) ?? "");
  if (survey.menu.length >= SAMPLE.menu || link.end - link.index > SHORT.elements) return;
  const near = [link, link.parent, link.parent?.parent, link.parent?.parent?.parent].filter((element) => !!element);
  const classes = near.map((element) => attribute(element, "class") ?? "");
  const isCrumb = classes.some((name) => /breadcrumb/i.test(name));
  if (!isCrumb && !near.some(({ tag }) => tag === "li" || tag === "nav")) return;
  if (!isCrumb && isInText(link, survey.outline)) return;
  const text = textOf(link);
  if (text === "" || text.length > SHORT.menuItem) return;
  survey.menu.push(text);
  const isCurrent =
    attribute(link, "aria-current") || /(?:\b|_)(?:active|current|selected)/.test(`${classes[0]} ${classes[1]}`);
  if (isCrumb || isCurrent) survey.trail.push(text);
}

function isInText(link: Element, { content }: Outline): boolean {
  if (!content || content.tag === "body" || !contains(content, link)) return false;
  return !closest(link, ({ tag }) => tag === "nav" || tag === "header");
}

function wordingOf(field: Element): string[] {
  const type = attribute(field, "type");
  if (type === "hidden" || type === "checkbox" || type === "radio") return [];
  const wording = field.attributes
    .filter(({ name }) => FIELD_ATTRIBUTES.has(name) || (name === "value" && type === "submit"))
    .map(({ value }) => value);
  if (field.tag === "form") wording.push(headingOf(field));
  else if (field.tag !== "select" && field.end - field.index <= SHORT.elements) wording.push(textOf(field));
  return wording.filter((text) => text !== "" && text.length <= SHORT.input);
}

/** The heading that opens a form, or the box around it. */
function headingOf(form: Element): string {
  const opening = [...form.children.slice(0, 4), ...(form.parent?.children.slice(0, 4) ?? [])];
  const heading = opening.find((node) => node.kind === "element" && /^(h[2-6]|legend)$/.test(node.tag));
  return heading ? textOf(heading) : "";
}

function isLinkedHeading({ tag, parent, children }: Element): boolean {
  if (tag !== "h2" && tag !== "h3" && tag !== "h4") return false;
  const link = [parent, parent?.parent, ...children].find((node) => node?.kind === "element" && node.tag === "a");
  return link?.kind === "element" && /^[^#]/.test(attribute(link, "href") ?? "");
}

function showsPrice({ children: [first], tag }: Element): boolean {
  if (first?.kind !== "text" || first.text.length > SHORT.price * 4 || tag === "script" || tag === "option")
    return false;
  return PRICE.test(first.text) && first.text.trim().length <= SHORT.price;
}
