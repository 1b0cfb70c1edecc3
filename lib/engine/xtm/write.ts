import { constants } from "node:buffer";
import { encodeQuery } from "../dom/address.ts";
import { asWritten, type PageInput, type ParsedPage, resolveLink } from "../dom/page.ts";
import { attribute, textOf } from "../dom/query.ts";
import type { Doctype, Element, Node } from "../dom/tree.ts";
import { BadPageError } from "../errors.ts";
import { addressKey, mapName, webAddress } from "./address.ts";
import type { DublinCore } from "./dublin-core.ts";
import { describeInRdf } from "./rdf.ts";
import * as xtm from "./syntax.ts";
import { FORMAT_VERSION, idStem, PAGE_ID, Vocabulary } from "./vocabulary.ts";
import { findZones, type Zone } from "./zones.ts";

export interface XtmOptions {
  /** Added to the title, source, date and language that the page itself gives, or in their place. */
  metadata?: DublinCore;
}

const CHUNK_CHARACTERS = 64 * 1024;
const FRAME_TAGS = new Set(["frame", "iframe"]);
const CODE_TAGS = new Set(["script", "style"]);
const OBJECT_TAGS = new Set(["img", "image", "embed", "object", "applet", "video", "audio", "source", "track"]);
const OWN_ADDRESS: Record<string, string> = { object: "data", applet: "code" };

/** A page as an XTM 1.0 topic map, from which `fromXtm` rebuilds it. */
export function toXtm(page: PageInput, options?: XtmOptions): string {
  let map = "";
  for (const chunk of xtmChunks(page, options)) {
    if (map.length + chunk.length > constants.MAX_STRING_LENGTH) {
      throw new BadPageError("too-large", "The page's topic map is longer than a string can be. Use xtmChunks.");
    }
    map += chunk;
  }
  return map;
}

/** The text of `toXtm` in pieces, since a map can be thirty times its page. */
export function* xtmChunks(page: PageInput, options: XtmOptions = {}): Generator<string> {
  let chunk = "";
  for (const piece of new PageMap(asWritten(page)).write(options.metadata)) {
    chunk += piece;
    if (chunk.length < CHUNK_CHARACTERS) continue;
    yield chunk;
    chunk = "";
  }
  yield chunk;
}

/** A node's children, parted into what its topic holds and what its `contains` association holds. */
interface Content {
  occurrences: string;
  members: string;
  elements: Placed[];
}

interface Placed {
  element: Element;
  id: string;
}

class PageMap {
  readonly #page: ParsedPage;
  readonly #words = new Vocabulary();
  readonly #serials = new Map<string, number>();
  /** By `Element.index`. */
  readonly #ids: string[];
  /** The topics of embedded objects and frames, by address. */
  readonly #resources = new Map<string, string>();

