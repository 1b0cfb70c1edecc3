import { FetchError } from "../../fetch/errors.ts";
import type { Secrets } from "../ports.ts";
import { referenceProblem, reveal } from "./references.ts";

const FIELD_NAME = /^[\w!#$%&'*+.^`|~-]{1,100}$/;
const FIELD_VALUE = /^[\t\x20-\x7e\xa0-\xff]*$/;
const SECRET_NAME = /auth|cookie|token|secret|passw|session|credential|(?:api|access|subscription)[-_]?key|[-_]key$/i;
const MANAGED_NAME =
  /^(?:host|connection|keep-alive|upgrade|expect|te|range|accept-encoding|transfer-encoding|content-length|(?:if|proxy)-.*)$/i;

/** Why a site cannot have this header, if so. Never quotes the value. */
export function headerProblem(name: string, value: string, { isStored = true } = {}): string | undefined {
  if (!FIELD_NAME.test(name)) return "is not a header name";
  if (MANAGED_NAME.test(name)) return "is a header that tpgrid manages itself";
  if (!FIELD_VALUE.test(value)) return "must be one line of Latin-1 text";
  return referenceProblem(value, { isSecret: isStored && SECRET_NAME.test(name) });
}

/** The headers as they are sent. The result is for the fetcher alone. */
export async function revealHeaders(
  secrets: Secrets,
  headers: Record<string, string>,
): Promise<Record<string, string>> {
  const revealed: [string, string][] = [];
  for (const [name, template] of Object.entries(headers)) {
    const value = await reveal(secrets, template);
    if (!FIELD_VALUE.test(value)) {
      throw new FetchError("bad-header", `The secret for the ${name} header is not one line of Latin-1 text.`);
    }
    revealed.push([name, value]);
  }
  return Object.fromEntries(revealed);
}
