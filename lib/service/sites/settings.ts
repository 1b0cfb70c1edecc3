import * as z from "zod";
import { detailSchemaProblem, FOLLOW_LIMITS, FOLLOW_WHEN } from "../../crawl/follow-settings.ts";
import { CrawlSettingsSchema } from "../../crawl/settings.ts";
import { PAGE_PLACEHOLDER } from "../../crawl/start.ts";
import { CATEGORIES } from "../../engine/category/index.ts";
import { encodingNamed } from "../../engine/dom/index.ts";
import { TpgridError } from "../../engine/errors.ts";
import { isObject } from "../../engine/json.ts";
import { isItemWrapper, readSchema, readWrapper } from "../../engine/records/index.ts";
import { currencyProblem, localeProblem } from "../../engine/values/index.ts";
import { type SiteSettings, siteNameProblem } from "../../store/sites.ts";
import { SchemaShape, WrapperShape } from "../shapes.ts";
import { checkedText } from "./checked-text.ts";
import { Endpoints } from "./endpoints.ts";
import { headerProblem } from "./headers.ts";
import { LoginSchema } from "./login.ts";
import { siteProxyProblem } from "./proxy.ts";
import { REACH_SETTINGS } from "./reach.ts";
import { referencesIn } from "./references.ts";
import { RenderSchema } from "./render.ts";
import { isTimeZone, scheduleProblem } from "./schedule-expression.ts";
import { isFetched } from "./start-urls.ts";

export const SITE_LIMITS = {
  startUrls: 100,
  defaultMaxPages: 50,
  maxPages: 10_000,
  /** The settings, as JSON. They lie in the site's item, which is written several times a run. */
  settingsBytes: 32 * 1024,
  /** The `wrapper` setting, and that in `follow`, which come on top. */
  wrapperBytes: 96 * 1024,
} as const;

function startUrlProblem(template: string): string | undefined {
  const [first, second] = ["1", "2"].map((page) => template.replaceAll(PAGE_PLACEHOLDER, page)) as [string, string];
  if (!/^https?:\/\/\S/i.test(first) || !URL.canParse(first)) return "must be an http or https URL";
  const { username, password, origin, hash } = new URL(first);
  if (username || password) return "must hold no user name or password: use a header with a secret reference";
  if (referencesIn(template).length > 0)
    return "can hold no secret: put that into headers, or into a request that posts";
  if (URL.canParse(second) && origin === new URL(second).origin && hash === new URL(second).hash) return undefined;
  return `may have ${PAGE_PLACEHOLDER} only in its path or query`;
}

/** The engine's reader goes first, as its refusal names the fault. */
function readBy<Shape extends z.ZodType>(read: (given: unknown) => unknown, shape: Shape): z.ZodPreprocess<Shape> {
  return z.preprocess((given, context) => {
    try {
      return read(given);
    } catch (error) {
      if (!(error instanceof TpgridError)) throw error;
      context.addIssue({ code: "custom", message: error.message });
      return z.NEVER;
    }
  }, shape);
}

const StartUrl = checkedText(2048, startUrlProblem);
const Expression = checkedText(256, scheduleProblem);
const Column = z.string().min(1).max(200);

const GivenSchema = readBy((given) => readSchema(given) && given, SchemaShape);

const Columns = z.array(Column).min(1).max(20);
const Requests = z.int().min(1).max(FOLLOW_LIMITS.requests).optional();

const DetailSchema = GivenSchema.superRefine((schema, context) => {
  const message = detailSchemaProblem(schema);
  if (message) context.addIssue({ code: "custom", message });
});

const Follow = z.strictObject(
  {
    column: Column.describe("The column that links to each record's page"),
    schema: DetailSchema.optional().describe("The columns to take from that page; all that it has by default"),
    wrapper: readBy(readWrapper, WrapperShape)
      .refine(
        (wrapper): boolean => isItemWrapper(wrapper),
        "must be a wrapper for detail pages, as `learn --item` gives",
      )
      .optional()
      .describe("A reviewed wrapper to start from, in place of learning"),
    when: z.enum(FOLLOW_WHEN).optional().describe("Which records' pages a run fetches; new ones by default"),
    maxPages: Requests.describe(`The most that a run fetches; ${FOLLOW_LIMITS.defaultRequests} by default`),
  },
  { error: (issue) => (issue.code === "invalid_type" ? 'must be an object such as {"column": "url"}' : undefined) },
);

