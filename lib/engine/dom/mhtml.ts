import { BadPageError } from "../errors.ts";
import { charsetOf } from "./encoding.ts";

/** The page inside a browser's single-file save (RFC 2557). */
export interface SavedPage {
  bytes: Buffer;
  charset: string | undefined;
  url: string | undefined;
  fetchedAt: string | undefined;
}

/** A MIME message or one of its parts, with a character for each byte. */
interface Entity {
  headers: Map<string, string>;
  body: string;
}

const LONGEST_HEADER_BLOCK = 16_384;
const FIRST_HEADER = /^(?:\xef\xbb\xbf)?\s*(?=[\w-]+:)/;

/** `start` is the beginning of a file, with a character for each byte. */
export function isMhtml(start: string): boolean {
  if (!FIRST_HEADER.test(start)) return false;
  const { headers } = readEntity(start.replace(FIRST_HEADER, ""));
  return headers.has("mime-version") || /^multipart\//i.test(headers.get("content-type") ?? "");
}

/** @throws BadPageError */
export function readMhtml(file: Buffer): SavedPage {
  const message = readEntity(file.toString("latin1").replace(FIRST_HEADER, ""));
  const page = isHtml(message) ? message : rootPart(message);
  const location = message.headers.get("snapshot-content-location") ?? page.headers.get("content-location");
  return {
    bytes: decodeBody(page),
    charset: charsetOf(page.headers.get("content-type")),
    // A long address is folded over several lines.
    url: location && Buffer.from(location.replace(/[ \t]/g, ""), "latin1").toString("utf8"),
    fetchedAt: isoTime(message.headers.get("date")),
  };
}

function readEntity(text: string): Entity {
  const start = text.slice(0, LONGEST_HEADER_BLOCK);
  const blankLine = /(?:^|\n)\r?\n/.exec(start);
  const block = start.slice(0, blankLine?.index).replace(/\r?\n(?=[ \t])/g, "");
  const headers = new Map<string, string>();
  for (const line of block.split("\n")) {
    const colon = line.indexOf(":");
    if (colon > 0) headers.set(line.slice(0, colon).toLowerCase(), line.slice(colon + 1).trim());
  }
  return { headers, body: blankLine ? text.slice(blankLine.index + blankLine[0].length) : "" };
}

function isHtml({ headers }: Entity): boolean {
  return /^(?:text\/html|application\/xhtml\+xml)/i.test(headers.get("content-type") ?? "");
}

function parameter({ headers }: Entity, name: "boundary" | "start"): string | undefined {
  const match = new RegExp(`;\\s*${name}=(?:"([^"]+)"|([^\\s;]+))`, "i").exec(headers.get("content-type") ?? "");
  return match?.[1] ?? match?.[2];
}

/** The HTML part that the message names as its start, else the first. The others are frames. */
function rootPart(message: Entity): Entity {
  const boundary = parameter(message, "boundary");
  if (!boundary) throw new BadPageError("damaged", "The MHTML file does not say where its parts begin.");
  const start = parameter(message, "start");
  const body = `\n${message.body}`;
  const delimiter = `\n--${boundary}`;
  let first: Entity | undefined;
  for (let from = body.indexOf(delimiter), to = 0; from !== -1; from = to) {
    to = body.indexOf(delimiter, from + delimiter.length);
    const text = body.slice(from + delimiter.length, to === -1 ? undefined : to);
    const part = readEntity(text.slice(text.indexOf("\n") + 1, text.endsWith("\r") ? -1 : undefined));
    if (!isHtml(part)) continue;
    if (to === -1 && !first) throw new BadPageError("damaged", "The MHTML file is cut off in the middle of its page.");
    if (!start || part.headers.get("content-id") === start) return part;
    first ??= part;
  }
  if (!first) throw new BadPageError("not-html", "The MHTML file holds no HTML page.");
  return first;
}

function decodeBody({ headers, body }: Entity): Buffer {
  const transferEncoding = headers.get("content-transfer-encoding")?.toLowerCase();
  if (transferEncoding === "base64") return Buffer.from(body, "base64");
  if (transferEncoding !== "quoted-printable") return Buffer.from(body, "latin1");
  const unquoted = body
    .replace(/=[ \t]*\r?\n/g, "")
    .replace(/=[\da-f]{2}/gi, (quoted) => String.fromCharCode(Number.parseInt(quoted.slice(1), 16)));
  return Buffer.from(unquoted, "latin1");
}

/** A date with no zone is passed over, as reading it would depend on this computer's. */
function isoTime(date: string | undefined): string | undefined {
  const time = date && /\s(?:[+-]\d{4}|GMT|UTC?)\b/.test(date) ? Date.parse(date) : Number.NaN;
  return Number.isNaN(time) ? undefined : new Date(time).toISOString();
}
