import { linkOf } from "../../dom/content.ts";
import { isCentralPlace } from "../../dom/place.ts";
import type { Features } from "../../model/linear.ts";
import { best, collect, mode, share, variety } from "../../model/statistics.ts";
import { spread } from "../../values/cells.ts";
import { elementsOf, type Span } from "../apply/spans.ts";
import { clamp, SAMPLE } from "./block-features.ts";
import { isHeading, type Piece } from "./outline.ts";
import type { Survey } from "./survey.ts";

/** In texts: a block's lead-in, the lines under a headline, and the furthest that the way from there to a block is read. */
const REACH = { lead: 4, byline: 15, way: 400 } as const;
/** In characters: the longest price, and the least in a paragraph. */
const TEXT = { price: 25, paragraph: 80 } as const;
/** In texts: a page with nothing but its content, and one with a site's menus and footer around that. */
const PAGE = { bare: 40, framed: 200 } as const;
const SIDE_LEAD =
  /relat|simil|also|you m(?:ay|ight)|recommend|more (?:from|like|stor)|popular|trending|recently|review|comment|ähnlich|auch|weitere|aussi|tambi|anche|похож/i;
const PRICE = /\p{Sc} ?\d|\d ?\p{Sc}|\d[.,]\d\d\b/u;

/**
 * Whether a block is what its page is for. Every page has a best block, if only a menu, a row of selling points or an
 * article's sections. These features do not help to rank blocks, so they are worked out for the best few only.
 */
export function purposeFeatures(
  { spans, features }: { spans: readonly Span[]; features: Features },
  survey: Survey,
  page: Features,
): Features {
  const { outline, headline } = survey;
  const { pieces } = outline;
  const edge = (span: Span = [], n = 0) => elementsOf(span).at(n) ?? span[0]?.parent ?? outline.document.body;
  const [first, last] = [edge(spans[0]), edge(spans.at(-1), -1)];
  const start = outline.of(first).firstPiece;
  const top = headline ? outline.after(headline) : 0;
  const way = headline ? pieces.slice(top, Math.min(start, top + REACH.way)) : [];
  const passed = way.filter(({ link, element }) => !link && isCentralPlace(survey.placeOf(element)));
  const lead = pieces.slice(Math.max(top <= start ? top : 0, start - REACH.lead), start);
  const records = spread(spans, SAMPLE.records).map((span) => outline.piecesIn(span, SAMPLE.texts));

  // A plain list is believed on a bare page. Among a site's menus there is always one.
  const framed = clamp(Math.log(pieces.length / PAGE.bare) / Math.log(PAGE.framed / PAGE.bare));
  const { numbers = 0, pictures = 0, ownLinks = 0, headedTable = 0, longTable = 0, proseBefore = 0 } = features;
  const textsBefore = Math.log1p(passed.length / 10);
  const { countsResults = 0, sortable = 0, hasPager = 0, describesList = 0 } = page;
  const { typedArticle = 0, describesArticle = 0, published = 0 } = page;
  return {
    ...recordTraits(records),
    proseInside: clamp(survey.proseIn(first, last) / spans.length / 1000),
    fewWithoutNumbers: clamp((8 - spans.length) / 6) * (1 - numbers),
    framedWithoutNumbers: framed * (1 - numbers),
    framedWithoutLinks: framed * (1 - ownLinks) * (1 - headedTable),
    // Groups of links and nothing else: the columns of a large menu or of a footer.
    linkGroups:
      (1 - pictures) * share(records, (record) => record.length > 2 && share(record, ({ link }) => link) > 0.7),
    framedWithoutControls: framed * (1 - clamp(countsResults + sortable + hasPager + describesList)),
    storyBefore: proseBefore * clamp(typedArticle + describesArticle + published) * (1 - headedTable),
    sideLead: Number(lead.some(({ text }) => SIDE_LEAD.test(text.slice(0, TEXT.paragraph)))),
    aboveHeadline: Number(outline.after(last) < top),
    headingsBefore: Math.log1p(new Set(passed.filter(isHeading).map(({ element }) => element)).size),
    textsBefore,
    // A long table is worth reading however long its introduction.
    tableAfterText: longTable * textsBefore,
    pricedHeadline: Number(
      way.slice(0, REACH.byline).some(({ text, link }) => !link && text.length < TEXT.price && PRICE.test(text)),
    ),
  };
}

function recordTraits(records: Piece[][]): Features {
  const isSection = ([lead, ...texts]: Piece[]): boolean =>
    lead !== undefined && isHeading(lead) && !lead.link && texts.some(({ text }) => text.length > TEXT.paragraph);
  const addresses = collect(records, (record) => {
    const linked = record.filter(({ link }) => link);
    const link = (linked.find(isHeading) ?? best(linked, ({ text }) => text.length))?.link;
    return link && linkOf(link);
  });
  const route = mode(addresses.map(routeOf));
  return {
    oneRoute: /[*=]/.test(route.value ?? "")
      ? (route.share * variety(addresses) * addresses.length) / records.length
      : 0,
    sections: share(records, isSection),
  };
}

/** An address without the ids and slugs that tell one record's page from another's. */
function routeOf(address: string): string {
  return address
    .slice(0, 300)
    .replace(/^https?:..[^/]*|#.*/g, "")
    .replace(/=[^&]*/g, "=")
    .replace(/[^/?&=]+/g, (step) => (/[\d-]/.test(step) ? "*" : step));
}
