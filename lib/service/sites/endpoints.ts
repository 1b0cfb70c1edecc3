// The `notify` setting: what it may hold, and who wants which announcement.
import * as z from "zod";
import { compileCondition } from "../../engine/schema/index.ts";
import { ANNOUNCEMENT_TYPES, type Announcement } from "../../store/announcements.ts";
import { stableId } from "../../store/keys.ts";
import { type Endpoint, NOTIFICATION_FORMATS } from "../../store/notifications.ts";
import type { SiteSettings } from "../../store/sites.ts";
import { checkedText } from "./checked-text.ts";
import { MUST_BE_REFERENCE, masked, referenceProblem, referencesIn } from "./references.ts";

const MAX_ENDPOINTS = 10;

/** What a condition may read besides the columns: `before.price`, and "added", "changed" or "removed". */
export const FORMER = "before.";
export const CHANGE_TYPE = "change.type";

export function watchedColumns(where: string): string[] {
  const names = compileCondition(where).names.filter((name) => name !== CHANGE_TYPE);
  return [...new Set(names.map((name) => (name.startsWith(FORMER) ? name.slice(FORMER.length) : name)))];
}

const hasReference = (template: string): boolean => referencesIn(template).length > 0;

/** Never quotes what it was given. */
function addressProblem(template: string): string | undefined {
  const problem = referenceProblem(template);
  if (problem || (template.startsWith("{") && hasReference(template))) return problem;
  const url = masked(template, "1");
  if (!/^https?:\/\/\S+$/i.test(url) || !URL.canParse(url)) {
    return "must be an http or https URL, or a reference to one, as in {env:NAME}";
  }
  const { username, password } = new URL(url);
  return username || password ? "must hold no user name or password" : undefined;
}

function keyProblem(template: string): string | undefined {
  const isReference = hasReference(template) && masked(template, "") === "";
  return referenceProblem(template) ?? (isReference ? undefined : `is a secret, so it ${MUST_BE_REFERENCE}`);
}

function conditionProblem(where: string): string | undefined {
  try {
    compileCondition(where);
    return undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return error.message;
    throw error;
  }
}

export const EndpointSchema = z
  .strictObject({
    url: checkedText(2048, addressProblem).describe("Where to post. It may be or hold a secret, as in {env:NAME}"),
    on: z.array(z.enum(ANNOUNCEMENT_TYPES)).min(1).max(20).optional().describe("What to tell of; all by default"),
    format: z.enum(NOTIFICATION_FORMATS).optional().describe("json, as Standard Webhooks has it, by default"),
    where: checkedText(1000, conditionProblem).optional().describe("Which changes count, as in price < before.price"),
    secret: checkedText(300, keyProblem).optional().describe("A reference to the signing key, as in {env:NAME}"),
  })
  .refine(({ on, where }) => !where || !on || on.includes("changes"), {
    path: ["where"],
    message: 'chooses among changes, so "on" must have "changes"',
  })
  .meta({ id: "Endpoint" });

export const Endpoints = z.array(EndpointSchema, { error: "must be a list, as in [{ url }]" }).max(MAX_ENDPOINTS);

/** People read Slack, so of several failed runs in a row it gets the first. */
export function subscribers({ notify = [] }: SiteSettings, { type, detail }: Announcement): Endpoint[] {
  const isRepeat = type === "failed" && detail.failures !== 1;
  return notify.filter(({ on, format }) => (on?.includes(type) ?? true) && !(isRepeat && format === "slack"));
}

/** Stays the same when the events, the condition or the key are changed. */
export function endpointId({ url, format = "json" }: Endpoint): string {
  return stableId(url, format);
}

/** For logs. A path often is the secret, even where it was not given as one. */
export function endpointLabel({ url }: Endpoint): string {
  return hasReference(url) ? url : new URL(url).origin;
}
