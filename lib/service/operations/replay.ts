import * as z from "zod";
import { type Capture, isCss, isHtml } from "../../archive/capture.ts";
import { fileName } from "../../archive/restored-site.ts";
import { HTML_TYPE, replay } from "../archive/replay.ts";
import { operation } from "./operation.ts";
import { Content, CRAWL, Id } from "./schemas/common.ts";

const SHOWN_TYPE = /^(?:image|audio|video|text)\//;
const FONT = /font|woff|\.(?:woff2?|[ot]tf|eot)(?:\?|$)/i;

export const replayCapture = operation({
  id: "replayCapture",
  summary: "An archived address, with its links and assets led into the archive",
  input: { ...CRAWL, key: Id.describe("A capture's `key`") },
  output: z.discriminatedUnion("kind", [
    Content.extend({ kind: z.literal("content"), isAsset: z.boolean().describe("A font or an image of a page") }),
    Content.extend({ kind: z.literal("missing") }),
    z.object({ kind: z.literal("redirect"), key: z.string() }),
  ]),
  async run(services, { key, ...crawl }) {
    const replayed = await replay(services, crawl, key);
    if (replayed.kind === "redirect") return replayed;
    if (replayed.kind === "missing") return { ...replayed, mediaType: HTML_TYPE };
    const { kind, capture, contentType, body } = replayed;
    return { kind, body, mediaType: contentType, ...presentation(capture) };
  },
});

function presentation(capture: Capture): { isAsset: boolean; filename?: string } {
  const { type, url, role } = capture;
  if (isHtml(capture) || isCss(capture)) return { isAsset: false };
  const isAsset =
    role === "requisite" && (type.startsWith("image/") || FONT.test(type) || FONT.test(new URL(url).pathname));
  return { isAsset, filename: isAsset || SHOWN_TYPE.test(type) ? undefined : fileName(capture) };
}
