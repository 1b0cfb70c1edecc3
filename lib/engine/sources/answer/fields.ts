import type { ParsedPage } from "../../dom/page.ts";
import { rounded, share } from "../../model/statistics.ts";
import { claimName, toName } from "../../text/to-name.ts";
import { type ColumnType, inferType, valueContext } from "../../values/index.ts";
import type { ValueSource } from "../../values/types.ts";
import { ANY_KEY } from "../embedded/locator.ts";
import { depthOf, isEnvelope, sourceOf, spellKeys } from "../fields.ts";
import type { Leaf } from "./leaves.ts";

export interface AnswerField {
  /** Its path inside a record. */
  key: string;
  name: string;
  source: ValueSource;
  type: ColumnType;
  list?: true;
  fill: number;
}

const MAX_FIELDS = 150;
const CODE_NAME = /(?:^|_)(?:ids?|key|sku|gtin|ean|upc|isbn|zip|postcode|phone)$/;
/** As a number it would lose a leading zero, or its last digits. */
const CODE_VALUE = /^(?:0\d+|-?\d{16,})$/;

/** The records' keys in their order, with those that are null so far. Of too many, the fullest stay. */
export function chooseFields(records: readonly Map<string, Leaf>[], page: ParsedPage): AnswerField[] {
  const filled = new Map<string, number>();
  for (const leaves of records) {
    for (const [key, { texts }] of leaves) filled.set(key, (filled.get(key) ?? 0) + Number(texts.length > 0));
  }
  const parents = new Set(
    [...filled.keys()].flatMap((key) => key.split(".").map((_, n, steps) => steps.slice(0, n).join("."))),
  );
  // A feed's standard columns are null where it has no use for them.
  const used = [...filled].filter(([key, count]) => count > 0 || (page.data?.format === "json" && !parents.has(key)));
  const fullest = new Set(used.toSorted(([, a], [, b]) => b - a).slice(0, MAX_FIELDS));
  const keys = used.filter((entry) => fullest.has(entry)).map(([key]) => key);
  const names = namesOf(keys);
  return keys.map((key) => {
    const cells = records.map((leaves) => leaves.get(key)?.texts ?? []);
    const values = cells.flatMap((texts) => texts.slice(0, 1));
    const name = names.get(key) as string;
    const source = sourceOf(key, values);
    const isCode = source === "text" && (CODE_NAME.test(name) || values.some((value) => CODE_VALUE.test(value)));
    return {
      key,
      name,
      source,
      type: isCode ? "text" : inferType(values, source, valueContext(page)),
      ...(cells.some(({ length }) => length > 1) && { list: true }),
      fill: rounded(share(cells, ({ length }) => length)),
    };
  });
}

/** The column name of a path: `node.priceRange.min` is `price_range_min`. */
export function nameOfKey(key: string): string {
  const steps = key.split(".");
  const telling = steps.filter((step) => !isEnvelope(step));
  const words = spellKeys((telling.length > 0 ? telling : steps).slice(-3));
  return toName(words) ?? (key === ANY_KEY ? "key" : "value");
}

/** Where two keys would have one name, the shallower keeps it. */
function namesOf(keys: readonly string[]): Map<string, string> {
  const taken = new Set<string>();
  const byDepth = keys.toSorted((a, b) => depthOf(a) - depthOf(b));
  return new Map(byDepth.map((key) => [key, claimName(nameOfKey(key), taken)]));
}
