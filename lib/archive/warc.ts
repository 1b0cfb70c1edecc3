import { createHash } from "node:crypto";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { WARCParser, WARCRecord, type WARCRecordOpts, WARCSerializer } from "warcio";
import manifest from "../../package.json" with { type: "json" };
import type { Capture, Header } from "./capture.ts";
import type { IndexEntry } from "./cdxj.ts";

/** A record, gzipped on its own so that an index can point at it. */
export interface WarcRecord {
  bytes: Uint8Array;
  /** Absent for records that replay never looks up. */
  indexed?: Omit<IndexEntry, "offset" | "length" | "filename">;
}

export interface WarcInfo {
  crawl: string;
  site: string;
  date: string;
  filename: string;
}

const CRLF = "\r\n";
const NO_PAYLOAD = `sha256:${createHash("sha256").digest("hex")}`;
/** These describe the body as it travelled. It is stored decoded, so a reader must not act on them. */
const TRANSPORT_HEADERS = new Set(["content-encoding", "transfer-encoding", "content-length"]);

const compress = promisify(gzip);

export async function warcinfoRecord({ crawl, site, date, filename }: WarcInfo): Promise<WarcRecord> {
  const about = fields([
    ["software", `${manifest.name}/${manifest.version}`],
    ["format", "WARC File Format 1.1"],
    ["isPartOf", site],
    ["description", `Crawl ${crawl}`],
    ["robots", "obey"],
  ]);
  const warcHeaders = { "WARC-Record-ID": recordId(crawl, "warcinfo") };
  return { bytes: await record({ type: "warcinfo", date, filename, warcHeaders }, [Buffer.from(about)]) };
}

/** A capture's response and request. Given the earlier capture that holds the same body, it writes a revisit. */
export async function captureRecords(
  crawl: string,
  capture: Capture,
  body: Uint8Array | Capture,
): Promise<WarcRecord[]> {
  const { key, url, fetchedAt, status, type, sha256 } = capture;
  const responseId = recordId(crawl, key, "response");
  const message = (id: string, more: Record<string, string>): WARCRecordOpts => ({
    url,
    date: fetchedAt,
    warcHeaders: { "WARC-Record-ID": id, "WARC-Warcinfo-ID": recordId(crawl, "warcinfo"), ...more },
  });
  const payload = { "WARC-Payload-Digest": `sha256:${sha256}` };
  const isRevisit = "sha256" in body;
  const response = isRevisit
    ? record({ ...message(responseId, { ...payload, "WARC-Truncated": "length" }), ...revisitOf(body) }, [
        responseHead(capture),
      ])
    : record({ ...message(responseId, payload), type: "response" }, [responseHead(capture), body]);
  const asked = { "WARC-Concurrent-To": responseId, "WARC-Payload-Digest": NO_PAYLOAD };
  const request = record({ ...message(recordId(crawl, key, "request"), asked), type: "request" }, [
    requestHead(capture),
  ]);
  const indexed = { url, fetchedAt, status, sha256, mime: isRevisit ? "warc/revisit" : type };
  return [{ bytes: await response, indexed }, { bytes: await request }];
}

function revisitOf({ url, fetchedAt }: Capture): WARCRecordOpts {
  return { type: "revisit", refersToUrl: url, refersToDate: fetchedAt };
}

function responseHead({ status, statusText, headers, size }: Capture): Buffer {
  const isTrue = ([name, value]: Header): boolean =>
    !TRANSPORT_HEADERS.has(name.toLowerCase()) || (name.toLowerCase() === "content-length" && value === String(size));
  const kept = headers.map((header): Header => (isTrue(header) ? header : [`X-Archive-Orig-${header[0]}`, header[1]]));
  if (!kept.some(([name]) => name.toLowerCase() === "content-length")) kept.push(["Content-Length", String(size)]);
  return httpHead(`HTTP/1.1 ${status} ${statusText}`, kept);
}

function requestHead({ url, requestHeaders }: Capture): Buffer {
  const { pathname, search, host } = new URL(url);
  return httpHead(`GET ${pathname}${search} HTTP/1.1`, [["host", host], ...Object.entries(requestHeaders)]);
}

/** Header bytes were read as Latin-1, so that gives them back. */
function httpHead(firstLine: string, headers: Header[]): Buffer {
  return Buffer.from(oneLine(firstLine) + CRLF + fields(headers) + CRLF, "latin1");
}

async function record(options: WARCRecordOpts, block: Uint8Array[]): Promise<Uint8Array> {
  const made = WARCRecord.create({ ...options, warcVersion: "WARC/1.1" }, block);
  // The block has its HTTP head already: warcio would write that as UTF-8, and so change every byte beyond ASCII.
  made.httpHeaders = null;
  return compress(await WARCSerializer.serialize(made));
}

/** The body in a gzipped response record, or undefined if the record is damaged. */
export async function responseBody(gzipped: Uint8Array): Promise<Uint8Array | undefined> {
  try {
    const found = await WARCParser.parse([gzipped]);
    return found?.warcType === "response" ? await found.readFully() : undefined;
  } catch {
    return undefined;
  }
}

const oneLine = (text: string): string => text.replace(/[\r\n]/g, " ");

function fields(headers: Header[]): string {
  return headers.map(([name, value]) => oneLine(`${name}: ${value}`) + CRLF).join("");
}

/** A version 8 UUID from a hash, so that writing a crawl again gives the same file. */
function recordId(...parts: string[]): string {
  const hex = createHash("sha256").update(parts.join(" ")).digest("hex");
  const groups = [
    hex.slice(0, 8),
    hex.slice(8, 12),
    `8${hex.slice(12, 15)}`,
    `8${hex.slice(15, 18)}`,
    hex.slice(18, 30),
  ];
  return `<urn:uuid:${groups.join("-")}>`;
}

/** The bytes of a WARC file. As they go by, `index` gets an entry for each capture. */
export async function* warcFile(
  records: AsyncIterable<WarcRecord>,
  filename: string,
  index: IndexEntry[],
): AsyncGenerator<Uint8Array> {
  let offset = 0;
  for await (const { bytes, indexed } of records) {
    if (indexed) index.push({ ...indexed, offset, length: bytes.length, filename });
    offset += bytes.length;
    yield bytes;
  }
}
