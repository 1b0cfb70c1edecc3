import { html } from "parse5";
import { intern } from "../../text/remember.ts";

/** A tag's or an attribute's name. */
export interface Name {
  readonly written: string;
  readonly lowerCase: string;
  readonly tagId: html.TAG_ID;
}

const SLOTS = 4096;
const LONGEST_KEPT = 64;

/** A page uses a few dozen names thousands of times, so each is made once and then found by its hash. */
const recent = new Array<Name | undefined>(SLOTS).fill(undefined);

export function addToHash(hash: number, code: number): number {
  return (hash * 31 + code) & (SLOTS - 1);
}

/** The name from `start` to `end`, whose characters gave `hash`. */
export function nameAt(source: string, start: number, end: number, hash: number): Name {
  const known = recent[hash];
  if (known !== undefined && isAt(source, start, end, known.written)) return known;
  const written = intern(source.slice(start, end));
  const lowerCase = /[A-Z]/.test(written)
    ? intern(written.replace(/[A-Z]/g, (letter) => letter.toLowerCase()))
    : written;
  const name = { written, lowerCase, tagId: html.getTagID(lowerCase) };
  if (written.length <= LONGEST_KEPT) recent[hash] = name;
  return name;
}

export function isAt(source: string, start: number, end: number, text: string): boolean {
  if (text.length !== end - start) return false;
  for (let i = 0; i < text.length; i++) if (text.charCodeAt(i) !== source.charCodeAt(start + i)) return false;
  return true;
}
