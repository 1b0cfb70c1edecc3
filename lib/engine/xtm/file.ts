import { gunzipSync } from "node:zlib";
import { declaredEncoding, decodeInSlices } from "../dom/encoding.ts";
import { BadXtmError } from "./errors.ts";

/** The map of the largest page stays well below this. */
const MAX_BYTES = 2 ** 31 - 1;
const DECLARATION_BYTES = 200;

/**
 * The text of an XTM file, gzipped or not and in whatever encoding it declares. It comes in slices, because the map
 * of a large page can be longer than the longest string.
 */
export function* xtmText(file: Uint8Array): Generator<string> {
  const bytes = file[0] === 0x1f && file[1] === 0x8b ? gunzip(file) : file;
  const encoding = declaredEncoding(Buffer.from(bytes.subarray(0, DECLARATION_BYTES))) ?? "UTF-8";
  try {
    yield* decodeInSlices(bytes, encoding);
  } catch (cause) {
    throw new BadXtmError(`The file cannot be read as ${encoding}.`, { cause });
  }
}

function gunzip(file: Uint8Array): Uint8Array {
  try {
    return gunzipSync(file, { maxOutputLength: MAX_BYTES });
  } catch (cause) {
    throw new BadXtmError("The gzipped file is damaged, cut short or too large.", { cause });
  }
}
