import { imageOf, linkOf } from "../dom/content.ts";
import { type PageInput, type ParsedPage, parsePage, resolveLink } from "../dom/page.ts";
import { findGridBlocks, type Pass } from "./blocks.ts";
import { type PlacedPair, readPairs } from "./pairs.ts";

/** A record's values, each under the landmark that tells its field. */
type Landmarked = Map<string, string>;

/**
 * The paper's extractor, with no help from the tree: a table for each block of the grid, the largest first. A row
 * holds the record's heading, if the block is nested, then its texts, each after the links and pictures among the tags
 * before it. A hole is null.
 */
export function extractByGrid(input: PageInput): (string | null)[][][] {
  const page = parsePage(input);
  const pairs = readPairs(page.document);
  return findGridBlocks(pairs).map((passes) => {
    const records = passes.map((pass) => readPass(pass, pairs, page));
    // The tags before a list's first record may hold links of the page around it.
    const fields = inOrder(records).filter(
      (field) => records.slice(1).some((record) => record.has(field)) || field.endsWith("text"),
    );
    return records.map((record) => fields.map((field) => record.get(field) ?? null));
  });
}

function readPass({ first, last, heading }: Pass, pairs: PlacedPair[], page: ParsedPage): Landmarked {
  const record: Landmarked = new Map();
  if (heading !== undefined) record.set("heading text", pairs[heading]?.text ?? "");
  const uses = new Map<string, number>();
  pairs.slice(first, last + 1).forEach(({ tags, text, opened }, n) => {
    const row = n === 0 ? "first" : tags.opening;
    const field = `${row} ${uses.set(row, (uses.get(row) ?? 0) + 1).get(row)}`;
    const elements = page.document.elements.slice(pairs[first + n - 1]?.opened ?? 0, opened);
    const addresses = elements.flatMap((element) => linkOf(element) ?? imageOf(element) ?? []);
    for (const [at, address] of addresses.entries())
      record.set(`${field} ${addresses.length - at}`, resolveLink(page, address));
    record.set(`${field} text`, text);
  });
  return record;
}

/** A field that earlier records lacked goes after the one that it follows. */
function inOrder(records: Landmarked[]): string[] {
  const fields: string[] = [];
  for (const record of records) {
    let at = -1;
    for (const field of record.keys()) {
      if (fields.includes(field)) at = fields.indexOf(field);
      else fields.splice(++at, 0, field);
    }
  }
  return fields;
}
