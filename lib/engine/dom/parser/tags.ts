import { decodeHTMLAttribute } from "entities/decode";
import { Token } from "parse5";
import type { Attribute } from "../tree.ts";
import {
  codeAt,
  DOUBLE_QUOTE,
  END,
  EQUALS,
  GREATER_THAN,
  indexOrEnd,
  isSpace,
  SINGLE_QUOTE,
  SLASH,
  skipSpace,
} from "./characters.ts";
import { addToHash, type Name, nameAt } from "./names.ts";
import { TextCutter } from "./text-cutter.ts";
import { checkAttributeCount, NO_ATTRIBUTES } from "./tree-builder.ts";

/** Up to this many attributes, comparing their names in pairs is quicker than a set. */
const FEW_ATTRIBUTES = 24;

/** Reads start and end tags. */
export class TagReader {
  /** Just past what was last read. */
  position = 0;
  private readonly source: string;
  private readonly values: TextCutter;
  /** Reused, so that each tag gets an array of exactly its size. */
  private readonly attributes: Attribute[] = [];

  constructor(source: string) {
    this.source = source;
    this.values = new TextCutter(source, decodeHTMLAttribute);
  }

  /** The tag whose name begins at `start`, or undefined if the source ends inside it. */
  read(type: Token.TagToken["type"], start: number): Token.TagToken | undefined {
    const { source, attributes } = this;
    const { lowerCase: tagName, tagId: tagID } = this.readName(start, END);
    let count = 0;
    let selfClosing = false;
    for (let code = codeAt(source, this.position); code !== GREATER_THAN; code = codeAt(source, this.position)) {
      if (code === END) return undefined;
      selfClosing = code === SLASH;
      if (selfClosing || isSpace(code)) this.position++;
      else {
        attributes[count++] = { name: this.readName(this.position, EQUALS).lowerCase, value: this.readValue() };
        checkAttributeCount(count);
      }
    }
    this.position++;
    const attrs =
      count === 0 || type === Token.TokenType.END_TAG ? NO_ATTRIBUTES : firstOfEachName(attributes.slice(0, count));
    return { type, tagName, tagID, selfClosing, ackSelfClosing: false, attrs, location: null };
  }

  /** The first character always belongs to the name, even if it is `stop`. */
  private readName(start: number, stop: number): Name {
    const { source } = this;
    let end = start;
    let hash = 0;
    let code = source.charCodeAt(start);
    do {
      hash = addToHash(hash, code);
      code = codeAt(source, ++end);
    } while (
      code > GREATER_THAN ||
      !(isSpace(code) || code === GREATER_THAN || code === SLASH || code === stop || code === END)
    );
    this.position = end;
    return nameAt(source, start, end, hash);
  }

  private readValue(): string {
    const { source } = this;
    this.position = skipSpace(source, this.position);
    if (codeAt(source, this.position) !== EQUALS) return "";
    const start = skipSpace(source, this.position + 1);
    let code = codeAt(source, start);
    if (code === DOUBLE_QUOTE || code === SINGLE_QUOTE) {
      const end = indexOrEnd(source, code === DOUBLE_QUOTE ? '"' : "'", start + 1);
      this.position = end + 1;
      return this.values.cut(start + 1, end);
    }
    let end = start;
    while (code !== GREATER_THAN && code !== END && !isSpace(code)) code = codeAt(source, ++end);
    this.position = end;
    return this.values.cut(start, end);
  }
}

function firstOfEachName(attributes: Attribute[]): Attribute[] {
  if (attributes.length <= FEW_ATTRIBUTES && !repeatsAName(attributes)) return attributes;
  const seen = new Set<string>();
  return attributes.filter(({ name }) => !seen.has(name) && seen.add(name));
}

function repeatsAName(attributes: Attribute[]): boolean {
  for (let later = 1; later < attributes.length; later++) {
    const name = attributes[later]?.name;
    for (let earlier = 0; earlier < later; earlier++) if (attributes[earlier]?.name === name) return true;
  }
  return false;
}
