// A setting holds no secret, only a reference to one, as in `Bearer {env:SHOP_TOKEN}`.
import type { Secrets } from "../ports.ts";

const REFERENCE = /\{((?:env|ssm|secretsmanager):[^{}\s]+)\}/g;
/** In any letter case, as Windows reads its variables. */
const CLOUD_CREDENTIAL =
  /^env:(?:(?:AWS|AZURE|ARM|GCP|GCLOUD|CLOUDSDK)_|GOOGLE_(?:\w+_)?(?:CREDENTIALS|ACCESS_TOKEN|KEYFILE_JSON)$)/i;

export const MUST_BE_REFERENCE =
  "must be a reference: {env:NAME} under serve, {ssm:NAME} or {secretsmanager:NAME} on AWS";

/** Whether a reference names a variable from which a cloud's tools take their credentials. */
export function isCloudCredential(reference: string): boolean {
  return CLOUD_CREDENTIAL.test(reference);
}

/** Without their braces. */
export function referencesIn(template: string): string[] {
  return [...template.matchAll(REFERENCE)].map(([, reference = ""]) => reference);
}

/** A template with one text in the place of every reference, so that the rest of it can be checked. */
export function masked(template: string, text: string): string {
  return template.replace(REFERENCE, text);
}

/** What is wrong with the references in a value, if anything. Never quotes the value. */
export function referenceProblem(template: string, { isSecret = false } = {}): string | undefined {
  if (/^(?:env|ssm|secretsmanager):/.test(template)) return "must have its reference in braces, as in {env:NAME}";
  const references = referencesIn(template);
  if (references.some(isCloudCredential)) {
    return "refers to what may be a cloud credential, which no site is sent: give its secret a variable of another name";
  }
  return isSecret && references.length === 0 ? `is a secret, so it ${MUST_BE_REFERENCE}` : undefined;
}

/** A value as it is sent, which must be neither stored nor logged. */
export async function reveal(
  secrets: Secrets,
  template: string,
  write = (secret: string): string => secret.trim(),
): Promise<string> {
  // Splitting on a pattern with a group leaves the references at the odd places.
  const parts = template.split(REFERENCE).map(async (part, at) => (at % 2 ? write(await secrets.read(part)) : part));
  return (await Promise.all(parts)).join("");
}

/** A password may begin or end with a space, but a line end comes from the file that it was read from. */
export async function revealForm(secrets: Secrets, form: Record<string, string>): Promise<Record<string, string>> {
  const fields = Object.entries(form).map(async ([name, template]) => [
    name,
    await reveal(secrets, template, (secret) => secret.replace(/\r?\n$/, "")),
  ]);
  return Object.fromEntries(await Promise.all(fields));
}
