import { Token } from "aws-cdk-lib";
import { RetentionDays } from "aws-cdk-lib/aws-logs";
import { z } from "zod";
import { proxyProblem } from "../service/sites/proxy.ts";
import { referencesIn } from "../service/sites/references.ts";
import { SiteSettingsSchema } from "../service/sites/settings.ts";
import { type SiteSettings, siteNameProblem } from "../store/sites.ts";

/** The names of what a deleted stack left behind: its outputs `InboxBucket`, `DataBucket` and `Table`. */
export interface RetainedData {
  readonly inboxBucket: string;
  readonly dataBucket: string;
  readonly table: string;
}

export interface DeclaredSite extends Omit<SiteSettings, "wrapper"> {
  /** A reviewed wrapper, or the path of its file, from the folder in which the app runs. */
  readonly wrapper?: SiteSettings["wrapper"] | string;
}

export interface TpgridProps {
  /** Sites by name. Each runs once when it is first added, and its settings are read-only through the API. */
  readonly sites?: Record<string, DeclaredSite>;
  /** Gets alarms, and announcements of drift, repair and recovery. */
  readonly alertEmail?: string;
  /** Days to keep uploaded and scheduled pages. Records and crawls stay. @default for ever */
  readonly pageDays?: number;
  /** Days to keep run history, changes and announcements. @default for ever */
  readonly runDays?: number;
  /** @default 30 days */
  readonly logRetention?: RetentionDays;
  /**
   * The secrets that sites' settings may refer to, such as `ssm:/tpgrid/*` or `secretsmanager:shop-token`.
   * Whoever may call the API can have them sent to a site of their choice.
   * @default none
   */
  readonly secrets?: readonly string[];
  /** Lets fetches reach loopback, private and link-local addresses. @default false */
  readonly allowPrivate?: boolean;
  /**
   * The URL of an HTTP proxy for all fetches. Give its password, or the whole URL, as a reference, which keeps it out of
   * the template: `http://user:{ssm:/tpgrid/proxy}@proxy.example.com:3128`.
   */
  readonly proxy?: string;
  /** Adds the function that sites with `render` need. Install `@sparticuz/chromium` for it. @default false */
  readonly browser?: boolean;
  /** The API's steady rate; bursts may be twice that. @default 50 */
  readonly requestsPerSecond?: number;
  /** Invocations at once for each queue, from 2 to 1,000. Five times this must fit the account's quota, with room for the API. @default 2 */
  readonly maxConcurrency?: number;
  /** Where your team reads docs/runbook.md. Each alarm links to its section there. */
  readonly runbookUrl?: string;
  /** Takes over a deleted stack's data. Deploy with `--import-existing-resources`, and keep this option from then on. */
  readonly adopt?: RetainedData;
}

const orToken = (schema: z.ZodType): z.ZodType =>
  z.unknown().superRefine((value, context) => {
    if (Token.isUnresolved(value)) return;
    for (const { message } of schema.safeParse(value).error?.issues ?? [])
      context.addIssue({ code: "custom", message });
  });

const Days = z.int().min(1);
const Name = z.string().min(3);
const WebUrl = z.url({ protocol: /^https?$/, error: "must be an http or https URL" });
const ProxyUrl = z.string().superRefine((template, context) => {
  const isLocal = referencesIn(template).some((reference) => reference.startsWith("env:"));
  const message = isLocal ? "must refer to {ssm:NAME} or {secretsmanager:NAME}" : proxyProblem(template);
  if (message) context.addIssue({ code: "custom", message });
});
const SecretPattern = z
  .string()
  .regex(
    /^(ssm|secretsmanager):(?!arn:)[^\s*]+\*?$/,
    "must be ssm:NAME or secretsmanager:NAME, where NAME may end in *",
  );

const Sites = z.record(z.string(), SiteSettingsSchema).superRefine((sites, context) => {
  for (const name of Object.keys(sites)) {
    const problem = siteNameProblem(name);
    if (problem) context.addIssue({ code: "custom", path: [name], message: `the name ${problem}` });
  }
});

const Props = z
  .strictObject({
    sites: Sites,
    alertEmail: orToken(z.email()),
    pageDays: Days,
    runDays: Days,
    logRetention: z.enum(RetentionDays),
    secrets: z.array(SecretPattern),
    allowPrivate: z.boolean(),
    proxy: orToken(ProxyUrl),
    browser: z.boolean(),
    requestsPerSecond: z.int().min(1),
    maxConcurrency: z.int().min(2).max(1000),
    runbookUrl: WebUrl,
    adopt: z.strictObject({ inboxBucket: Name, dataBucket: Name, table: Name }),
  } satisfies Record<keyof TpgridProps, z.ZodType>)
  .partial();

export const OPTION_NAMES = Object.keys(Props.shape);

/** Options also come from cdk.json and the command line, where no compiler sees them. */
export function checkProps(props: TpgridProps): void {
  const issues: { path: PropertyKey[]; message: string }[] = Props.safeParse(props).error?.issues ?? [];
  for (const [name, settings] of Object.entries(props.browser ? {} : (props.sites ?? {}))) {
    if (settings?.render) issues.push({ path: ["sites", name, "render"], message: 'needs the option "browser"' });
  }
  if (issues.length === 0) return;
  const lines = issues.map(({ path, message }) => `  ${path.join(".") || "options"}: ${message}`);
  throw new Error(`tpgrid cannot use these options:\n${lines.join("\n")}`);
}
