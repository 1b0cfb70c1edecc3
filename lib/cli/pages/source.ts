import { readFileSync, statSync } from "node:fs";
import type { Readable } from "node:stream";
import { type Page, type ParsedPage, parsePage, tooLarge } from "../../engine/dom/index.ts";
import { LIMITS } from "../../engine/limits.ts";
import { describeError } from "../errors.ts";

/** A page on its way to the engine. It is plain data, so that another thread can take it. */
export interface Source extends Omit<Page, "html"> {
  /** For messages. */
  name: string;
  /** Of an answer that was refused for its status. */
  status?: number;
  /** The bytes, a file that is read only when its turn comes, or why the page could not be had. */
  content: { bytes: Uint8Array } | { path: string } | { failure: string };
}

export function openSource({ name: _, status: _status, content, ...page }: Source): ParsedPage {
  if ("failure" in content) throw new Error(content.failure);
  if ("bytes" in content) return parsePage({ ...page, html: content.bytes });
  if (statSync(content.path).size > LIMITS.pageBytes) throw tooLarge();
  return parsePage({ ...page, html: readFileSync(content.path) });
}

/** Reads a pipe, which may never end, only as far as the limit. */
export async function readStream(stream: Readable): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > LIMITS.pageBytes) throw tooLarge();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** An error's message, naming the page once. */
export function describeFailure(name: string, error: unknown): string {
  const message = describeError(error);
  return message.startsWith(name) ? message : `${name}: ${message}`;
}
