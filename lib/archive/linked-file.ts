import { hash } from "node:crypto";
import { getExtension } from "hono/utils/mime";
import { TpgridError } from "../engine/errors.ts";
import type { Fetched } from "../fetch/index.ts";
import { mediaType, startsLikeHtml, typeOfAddress } from "./media-type.ts";

/** A file that a record links to. Its name is `SHA256.EXTENSION`, so no address or header decides where it lies. */
export interface LinkedFile {
  sha256: string;
  /** Lower-case letters and digits. */
  extension: string;
  size: number;
}

export const FILE_NAME = /^([0-9a-f]{64})\.([a-z0-9]{1,5})$/;

/** Kinds that servers often have no media type for. Nothing here is a program. */
const DOCUMENT_ENDING = /\.(pdf|docx?|xlsx?|pptx?|od[tsp]|csv|tsv|rtf|epub|zip|dwg|dxf|ste?p|stl)$/i;
const PLAIN_TYPE = /^(?:(?:image|audio|video)\/|text\/(?:plain|csv|html)|application\/(?:pdf|json|xml|zip|gzip))/;
const RESPELLED: Record<string, string> = { jpeg: "jpg", htm: "html" };

/** @throws TpgridError where the answer is empty, or is a page in the file's place, such as a login form. */
export function linkedFile(
  asked: string,
  { url, headers, body }: Pick<Fetched, "url" | "headers" | "body">,
): LinkedFile {
  if (body.length === 0) throw new TpgridError("not-a-file", `${asked} answered with an empty file.`);
  const isPdf = Buffer.from(body.subarray(0, 5)).toString("latin1") === "%PDF-";
  const type = isPdf ? "application/pdf" : mediaType(headers["content-type"], url, body);
  const ending = DOCUMENT_ENDING.exec(new URL(asked).pathname)?.[1]?.toLowerCase();
  if (type === "text/html" && startsLikeHtml(body) && typeOfAddress(asked) !== type) {
    throw new TpgridError("not-a-file", `${asked} answered with a web page, not with a file.`);
  }
  const typical = PLAIN_TYPE.test(type) ? getExtension(type) : undefined;
  const extension = (isPdf || type.startsWith("image/") ? typical : (ending ?? typical)) ?? "bin";
  return { sha256: hash("sha256", body), extension: RESPELLED[extension] ?? extension, size: body.length };
}

export function fileName({ sha256, extension }: LinkedFile): string {
  return `${sha256}.${extension}`;
}
