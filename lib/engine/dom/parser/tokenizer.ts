import { decodeHTML } from "entities/decode";
import { html, InsertionMode, type Parser, Token, Tokenizer, TokenizerMode } from "parse5";
import type { Element } from "../tree.ts";
import {
  BANG,
  codeAt,
  END,
  GREATER_THAN,
  indexOrEnd,
  isLetter,
  LESS_THAN,
  QUESTION_MARK,
  SLASH,
  skipSpace,
} from "./characters.ts";
import { isAt } from "./names.ts";
import { endOfRawText, endOfScript } from "./raw-text.ts";
import { TagReader } from "./tags.ts";
import { TextCutter } from "./text-cutter.ts";
import type { TreeTypes } from "./tree-builder.ts";

const { CHARACTER, COMMENT, END_TAG, EOF, START_TAG, WHITESPACE_CHARACTER } = Token.TokenType;

const COMMENT_END = /--!?>/g;
const DOCTYPE = /<!doctype/iy;
const PLAINLY_CLOSED: boolean[] = [];
for (const tag of "div span p li ul ol dl dt dd h1 h2 h3 h4 h5 h6 article section header footer label".split(" ")) {
  PLAINLY_CLOSED[html.getTagID(tag)] = true;
}
const SPACE_OR_WORD = /[\t\n\f\r ]+|[^\t\n\f\r ]+/g;

/**
 * The HTML standard's tokenizer, feeding parse5's tree construction. Where the standard steps through states one
 * character at a time, this searches for the end of each token and hands it over whole. The source must hold no
 * carriage returns and no NULs.
 */
export class BulkTokenizer {
  private readonly source: string;
  private readonly parser: Parser<TreeTypes>;
  private readonly tags: TagReader;
  private readonly texts: TextCutter;
  private doctype: Token.DoctypeToken | undefined;

  constructor(source: string, parser: Parser<TreeTypes>) {
    this.source = source;
    this.parser = parser;
    this.tags = new TagReader(source);
    this.texts = new TextCutter(source, decodeHTML);
  }

  run(): void {
    const { source } = this;
    let position = 0;
    while (position < source.length) {
      const markup = this.findMarkup(position);
      if (markup > position) this.emitText(this.texts.cut(position, markup));
      position = markup < source.length ? this.readMarkup(markup) : markup;
    }
    this.parser.onEof({ type: EOF, location: null });
  }

  /** The next "<" that is not mere text. */
  private findMarkup(start: number): number {
    const { source } = this;
    let position = source.charCodeAt(start) === LESS_THAN ? start : indexOrEnd(source, "<", start);
    while (position < source.length) {
      const next = codeAt(source, position + 1);
      if (isLetter(next) || next === BANG || next === QUESTION_MARK) break;
      if (next === SLASH && codeAt(source, position + 2) !== END) break;
      position = indexOrEnd(source, "<", position + 1);
    }
    return position;
  }

  /** Like the other `read` methods, this emits what it finds at `start` and returns where that ends. */
  private readMarkup(start: number): number {
    const next = this.source.charCodeAt(start + 1);
    if (next === BANG) return this.readDeclaration(start);
    if (next === QUESTION_MARK) return this.readBogusComment(start + 1);
    return next === SLASH ? this.readEndTag(start + 2) : this.readStartTag(start + 1);
  }

  private readStartTag(nameStart: number): number {
    const token = this.tags.read(START_TAG, nameStart);
    if (!token) return this.source.length;
    this.parser.onStartTag(token);
    const end = this.tags.position;
    return this.parser.tokenizer.state === TokenizerMode.DATA ? end : this.readRawText(end, token.tagName);
  }

  private readEndTag(nameStart: number): number {
    const first = this.source.charCodeAt(nameStart);
    if (first === GREATER_THAN) return nameStart + 1;
    if (!isLetter(first)) return this.readBogusComment(nameStart);
    const end = this.closeCurrent(nameStart);
    if (end !== undefined) return end;
    const token = this.tags.read(END_TAG, nameStart);
    if (!token) return this.source.length;
    this.parser.onEndTag(token);
    return this.tags.position;
  }

  /** Most end tags close the element that was opened last, and have no rule of their own to follow. */
  private closeCurrent(nameStart: number): number | undefined {
    const { parser, source } = this;
    const { openElements, insertionMode } = parser;
    if (insertionMode !== InsertionMode.IN_BODY && insertionMode !== InsertionMode.IN_CELL) return undefined;
    if (!PLAINLY_CLOSED[openElements.currentTagId ?? 0]) return undefined;
    const { tag } = openElements.current as Element;
    const end = nameStart + tag.length;
    if (codeAt(source, end) !== GREATER_THAN || !isAt(source, nameStart, end, tag)) return undefined;
    parser.skipNextNewLine = false;
    openElements.pop();
    return end + 1;
  }

