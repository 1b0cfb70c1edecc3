import { isAscii, isUtf8 } from "node:buffer";
import { getBOMEncoding, labelToName, TextDecoder } from "@exodus/bytes/encoding.js";
import { ResultType, Sniffer } from "encoding-sniffer/sniffer";
import { loadChardet } from "./lazy.cjs";

/** Browsers also obey a `<meta charset>` that comes after the first 1,024 bytes, which is all the standard scans. */
const PRESCAN_BYTES = 65_536;
const PRESCAN_STEP = 256;
const LONGEST_BOM = 3;

const FALLBACK = "windows-1252";
const GUESS = {
  sampleWords: 2000,
  /** On chardet's scale to 100, how far another Latin encoding must be ahead of the fallback. */
  lead: 4,
  extraLeadOnOneWord: 60,
  /** Fewer broken characters than this do not overturn a page's claim to be UTF-8. */
  refutingCharacters: 10,
};

/** The `charset` of a Content-Type header. */
export function charsetOf(contentType: string | undefined): string | undefined {
  return /;\s*charset\s*=\s*["']?([^\s;,"']+)/i.exec(contentType ?? "")?.[1];
}

/** The standard name of a page's encoding: by its BOM, the transport's label, its own declaration, or a guess. */
export function detectEncoding(bytes: Buffer, transportLabel?: string): string {
  const sniffer = new Sniffer({ maxBytes: PRESCAN_BYTES, transportLayerEncodingLabel: transportLabel });
  // The sniffer would believe a tag that never closes.
  const end = Math.max(bytes.lastIndexOf(">", PRESCAN_BYTES) + 1, LONGEST_BOM);
  for (let start = 0; start < end; start += PRESCAN_STEP) {
    sniffer.write(bytes.subarray(start, Math.min(start + PRESCAN_STEP, end)));
    if (sniffer.resultType <= ResultType.META_TAG) break;
  }
  const { encoding, resultType } = sniffer;
  if (resultType === ResultType.BOM) return encoding;
  const utf16 = utf16WithoutBom(bytes);
  if (utf16) return utf16;
  if (resultType === ResultType.DEFAULT) return guessEncoding(bytes);
  // Our one departure from browsers: an editor that saves a page in a legacy encoding leaves its declaration as it was.
  const outdated = resultType !== ResultType.PASSED && encoding === "UTF-8" && isPlainlyNotUtf8(bytes);
  return outdated ? guessLegacyEncoding(bytes) : encoding;
}

/** The same for a file that declares nothing, such as JSON. */
export function detectTextEncoding(bytes: Buffer): string {
  return getBOMEncoding(bytes) ?? utf16WithoutBom(bytes) ?? guessEncoding(bytes);
}

/** Drops a BOM. */
export function decode(bytes: Uint8Array, encoding: string): string {
  // The standard's stand-in for encodings that are unsafe to read.
  if (encoding === "replacement") return "\ufffd";
  return new TextDecoder(encoding).decode(bytes);
}

/** Markup is mostly ASCII, so in UTF-16 every other byte is zero. */
function utf16WithoutBom(bytes: Buffer): string | undefined {
  const pairs = Math.min(bytes.length >> 1, 256);
  let little = 0;
  let big = 0;
  for (let i = 0; i < 2 * pairs; i += 2) {
    if (bytes[i] !== 0 && bytes[i + 1] === 0) little++;
    if (bytes[i] === 0 && bytes[i + 1] !== 0) big++;
  }
  if (little > pairs / 4 && little > 4 * big) return "UTF-16LE";
  return big > pairs / 4 && big > 4 * little ? "UTF-16BE" : undefined;
}

function guessEncoding(bytes: Buffer): string {
  if (isAscii(bytes)) return bytes.includes("\x1b$B") ? "ISO-2022-JP" : FALLBACK;
  if (isUtf8(bytes)) return "UTF-8";
  const { sound, broken } = countUtf8(bytes);
  return sound > broken ? "UTF-8" : guessLegacyEncoding(bytes);
}

function isPlainlyNotUtf8(bytes: Buffer): boolean {
  if (isUtf8(bytes)) return false;
  const { sound, broken } = countUtf8(bytes);
  return broken >= GUESS.refutingCharacters && broken > 2 * sound;
}

/** Counts the characters beyond ASCII, read as UTF-8. */
function countUtf8(bytes: Buffer): { sound: number; broken: number } {
  const text = bytes.toString("utf8");
  const count = { sound: 0, broken: 0 };
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code === 0xfffd) count.broken++;
    else if (code > 0x7f) count.sound++;
  }
  return count;
}

function guessLegacyEncoding(bytes: Buffer): string {
  const words = wordsBeyondAscii(bytes);
  const guesses = loadChardet()
    .analyse(Buffer.from(` ${words.join(" ")} `, "latin1"))
    .map(({ name, confidence }) => ({ encoding: labelToName(name), confidence }))
    .filter(({ encoding }) => encoding && !/^(?:UTF|replacement)/.test(encoding));
  const fallback = guesses.find(({ encoding }) => encoding === FALLBACK)?.confidence ?? 0;
  // Latin alphabets are hard to tell apart from a few accents, whereas other scripts show at once.
  const isLatin = words.filter((word) => /[\x80-\xff]{3}/.test(word)).length < words.length / 4;
  const lead = isLatin ? GUESS.lead + GUESS.extraLeadOnOneWord / new Set(words).size : 0;
  const [best] = guesses;
  return best?.encoding && best.confidence > fallback + lead ? best.encoding : FALLBACK;
}

/** With a character for each byte. The other words, markup above all, would make every page look like English. */
function wordsBeyondAscii(bytes: Buffer): string[] {
  const words: string[] = [];
  for (const [word] of bytes.toString("latin1").matchAll(/[@-~\x80-\xff]{2,200}/g)) {
    if (/[\x80-\xff]/.test(word) && words.push(word) === GUESS.sampleWords) break;
  }
  return words;
}
