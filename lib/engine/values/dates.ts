// What dates look like in a column, where they stand alone.
import { readDate } from "../dates/index.ts";
import type { ValueContext } from "./types.ts";

/** "Yesterday" is a date whenever the page was fetched. */
export const ANY_TIME = "2020-06-15T12:00:00Z";

/** A date may have this many characters around it, such as a weekday and "Posted on". */
const DATE_TRIMMINGS = 22;
const LONGEST_DATE = 64;
/** Job boards and forums write "3d" for "3 days ago". */
const AGE = /^\d{1,3} ?(?:[smhdwy]|mo|min|hr|wk|yr)s?$/;

export function isDate(text: string, { language }: ValueContext): boolean {
  const date = text.length <= LONGEST_DATE ? readDate(text, { language, fetchedAt: ANY_TIME }) : undefined;
  // "1,573 stars today" is a count.
  if (!date || (date.relative && /\d/.test(text.replace(date.raw, "")))) return false;
  return text.length - date.raw.length <= Math.min(DATE_TRIMMINGS, 6 + date.raw.length);
}

/** "5m" and "2h" alone may be a length or a duration, so it takes a day or a week to show that these are ages. */
export function holdsAges(texts: readonly string[]): boolean {
  return texts.some((text) => /^\d+[dw]$/.test(text));
}

/** Minutes and hours that stay within an hour and a day, as ages do. */
export function mayHoldAges(texts: readonly string[]): boolean {
  return texts.every((text) => /^(?:[1-5]?\dm|(?:1?\d|2[0-3])h)$/.test(text));
}

export function spellAge(text: string): string {
  return AGE.test(text) ? `${text} ago` : text;
}
