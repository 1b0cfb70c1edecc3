const LINK = /<([^<>]*)>((?:[^<"]|"[^"]*")*)/g;
const NEXT_RELATION = /;\s*rel\s*=\s*(?:"(?:[^"]*\s)?next(?:\s[^"]*)?"|next\b)/i;

/** The address that a `Link` header calls next, as written. */
export function nextInLinkHeader(header = ""): string | undefined {
  return [...header.matchAll(LINK)].find(([, , parameters = ""]) => NEXT_RELATION.test(parameters))?.[1];
}
