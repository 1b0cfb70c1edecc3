import type { RequestSettings } from "../../crawl/start.ts";
import type { Secrets } from "../ports.ts";
import { referenceProblem, referencesIn, reveal } from "./references.ts";

/** Narrower than for headers, as a search may well have a `key` to sort by or a `token` to page with. */
const SECRET_NAME = /secret|passw|(?:api|access|subscription)[-_]?key|(?:api|access|auth)[-_]?token/i;

/** Why a request cannot be used, if so. Never quotes a value. */
export function requestProblem({ method, form, json }: RequestSettings, { isStored = true } = {}): string | undefined {
  for (const [name, value] of valuesIn(form ?? json)) {
    if (Number.isInteger(value) && !Number.isSafeInteger(value))
      return `${JSON.stringify(name)} has too many digits for a number: put it in quotes`;
    const text = typeof value === "string" ? value : "";
    const problem =
      method === "GET" && referencesIn(text).length > 0
        ? "would put a secret into an address, which is stored and shown: post it, or send it as a header"
        : referenceProblem(text, { isSecret: isStored && method !== "GET" && text !== "" && SECRET_NAME.test(name) });
    if (problem) return `${JSON.stringify(name)} ${problem}`;
  }
  return undefined;
}

/** The secrets that a request refers to. The result is for the fetcher alone. */
export async function revealRequest(secrets: Secrets, request: RequestSettings = {}): Promise<Record<string, string>> {
  const references = valuesIn(request.form ?? request.json).flatMap(([, value]) => referencesIn(String(value)));
  const values = references.map(async (reference) => [`{${reference}}`, await reveal(secrets, `{${reference}}`)]);
  return Object.fromEntries(await Promise.all(values));
}

/** Each with the key that it stands under. */
function valuesIn(value: unknown, name = ""): [name: string, value: unknown][] {
  if (typeof value !== "object" || value === null) return [[name, value]];
  return Object.entries(value).flatMap(([key, inner]) => valuesIn(inner, Array.isArray(value) ? name : key));
}
