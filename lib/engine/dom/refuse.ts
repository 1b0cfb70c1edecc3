import { BadPageError } from "../errors.ts";
import { LIMITS } from "../limits.ts";

/** How files that get mistaken for pages begin, with a character for each byte. */
const SIGNATURES: [description: string, offset: number, ...starts: string[]][] = [
  ["a PDF document", 0, "%PDF-"],
  ["a PNG image", 0, "\x89PNG"],
  ["a JPEG image", 0, "\xff\xd8\xff"],
  ["a GIF image", 0, "GIF87a", "GIF89a"],
  ["a WebP image", 8, "WEBPVP8"],
  ["a TIFF image", 0, "II*\0", "MM\0*"],
  ["an AVIF or HEIC image", 4, "ftypavif", "ftypheic"],
  ["a video", 4, "ftyp"],
  ["a ZIP archive or an Office document", 0, "PK\x03\x04", "PK\x05\x06"],
  ["an Office document", 0, "\xd0\xcf\x11\xe0"],
  ["an RTF document", 0, "{\\rtf"],
  ["a tar archive", 257, "ustar\0", "ustar  \0"],
  ["compressed with something other than gzip", 0, "BZh9", "\xfd7zXZ", "\x28\xb5\x2f\xfd", "7z\xbc\xaf", "Rar!\x1a"],
  ["a Safari web archive", 0, "bplist00"],
];

const SVG_FILE = /^<\?xml[^>]*>\s*(?:<![^>]*>\s*)*<svg[\s>]/;

const SAMPLE_LENGTH = 1024;
/** Compressed data has about 10% control characters, and text next to none. */
const BINARY_SHARE = 0.04;
const NOT_IN_TEXT = /[^\P{Cc}\t\n\f\r\x7f-\x9f]/gu;

const notHtml = (description: string): BadPageError =>
  new BadPageError("not-html", `This is ${description}, not an HTML page.`);

export function tooLarge(circumstance = ""): BadPageError {
  return new BadPageError(
    "too-large",
    `The page is larger than the limit of ${LIMITS.pageBytes / 2 ** 20} MB${circumstance}.`,
  );
}

export function refuseOtherFormats(start: string): void {
  for (const [description, offset, ...signatures] of SIGNATURES) {
    if (signatures.some((signature) => start.startsWith(signature, offset))) throw notHtml(description);
  }
  if (SVG_FILE.test(start)) throw notHtml("an SVG image");
}

/** Takes decoded text, or enough of its start. Whatever begins with a tag passes: pages do hold stray controls. */
export function refuseBinary(text: string): void {
  const sample = text.slice(0, SAMPLE_LENGTH);
  if (/^\s*<(?:!|\?xml|[a-z][a-z\d-]*[\s/>])/i.test(sample)) return;
  const controls = sample.match(NOT_IN_TEXT)?.length ?? 0;
  if (controls > sample.length * BINARY_SHARE) throw notHtml("binary data, or UTF-16 with no byte order mark");
}

export function refuseEmpty(text: string): void {
  if (!/\S/.test(text)) throw new BadPageError("empty-page", "The page is empty.");
}
