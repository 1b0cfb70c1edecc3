import { firstMeta, isArticleType, linkedText, type Metadata } from "../dom/metadata.ts";
import { attribute, closest, collapseSpace } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";
import { type Block, headingLevel } from "./blocks.ts";
import { best, share } from "./collections.ts";
import { HINT } from "./hints.ts";
import { type Layout, proseOf } from "./layout.ts";
import { tokensOf } from "./words.ts";

export interface Title {
  readonly text: string | undefined;
  /** The element that shows it, where one does. */
  readonly headline: Element | undefined;
}

/** What speaks for or against a text on the page being its headline. */
const WEIGHTS = {
  /** Times its likeness to a title that the page states in its metadata. */
  likeness: 4,
  h1: 3,
  h2: 1,
  otherHeading: 0.5,
  titleHint: 0.5,
  proseFollows: 1,
  siteName: -5,
  homeLink: -4,
  link: -0.5,
  inChrome: -2,
  /** What a candidate must exceed. */
  enough: 2.9,
} as const;

const NO_PLACE_FOR_A_HEADLINE =
  HINT.navigation | HINT.footer | HINT.consent | HINT.overlay | HINT.related | HINT.sidebar;
const SEPARATOR = /\s[|\-–—·•»«›/~]\s|\s?::\s?|\s?[|｜]\s?|(?<=[\u3040-\u9fff])[_\-–—]/;
const BAR = /[|｜]/;
const LONGEST_TITLE = 300;
const BLOCKS_TO_PROSE = 15;

/** The visible headline that agrees best with the page's metadata, else the stated title without the site's name. */
export function findTitle(layout: Layout, metadata: Metadata): Title {
  const isSiteName = siteNameTest(layout, metadata);
  const titles = statedTitles(metadata);
  const stated = titles.map((title) => withoutSiteName(title, isSiteName));
  const variants = stated
    .flatMap((title) => [title, mainPart(title, SEPARATOR)])
    .map((title) => new Set(tokensOf(title)));
  const pageProse = layout.prose(layout.body);
  const around = layout.inherit((element) => (layout.prose(element) < pageProse / 2 ? layout.hints(element) : 0));

  const score = ({ element, text, block }: Headline): number => {
    const tokens = new Set(tokensOf(text));
    if (tokens.size === 0) return 0;
    const likeness = Math.max(0, ...variants.map((variant) => dice(tokens, variant)));
    const level = headingLevel(element);
    if ((level !== 1 && likeness < 0.5) || (level === 0 && tokens.size < 2)) return 0;
    const link = closest(block.element, ({ tag }) => tag === "a");
    const next = layout.blocks.slice(layout.end(element), layout.end(element) + BLOCKS_TO_PROSE);
    return (
      WEIGHTS.likeness * likeness +
      (level === 1 ? WEIGHTS.h1 : level === 2 ? WEIGHTS.h2 : level ? WEIGHTS.otherHeading : 0) +
      (layout.hints(element) & HINT.title ? WEIGHTS.titleHint : 0) +
      (next.some(proseOf) ? WEIGHTS.proseFollows : 0) +
      (isSiteName(text) ? WEIGHTS.siteName : 0) +
      (link ? (leadsHome(link) ? WEIGHTS.homeLink : WEIGHTS.link) : 0) +
      (around(element) & NO_PLACE_FOR_A_HEADLINE ? WEIGHTS.inChrome : 0)
    );
  };

  const shown = best(candidates(layout, variants), score, WEIGHTS.enough);
  if (shown) return { text: withoutSiteName(shown.text, isSiteName), headline: shown.element };
  const fallback = titles.find((title) => !isSiteName(title)) ?? titles[0] ?? "";
  const stripped = withoutSiteName(fallback, isSiteName);
  // Once the site's name is off, a dash that is left belongs to the headline.
  return {
    text: mainPart(stripped, stripped === fallback && !/[|｜]/.test(fallback) ? SEPARATOR : BAR) || undefined,
    headline: undefined,
  };
}

interface Headline {
  readonly element: Element;
  readonly block: Block;
  readonly text: string;
}

