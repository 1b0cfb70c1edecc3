import type { FetcherOptions } from "../../fetch/index.ts";
import type { SiteSettings } from "../../store/sites.ts";
import type { Secrets, Services } from "../ports.ts";
import { MUST_BE_REFERENCE, masked, referenceProblem, referencesIn, reveal } from "./references.ts";

/** Can stand in any part of a URL, its port too. */
const MASK = "65535";

const isWholeReference = (template: string): boolean => masked(template, "") === "";

/** Why this is no proxy's URL, whatever its references hold. */
export function proxyProblem(template: string): string | undefined {
  const url = URL.parse(masked(template, MASK));
  const isUrl = template !== "" && (isWholeReference(template) || /^https?:$/.test(url?.protocol ?? ""));
  return referenceProblem(template) ?? (isUrl ? undefined : "must be an http or https URL, or a reference to one");
}

/** Whether a proxy's password is written out. */
export function showsPassword(template: string): boolean {
  const password = URL.parse(masked(template, MASK))?.password;
  return Boolean(password) && !(referencesIn(template).length > 0 && password?.includes(MASK));
}

export function siteProxyProblem(template: string): string | undefined {
  return proxyProblem(template) ?? (showsPassword(template) ? `has a password, which ${MUST_BE_REFERENCE}` : undefined);
}

/** A secret is the whole URL, or a part of it that may hold any character. */
export function revealProxy(secrets: Secrets, template: string): Promise<string> {
  return reveal(secrets, template, isWholeReference(template) ? undefined : (part) => encodeURIComponent(part.trim()));
}

/** A site's own proxy, else the deployment's. */
export async function proxyFor(
  { config, secrets }: Pick<Services, "config" | "secrets">,
  settings: Pick<SiteSettings, "proxy"> = {},
): Promise<Pick<FetcherOptions, "proxy" | "guardsProxy">> {
  const template = settings.proxy ?? config.proxy;
  return { proxy: template && (await revealProxy(secrets, template)), guardsProxy: settings.proxy !== undefined };
}
