import { firstMeta } from "../dom/metadata.ts";
import { atLeast, firstMatch, type Signal, signalsOf } from "./signal.ts";
import type { Survey } from "./survey.ts";
import { siteNames } from "./word-signals.ts";
import { FIRM_MENU, NEWS_DESKS, normalize, wordsOf } from "./words.ts";

/** Words in the names of newspapers and broadcasters. Host names run their words together. */
const MASTHEAD =
  /news|times|daily|herald|tribune|gazette|journal|chronicle|observer|courier|express|post\b|press|today|weekly|radio|tv\b|mag(?:azine?)?\b|zeitung|blatt|kurier|anzeiger|nachricht|diario|jornal|giornale|gazet|noticia/i;
const BLOG_ENGINE =
  /blogger|ghost|hugo|jekyll|hexo|pelican|typepad|serendipity|movable type|eleventy|textpattern|wordpress\.com/i;
const FORUM_ENGINE =
  /discourse|phpbb|vbulletin|xenforo|mybb|flarum|nodebb|invision|simple machines|woltlab|discuz|bbpress/i;
const DOCS_ENGINE =
  /sphinx|docutils|docusaurus|mkdocs|gitbook|mdbook|vitepress|vuepress|docsy|doxygen|javadoc|rustdoc|antora|asciidoctor|docbook|starlight|mintlify|bookdown|readthedocs|mediawiki/i;

/** What the paper's four stages show besides the words of their lists. */
export function stageSignals(): Signal[] {
  return [...urlSignals(), ...metadataSignals(), ...menuSignals()];
}

