import { getExtension } from "hono/utils/mime";
import { addressKey } from "../engine/xtm/index.ts";
import { type Capture, isCss, isHtml } from "./capture.ts";
import { type Locate, notice, replayBody } from "./rewrite.ts";
import type { NamedFile } from "./zip.ts";

export const START_FILE = "index.html";
const MISSING_FILE = "not-archived.html";
const SVG = "image/svg+xml";
const MAX_REDIRECTS = 10;
/** Endings that are safe to keep when the media type suggests none. */
const DOCUMENT_ENDING =
  /\.(docx?|xlsx?|pptx?|od[tsp]|rtf|tar|tgz|7z|bz2|xz|woff2?|ttf|otf|eot|ico|wav|png|jpe?g|gif|webp)$/i;

/**
 * A crawl as files that a browser opens from disk. They all lie in one folder, under names of letters, digits and
 * hyphens, so no address can lead outside it or name a file that some system cannot hold.
 */
export async function* restoredSite(
  captures: Capture[],
  bodyOf: (capture: Capture) => Promise<Uint8Array>,
): AsyncGenerator<NamedFile> {
  const byKey = new Map(captures.map((capture) => [capture.key, capture]));
  const start = captures.find((capture) => capture.role === "page" && !capture.location && isHtml(capture));
  const nameOf = (capture: Capture): string => (capture === start ? START_FILE : fileName(capture));
  const framedImages = new Set<string>();
  const locate: Locate = (url, role) => {
    const capture = landing(byKey, url);
    if (!capture) return role === "requisite" ? MISSING_FILE : `${MISSING_FILE}?${encodeURIComponent(url)}`;
    if (capture.type !== SVG || role === "requisite") return nameOf(capture);
    // As a document an SVG could run scripts and reach the network; as an image it can do neither.
    framedImages.add(nameOf(capture));
    return `${nameOf(capture)}.html`;
  };
  for (const capture of captures) {
    if (capture.location || capture.role === "sitemap") continue;
    yield { path: nameOf(capture), chunks: [replayBody(capture, await bodyOf(capture), locate)] };
  }
  if (!start) {
    const names = captures
      .filter(({ role, location }) => role === "page" && !location)
      .map((it) => locate(it.url, "page"));
    yield { path: START_FILE, chunks: ["<!DOCTYPE html>", ...names.map((name) => `<p><a href="${name}">${name}</a>`)] };
  }
  for (const name of framedImages) {
    yield { path: `${name}.html`, chunks: [`<!DOCTYPE html><body style="margin:0"><img alt="" src="${name}">`] };
  }
  const text = "The crawl did not capture this address. It stands after the question mark in the address bar.";
  yield { path: MISSING_FILE, chunks: [notice("Not archived", text)] };
}

function landing(captures: Map<string, Capture>, url: string): Capture | undefined {
  let capture = captures.get(addressKey(url));
  for (let hops = 0; capture?.location && hops < MAX_REDIRECTS; hops++) {
    capture = captures.get(addressKey(capture.location));
  }
  return capture?.location || capture?.role === "sitemap" ? undefined : capture;
}

/** Readable, and unique by its key. */
export function fileName(capture: Capture): string {
  const { pathname } = new URL(capture.url);
  const words = pathname
    .replace(/\.\w+$/, "")
    .replace(/%[0-9a-f]{2}/gi, " ")
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  const stem = (words?.join("-") ?? "index").slice(-60).replace(/^-/, "");
  return `${stem}-${capture.key.slice(0, 16)}.${extension(capture, pathname)}`;
}

/** A file's ending decides what a browser does with it, and XML can hold scripts. */
function extension(capture: Capture, path: string): string {
  if (isHtml(capture)) return "html";
  if (isCss(capture)) return "css";
  if (capture.type !== SVG && capture.type.endsWith("xml")) return "xml.txt";
  const usual = capture.type === "application/octet-stream" ? undefined : getExtension(capture.type);
  const plain = capture.type.startsWith("text/") ? "txt" : "bin";
  return usual ?? DOCUMENT_ENDING.exec(path)?.[1]?.toLowerCase() ?? plain;
}
