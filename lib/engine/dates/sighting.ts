import type { Element } from "../dom/tree.ts";
import type { DateRole, DateSource, DateValue } from "./types.ts";

/** What a name or a label says a date is. "other" is a date of something else: a comment, an event, a sign-up. */
export type Label = DateRole | "other";

/** A date, with what is known of its surroundings. */
export interface Sighting {
  value: DateValue;
  source: DateSource;
  context: string;
  label?: Label | undefined;
  /** A standard name vouches for the label, as `article:published_time` does. */
  standard?: boolean;
  /** Absent for what is not in the body. */
  place?: Place;
}

export interface Place {
  element: Element;
  /** Characters of visible text between the headline and the date: negative before it, undefined with no headline. */
  fromHeadline?: number;
  /** In a sentence, rather than on a line such as a byline. */
  inProse: boolean;
  /** A class nearby says "date", or the line is a byline. */
  marked: boolean;
}