function urlSignals(): Signal[] {
  const inPath = (pattern: RegExp) => (survey: Survey) => firstMatch(survey.path, pattern);
  return signalsOf("url", {
    "masthead-host": [{ news: 1.5 }, ({ host }) => MASTHEAD.test(host) && host],
    "blog-in-host": [{ blog: 1.5 }, ({ host }) => host.includes("blog") && host],
    "forum-in-host": [{ forum: 1.5 }, ({ host }) => host.includes("forum") && host],
    "home-page": [
      { other: 2, listing: 1 },
      ({ path, query }) =>
        !/[?&](p|id|\w+_id)=/.test(query) && firstMatch(path, /^\/(?:[a-z]{2}(?:[-_][a-z]{2})?\/?)?(?:index\.\w+)?$/i),
    ],
    "section-front": [
      { listing: 3.5 },
      inPath(/\/(?:\w+-){0,2}(?:news|blogs?|articles|posts|stories|products|events|jobs|archives?|page\/\d+)\/?$/i),
    ],
    "topic-front": [
      { listing: 2 },
      inPath(/\/(?:tags?|topics|hub|c|cat|category|collections|author|section)\/[^/]+\/?$|\/topic\/[a-z-]+\/?$/i),
    ],
    "dated-permalink": [{ blog: 1, news: 0.5 }, inPath(/^(?:\/blog)?\/(?:19|20)\d\d\/\d\d\/(?:\d\d\/)?(?=[^/]+\/?$)/)],
    "slug-at-root": [{ blog: 0.7 }, inPath(/^\/[^/.-]+(?:-[^/.-]+){2,}\/?$/)],
    "slug-in-section": [
      { news: 0.5 },
      ({ path = "" }) => !/blog|^\/\d{4}\//.test(path) && firstMatch(path, /^\/[^/]+\/.*?(?:-[^/-]+){5}/),
    ],
    "story-number": [{ news: 0.8, forum: 0.5, product: 0.5 }, inPath(/\d{6,}/)],
    "story-path": [
      { news: 1 },
      inPath(/\/(?:articles?|story|stories|artikel|politi\w+|sports?|world|opinion|local)\//i),
    ],
    "thread-path": [{ forum: 2 }, inPath(/\/(?:t|topic|comments)\/(?:[^/]+\/)?\w*\d/)],
    "product-path": [{ product: 1.5 }, inPath(/\/(?:p|products?|detail)\/[^/]+/)],
    "firm-path": [
      { other: 2 },
      inPath(/\/(?:[\w]+-)*(?:services?|solutions?|about(?:-us)?|contact|pricing|features|privacy|terms)(?:\/|$)/i),
    ],
    "list-query": [
      { listing: 1.5 },
      ({ query }) => firstMatch(query, /(?<=[?&])(?:q|query|s|search|page|sort|order|filter|cat(?:egory)?)=/i),
    ],
  });
}

function metadataSignals(): Signal[] {
  const type = (pattern: RegExp) => (survey: Survey) => survey.types.find((name) => pattern.test(name));
  const openGraph = (pattern: RegExp) => (survey: Survey) => firstMatch(firstMeta(survey.metadata, "og:type"), pattern);
  const engine = (pattern: RegExp) => (survey: Survey) =>
    firstMatch(survey.metadata.meta.get("generator")?.join(" "), pattern);
  const tag = (pattern: RegExp) => (survey: Survey) =>
    [...survey.metadata.meta.keys()].find((name) => pattern.test(name));
  const asset = (pattern: RegExp) => (survey: Survey) => firstMatch(survey.assets, pattern);
  const products = ({ types }: Survey): number => types.filter((name) => /^Product(Group)?$/.test(name)).length;
  return signalsOf("metadata", {
    "news-schema": [{ news: 3 }, type(/NewsArticle$/)],
    "news-publisher": [{ news: 1.5 }, type(/^NewsMediaOrganization$/)],
    "blog-schema": [{ blog: 2.5 }, type(/^(BlogPosting|Blog)$/)],
    "article-schema": [{ news: 1, blog: 1 }, type(/^Article$/)],
    "recipe-schema": [{ blog: 1.5 }, type(/^Recipe$/)],
    "forum-schema": [{ forum: 4 }, type(/^(DiscussionForumPosting|QAPage)$/)],
    "docs-schema": [{ documentation: 2.5 }, type(/^(TechArticle|APIReference)$/)],
    "list-schema": [{ listing: 2 }, type(/^(CollectionPage|ItemList|SearchResultsPage|OfferCatalog)$/)],
    "firm-schema": [
      { other: 1.5 },
      type(/^(Service|\w*Business|ProfessionalService|SoftwareApplication|AboutPage|ContactPage|FAQPage)$/),
    ],
    "product-schema": [{ product: 3.5 }, (survey) => products(survey) > 0 && products(survey) < 4 && "Product"],
    "many-products": [{ listing: 2 }, (survey) => atLeast(4, products(survey), "Product items")],
    "og-article": [{ news: 0.8, blog: 0.8 }, openGraph(/^article/i)],
    "og-product": [{ product: 2.5 }, openGraph(/product(?!\.group)/i)],
    "og-website": [{ other: 0.5, listing: 0.5 }, openGraph(/^website/i)],
    "price-tag": [{ product: 1.5 }, tag(/price:amount$/)],
    "newsroom-tag": [
      { news: 1.2 },
      tag(/^(news_keywords|article:content_tier|article:opinion|parsely-|sailthru\.|cxense)/),
    ],
    "publisher-tag": [{ news: 0.7 }, tag(/^fb:pages$/)],
    "docs-tag": [{ documentation: 1.5 }, tag(/^(docsearch|docusaurus|readthedocs)/)],
    "masthead-name": [
      { news: 1 },
      (survey) =>
        siteNames(survey)
          .map((name) => firstMatch(name, MASTHEAD))
          .find(Boolean),
    ],
    "blog-engine": [{ blog: 2 }, engine(BLOG_ENGINE)],
    "forum-engine": [{ forum: 3.5 }, (survey) => engine(FORUM_ENGINE)(survey) ?? asset(FORUM_ENGINE)(survey)],
    "docs-engine": [
      { documentation: 3 },
      (survey) =>
        engine(DOCS_ENGINE)(survey) ??
        asset(/_static\/(?:doctools|documentation)|pygments|docsearch|\bbook(?:-\w+)?\.js|gitbook|mkdocs/)(survey),
    ],
    wordpress: [{ blog: 0.8 }, (survey) => engine(/wordpress/i)(survey) ?? asset(/wp-content/)(survey)],
    pingback: [{ blog: 0.5 }, asset(/^pingback/m)],
    "amp-version": [{ news: 0.8 }, asset(/^amphtml/m)],
    "ad-network": [
      { news: 1 },
      ({ assets, names }) =>
        firstMatch(assets, /gpt\.js|prebid|taboola|outbrain|chartbeat/) ??
        firstMatch(names, /gpt-ad|taboola|outbrain|dfp|ad-?slot|ad-?unit/i),
    ],
  });
}

function menuSignals(): Signal[] {
  const items = (list: string, minimum: number) => (survey: Survey) => {
    const menu = menuOf(survey);
    const found = wordsOf(list).filter(({ needle }) => menu.has(needle.trim()));
    return (
      found.length >= minimum &&
      found
        .slice(0, 5)
        .map(({ text }) => text)
        .join(", ")
    );
  };
  return signalsOf("menu", {
    "news-desks": [{ news: 1.2 }, items(NEWS_DESKS, 2)],
    "many-news-desks": [{ news: 1.5 }, items(NEWS_DESKS, 4)],
    "publisher-menu": [
      { news: 1 },
      items(
        "advertise, advertise with us, advertising, corrections, masthead, mediadaten, redaktion, abo, subscriptions",
        1,
      ),
    ],
    "firm-menu": [{ other: 1, blog: 0.7 }, items(FIRM_MENU, 2)],
    "personal-menu": [
      { blog: 1.5 },
      items("about me, work with me, blogroll, über mich, sobre mí, à propos de moi, chi sono", 1),
    ],
    "forum-menu": [
      { forum: 1.5 },
      items(
        "new posts, members, search forums, unanswered, unanswered topics, active topics, board index, mitglieder, neue beiträge",
        2,
      ),
    ],
    "monthly-archive": [
      { blog: 1.2 },
      ({ links }) => atLeast(3, links.filter((link) => /\/20\d\d\/\d\d\/?$/.test(link)).length, "links to months"),
    ],
  });
}

const menus = new WeakMap<Survey, Set<string>>();

function menuOf(survey: Survey): Set<string> {
  const menu = menus.get(survey) ?? new Set(survey.menu.map((item) => normalize(item).trim()));
  menus.set(survey, menu);
  return menu;
}