const Download = z.strictObject({
  columns: Columns,
  when: z.enum(["new", "always"]).optional().describe("Whether a run asks again for the files that it has"),
  maxFiles: Requests.describe(`The most that a run fetches; ${FOLLOW_LIMITS.defaultRequests} by default`),
  maxFileBytes: z.int().min(1).max(FOLLOW_LIMITS.fileBytes).optional().describe("The largest file; 25 MB by default"),
  maxBytes: z.int().min(1).optional().describe("A run begins no further file after so much; 1 GB by default"),
});

const CategoryWord = z
  .string()
  .max(100)
  .regex(/[\p{L}\p{N}]/u, "must have a letter or a digit");

const Headers = z.record(z.string(), z.string().max(4096)).superRefine((headers, context) => {
  for (const [name, value] of Object.entries(headers)) {
    const message = headerProblem(name, value);
    if (message) context.addIssue({ code: "custom", path: [name], message });
  }
});

/** Each field on its own, for descriptions of the API. `SiteSettingsSchema` also checks that they go together. */
export const SettingFields = z
  .strictObject({
    url: z
      .union([StartUrl, z.array(StartUrl).min(1).max(SITE_LIMITS.startUrls)], {
        error: "must be a URL or a list of URLs",
      })
      .describe("The list's first page, or several lists'. {page} in a URL stands for the page number"),
    ...REACH_SETTINGS,
    firstPage: z.int().min(0).max(1_000_000).describe("The first number for {page}; 1 by default"),
    maxPages: z
      .int()
      .min(1)
      .max(SITE_LIMITS.maxPages)
      .describe(`The most pages that a run reads from each start URL; ${SITE_LIMITS.defaultMaxPages} by default`),
    schedule: Expression.describe(
      '"every 6 hours", five cron fields, or the rate(...) or cron(...) of EventBridge Scheduler',
    ),
    timeZone: z
      .string()
      .max(50)
      .refine(isTimeZone, "must be an IANA time zone, such as Europe/Berlin")
      .describe("For cron; UTC by default"),
    jitterMinutes: z.int().min(0).max(1440).describe("Starts each scheduled run up to this much later, at random"),
    paused: z.boolean().describe("Stops the schedules. A run can still be asked for"),
    key: z
      .union([Column, z.array(Column).min(1).max(10)], { error: "must be a column's name or a list of them" })
      .describe("The column or columns that identify a record; found automatically by default"),
    ignore: z.array(Column).max(100).describe("Columns whose changes do not count"),
    appendOnly: z.boolean().describe("Records that leave the list are kept, and not called removed"),
    dataset: checkedText(200, siteNameProblem).normalize("NFC").describe("The name of a table that several sites fill"),
    locale: checkedText(40, localeProblem).describe(
      "How it writes numbers and dates, such as de-DE, whatever its pages declare",
    ),
    currency: checkedText(40, currencyProblem).describe("Of amounts with no sign, or with a shared one such as $"),
    dateOrder: z.enum(["day-first", "month-first"]).describe("How it means 03/04/2026"),
    secretFeed: z.boolean().describe("Also serves the Atom feed at a secret address that needs no signature"),
    notify: Endpoints.describe("Webhooks and Slack channels to tell of changes, drift, repair, failure and recovery"),
    headers: Headers.describe("Sent to the start URLs' origins only. Secrets are references, as in Bearer {ssm:NAME}"),
    login: LoginSchema.describe("A form to sign in with. The session is kept between runs"),
    render: RenderSchema.describe("Reads the pages with a browser, which runs their scripts"),
    proxy: checkedText(2048, siteProxyProblem).describe("An HTTP proxy's URL. Its password is a reference"),
    delayMs: z.int().min(0).max(600_000).describe("Between two requests to the host; 1000 by default"),
    encoding: z
      .string()
      .max(40)
      .refine(encodingNamed, "must be an encoding's name, such as utf-8 or windows-1252")
      .describe("What the site's pages are written in, whatever they declare"),
    repair: z
      .enum(["auto", "review"])
      .describe("Whether a confident repair takes effect at once (the default) or waits"),
    schema: GivenSchema.describe("The columns to give"),
    wrapper: readBy(readWrapper, WrapperShape).describe("A reviewed wrapper to start from, in place of learning"),
    item: z.boolean().describe("Takes each page as one record, as a product's own page is"),
    collection: z.int().min(1).max(100).describe("Which of the page's collections to learn"),
    want: z.string().min(1).max(500).describe("A text that one of the wanted records holds"),
    within: z
      .string()
      .min(1)
      .max(500)
      .describe("A CSS selector for the part of the page that holds the list; in JSON, its path"),
    follow: Follow.describe("Joins each record with its detail page"),
    download: z
      .union([Column, Columns, Download], { error: "must be a column's name, a list of them, or { columns, ... }" })
      .describe("The link columns whose files are kept"),
    categoryWords: z
      .partialRecord(z.enum(CATEGORIES), z.array(CategoryWord).max(100))
      .describe("More words that point to a page's category"),
    crawl: CrawlSettingsSchema.extend({ schedule: Expression.optional() }).describe(
      "How, and how often, to archive the site",
    ),
  })
  .partial();

