import type { Element } from "./tree.ts";

/** Where the parts of a page stand. Dates and category are judged against it. */
export interface Outline {
  readonly title: string | undefined;
  /** The element that shows the title. */
  readonly headline: Element | undefined;
  /** The smallest element around nearly all of the main text. */
  readonly content: Element | undefined;
  readonly text: string;
  /** Words of main text; two CJK characters count as one. */
  readonly words: number;
  /** One element for each comment under an article. Replies may nest. */
  readonly comments: readonly Element[];
  /** One element for each post, where the page is a thread. The first opens it. */
  readonly posts: readonly Element[];
  /** Runs of three or more same-shaped items that each lead to another page, outside menus. Largest first. */
  readonly teasers: readonly (readonly Element[])[];
  /** A BCP 47 tag, such as "en" or "en-GB". */
  readonly language: string | undefined;
  readonly isArticle: boolean;
}