  constructor(page: ParsedPage) {
    this.#page = page;
    const { elements, root, head, body } = page.document;
    this.#ids = elements.map((element) =>
      element === root || element === head || element === body ? element.tag : this.#nextId(element.tag),
    );
  }

  *write(metadata: DublinCore = {}): Generator<string> {
    const { children } = this.#page.document;
    const top = this.#content(children, false);
    yield xtm.MAP_START;
    for (const node of children) if (node.kind === "doctype") yield this.#doctype(node);
    const pending = top.elements;
    for (let next = pending.pop(); next; next = pending.pop()) {
      const { element, id } = next;
      const content = this.#content(element.content ?? element.children, CODE_TAGS.has(element.tag));
      yield this.#element(next, content.occurrences) + this.#nesting(id, content.members);
      for (const child of content.elements.reverse()) pending.push(child);
    }
    yield this.#pageTopic(top.occurrences, metadata) + this.#nesting(PAGE_ID, top.members);
    for (const [number, zone] of findZones(this.#page).entries()) yield this.#zone(zone, number + 1);
    yield* this.#words.definitions();
    yield xtm.MAP_END;
  }

  #nextId(tag: string): string {
    const stem = idStem(tag);
    const serial = (this.#serials.get(stem) ?? 0) + 1;
    this.#serials.set(stem, serial);
    return `${stem}-${serial}`;
  }

  #content(children: Node[], isCode: boolean): Content {
    const words = this.#words;
    const content: Content = { occurrences: "", members: "", elements: [] };
    for (const [index, child] of children.entries()) {
      const position = words.position(index + 1);
      if (child.kind === "element") {
        const id = this.#ids[child.index] ?? this.#nextId(child.tag);
        content.elements.push({ element: child, id });
        content.members += xtm.member(position, id);
      } else if (child.kind === "doctype") {
        content.members += xtm.member(position, "page.doctype");
      } else if (child.kind === "comment") {
        content.occurrences += words.data("comment", child.text, position);
      } else {
        const space = words.space(child.text);
        if (space) content.members += xtm.member(position, space);
        else content.occurrences += words.data(isCode ? "code" : "text", child.text, position);
      }
    }
    return content;
  }

  #nesting(parent: string, members: string): string {
    const words = this.#words;
    return members && xtm.association(words.term("contains"), xtm.member(words.term("parent"), parent) + members);
  }

  #element({ element, id }: Placed, texts: string): string {
    const words = this.#words;
    let variants = "";
    for (const { prefix, name, value } of element.attributes) {
      variants += xtm.variant(words.attributeType(prefix ? `${prefix}:${name}` : name), value);
    }
    const target = this.#target(element);
    const rdf = describeInRdf(element, id, target);
    const content =
      xtm.instanceOf(words.elementType(element.tag, element.namespace)) +
      xtm.baseName(id, variants) +
      texts +
      (target ? xtm.occurrence(words.term("hyperlink"), xtm.resourceRef(target)) : "") +
      (rdf ? words.data("rdf", rdf) : "");
    return xtm.topic(id, content) + (target ? this.#embedding(element, id, target) : "");
  }

  /** Where an element points. A `data:` or `javascript:` link points nowhere: it is only an attribute. */
  #target(element: Element): string | undefined {
    const link =
      attribute(element, "href") ?? attribute(element, OWN_ADDRESS[element.tag] ?? "src") ?? attribute(element, "src");
    if (!link?.trim() || /^\s*(?:data|javascript|about|blob):/i.test(link)) return undefined;
    const target = resolveLink(this.#page, encodeQuery(link, this.#page.encoding));
    // In a map, a bare fragment would name one of the map's own topics.
    return target.startsWith("#") ? undefined : target;
  }

  /** An object or a frame is a subject of its own, stored apart; a frame's map is merged in. */
  #embedding(element: Element, id: string, target: string): string {
    const isFrame = FRAME_TAGS.has(element.tag);
    if (!isFrame && !OBJECT_TAGS.has(element.tag)) return "";
    const words = this.#words;
    let resource = this.#resources.get(target);
    let definition = "";
    if (!resource) {
      resource = `${isFrame ? "frame" : "object"}.${this.#resources.size + 1}`;
      this.#resources.set(target, resource);
      const type = words.term(isFrame ? "web-page" : "resource");
      definition = xtm.topic(resource, xtm.instanceOf(type) + xtm.addressedBy(target));
      if (isFrame) definition += this.#frameMap(target, resource);
    }
    const members = xtm.member(words.term("from"), id) + xtm.member(words.term("to"), resource);
    return definition + xtm.association(words.term("embeds"), members);
  }

  #frameMap(target: string, frame: string): string {
    const address = webAddress(target);
    // Without the page's address, the frame's map is taken to lie beside the frame's file.
    if (!address) return URL.canParse(target) ? "" : xtm.mergeMap(`${target.replace(/[?#].*/s, "")}.xtm`, frame);
    const own = webAddress(this.#page.url ?? "");
    return own && addressKey(own) === addressKey(address) ? "" : xtm.mergeMap(mapName(address), frame);
  }

  #doctype({ name, publicId, systemId }: Doctype): string {
    const words = this.#words;
    const content =
      xtm.instanceOf(words.term("doctype")) +
      words.data("local-name", name) +
      (publicId && words.data("public-id", publicId)) +
      (systemId && words.data("system-id", systemId));
    return xtm.topic("page.doctype", content);
  }

  #pageTopic(comments: string, metadata: DublinCore): string {
    const words = this.#words;
    const { url, fetchedAt, document } = this.#page;
    const title = document.head.children.find((child) => child.kind === "element" && child.tag === "title");
    const stated: DublinCore = {
      title: title?.kind === "element" ? title.children.map(textOf).join(" ") : undefined,
      source: url,
      date: fetchedAt,
      language: attribute(document.root, "lang"),
      format: "text/html",
    };
    const given = Object.entries(metadata).filter(([, value]) => value !== undefined);
    const content =
      xtm.instanceOf(words.term("web-page")) +
      (url && !url.startsWith("#") ? xtm.addressedBy(url) + xtm.baseName(url) : "") +
      words.data("version", FORMAT_VERSION) +
      comments +
      words.describe({ ...stated, ...Object.fromEntries(given) });
    return xtm.topic(PAGE_ID, content);
  }

  #zone({ kind, elements }: Zone, number: number): string {
    const words = this.#words;
    const id = `zone.${number}`;
    const parts = elements.map((index) => xtm.member(words.term("part"), this.#ids[index] ?? PAGE_ID));
    return (
      xtm.topic(id, xtm.instanceOf(words.term(kind)) + xtm.baseName(`${kind} zone ${number}`)) +
      xtm.association(words.term("in-zone"), xtm.member(words.term("zone"), id) + parts.join(""))
    );
  }
}
