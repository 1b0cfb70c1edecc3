import type { PageRequest } from "../dom/forms.ts";
import type { Element } from "../dom/tree.ts";

/**
 * How a list goes on after a page.
 * - `linked`: the page gives the next one's address as a link.
 * - `inferred`: it says that there is more, and the request is worked out from a button, a form, a cursor or a count.
 * - `probed`: it does not say. The request is the last one with its page number or offset raised.
 * - `unreachable`: it says that there is more, and not how to ask for it.
 */
export type Further =
  | { kind: "linked"; request: PageRequest }
  | { kind: "probed"; request: PageRequest }
  | ({ kind: "inferred"; request: PageRequest } & Promised)
  | ({ kind: "unreachable" } & Promised);

/** What a page shows of there being more. */
interface Promised {
  sign: string;
  /** It says how many records or pages there are. */
  isCounted?: true;
  /** The records of the whole list, where markup states them. */
  total?: number;
}

/** How a walk through a list came to a page. */
export interface Trail {
  request: PageRequest;
  /** From 1. */
  page: number;
  /** The records of the pages before. */
  seen: number;
  /** Whether the request was a guess. */
  probed?: boolean;
  /** The user's word on where pages name the next: a CSS selector, or in JSON a path or `PARAMETER=PATH`. */
  next?: string;
}

/** What was read from the page. */
export interface ListPlace {
  count: number;
  /** In markup, the first record's first element and the last one's last. */
  ends?: readonly [first: Element, last: Element];
  /** In an answer, the keys down to the records. */
  path?: readonly string[];
  /** The list is one of answers from its first page on, and no page of markup led to this one. */
  isOwnAnswer?: boolean;
}
