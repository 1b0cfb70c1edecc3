import { firstMeta, readMetadata } from "../dom/metadata.ts";
import type { Outline } from "../dom/outline.ts";
import type { ParsedPage } from "../dom/page.ts";
import { DAY_MS, dayNumber } from "./calendar.ts";
import { readAnchor } from "./relative.ts";
import { type Scored, scoreAll } from "./score.ts";
import type { Sighting } from "./sighting.ts";

/** Under this score, a page has no date. An article or a thread is expected to have one; a shop's page is not. */
const THRESHOLDS = { writing: 0.75, other: 2.8 };
const WRITING_WORDS = 60;
/** A date with this score beats a change date that could stand in for it, and a UTC stamp a day away. */
const CONVINCING = 3;
/** Hours by which a clock can be behind UTC, and ahead of it. */
const ZONE_RANGE = { behind: 10, ahead: 13 };
/** The share of its score that each further source adds to a day. */
const CORROBORATION = 0.4;
const FIRST_WEB_YEAR = "1991";
/** What an empty field becomes in one system or another. */
const PLACEHOLDERS: ReadonlySet<string> = new Set([
  "1970-01-01",
  "1969-12-31",
  "1900-01-01",
  "1899-12-30",
  "1753-01-01",
]);

export interface Choice {
  published: Sighting | undefined;
  modified: Sighting | undefined;
}

export function chooseDates(sightings: readonly Sighting[], page: ParsedPage, outline: Outline): Choice {
  const scored = scoreAll(sightings.filter(plausibleFor(page)), page, outline);
  const changes = scored.filter(({ sighting }) => sighting.label === "modified");
  const stated = scored.filter(({ sighting }) => sighting.label !== "modified");
  const standIns = changes.filter(({ sighting }) => sighting.source !== "last-modified");
  const threshold = isWriting(page, outline) ? THRESHOLDS.writing : THRESHOLDS.other;
  const published =
    onLocalDay(best(stated, CONVINCING), stated) ?? best(standIns, CONVINCING) ?? best(stated, threshold);
  const earliest = published ? dayNumber(published.value.date) - 1 : 0;
  const modified = best(
    changes.filter(({ sighting }) => dayNumber(sighting.value.date) >= earliest),
    THRESHOLDS.writing,
  );
  return { published, modified };
}

function isWriting(page: ParsedPage, { isArticle, posts, comments, words, teasers }: Outline): boolean {
  const metadata = readMetadata(page);
  const sells =
    metadata.linkedData.some(({ types }) => types.includes("Offer")) ||
    /product/.test(firstMeta(metadata, "og:type") ?? "");
  return (
    isArticle || (!sells && (posts.length + comments.length > 0 || words >= WRITING_WORDS || teasers.length === 0))
  );
}

/** A page is not older than the web, nor newer than its fetch, unless a standard tag says so: archives go far back. */
function plausibleFor({ fetchedAt }: ParsedPage): (sighting: Sighting) => boolean {
  const anchor = readAnchor(fetchedAt);
  const latest = anchor ? anchor.wallTime / DAY_MS + 1 : Number.POSITIVE_INFINITY;
  const isInRange = (day: string | undefined): boolean =>
    day !== undefined && day >= FIRST_WEB_YEAR && dayNumber(day) <= latest;
  return ({ standard, value: { date, readings, relative } }) => {
    if (relative) return dayNumber(date) <= latest - 1;
    return standard
      ? !PLACEHOLDERS.has(date)
      : [date, readings?.["day-first"], readings?.["month-first"]].some(isInRange);
  };
}

/** A stamp in UTC can fall a day from the writer's. The day that is shown, or stated in local time, is then the one. */
function onLocalDay(chosen: Sighting | undefined, scored: readonly Scored[]): Sighting | undefined {
  if (chosen?.value.zone !== "Z" || chosen.value.time === undefined) return chosen;
  const hour = Number(chosen.value.time.slice(0, 2));
  const shift = hour < ZONE_RANGE.behind ? -1 : Number(hour >= 24 - ZONE_RANGE.ahead);
  const unzoned = scored.filter(({ sighting }) => sighting.value.zone !== "Z");
  const shown = unzoned.filter(({ sighting }) => sighting.place || sighting.source === "url");
  const stated = unzoned.filter(({ sighting }) => sighting.label === "published");
  const local = best(shown, CONVINCING) ?? best(stated, THRESHOLDS.writing);
  return local && shift !== 0 && dayNumber(local.value.date) === dayNumber(chosen.value.date) + shift ? local : chosen;
}

/** The day with the most support, each source counted once; and of that day's sightings, the most telling. */
function best(scored: readonly Scored[], threshold: number): Sighting | undefined {
  const days = new Map<string, Scored[]>();
  for (const entry of scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score)) {
    const support = days.get(entry.sighting.value.date) ?? [];
    if (!support.some(({ sighting }) => sighting.source === entry.sighting.source)) support.push(entry);
    days.set(entry.sighting.value.date, support);
  }
  let winner: Scored[] = [];
  // In order of date, so that the earlier day wins a tie.
  for (const [, support] of [...days].sort(([a], [b]) => (a < b ? -1 : 1))) {
    if (total(support) > total(winner)) winner = support;
  }
  return total(winner) >= threshold ? mostPrecise(winner) : undefined;
}

function total(support: readonly Scored[]): number {
  return support.reduce((sum, { score }, rank) => sum + score * (rank === 0 ? 1 : CORROBORATION), 0);
}

function mostPrecise(support: readonly Scored[]): Sighting | undefined {
  const sightings = support.map(({ sighting }) => sighting);
  const agreeing = sightings.filter(({ label }) => !label || label === sightings[0]?.label || label === "published");
  return agreeing.find(({ value }) => value.zone) ?? agreeing.find(({ value }) => value.time) ?? sightings[0];
}
