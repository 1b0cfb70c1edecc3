import { isUtf8 } from "node:buffer";
import { gunzipSync } from "node:zlib";
import { BadPageError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { webUrl } from "./address.ts";
import { startsLikeJson } from "./data/json.ts";
import { charsetOf, decode, encodingNamed, encodingOf } from "./encoding.ts";
import { isMhtml, readMhtml } from "./mhtml.ts";
import { refuseBinary, refuseEmpty, refuseOtherFormats, tooLarge } from "./refuse.ts";

export interface UnwrappedPage {
  /** The HTML itself, out of any gzip and MHTML, in its own encoding. */
  bytes: Uint8Array;
  /** A name that `charset=` takes. */
  encoding: string;
  /** Where and when an MHTML file says it was saved. */
  url?: string;
  fetchedAt?: string;
}

/** A `.gz` file that a server compressed again has two. */
const GZIP_LAYERS = 2;
const START_LENGTH = 4096;

/**
 * Finds the HTML in a file as people save it, without parsing it.
 * @throws BadPageError
 */
export function unwrapPage(
  file: Uint8Array,
  headers: Readonly<Record<string, string>> = {},
  override?: string,
): UnwrappedPage {
  if (override !== undefined && !encodingNamed(override)) throw new RangeError(`"${override}" is not an encoding.`);
  if (file.length > LIMITS.pageBytes) throw tooLarge();
  const plain = inflate(Buffer.from(file.buffer, file.byteOffset, file.length));
  const saved = isMhtml(startOf(plain)) ? readMhtml(plain) : undefined;
  const bytes = saved?.bytes ?? plain;
  refuseOtherFormats(startOf(bytes));
  const contentType = Object.entries(headers).find(([name]) => name.toLowerCase() === "content-type")?.[1];
  // JSON is UTF-8, whatever charset a server adds to every answer.
  const isJson = startsLikeJson(startOf(bytes)) && isUtf8(bytes);
  const encoding = encodingOf(bytes, override ?? (isJson ? "UTF-8" : saved ? saved.charset : charsetOf(contentType)));
  const start = decode(bytes.subarray(0, START_LENGTH), encoding).text;
  refuseBinary(start);
  if (start.trim() === "") refuseEmpty(decode(bytes, encoding).text);
  return { bytes, encoding, ...(saved && { url: webUrl(saved.url), fetchedAt: saved.fetchedAt }) };
}

/**
 * The same for bytes or text, as far as the markup.
 * @throws BadPageError
 */
export function readSource(
  html: string | Uint8Array,
  headers: Readonly<Record<string, string>>,
  override: string | undefined,
): Omit<UnwrappedPage, "bytes"> & { source: string; warnings: string[]; mayHoldNul?: boolean } {
  if (typeof html !== "string") {
    const { bytes, ...facts } = unwrapPage(html, headers, override);
    const { text, isValid } = decode(bytes, facts.encoding);
    // V8 searches bytes for it much faster than it does text.
    const mayHoldNul = bytes.includes(0);
    return { source: text, warnings: isValid ? [] : [invalidIn(facts.encoding)], mayHoldNul, ...facts };
  }
  if (html.length > LIMITS.pageBytes) throw tooLarge();
  const source = html.startsWith("\ufeff") ? html.slice(1) : html;
  const start = source.slice(0, START_LENGTH);
  if (isMhtml(start)) return readSource(Buffer.from(source), headers, override);
  refuseOtherFormats(start);
  refuseBinary(source);
  refuseEmpty(source);
  return { source, encoding: "UTF-8", warnings: [] };
}

function invalidIn(encoding: string): string {
  return `The page is not valid ${encoding}, so some of its characters are lost. Give its true encoding, as in --encoding windows-1252.`;
}

function startOf(bytes: Buffer): string {
  return bytes.toString("latin1", 0, START_LENGTH);
}

function inflate(file: Buffer): Buffer {
  let bytes = file;
  try {
    for (let layer = 0; layer < GZIP_LAYERS && bytes[0] === 0x1f && bytes[1] === 0x8b; layer++) {
      bytes = gunzipSync(bytes, { maxOutputLength: LIMITS.pageBytes, chunkSize: 128 * 1024 });
    }
    return bytes;
  } catch (cause) {
    if (cause instanceof RangeError) throw tooLarge(" once decompressed");
    throw new BadPageError("damaged", "The gzip file is damaged or cut off.", { cause });
  }
}