  /** The parser asks for raw text by setting the state of its own, otherwise idle, tokenizer. */
  private readRawText(start: number, tag: string): number {
    const { source } = this;
    const { tokenizer } = this.parser;
    const mode = tokenizer.state;
    tokenizer.state = TokenizerMode.DATA;
    let end = source.length;
    if (mode === TokenizerMode.SCRIPT_DATA) end = endOfScript(source, start);
    else if (mode !== TokenizerMode.PLAINTEXT) end = endOfRawText(source, start, tag);
    const text = source.slice(start, end);
    if (text !== "") this.emitText(mode === TokenizerMode.RCDATA ? decodeHTML(text) : text);
    return end;
  }

  private readDeclaration(start: number): number {
    const { source } = this;
    if (source.startsWith("<!--", start)) return this.readComment(start + "<!--".length);
    DOCTYPE.lastIndex = start;
    if (DOCTYPE.test(source)) return this.readDoctype(start);
    const isCdata = this.parser.tokenizer.inForeignNode && source.startsWith("<![CDATA[", start);
    return isCdata ? this.readCdata(start + "<![CDATA[".length) : this.readBogusComment(start + "<!".length);
  }

  private readComment(start: number): number {
    const { source } = this;
    if (source.startsWith(">", start) || source.startsWith("->", start)) {
      this.emitComment("");
      return source.indexOf(">", start) + 1;
    }
    COMMENT_END.lastIndex = start;
    const end = COMMENT_END.exec(source);
    this.emitComment(end ? source.slice(start, end.index) : source.slice(start).replace(/-(?:-!?)?$/, ""));
    return end ? end.index + end[0].length : source.length;
  }

  private readBogusComment(start: number): number {
    const end = indexOrEnd(this.source, ">", start);
    this.emitComment(this.source.slice(start, end));
    return end + 1;
  }

  private readCdata(start: number): number {
    const end = indexOrEnd(this.source, "]]>", start);
    if (end > start) this.emitText(this.source.slice(start, end));
    return end + "]]>".length;
  }

  private readDoctype(start: number): number {
    const end = indexOrEnd(this.source, ">", start) + 1;
    // Only a page's first doctype can count, so what the later ones say is not worth reading.
    this.doctype ??= doctypeToken(this.source.slice(start, end));
    if (this.doctype) this.parser.onDoctype(this.doctype);
    return end;
  }

  private emitComment(data: string): void {
    this.parser.onComment({ type: COMMENT, data, location: null });
  }

  /** parse5 expects white space and other text in tokens of their own. Text is split only where that matters. */
  private emitText(text: string): void {
    const { parser } = this;
    switch (parser.insertionMode) {
      case InsertionMode.IN_BODY:
      case InsertionMode.IN_CELL:
      case InsertionMode.TEXT:
        if (parser.skipNextNewLine || parser.framesetOk) this.emitSpaceThenRest(text);
        else parser.onCharacter({ type: CHARACTER, chars: text, location: null });
        break;
      // These keep white space and drop the rest.
      case InsertionMode.IN_COLUMN_GROUP:
      case InsertionMode.IN_FRAMESET:
      case InsertionMode.AFTER_FRAMESET:
      case InsertionMode.AFTER_AFTER_FRAMESET:
        for (const [piece] of text.matchAll(SPACE_OR_WORD)) this.emitSpaceThenRest(piece);
        break;
      default:
        this.emitSpaceThenRest(text);
    }
  }

  private emitSpaceThenRest(text: string): void {
    const { parser } = this;
    const split = skipSpace(text, 0);
    if (split > 0)
      parser.onWhitespaceCharacter({ type: WHITESPACE_CHARACTER, chars: text.slice(0, split), location: null });
    if (split < text.length) parser.onCharacter({ type: CHARACTER, chars: text.slice(split), location: null });
  }
}

/** A doctype is intricate and comes once, so parse5's own tokenizer reads it. */
function doctypeToken(markup: string): Token.DoctypeToken | undefined {
  let doctype: Token.DoctypeToken | undefined;
  const ignore = (): void => {};
  const handler = {
    onDoctype: (token: Token.DoctypeToken): void => {
      doctype = token;
    },
    onComment: ignore,
    onStartTag: ignore,
    onEndTag: ignore,
    onEof: ignore,
    onCharacter: ignore,
    onNullCharacter: ignore,
    onWhitespaceCharacter: ignore,
  };
  new Tokenizer({}, handler).write(markup, true);
  return doctype;
}
