import { html, type TreeAdapter, type TreeAdapterTypeMap } from "parse5";
import { BadPageError } from "../../errors.ts";
import { LIMITS } from "../../limits.ts";
import type { Attribute, Comment, Doctype, Element, Node, Text } from "../tree.ts";

/** While a page is parsed, the document and each template's content are stand-in elements. */
export type TreeTypes = TreeAdapterTypeMap<
  Node,
  Element,
  Node,
  Element,
  Element,
  Element,
  Comment,
  Text,
  Element,
  Doctype
>;

// Shared by all elements that have none, and so never added to.
export const NO_ATTRIBUTES: Attribute[] = [];
const NO_CHILDREN: Node[] = [];

/**
 * A formatting tag left open is copied into every block that follows, attributes and all, so a small page can stand
 * for a huge tree. This bounds the characters in all attributes, copies included.
 */
const ATTRIBUTE_BUDGET = 2 * LIMITS.pageBytes;
const ATTRIBUTE_OVERHEAD = 16;

const tooMany = (what: string): BadPageError => new BadPageError("too-large", `The page has ${what}.`);

export function checkAttributeCount(count: number): void {
  if (count > LIMITS.attributesPerElement)
    throw tooMany(`a tag with more than ${LIMITS.attributesPerElement} attributes`);
}

export function checkElementCount(count: number): void {
  if (count > LIMITS.elements) throw tooMany(`more than ${LIMITS.elements} elements`);
}

export function checkDepth(depth: number): void {
  if (depth > LIMITS.depth) throw new BadPageError("too-deep", `Elements nest more than ${LIMITS.depth} deep.`);
}

function newElement(tag: string, namespace: string, attributes: Attribute[]): Element {
  const children = NO_CHILDREN;
  return {
    kind: "element",
    tag,
    namespace,
    attributes,
    children,
    content: undefined,
    parent: null,
    index: -1,
    end: -1,
    depth: 0,
    marks: undefined,
    isShown: undefined,
    raised: undefined,
    shownText: undefined,
    cues: undefined,
    notes: undefined,
  };
}

/**
 * Lets parse5 build our tree directly, and stops it at the limits. It is the part of a tree adapter that parsing
 * calls; the rest serves parse5's serializer and source locations.
 */
export class TreeBuilder implements Partial<TreeAdapter<TreeTypes>> {
  readonly templateContents = new Map<Element, Element>();
  readonly comments: Comment[] = [];
  private readonly adoptedNames = new Map<Element, Set<string>>();
  private mode = html.DOCUMENT_MODE.NO_QUIRKS;
  private nodeCount = 0;
  private attributeSize = 0;

  createElement(tag: string, namespace: string, attributes: Attribute[]): Element {
    this.countNode();
    for (const { name, value } of attributes) this.attributeSize += name.length + value.length + ATTRIBUTE_OVERHEAD;
    if (this.attributeSize > ATTRIBUTE_BUDGET) throw tooMany("more text in its attributes than can be held");
    return newElement(tag, namespace, attributes);
  }

  createCommentNode(text: string): Comment {
    this.countNode();
    const comment: Comment = { kind: "comment", text, parent: null };
    this.comments.push(comment);
    return comment;
  }

  private countNode(): void {
    checkElementCount(++this.nodeCount);
  }

  appendChild(parent: Element, node: Node): void {
    const { children } = parent;
    // A `push` would reserve room for 17 more children, where most elements have one, or one with white space around it.
    if (children.length === 0) parent.children = [node];
    else if (children.length === 1) parent.children = [children[0] as Node, node];
    else if (children.length === 2) parent.children = [children[0] as Node, children[1] as Node, node];
    else children.push(node);
    node.parent = parent;
  }

  // The nodes that parse5 moves or inserts before are at or near the end, so searches start there.
  insertBefore(parent: Element, node: Node, reference: Node): void {
    parent.children.splice(parent.children.lastIndexOf(reference), 0, node);
    node.parent = parent;
  }

  detachNode(node: Node): void {
    node.parent?.children.splice(node.parent.children.lastIndexOf(node), 1);
    node.parent = null;
  }

  insertText(parent: Element, text: string): void {
    const last = parent.children.at(-1);
    if (last?.kind === "text") last.text += text;
    else this.appendChild(parent, this.createTextNode(text));
  }

  insertTextBefore(parent: Element, text: string, reference: Node): void {
    const previous = parent.children[parent.children.lastIndexOf(reference) - 1];
    if (previous?.kind === "text") previous.text += text;
    else this.insertBefore(parent, this.createTextNode(text), reference);
  }

  /** A second `<html>` or `<body>` tag adds its attributes to the first. */
  adoptAttributes(element: Element, attributes: Attribute[]): void {
    let names = this.adoptedNames.get(element);
    if (!names) {
      names = new Set(element.attributes.map(({ name }) => name));
      this.adoptedNames.set(element, names);
      element.attributes = [...element.attributes];
    }
    for (const attribute of attributes) {
      if (!names.has(attribute.name)) element.attributes.push(attribute);
      names.add(attribute.name);
    }
    checkAttributeCount(names.size);
  }

  setDocumentType(document: Element, name: string, publicId: string, systemId: string): void {
    this.appendChild(document, { kind: "doctype", name, publicId, systemId, parent: null });
  }

  setDocumentMode(_document: Element, mode: html.DOCUMENT_MODE): void {
    this.mode = mode;
  }
  getDocumentMode(): html.DOCUMENT_MODE {
    return this.mode;
  }
  setTemplateContent(template: Element, content: Element): void {
    this.templateContents.set(template, content);
  }
  getTemplateContent(template: Element): Element {
    return this.templateContents.get(template) ?? template;
  }
  createDocument(): Element {
    return newElement("#document", "", NO_ATTRIBUTES);
  }
  createDocumentFragment(): Element {
    return newElement("#fragment", "", NO_ATTRIBUTES);
  }
  createTextNode(text: string): Text {
    return { kind: "text", text, parent: null };
  }
  getChildNodes(element: Element): Node[] {
    return element.children;
  }
  getParentNode(node: Node): Element | null {
    return node.parent;
  }
  getAttrList(element: Element): Attribute[] {
    return element.attributes;
  }
  getTagName(element: Element): string {
    return element.tag;
  }
  getNamespaceURI(element: Element): html.NS {
    return element.namespace as html.NS;
  }
}
