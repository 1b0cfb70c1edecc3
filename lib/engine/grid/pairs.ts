import { textIn } from "../dom/content.ts";
import { noting } from "../dom/notes.ts";
import { collapseSpace, VOID_TAGS } from "../dom/query.ts";
import type { Document, Element, Text } from "../dom/tree.ts";
import { tally } from "../model/statistics.ts";
import type { TagSet } from "./types.ts";

export interface PlacedPair {
  text: string;
  /** The same for equal tagSets, such as "/td:1 td:2". */
  key: string;
  tags: TagRun;
  /** The element around the text. */
  element: Element;
  node: Text;
  /** How many of the page's elements start before the text. */
  opened: number;
}

/** Their content is code or a fallback, not a text string. They still count as tags. */
const TEXTLESS_TAGS: ReadonlySet<string> = new Set(["script", "style", "noscript", "iframe", "noembed", "noframes"]);

/**
 * The paper's pair sequence: each text with the tags since the text before it. The tags are those of the browser's
 * tree, so a page gives the same pairs whether or not it spells out optional tags.
 */
export const readPairs: (document: Document) => PlacedPair[] = noting(walk);

function walk(document: Document): PlacedPair[] {
  const pairs: PlacedPair[] = [];
  const start = new TagRun();
  let tags = start;
  let opened = 0;

  const read = (node: Text, element: Element): void => {
    // Reading the records has often tidied an element's only text already.
    const text = element.children.length === 1 ? textIn(element) : collapseSpace(node.text);
    if (text === "") return;
    const previous = tags === start ? pairs.at(-1) : undefined;
    // With no tag between two texts, only a comment came between.
    if (previous) previous.text += ` ${text}`;
    else pairs.push({ text, key: tags.key, tags, element, node, opened });
    tags = start;
  };
  const visit = (element: Element): void => {
    const { tag } = element;
    const ending = endings.get(tag) ?? addEnding(tag);
    tags = tags.followedBy(tag);
    opened = element.index + 1;
    if (!TEXTLESS_TAGS.has(tag)) {
      for (const node of element.children) {
        if (node.kind === "element") visit(node);
        else if (node.kind === "text") read(node, element);
      }
    }
    if (ending !== "") tags = tags.followedBy(ending);
  };
  const endings = new Map<string, string>();
  const addEnding = (tag: string): string => {
    const ending = VOID_TAGS.has(tag) ? "" : `/${tag}`;
    endings.set(tag, ending);
    return ending;
  };

  visit(document.root);
  return pairs;
}

/** Some tags in a row. A page's runs form a tree, so that one which recurs is counted only once. */
class TagRun {
  readonly #before: TagRun | undefined;
  readonly #last: string;
  /** Most runs only ever go on in one way, and need no map. */
  #usual: TagRun | undefined;
  #others: Map<string, TagRun> | undefined;
  #key: string | undefined;
  #opening: string | undefined;

  constructor(before?: TagRun, last = "") {
    this.#before = before;
    this.#last = last;
  }

  followedBy(tag: string): TagRun {
    this.#usual ??= new TagRun(this, tag);
    if (this.#usual.#last === tag) return this.#usual;
    this.#others ??= new Map();
    let run = this.#others.get(tag);
    if (!run) {
      run = new TagRun(this, tag);
      this.#others.set(tag, run);
    }
    return run;
  }

  get key(): string {
    this.#key ??= Array.from(this.#counts(), ([tag, count]) => `${tag}:${count}`)
      .sort()
      .join(" ");
    return this.#key;
  }

  /** The key without its end tags. */
  get opening(): string {
    this.#opening ??= this.key.replace(/(?:^| )\/\S*/g, "").trim();
    return this.#opening;
  }

  get tagSet(): TagSet {
    return Object.fromEntries(this.#counts());
  }

  #counts(): Map<string, number> {
    const tags: string[] = [];
    for (let run: TagRun = this; run.#before; run = run.#before) tags.push(run.#last);
    return tally(tags.reverse());
  }
}
