import type { ParsedPage } from "../../dom/page.ts";
import type { Element } from "../../dom/tree.ts";
import type { Piece } from "./pieces.ts";

/** One value that a page shows or states. Any of them may turn out to be a field. */
export interface Fact {
  value: string;
  /**
   * - `element`: all the text of an element. `text`: a line or a stretch of text that is no element.
   * - `labelled`: what follows a label. `image`: a picture.
   * - `stated`: from JSON-LD, microdata, a meta tag, embedded state, a form or the address.
   */
  kind: "element" | "text" | "labelled" | "image" | "stated";
  /** The innermost element that holds it all. */
  element?: Element;
  /** The pieces that it covers, up to but without `to`. A picture covers none, and a stated fact is at -1. */
  from: number;
  to: number;
  /** Its label, or the key that it is stated under. */
  label?: string;
  /** Set where only its look, and no colon, tag or class, says that the label is one. */
  isLoose?: boolean;
  /** For a part of a text, which part. */
  part?: number;
  /** JSON wrote it as a number, so its point is a decimal mark. */
  isNumber?: boolean;
  /** Every value under its key, where there are several. */
  all?: string[];
}

/** All that one page says, worked out once. */
export interface Sheet {
  page: ParsedPage;
  pieces: Piece[];
  /** The shown facts in page order, without menus, related items and reviews. */
  shown: Fact[];
  stated: Fact[];
  /** What looks most like the item's name. Distances are taken from it. */
  heading: Fact | undefined;
  /** By element index: whether it is in a menu, a related item or a review. */
  asides: Uint8Array;
}
