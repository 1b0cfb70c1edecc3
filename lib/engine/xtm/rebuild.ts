import { type Rewrite, serialize } from "../dom/serialize.ts";
import { type Attribute, type Element, HTML_NAMESPACE, type Node } from "../dom/tree.ts";
import { LIMITS } from "../limits.ts";
import { BadXtmError } from "./errors.ts";
import { type Member, readTopicMap, type Topic, type TopicMap } from "./read.ts";
import { FORMAT_VERSION, PAGE_ID, POSITION_PREFIX, type Term } from "./vocabulary.ts";

/**
 * The HTML of the page that a topic map describes, built from its topics and associations alone.
 * @throws BadXtmError
 */
export function fromXtm(xtm: string): string {
  if (typeof xtm !== "string") throw new BadXtmError("A topic map must be given as a string.");
  return fromXtmChunks([xtm]);
}

/** `fromXtm` for a map too large to be one string. */
export function fromXtmChunks(chunks: Iterable<string>, rewrite?: Rewrite): string {
  const nodes = new TreeBuilder(readTopicMap(chunks)).page();
  return nodes.map((node) => serialize(node, rewrite)).join("");
}

/** What the HTML tokenizer can read back as one name. */
const TAG_NAME = /^[a-z][^\t\n\f\r />]*$/i;
const ATTRIBUTE_NAME = /^[^\t\n\f\r />][^\t\n\f\r />=]*$/;

const isA = (topic: Topic, type: Term): boolean => topic.types.includes(type);
const quoted = (id: string): string => JSON.stringify(id.slice(0, 80));

function datum(topic: Topic, type: Term): string | undefined {
  return topic.occurrences.find((occurrence) => occurrence.type === type)?.value;
}

function positionOf(id: string | undefined, parent: Topic): number {
  const position = id?.startsWith(POSITION_PREFIX) ? Number(id.slice(POSITION_PREFIX.length)) : Number.NaN;
  if (!(position > 0)) throw new BadXtmError(`A child of ${quoted(parent.id)} has no position.`);
  return position;
}

class TreeBuilder {
  readonly #topics: Map<string, Topic>;
  readonly #children = new Map<string, Member[]>();
  readonly #placed = new Set<Topic>();

  constructor({ topics, associations }: TopicMap) {
    this.#topics = topics;
    for (const { type, members } of associations) {
      if (type !== "contains") continue;
      const parent = members.find(({ role }) => role === "parent")?.players[0];
      if (parent === undefined) throw new BadXtmError('A "contains" association has no parent.');
      const children = this.#children.get(parent) ?? [];
      for (const member of members) if (member.role !== "parent") children.push(member);
      this.#children.set(parent, children);
    }
  }

  page(): Node[] {
    const page = this.#topics.get(PAGE_ID);
    if (!page || !isA(page, "web-page")) {
      const isSiteMap = this.#topics.has("web-site");
      throw new BadXtmError(
        isSiteMap
          ? "This is the map of a site. Restore one of the pages' maps that it merges."
          : "This topic map describes no web page.",
      );
    }
    const version = datum(page, "version") ?? "none";
    if (version !== FORMAT_VERSION) {
      throw new BadXtmError(`The map's version is ${quoted(version)}, and this release reads ${FORMAT_VERSION}.`);
    }
    if (!this.#children.has(PAGE_ID)) throw new BadXtmError("The page contains nothing.");
    return this.#nodesIn(page, 0);
  }

  #topic(id: string): Topic {
    const topic = this.#topics.get(id);
    if (!topic) throw new BadXtmError(`The map refers to a topic ${quoted(id)} that it does not have.`);
    return topic;
  }

  #nodesIn(parent: Topic, depth: number): Node[] {
    const placed: [position: number, node: Node][] = [];
    for (const { type, scope, value } of parent.occurrences) {
      const kind = type === "code" ? "text" : type;
      if (kind !== "text" && kind !== "comment") continue;
      placed.push([positionOf(scope, parent), { kind, text: value, parent: null }]);
    }
    for (const { role, players } of this.#children.get(parent.id) ?? []) {
      for (const id of players) placed.push([positionOf(role, parent), this.#node(this.#topic(id), depth)]);
    }
    return placed.sort(([a], [b]) => a - b).map(([, node]) => node);
  }

  #node(topic: Topic, depth: number): Node {
    if (isA(topic, "space")) return { kind: "text", text: datum(topic, "text") ?? "", parent: null };
    if (!isA(topic, "doctype")) return this.#element(topic, depth);
    return {
      kind: "doctype",
      name: datum(topic, "local-name") ?? "",
      publicId: datum(topic, "public-id") ?? "",
      systemId: datum(topic, "system-id") ?? "",
      parent: null,
    };
  }

  #element(topic: Topic, depth: number): Element {
    // This also stops a cycle, and a small map that would unfold into a huge page.
    if (this.#placed.has(topic)) throw new BadXtmError(`The element ${quoted(topic.id)} stands in two places.`);
    if (depth > LIMITS.depth) throw new BadXtmError(`Elements nest more than ${LIMITS.depth} deep.`);
    this.#placed.add(topic);
    const type = topic.types.map((id) => this.#topic(id)).find((candidate) => isA(candidate, "element-type"));
    if (!type) throw new BadXtmError(`The topic ${quoted(topic.id)} is nested as an element, but has no tag.`);
    const attributes = topic.variants.map(
      ({ type, value }): Attribute => ({ name: markupName(this.#topic(type), ATTRIBUTE_NAME), value }),
    );
    return {
      kind: "element",
      tag: markupName(type, TAG_NAME),
      namespace: datum(type, "namespace") ?? HTML_NAMESPACE,
      attributes,
      children: this.#nodesIn(topic, depth + 1),
      content: undefined,
      parent: null,
      index: -1,
      end: -1,
      depth,
    };
  }
}

function markupName(type: Topic, shape: RegExp): string {
  const name = datum(type, "local-name") ?? "";
  if (!shape.test(name)) throw new BadXtmError(`The topic ${quoted(type.id)} gives no name that HTML can hold.`);
  return name;
}
