import { type PageInput, parsePage } from "../dom/page.ts";
import { type Further, furtherOf, type Trail } from "../pagination/index.ts";
import type { Extraction, Reading, Wrapper } from "../schema/types.ts";
import { readWrapper } from "../schema/validate.ts";
import { findLists } from "../sources/answer/index.ts";
import { readRecords } from "./read.ts";

/**
 * How the list that a wrapper reads goes on after a page, with the request for its next page where there is one.
 * `trail` says how the page was reached; by default it is the first, and was fetched by a GET of its `url`.
 */
export function findFurther(
  wrapper: Wrapper | undefined,
  input: PageInput,
  trail?: Partial<Trail>,
): Further | undefined {
  const page = parsePage(input);
  return furtherAfter(wrapper ? readRecords(readWrapper(wrapper), page) : { page, fields: [], records: [] }, trail);
}

export function furtherAfter({ page, records, path }: Reading, trail?: Partial<Trail>): Further | undefined {
  const [first, last] = [records[0]?.elements[0], records.at(-1)?.elements.at(-1)];
  const place =
    first && last ? { ends: [first, last] as const } : { path: path ?? (page.data && findLists(page.data)[0]?.path) };
  return furtherOf(
    page,
    { count: records.length, ...place },
    { request: { url: page.url ?? "" }, page: 1, seen: 0, ...trail },
  );
}

export function toNextAndMore(further: Further | undefined): Pick<Extraction, "next" | "more"> {
  if (!further || further.kind === "probed") return {};
  return {
    ...(further.kind !== "unreachable" && !further.request.body && { next: further.request.url }),
    ...(further.kind !== "linked" && { more: further.sign }),
  };
}
