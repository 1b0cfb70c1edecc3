import { isAscii, isUtf8 } from "node:buffer";
import { getBOMEncoding, labelToName, TextDecoder } from "@exodus/bytes/encoding.js";
import { ResultType, Sniffer } from "encoding-sniffer/sniffer";
import { loadChardet } from "./lazy.cjs";

export interface Decoded {
  text: string;
  /** False where U+FFFD stands for bytes that mean nothing in the encoding. */
  isValid: boolean;
}

/** Browsers also obey a `<meta charset>` that comes after the first 1,024 bytes, which is all the standard scans. */
const PRESCAN_BYTES = 65_536;
const PRESCAN_STEP = 256;
const LONGEST_BOM = 3;

const WEB_DEFAULT = "windows-1252";
const ISO_2022_SHIFT = "\x1b$";
const MARKUP = /<(script|style)[\s\S]*?(?:<\/\1|$)|<[^>]*>?/gi;

/** The `charset` of a Content-Type header. */
export function charsetOf(contentType: string | undefined): string | undefined {
  return /;\s*charset\s*=\s*["']?([^\s;,"']+)/i.exec(contentType ?? "")?.[1];
}

/** The standard name for a label such as "latin1", if it names an encoding that can be read. */
export function encodingNamed(label: string): string | undefined {
  const name = labelToName(label);
  return name && name !== "replacement" ? name : undefined;
}

/** HTML's order: the byte order mark, the label that came with the bytes, their own declaration, then detection. */
export function encodingOf(bytes: Buffer, label?: string): string {
  return declaredEncoding(bytes, label) ?? detectEncoding(bytes);
}

export function declaredEncoding(bytes: Buffer, label?: string): string | undefined {
  const sniffer = new Sniffer({ maxBytes: PRESCAN_BYTES, transportLayerEncodingLabel: label });
  // The sniffer would believe a tag that never closes.
  const end = Math.max(bytes.lastIndexOf(">", PRESCAN_BYTES) + 1, LONGEST_BOM);
  for (let start = 0; start < end && sniffer.resultType > ResultType.META_TAG; start += PRESCAN_STEP) {
    sniffer.write(bytes.subarray(start, Math.min(start + PRESCAN_STEP, end)));
  }
  return sniffer.resultType === ResultType.DEFAULT ? undefined : sniffer.encoding;
}

/** The one place where bytes become text. A byte order mark overrules `encoding`, and is dropped. */
export function decode(bytes: Uint8Array, encoding = "UTF-8"): Decoded {
  const name = getBOMEncoding(bytes) ?? encoding;
  // The standard's stand-in for encodings that are unsafe to read.
  if (name === "replacement") return { text: "\ufffd", isValid: false };
  try {
    return { text: new TextDecoder(name, { fatal: true }).decode(bytes), isValid: true };
  } catch {
    return { text: new TextDecoder(name).decode(bytes), isValid: false };
  }
}

/** The same in slices, for text that may be longer than the longest string. It throws where the bytes are invalid. */
export function* decodeInSlices(bytes: Uint8Array, encoding: string, sliceBytes = 2 ** 20): Generator<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  for (let start = 0; start < bytes.length; start += sliceBytes) {
    yield decoder.decode(bytes.subarray(start, start + sliceBytes), { stream: true });
  }
  yield decoder.decode();
}

/** For bytes that declare nothing. */
export function detectEncoding(bytes: Buffer): string {
  if (isUtf8(bytes) && !bytes.includes(ISO_2022_SHIFT)) return isAscii(bytes) ? WEB_DEFAULT : "UTF-8";
  // chardet goes by language, and markup makes every page look like English.
  const words = bytes.toString("latin1").replace(MARKUP, " ");
  return encodingNamed(loadChardet().detect(Buffer.from(words, "latin1")) ?? "") ?? WEB_DEFAULT;
}
