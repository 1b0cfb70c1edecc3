import { HTML_NAMESPACE } from "../dom/tree.ts";
import { DUBLIN_CORE_NAMESPACE, type DublinCore, statementsOf } from "./dublin-core.ts";
import { isBlank } from "./escape.ts";
import { baseName, indicatedBy, instanceOf, occurrence, resourceData, topic } from "./syntax.ts";

/** Written in every map, on the topic that the map is about. */
export const FORMAT_VERSION = "1";

const SUBJECTS = "urn:tpgrid:xtm:";

/** The types and roles, with the names by which a map explains itself. */
const TERMS = {
  version: "Version of this vocabulary",
  "web-page": "Web page",
  "web-site": "Web site",
  "site-crawl": "Crawl of a site",
  resource: "Resource stored apart",
  "stored-at": "Stored copy",
  "element-type": "Type of element",
  "attribute-type": "Type of attribute",
  "local-name": "Name in markup",
  namespace: "Namespace",
  position: "Place among the children of one parent",
  contains: "Nesting and order",
  parent: "Parent",
  text: "Text",
  code: "Source of a script or style",
  comment: "Comment",
  space: "White space",
  doctype: "Document type",
  "public-id": "Public identifier",
  "system-id": "System identifier",
  hyperlink: "Hyperlink",
  rdf: "Description in RDF/XML",
  embeds: "Embedding",
  "links-to": "Link between pages",
  "redirects-to": "Redirect",
  captured: "Capture",
  from: "From",
  to: "To",
  "in-zone": "Zoning",
  zone: "Zone",
  part: "Part of a zone",
  navigation: "Navigation zone",
  content: "Content zone",
  collection: "Collection zone",
} as const;

export type Term = keyof typeof TERMS;

export const PAGE_ID = "page";
export const POSITION_PREFIX = "at.";

/** As much of a tag or attribute name as an XML id can hold. It has no dot, which marks the vocabulary's ids. */
export function idStem(name: string): string {
  return /^[a-z][a-z0-9-]{0,39}/.exec(name.toLowerCase())?.[0] ?? "x";
}

/** Hands out the ids of typing topics and remembers them, so that a map defines exactly those that it refers to. */
export class Vocabulary {
  readonly #terms = new Set<Term>();
  readonly #ids = new Map<string, string>();
  readonly #definitions = new Map<string, string>();
  #positions = 0;

  term(term: Term): string {
    this.#terms.add(term);
    return term;
  }

  /** Counts from 1. */
  position(position: number): string {
    this.#positions = Math.max(this.#positions, position);
    return POSITION_PREFIX + position;
  }

  elementType(tag: string, namespace: string): string {
    const foreign = namespace !== HTML_NAMESPACE;
    const name = foreign ? `<${tag}> of ${namespace}` : `<${tag}>`;
    return (
      this.#ids.get(name) ??
      this.#define(
        name,
        `tag.${idStem(tag)}`,
        this.#markupName("element-type", name, tag) + (foreign ? this.data("namespace", namespace) : ""),
      )
    );
  }

  attributeType(attribute: string): string {
    const name = `@${attribute}`;
    return (
      this.#ids.get(name) ??
      this.#define(name, `attr.${idStem(attribute)}`, this.#markupName("attribute-type", name, attribute))
    );
  }

  /** Indentation is most of a page's text nodes, so each distinct run is one topic. Undefined for other text. */
  space(text: string): string | undefined {
    if (!isBlank(text)) return undefined;
    return this.#ids.get(text) ?? this.#define(text, "space", instanceOf(this.term("space")) + this.data("text", text));
  }

  data(type: Term, value: string, scope?: string): string {
    return occurrence(this.term(type), resourceData(value), scope);
  }

  describe(...descriptions: DublinCore[]): string {
    const occurrences = statementsOf(...descriptions).map(([element, value]) => {
      const id = `dc.${element}`;
      this.#definitions.set(id, indicatedBy(DUBLIN_CORE_NAMESPACE + element) + baseName(`dc:${element}`));
      return occurrence(id, resourceData(value));
    });
    return occurrences.join("");
  }

  /** To be written last, when every reference has been made. */
  *definitions(): Generator<string> {
    for (const [id, content] of this.#definitions) yield topic(id, content);
    for (let position = 1; position <= this.#positions; position++) {
      const identity = indicatedBy(`${SUBJECTS}position:${position}`);
      yield topic(POSITION_PREFIX + position, instanceOf(this.term("position")) + identity);
    }
    for (const term of this.#terms) yield topic(term, indicatedBy(SUBJECTS + term) + baseName(TERMS[term]));
  }

  #markupName(type: Term, name: string, localName: string): string {
    const identity = indicatedBy(`${SUBJECTS}${type}:${name}`);
    return instanceOf(this.term(type)) + identity + baseName(name) + this.data("local-name", localName);
  }

  #define(key: string, wanted: string, content: string): string {
    const id = wanted in TERMS || this.#definitions.has(wanted) ? `${wanted}.${this.#ids.size}` : wanted;
    this.#ids.set(key, id);
    this.#definitions.set(id, content);
    return id;
  }
}
