import { readMetadata } from "../dom/metadata.ts";
import type { Outline } from "../dom/outline.ts";
import type { ParsedPage } from "../dom/page.ts";
import { inOrder, votesOf } from "./ambiguity.ts";
import { chooseDates } from "./choose.ts";
import { declaredDates } from "./declared.ts";
import { shownDates } from "./shown.ts";
import type { Sighting } from "./sighting.ts";
import type { DateOptions, FoundDate, PageDates } from "./types.ts";
import { urlDates } from "./url.ts";

const CONTEXT_LENGTH = 200;

/** Every date of a page, and which of them say when it was published and last changed. */
export function findDates(page: ParsedPage, outline: Outline, { dateOrders }: DateOptions = {}): PageDates {
  const reading = { language: outline.language, fetchedAt: page.fetchedAt };
  const sightings = [
    ...urlDates(page.url, reading),
    ...declaredDates(page, readMetadata(page), reading),
    ...shownDates(page.document, outline.headline, reading),
  ];
  const dateVotes = votesOf(sightings.map(({ source, value }) => ({ source, order: value.order })));
  for (const sighting of sightings) {
    sighting.context = clip(sighting.context);
    sighting.value = inOrder(sighting.value, dateOrders?.[sighting.source] ?? dateVotes[sighting.source]);
  }
  const { published, modified } = chooseDates(sightings, page, outline);
  return {
    ...(published && { published: toFoundDate(published) }),
    ...(modified && { modified: toFoundDate(modified) }),
    dates: withoutRepeats(sightings.map(toFoundDate)),
    dateVotes,
  };
}

/** Leaves no half of a surrogate pair at a cut, as JSON stores and XML refuse them. */
function clip(context: string): string {
  return context.slice(0, CONTEXT_LENGTH).replace(/\p{Surrogate}/gu, "");
}

function toFoundDate({ value, source, context, label }: Sighting): FoundDate {
  return { ...value, source, context, ...(label && label !== "other" && { role: label }) };
}

function withoutRepeats(dates: readonly FoundDate[]): FoundDate[] {
  return [...new Map(dates.map((found) => [`${found.source} ${found.raw} ${found.context}`, found])).values()];
}
