import type { Exchange, Validators } from "./types.ts";

const MAX_LENGTH = 1024;

/** The headers that make a request conditional. */
export function conditions(url: URL, validators: Validators | undefined): Record<string, string> {
  if (validators?.url !== url.href) return {};
  const { etag, lastModified } = validators;
  // A date has whole seconds only, so it is no use beside a tag.
  if (etag) return { "if-none-match": etag };
  return lastModified ? { "if-modified-since": lastModified } : {};
}

/** What makes the next fetch of this answer conditional, if it can be. */
export function validatorsOf({ url, headers }: Exchange): Validators | undefined {
  const { etag, "last-modified": lastModified } = headers;
  const isStorable = `${etag}${lastModified}`.length <= MAX_LENGTH;
  return (etag || lastModified) && isStorable ? { url, etag, lastModified } : undefined;
}