/** Headings, and other blocks of about a stated title's length. */
function* candidates(layout: Layout, variants: Set<string>[]): Generator<Headline> {
  let previous: Element | undefined;
  for (const block of layout.blocks) {
    if (!block.text || block.text.length > LONGEST_TITLE) continue;
    const heading = [block.box, block.box.parent].find((element) => element && headingLevel(element));
    if (!heading) {
      const fits = variants.some(({ size }) => Math.abs(size - block.words) <= 1 || size === 2 * block.words);
      if (fits) yield { element: block.element, block, text: block.text };
    } else if (heading !== previous && layout.words(heading) < LONGEST_TITLE) {
      previous = heading;
      const parts = layout.blocksIn(heading).map(({ text }) => text);
      yield { element: heading, block, text: collapseSpace(parts.join(" ")) };
    }
  }
}

function statedTitles(metadata: Metadata): string[] {
  const article = metadata.linkedData.find(({ types, properties }) => properties.headline && types.some(isArticleType));
  const titles = [
    firstMeta(metadata, "og:title", "twitter:title", "dc.title"),
    linkedText(article?.properties.headline),
    metadata.title,
  ];
  return titles.flatMap((title) => title?.slice(0, LONGEST_TITLE) ?? []);
}

function siteNameTest(layout: Layout, metadata: Metadata): (text: string) => boolean {
  const { page } = layout;
  const squeeze = (text: string): string => tokensOf(text).join("").replace(/^the/, "");
  const host = page.url && URL.canParse(page.url) ? new URL(page.url).hostname.replace(/^www\./, "") : "";
  const sites = metadata.linkedData.filter(
    ({ types, owner }) => types.includes("WebSite") || owner?.property === "publisher",
  );
  const names = [
    firstMeta(metadata, "og:site_name", "application-name"),
    ...sites.map(({ properties }) => linkedText(properties.name)),
    host,
    ...host.split(".").slice(0, -1),
  ];
  const known = new Set([...names, ...mastheads(layout, metadata)].map((name) => squeeze(name ?? "")).filter(Boolean));
  return (text) => known.has(squeeze(text));
}

/**
 * A heading gives the site's name if it is all one link to the home page, or if it stands in the page's header while
 * the main part has a heading for another part of the `<title>`.
 */
function mastheads({ blocks }: Layout, { title = "" }: Metadata): string[] {
  const headings = blocks.filter(({ box }) => headingLevel(box) > 0);
  const parts = title.split(SEPARATOR);
  const isIn = ({ box }: Block, ...tags: string[]): boolean =>
    closest(box, ({ tag }) => tags.includes(tag)) !== undefined;
  const stated = headings.filter(({ text }) => parts.includes(text));
  const own = stated.find((heading) => isIn(heading, "main", "article"));
  const above = stated.filter(
    (heading) => own && heading.index < own.index && heading.text !== own.text && isIn(heading, "header"),
  );
  const linked = headings.filter(({ element }) => {
    const link = closest(element, ({ tag }) => tag === "a");
    return link && leadsHome(link);
  });
  return [...above, ...linked].map(({ text }) => text);
}

function withoutSiteName(title: string, isSiteName: (text: string) => boolean): string {
  for (const { index, 0: separator } of title.matchAll(new RegExp(`${SEPARATOR.source}|: `, "g"))) {
    const [before, after] = [title.slice(0, index), title.slice(index + separator.length)];
    if (before && isSiteName(after)) return before.trim();
    if (after && isSiteName(before)) return after.trim();
  }
  return title;
}

/** Of "Headline | Section | Site", the longest part; the first is favoured, as sites mostly put their name last. */
function mainPart(title: string, separator: RegExp): string {
  const parts = title.split(separator);
  return best(parts, (part) => part.length * (part === parts[0] ? 2 : 1))?.trim() ?? title;
}

function dice(one: Set<string>, other: Set<string>): number {
  let common = 0;
  for (const token of one) if (other.has(token)) common++;
  return share(2 * common, one.size + other.size);
}

function leadsHome(link: Element): boolean {
  return /^(?:(?:https?:)?\/\/[^/?]+\/?|\/)(?:index\.\w+)?$/.test(attribute(link, "href") ?? "");
}
