// The settings that say where a site's lists start, and how they are asked for.
import * as z from "zod";
import { requestProblem } from "./request-secrets.ts";

const FormValue = z.union([z.string(), z.number(), z.boolean()]);

const RequestSettings = z
  .strictObject({
    method: z.enum(["GET", "POST"]).optional().describe("POST by default. A GET sends its form as the query"),
    form: z
      .record(z.string(), z.union([FormValue, z.array(FormValue)], { error: "must be a text or a list of them" }))
      .optional(),
    json: z.unknown().optional().describe('Any JSON value. A text that is just "{page}" becomes a number'),
  })
  .superRefine(({ method, form, json }, context) => {
    const complain = (message: string): void => context.addIssue({ code: "custom", path: ["json"], message });
    if (json !== undefined && form) complain("cannot stand beside a form");
    if (json !== undefined && method === "GET") complain("needs the method POST");
    if (typeof json === "string") complain("must be an object or a list, and not a text that holds JSON");
    const message = requestProblem({ method, form, json });
    if (message) context.addIssue({ code: "custom", message });
  });

const FromSite = z.strictObject({ site: z.string().min(1).max(64), column: z.string().min(1).max(200) });

const FromSitemap = z.strictObject({
  sitemap: z.url({ protocol: /^https?$/, error: "must be an http or https URL" }).max(2048),
  match: z.string().min(1).max(500).optional().describe("Takes only the addresses that match; * stands for anything"),
});

export const REACH_SETTINGS = {
  request: RequestSettings.describe(
    "How the start URLs are asked for. In a value, {page} is the page number and {ssm:NAME} a secret",
  ),
  next: z
    .string()
    .min(1)
    .max(500)
    .describe("Where a page names the next: a CSS selector, or in JSON a path, or PARAMETER=PATH for a cursor"),
  urlsFrom: z
    .union([FromSite, FromSitemap], { error: "must be { site, column } or { sitemap, match }" })
    .describe("More start URLs: a link column of another site's records, or the pages of a sitemap"),
  skipFailing: z
    .boolean()
    .describe(
      "Whether a start URL that fails keeps its last records, in place of failing the run. The default with urlsFrom",
    ),
};
