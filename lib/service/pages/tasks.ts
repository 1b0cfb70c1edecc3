import { pipeline, Readable } from "node:stream";
import { createGzip } from "node:zlib";
import type { ParsedPage } from "../../engine/dom/index.ts";
import { readPairs } from "../../engine/grid/index.ts";
import { findCollections } from "../../engine/records/index.ts";
import type { DublinCore } from "../../engine/xtm/index.ts";
import { xtmChunks } from "../../engine/xtm/index.ts";

/** Markup this repetitive gains little from a slower level. */
const GZIP_LEVEL = 4;
const NOT_FOUND = /\b404\b|not (?:be )?found|nicht gefunden|introuvable|no encontrada|non trovata|не найдена/i;
const LONGEST_NOTICE = 120;

/** Compressed as it is written, since a map is many times the size of its page. */
export async function gzippedXtm(page: ParsedPage, metadata: DublinCore): Promise<Uint8Array> {
  const chunks = Readable.from(xtmChunks(page, { metadata }), { highWaterMark: 1 });
  // An error reaches the reader of the last stream, so the callback has nothing to do.
  return Buffer.concat(await pipeline(chunks, createGzip({ level: GZIP_LEVEL }), () => undefined).toArray());
}

export function hasList(page: ParsedPage): boolean {
  return findCollections(page).some(({ confident }) => confident);
}

export function saysNotFound({ document }: ParsedPage): boolean {
  return readPairs(document).some(({ text }) => text.length <= LONGEST_NOTICE && NOT_FOUND.test(text));
}
