import type { Noted } from "./notes.ts";

/**
 * The browser's tree of a page. Every engine function shares one, so none may change it.
 * @internal
 */
export type Node = Element | Text | Comment | Doctype;

export const HTML_NAMESPACE = "http://www.w3.org/1999/xhtml";

export interface Attribute {
  name: string;
  value: string;
  prefix?: string;
  namespace?: string;
}

/** What the record engine asks of an element again and again. Each is worked out on first use, and kept. */
interface Notes extends Noted {
  /** Its class tokens, under the name that was released. */
  marks?: readonly string[];
  isShown?: boolean;
  raised?: "note" | "power" | "cents" | false;
  shownText?: string;
  cues?: ReadonlySet<string>;
}

/** @internal */
export interface Element extends Notes {
  readonly kind: "element";
  /** Lower case, except for SVG's mixed-case names. */
  tag: string;
  namespace: string;
  attributes: Attribute[];
  children: Node[];
  /** What a `<template>` holds. It is inert, so it is not among `children` or `Document.elements`. */
  content: Node[] | undefined;
  /** Null for `<html>`. */
  parent: Element | null;
  /** Position in `Document.elements`: a key for per-element arrays, and the element's id in the API. */
  index: number;
  /** One past the last descendant's index. */
  end: number;
  /** 0 for `<html>`. */
  depth: number;
}

export interface Text {
  readonly kind: "text";
  text: string;
  parent: Element | null;
}

export interface Comment {
  readonly kind: "comment";
  text: string;
  parent: Element | null;
}

export interface Doctype {
  readonly kind: "doctype";
  name: string;
  publicId: string;
  systemId: string;
  parent: null;
}

/** @internal */
export interface Document extends Noted {
  /** The doctype, `<html>`, and comments beside them. */
  children: Node[];
  root: Element;
  head: Element;
  /** `<body>`, or the `<frameset>` in its place. */
  body: Element;
  /** In document order, so a subtree is the range from `index` to `end`. */
  elements: Element[];
  /** The same by tag, so that a search for one tag need not visit them all. */
  byTag: Map<string, Element[]>;
  /** As they were parsed, those in templates too. */
  comments: Comment[];
}
