import type { Outline } from "../dom/outline.ts";
import type { ParsedPage } from "../dom/page.ts";
import { type Region, regionFinder } from "./regions.ts";
import { isNamedDay } from "./relative.ts";
import type { Sighting } from "./sighting.ts";
import type { DateSource } from "./types.ts";
import { urlMonth } from "./url.ts";

/** How far each source is trusted to be speaking of the page itself. */
const SOURCE_WEIGHTS: Readonly<Record<DateSource, number>> = {
  "json-ld": 4,
  meta: 3.5,
  url: 5,
  microdata: 2,
  time: 2,
  script: 0.5,
  title: 1.5,
  body: 1,
  "last-modified": 0.5,
};

const REGION_WEIGHTS: Readonly<Record<Region, number>> = {
  "opening-post": 2,
  reply: -5,
  teaser: -4,
  margin: -2.5,
  link: -1.5,
  quote: -2,
};

const WEIGHTS = {
  /** The page calls it the date of publication, or of the last change. */
  labelled: 2,
  /** It does so by a standard name. */
  standard: 1.5,
  /** The page calls it the date of something else. */
  mislabelled: -4.5,
  /** A class says "date" or "byline". */
  marked: 1,
  /** Right at the headline; it fades with distance. */
  nearHeadline: 3.5,
  /** Where a page's markup disagrees with itself, the day that readers see under the headline decides. */
  confirmed: 5,
  /** In a sentence, a date is more likely the story's than the page's. */
  inProse: -2.5,
  /** Each earlier date of the same kind: a page's own comes first, and lists follow. */
  repeated: -0.7,
  /** In the month that the address names. */
  inUrlMonth: 2,
  /** "2 years ago" names no day, and "Today" may be a menu item. */
  vague: -2.5,
  /** One of a column of dates, on a page that is neither an article nor a thread. */
  listed: -5,
};

/** Dates of one kind on this many days, with less text than this to each, are a column of a list. */
const COLUMN = { days: 8, wordsEach: 50 };
/** The distance in characters at which nearness to the headline is worth half, after it and before it. */
const HALF_DISTANCE = { after: 500, before: 120 };
const BYLINE_REACH = 300;

export interface Scored {
  sighting: Sighting;
  score: number;
}

/** The dates of a page that have the same source, label and kind of place. */
interface Kind {
  days: Set<string>;
  count: number;
}

/** How likely each date is to be the page's own. */
export function scoreAll(sightings: readonly Sighting[], page: ParsedPage, outline: Outline): Scored[] {
  const regionOf = regionFinder(outline, page.url);
  const month = urlMonth(page.url);
  const claims = sightings.filter(
    ({ source, label }) => label === "published" && source !== "body" && source !== "time",
  );
  const claimed = new Set(claims.map(({ value }) => value.date));
  const kinds = new Map<string, Kind>();
  const scored = sightings.map((sighting) => {
    const { source, label, value, place } = sighting;
    const region = place && regionOf(place.element);
    const kind = `${source} ${label} ${region} ${place ? `${place.marked} ${place.element.depth}` : sighting.context}`;
    const peers = kinds.get(kind) ?? { days: new Set(), count: 0 };
    kinds.set(kind, peers);
    peers.days.add(value.date);
    peers.count++;
    let score = ownScore(sighting) + WEIGHTS.repeated * Math.log2(peers.days.size);
    if (region) score += REGION_WEIGHTS[region];
    if (score > 0 && month && value.date.startsWith(month)) score += WEIGHTS.inUrlMonth;
    if (!region && isUnderHeadline(sighting) && claimed.has(value.date)) score += WEIGHTS.confirmed;
    return { sighting, score, peers };
  });
  if (outline.isArticle || outline.posts.length > 0) return scored;
  return scored.map(({ sighting, score, peers }) => ({
    sighting,
    score: score + (isColumn(peers, outline) ? WEIGHTS.listed : 0),
  }));
}

/** A blog's front page, with whole posts under their dates, is no column: it is as new as its first post. */
function isColumn({ days, count }: Kind, { words }: Outline): boolean {
  return days.size >= COLUMN.days && words < count * COLUMN.wordsEach;
}

function isUnderHeadline({ source, label, place }: Sighting): boolean {
  if (source === "microdata" || (label && label !== "published") || !place || place.inProse) return false;
  return place.fromHeadline !== undefined && place.fromHeadline >= 0 && place.fromHeadline < BYLINE_REACH;
}

function ownScore({ source, label, standard, value, place }: Sighting): number {
  let score = SOURCE_WEIGHTS[source];
  if (label === "other") score += WEIGHTS.mislabelled;
  else if (label) score += WEIGHTS.labelled + (standard ? WEIGHTS.standard : 0);
  if (place) score += place.inProse ? WEIGHTS.inProse : WEIGHTS.nearHeadline * nearness(place.fromHeadline);
  if (place?.marked) score += WEIGHTS.marked;
  if (value.approximate || isNamedDay(value)) score += WEIGHTS.vague;
  return score;
}

function nearness(distance: number | undefined): number {
  if (distance === undefined) return 0;
  return 1 / (1 + (distance < 0 ? -distance / HALF_DISTANCE.before : distance / HALF_DISTANCE.after));
}
