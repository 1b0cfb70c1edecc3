import { indexOrEnd } from "./characters.ts";

/** Cuts texts out of a page, from its start to its end. Few have a character reference, so one search serves many. */
export class TextCutter {
  private readonly source: string;
  private readonly decode: (text: string) => string;
  /** The first "&" from the start of the last cut on. */
  private ampersand = -1;

  constructor(source: string, decode: (text: string) => string) {
    this.source = source;
    this.decode = decode;
  }

  cut(start: number, end: number): string {
    if (this.ampersand < start) this.ampersand = indexOrEnd(this.source, "&", start);
    const text = this.source.slice(start, end);
    return this.ampersand < end ? this.decode(text) : text;
  }
}
