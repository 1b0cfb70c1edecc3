import { closest } from "../../dom/query.ts";
import { isStruck } from "../../dom/struck.ts";
import { collect } from "../../model/statistics.ts";
import { spread } from "../../values/cells.ts";
import { readQuantity, toNumber } from "../../values/numbers.ts";
import type { Cell, Field, Reading, RecordReading } from "../types.ts";
import type { Leftovers } from "./unread.ts";

/** The ways in which a value can be wrong though it stands in the right place. */
export type Flaw = "unrendered" | "garbled" | "zero" | "struck" | "doubled" | "undercut";

/** By flaw, the share of a field's values that have it, and one of them. */
export type Flaws = Partial<Record<Flaw, { share: number; sample: string }>>;

const JUDGED_RECORDS = 200;

/** Little but a template's placeholder, or what a script prints for a missing value. */
const UNRENDERED =
  /^.{0,8}(?:\{\{[^{}]*\}\}|\$\{[^{}]*\}|<%[^%]*%>|\[object Object\]).{0,12}$|^\W{0,3}(?:undefined|NaN|Invalid Date)(?:\W{0,3}| [a-z]+)$/;
const UNRENDERED_ADDRESS = /\{\{|%7B%7B|\$(?:\{|%7B)|\/undefined(?:$|[/?])/;
/** U+FFFD, unless a site has cut a text short within a character; or UTF-8 read as windows-1252. */
export const GARBLED = /\ufffd(?![\ufffd ]*(?:\.\.\.|…))|Ã[\u00a1-\u00bf]|â€|â‚¬|Â[£°²]/;
/** What any match of these has. One search of all the values for it is quicker than several of each. */
const SIGN = /[{\ufffdÃâÂ]|<%|%7B|\[object|undefined|NaN|Invalid/;

export function findFlaws({ records }: Reading, field: Field, leftovers: readonly Leftovers[]): Flaws {
  const flaws: Flaws = {};
  const note = <T>(flaw: Flaw, items: readonly T[], find: (item: T) => string | false | undefined): void => {
    const found = collect(items, (item) => find(item) || undefined);
    if (found[0]) flaws[flaw] = { share: found.length / items.length, sample: found[0] };
  };
  const filled = records.filter(({ cells }) => cells[field.id]);
  const textIn = ({ cells }: RecordReading): string => String(cells[field.id]?.value ?? "");
  const texts = filled.map(textIn);
  const suspects = SIGN.test(texts.join("\n")) ? texts : [];
  note(
    "unrendered",
    suspects,
    (text) => (field.source === "text" ? UNRENDERED : UNRENDERED_ADDRESS).test(text) && text,
  );
  note("garbled", suspects, (text) => GARBLED.test(text) && text);
  if (field.type !== "money") return flaws;

  note("zero", texts, (text) => /^[^1-9]*0[^1-9]*$/.test(text) && text);
  note(
    "struck",
    spread(filled, JUDGED_RECORDS),
    (record) => isStruckIn(record, record.cells[field.id]) && textIn(record),
  );
  // A range has a dash or a word between its ends.
  note("doubled", texts, (text) => /^(?:\p{Sc} ?[\d.,]+ ?){2}$|^(?:[\d.,]+ ?\p{Sc} ?){2}$/u.test(text) && text);
  note("undercut", leftovers, ({ record, pairs }) => pairs.find(({ text }) => undercuts(text, textIn(record)))?.text);
  return flaws;
}

function isStruckIn({ elements }: RecordReading, cell: Cell | undefined): boolean {
  if (!cell?.element || cell.nodes) return false;
  const top = elements[0]?.depth ?? 0;
  return Boolean(closest(cell.element, (element) => element.depth > top && isStruck(element)));
}

/** Whether a text is a sale price beside a price. A saving, a fee or a unit price has words or a plus sign, or is far less. */
function undercuts(text: string, price: string): boolean {
  const other = /^[+＋]/.test(text) ? undefined : readQuantity(text);
  if (!other?.currency || other.unit || !/^(?:|now|sale|nur|jetzt)\W*$/i.test(other.prefix)) return false;
  const own = readQuantity(price);
  const ratio = (toNumber(other, undefined) ?? 0) / ((own && toNumber(own, undefined)) || Number.NaN);
  return ratio < 1 && ratio > 0.25;
}
