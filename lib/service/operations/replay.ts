import * as z from "zod";
import { type Capture, isCss, isHtml } from "../../archive/capture.ts";
import { type Framing, replayLink } from "../../archive/navigation.ts";
import { fileName } from "../../archive/restored-site.ts";
import { HTML_TYPE, land, replay, replayPath } from "../archive/replay.ts";
import { InvalidFieldError } from "../errors.ts";
import { operation } from "./operation.ts";
import { Content, CRAWL, Id } from "./schemas/common.ts";
import { Viewer } from "./schemas/viewer.ts";

const SHOWN_TYPE = /^(?:image|audio|video|text)\//;
const FONT = /font|woff|\.(?:woff2?|[ot]tf|eot)(?:\?|$)/i;

const Link = z.url({ protocol: /^https?$/, error: "must be an http or https URL" });

const FramingShape = z
  .object({ top: Link, name: z.string(), names: z.array(z.string()), moved: z.record(z.string(), Link) })
  .partial();

const VIEW = {
  viewer: Viewer,
  framing: z.string().optional().describe("What the page's frames show, as replay's own links put it"),
};

export const locateInCrawl = operation({
  id: "locateInCrawl",
  summary: "What a crawl has for an address, after redirects, and where that is replayed",
  input: { ...CRAWL, url: Link, ...VIEW },
  output: z.object({
    url: z.string(),
    replay: z.string().optional().describe("Absent if it was not captured"),
    file: z.object({ type: z.string(), size: z.number() }).optional().describe("Present where replay downloads it"),
    skipped: z.string().optional().describe("Why it was not captured"),
  }),
  async run(services, { url: asked, viewer, framing, ...crawl }) {
    const { url, capture, skip } = await land(services, crawl, asked);
    if (!capture) return { url, skipped: skip && (skip.detail ?? skip.reason) };
    const replay = replayPath(crawl, replayLink(url, { viewer, framing: readFraming(framing) }));
    const { type, size } = capture;
    return { url, replay, file: presentation(capture).filename ? { type, size } : undefined };
  },
});

export const replayCapture = operation({
  id: "replayCapture",
  summary: "An archived address, with its links and assets led into the archive",
  input: { ...CRAWL, key: Id.describe("A capture's `key`"), ...VIEW },
  output: z.discriminatedUnion("kind", [
    Content.extend({ kind: z.literal("content"), isAsset: z.boolean().describe("A font or an image of a page") }),
    Content.extend({ kind: z.literal("missing") }),
    z.object({ kind: z.literal("redirect"), location: z.string() }),
  ]),
  async run(services, { key, viewer, framing, ...crawl }) {
    const replayed = await replay(services, crawl, key, { viewer, framing: readFraming(framing) });
    if (replayed.kind === "redirect") return replayed;
    if (replayed.kind === "missing") return { ...replayed, mediaType: HTML_TYPE };
    const { kind, capture, contentType, body } = replayed;
    return { kind, body, mediaType: contentType, ...presentation(capture) };
  },
});

function readFraming(text: string | undefined): Framing | undefined {
  try {
    return text === undefined ? undefined : FramingShape.parse(JSON.parse(text));
  } catch {
    throw new InvalidFieldError("framing", "is not one that a replayed link gave");
  }
}

function presentation(capture: Capture): { isAsset: boolean; filename?: string } {
  const { type, url, role } = capture;
  if (isHtml(capture) || isCss(capture)) return { isAsset: false };
  const isAsset =
    role === "requisite" && (type.startsWith("image/") || FONT.test(type) || FONT.test(new URL(url).pathname));
  return { isAsset, filename: isAsset || SHOWN_TYPE.test(type) ? undefined : fileName(capture) };
}
