// A body holds references wherever it is stored or shown. Their secrets go in only as it is sent.
import { FetchError } from "./errors.ts";
import type { HttpRequest } from "./types.ts";

export interface BodySecrets {
  origins: string[];
  /** By reference, with its braces. No other is filled in, so a page's own form cannot ask for one. */
  values: Record<string, string>;
}

type Body = NonNullable<HttpRequest["body"]>;

const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
const inForm = (text: string): string => new URLSearchParams({ "": text }).toString().slice(1);

/** @throws FetchError where a secret would go to another origin. */
export function withSecrets(body: Body, { origin }: URL, { origins, values }: BodySecrets): Body {
  const write = body.type.includes("json") ? inJson : inForm;
  let { text } = body;
  for (const [reference, secret] of Object.entries(values)) {
    if (!text.includes(write(reference))) continue;
    if (!origins.includes(origin))
      throw new FetchError(
        "bad-url",
        `The request holds ${reference}, and ${origin} is not the origin of a start URL.`,
      );
    text = text.replaceAll(write(reference), () => write(secret));
  }
  return { ...body, text };
}
