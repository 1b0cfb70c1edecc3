import * as z from "zod";
import { siteNameProblem } from "../../../store/sites.ts";

export const SiteName = z
  .string()
  .normalize("NFC")
  .superRefine((name, context) => {
    const message = siteNameProblem(name);
    if (message) context.addIssue({ code: "custom", message });
  });

export const Id = z.string().max(64);

/** The input fields that name a crawl. */
export const CRAWL = { site: SiteName, id: Id };

export const RunId = z.string().regex(/^[\w-]{1,64}$/, "must be a run's id");

export const Ordinal = z.number().int().min(1);

export const Texts = z.array(z.string());

export const Day = z.iso.date({ error: "must be a day such as 2026-01-31" });

export const Instant = z.iso.datetime({ offset: true, error: "must be a time such as 2026-01-31T09:00:00Z" });

export const HttpUrl = z.url({ protocol: /^https?$/, error: "must be an http or https URL" }).max(2048);

export const Cursor = z.string().optional().describe("Present while more may follow");

/** The input fields of a list that is read a page at a time. */
export function paging(usual = 100, most = 1000) {
  return {
    cursor: z.string().min(1).max(2048).optional(),
    limit: z.number().int().min(1).max(most).default(usual),
  };
}

export const Bytes = z.instanceof(Uint8Array) as z.ZodType<Uint8Array>;

/** Output that is a document rather than data. */
export const Content = z.object({
  mediaType: z.string(),
  body: z.union([z.string(), Bytes, z.instanceof(ReadableStream) as z.ZodType<ReadableStream<Uint8Array>>]),
  filename: z.string().optional().describe("Present where it is to be saved rather than shown"),
});
export type Content = z.infer<typeof Content>;

export const XTM_TYPE = "application/xml; charset=utf-8";

export const Preparing = z.object({ state: z.literal("preparing") });

/** A file that is given at once, or lies at a short-lived address. */
export const Inline = Content.extend({ state: z.literal("inline") });
export const Ready = z.object({ state: z.literal("ready"), url: z.string() });
