import { type PageInput, parsePage } from "../dom/page.ts";
import { type Further, furtherOf, type ListPlace, type Trail } from "../pagination/index.ts";
import type { Extraction, Reading, Wrapper } from "../schema/types.ts";
import { readWrapper } from "../schema/validate.ts";
import { findLists, recordsAt } from "../sources/answer/index.ts";
import { readRecords } from "./read.ts";

/**
 * How the list that a wrapper reads goes on after a page, with the request for its next page where there is one. Of
 * several wrappers, the first that finds records counts. `trail` says how the page was reached; by default it is the
 * first, and was fetched by a GET of its `url`.
 */
export function findFurther(
  wrappers: Wrapper | readonly Wrapper[],
  input: PageInput,
  trail?: Partial<Trail>,
): Further | undefined {
  const page = parsePage(input);
  for (const wrapper of [wrappers].flat()) {
    const reading = readRecords(readWrapper(wrapper), page);
    if (reading.isItem) return undefined;
    if (reading.records.length > 0) return furtherAfter(reading, trail);
  }
  return furtherAfter({ page, fields: [], records: [] }, trail);
}

export function furtherAfter(reading: Reading, trail?: Partial<Trail>): Further | undefined {
  const { page } = reading;
  return furtherOf(page, placeOf(reading), { request: { url: page.url ?? "" }, page: 1, seen: 0, ...trail });
}

function placeOf({ page: { data }, records, path }: Reading): ListPlace {
  const [first, last] = [records[0]?.elements[0], records.at(-1)?.elements.at(-1)];
  if (first && last) return { count: records.length, ends: [first, last] };
  if (path || !data) return { count: records.length, path, isOwnAnswer: path !== undefined };
  const [list] = findLists(data);
  return { count: list ? recordsAt(data.value, list.path).length : 0, path: list?.path };
}

export function toNextAndMore(further: Further | undefined): Pick<Extraction, "next" | "more"> {
  if (!further || further.kind === "probed") return {};
  return {
    ...(further.kind !== "unreachable" && !further.request.body && { next: further.request.url }),
    ...(further.kind !== "linked" && { more: further.sign }),
  };
}
