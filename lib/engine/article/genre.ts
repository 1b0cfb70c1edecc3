import { isArticleType } from "../dom/metadata.ts";
import { type Block, headingLevel } from "./blocks.ts";
import { share, sum } from "./collections.ts";
import { CHROME, HINT } from "./hints.ts";
import { proseOf } from "./layout.ts";
import type { Survey } from "./survey.ts";

/**
 * The less a page claims to be an article, the more its text must show it. `prose` is the fewest words of running
 * text; `among` and `after` are the most words of lists and tables for each word of it, within and below it;
 * `share` is the least that it must be of all that the page says outside its menus.
 */
const DEMANDS = {
  /** It has an article's structured data. */
  declared: { prose: 40, among: 0.8, after: 4, share: 0.1 },
  /** A byline or date stands by its headline. */
  stamped: { prose: 60, among: 0.35, after: 0.45, share: 0.3 },
  bare: { prose: 100, among: 0.25, after: 0.25, share: 0.6 },
} as const;

const MENUS = HINT.navigation | HINT.footer | HINT.header;
/** How many blocks before and after the headline its stamp may stand. */
const STAMP_REACH = { before: 4, after: 8 } as const;

/** Errs towards "no": an article is not searched for records, whereas a doubtful page merely is. */
export function isPlainlyArticle(survey: Survey, text: readonly Block[]): boolean {
  const { layout, runs, headline, discussion, around } = survey;
  const inItem = layout.within(runs.flatMap(({ items }) => items));
  const isListed = ({ element, box }: Block): boolean => inItem(element) || /^(?:t[dh]|li|d[td])$/.test(box.tag);
  const isAside = ({ element }: Block): boolean => (around(element) & CHROME) !== 0 || discussion.inComments(element);

  const paragraphs = text.filter((block) => proseOf(block) > 0 && !isListed(block));
  const [first, last] = [paragraphs[0], text.at(-1)];
  if (!first || !last) return false;
  const prose = sum(paragraphs, proseOf);
  const from = Math.min(first.index, headline ? layout.end(headline) : first.index);
  const listed = layout.running((block) => (isListed(block) && !isAside(block) ? block.words : 0));
  const among = (listed(last.index + 1) - listed(from)) / prose;
  const after = (listed(layout.blocks.length) - listed(last.index + 1)) / prose;

  const isMenu = ({ element }: Block): boolean => (around(element) & MENUS) !== 0 || discussion.inComments(element);
  const said = (blocks: readonly Block[]): number => sum(blocks, (block) => (isMenu(block) ? 0 : block.words));

  const claim = claimOf(survey, from);
  const demands = DEMANDS[claim];
  const span = layout.blocks
    .slice(Math.max(0, from - STAMP_REACH.before), last.index)
    .filter((block) => !isAside(block));
  return (
    prose >= demands.prose &&
    among <= demands.among &&
    after <= demands.after &&
    share(said(paragraphs), said(layout.blocks)) >= demands.share &&
    !isIndex(survey, span, claim)
  );
}

function claimOf({ layout, metadata, roles }: Survey, start: number): keyof typeof DEMANDS {
  const stated = [
    metadata.linkedData.filter(({ types, owner }) => !owner && types.some(isArticleType)).length,
    metadata.microdata.filter(({ type }) => isArticleType(type)).length,
  ];
  const near = layout.blocks.slice(Math.max(0, start - STAMP_REACH.before), start + STAMP_REACH.after);
  const stamped = near.some(roles.isStamp);
  const openGraph =
    metadata.meta.has("article:published_time") || (stamped && metadata.meta.get("og:type")?.[0] === "article");
  if (stated.includes(1) || openGraph) return "declared";
  return stamped ? "stamped" : "bare";
}

/** A blog's front page may show whole posts: its text then runs under several linked titles, or several stamps. */
function isIndex({ roles }: Survey, blocks: readonly Block[], claim: keyof typeof DEMANDS): boolean {
  const titles = blocks.filter(({ box }) => headingLevel(box) > 0);
  const linked = titles.filter(({ words, linkWords }) => words > 1 && linkWords === words);
  const dates = new Set(blocks.filter(roles.isDate).map(({ index }) => index));
  const dated = titles.filter(({ index }) => dates.has(index + 1) || dates.has(index - 1));
  const most = claim === "declared" ? 2 : 1;
  return dated.length > most || (linked.length > most && linked.length > titles.length / 2);
}
