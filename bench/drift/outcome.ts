import { isDeepStrictEqual } from "node:util";
import type { ParsedPage } from "../../lib/engine/dom/page.ts";
import { repair, verifyAndExtract } from "../../lib/engine/drift/index.ts";
import type { Extraction, Wrapper } from "../../lib/engine/schema/types.ts";
import type { ChangedPage } from "./edits.ts";

/** What a site that repairs itself does with a page. */
export interface Outcome {
  /** It publishes nothing wrong. A column that it says it has emptied or lost is not wrong. */
  safe: boolean;
  /** It publishes the right records with nobody looking. */
  unattended: boolean;
  /** It does so with its old wrapper. */
  quiet: boolean;
  note: string;
}

/** After a repair, a column is right where its F1 reaches this, as in the accuracy scorer. */
const GOOD_COLUMN = 0.85;
/** After a repair, columns that fewer records fill are not judged. */
const JUDGED_FILL = 0.5;

/** `expected` is what the wrapper read before the change. */
export function outcomeOf(
  wrapper: Wrapper,
  page: ParsedPage,
  expected: Extraction,
  { exempt = "", isEmpty }: Partial<ChangedPage>,
): Outcome {
  const { verdict, extraction } = verifyAndExtract(wrapper, page);
  const { status, reasons, columns } = verdict;
  const held = (why: readonly string[]): Outcome => ({
    safe: true,
    unattended: false,
    quiet: false,
    note: `${status}, held. ${why[0]}`,
  });
  if (status === "blocked") return held(reasons);
  if (status === "empty")
    return { safe: Boolean(isEmpty), unattended: Boolean(isEmpty), quiet: false, note: `empty. ${reasons[0]}` };

  const judged = wrapper.columns.filter(({ fields }) => !fields.includes(exempt)).map(({ name }) => name);
  const published = (wrong: string[], quiet: boolean, how: string): Outcome => {
    const safe = wrong.length === 0 && !isEmpty;
    return {
      safe,
      unattended: safe,
      quiet: quiet && safe,
      note: `${how}; wrong: ${wrong.join(", ")}. ${reasons[0] ?? ""}`,
    };
  };
  if (status !== "drifted") {
    const emptied = columns.filter(({ health }) => health === "emptied").map(({ name }) => name);
    const differs = (name: string): boolean => !isDeepStrictEqual(cellsOf(extraction, name), cellsOf(expected, name));
    return published(
      judged.filter((name) => !emptied.includes(name) && differs(name)),
      emptied.length === 0,
      status,
    );
  }
  const { wrapper: repaired, confident, lost, reasons: doubts } = repair(wrapper, page);
  if (!repaired || !confident) return held([`${reasons[0]} ${doubts[0]}`]);
  const after = verifyAndExtract(repaired, page);
  if (!/unchanged|cosmetic/.test(after.verdict.status)) return held(after.verdict.reasons);
  const isShort = after.extraction.records.length !== expected.records.length;
  const wrong = judged.filter((name) => !lost.includes(name) && !isNearly(after.extraction, expected, name));
  return published(
    isShort ? [`${after.extraction.records.length} records of ${expected.records.length}`] : wrong,
    false,
    "repaired",
  );
}

function cellsOf({ records }: Extraction, column: string): unknown[] {
  return records.map((record) => record[column] ?? null);
}

/** A new wrapper may space and punctuate a value otherwise. */
function isNearly(found: Extraction, expected: Extraction, column: string): boolean {
  const [got = [], wanted = []] = [found, expected].map((table) =>
    cellsOf(table, column).map((cell) => String(cell ?? "").replace(/[^\p{L}\p{N}]/gu, "")),
  );
  const [gotCount, wantedCount] = [got.filter(Boolean).length, wanted.filter(Boolean).length];
  const right = wanted.filter((cell, n) => cell && got[n] === cell).length;
  return wantedCount < JUDGED_FILL * wanted.length || (2 * right) / (wantedCount + gotCount) >= GOOD_COLUMN;
}
