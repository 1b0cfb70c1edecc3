import { promisify } from "node:util";
import { brotliDecompress, gunzip, inflate, inflateRaw } from "node:zlib";
import { FetchError } from "./errors.ts";

type Decoder = (bytes: Uint8Array, options: { maxOutputLength: number }) => Promise<Uint8Array>;

export const ACCEPT_ENCODING = "gzip, deflate, br";
const MAX_CODINGS = 3;

/** Servers send "deflate" both with and without the zlib header that the standard asks for. */
const hasZlibHeader = (bytes: Uint8Array): boolean => ((bytes[0] ?? 0) & 0x0f) === 8;

const DECODERS = new Map<string, Decoder>([
  ["gzip", promisify(gunzip)],
  ["x-gzip", promisify(gunzip)],
  ["br", promisify(brotliDecompress)],
  ["deflate", (bytes, options) => promisify(hasZlibHeader(bytes) ? inflate : inflateRaw)(bytes, options)],
]);

export function tooLarge(url: URL, maxBytes: number): FetchError {
  return new FetchError("too-large", `${url.href} is too large: more than ${maxBytes.toLocaleString("en")} bytes.`);
}

export async function readCapped(body: AsyncIterable<Uint8Array>, url: URL, maxBytes: number): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > maxBytes) throw tooLarge(url, maxBytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Unknown codings are skipped, as browsers skip them: servers do send "utf-8" and "none". */
export async function decompress(
  received: Uint8Array,
  contentEncoding: string | undefined,
  url: URL,
  maxBytes: number,
): Promise<Uint8Array> {
  if (received.length === 0 || contentEncoding === undefined) return received;
  const decoders = contentEncoding.split(",").flatMap((coding) => DECODERS.get(coding.trim().toLowerCase()) ?? []);
  if (decoders.length > MAX_CODINGS) throw new FetchError("bad-encoding", `${url.href} is compressed too many times.`);
  try {
    let bytes = received;
    for (const decode of decoders.reverse()) bytes = await decode(bytes, { maxOutputLength: maxBytes });
    return bytes;
  } catch (error) {
    const { code } = error as { code?: string };
    if (code === "ERR_BUFFER_TOO_LARGE") throw tooLarge(url, maxBytes);
    const cutShort = code === "Z_BUF_ERROR";
    const message = `The compressed body of ${url.href} is ${cutShort ? "cut short" : "damaged"}.`;
    throw new FetchError("bad-encoding", message, { passing: cutShort, cause: error });
  }
}