export const SiteSettingsSchema: z.ZodType<SiteSettings> = SettingFields.superRefine((settings, context) => {
  const complain = (field: string, message: string): void =>
    context.addIssue({ code: "custom", path: [field], message });
  for (const field of ["collection", "want", "within"] as const)
    if (settings.item && settings[field] !== undefined)
      complain(field, "chooses a list, and the pages of an item site have none");
  if (settings.item && settings.wrapper && !isItemWrapper(settings.wrapper))
    complain("wrapper", "is for a list, and an item site needs one from `learn --item`");
  if (!isFetched(settings) && settings.schedule) complain("url", "is needed for a site with a schedule");
  if (!settings.url && settings.crawl?.schedule && !settings.crawl.url)
    complain("url", "is needed for a scheduled crawl");
  for (const field of ["follow", "download"] as const) {
    if (settings[field] && !isFetched(settings)) complain(field, "needs a url: only a run fetches its records' links");
  }
  const { wrapper, ...others } = settings;
  if (wrapper && settings.schema) complain("schema", "cannot stand beside a wrapper, which has its own columns");
  if (sizeOf(wrapper) > SITE_LIMITS.wrapperBytes) {
    complain("wrapper", `is larger than ${SITE_LIMITS.wrapperBytes / 1024} KB. Put it to the site's /wrapper address`);
  }
  const { wrapper: ofDetails, ...follow } = settings.follow ?? {};
  if (ofDetails && settings.follow?.schema) complain("follow", "takes a schema or a wrapper, not both");
  if (sizeOf(ofDetails) > SITE_LIMITS.wrapperBytes)
    complain("follow", `has a wrapper larger than ${SITE_LIMITS.wrapperBytes / 1024} KB`);
  const sizes = Object.entries({ ...others, follow }).map(([field, value]) => ({ field, size: sizeOf(value) }));
  const [largest] = sizes.toSorted((a, b) => b.size - a.size);
  if (largest && sizes.reduce((sum, { size }) => sum + size, 0) > SITE_LIMITS.settingsBytes) {
    complain(largest.field, `makes the settings larger than ${SITE_LIMITS.settingsBytes / 1024} KB`);
  }
});

const sizeOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value) ?? "");

const REPLACED_WHOLE = new Set(["wrapper", "request", "urlsFrom"]);

/** RFC 7396: objects merge, and null takes a field away. But some settings are replaced whole. */
export function mergePatch(target: unknown, patch: unknown, depth = 0): unknown {
  // Settings are two levels deep; whatever lies deeper is left for the schema to refuse.
  if (!isObject(patch) || depth > 1) return patch;
  const merged = new Map(Object.entries(isObject(target) ? target : {}));
  for (const [name, value] of Object.entries(patch)) {
    if (value === null) merged.delete(name);
    else if (name === "schema" || (depth === 0 && REPLACED_WHOLE.has(name))) merged.set(name, value);
    else merged.set(name, mergePatch(merged.get(name), value, depth + 1));
  }
  return Object.fromEntries(merged);
}

/** What the API shows of a site beside its settings. It may be sent back with them, and is then ignored. */
const SITE_FACTS = ["name", "createdAt", "declared", "status"];

export function withoutFacts(site: object): object {
  return Object.fromEntries(Object.entries(site).filter(([field]) => !SITE_FACTS.includes(field)));
}
