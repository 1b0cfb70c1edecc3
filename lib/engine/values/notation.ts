// Settles "1.234" and "03/04/2026". Each chain of evidence runs from the surest down, and may end in no answer.
import { type DateOrder, type DateValue, languageOrder } from "../dates/index.ts";
import { remembering } from "../text/remember.ts";
import { currencyOf } from "./currencies.ts";
import { provenMark, type Quantity } from "./numbers.ts";
import type { DecimalMark, ValueContext } from "./types.ts";

/** The order that a column's own dates prove, as 25/03/2026 does. */
export function provenOrder(dates: readonly DateValue[]): DateOrder | undefined {
  return majority(dates.map(({ order }) => order));
}

export function chooseDateOrder(dates: readonly DateValue[], context: ValueContext): DateOrder | undefined {
  const { dateOrder, nearby, language } = context;
  const isDotted = dates.every(({ readings, raw }) => !readings || /\d ?\. ?\d\d? ?\. ?\d/.test(raw));
  return provenOrder(dates) ?? dateOrder ?? (isDotted ? "day-first" : (nearby?.dateOrder ?? orderOfLanguage(language)));
}

/** English is written in both orders. */
export function orderOfLanguage(language = "en"): DateOrder | undefined {
  return /^(?:en)?$/i.test(language) ? undefined : languageOrder(language);
}

/** The decimal mark that a column's own numbers prove, as "9,99" does, and among prices "31.500". */
export function provenDecimalMark(quantities: readonly Quantity[], arePrices: boolean): DecimalMark | undefined {
  const spelled = majority(quantities.map(({ digits }) => provenMark(digits)));
  const open = openMark(quantities);
  if (spelled || !open || !arePrices) return spelled;
  const decimals = quantities.map(({ currency }) => currencyOf(currency)?.decimals);
  if (decimals.includes(3)) return undefined;
  // Only fuel and shares are priced to three decimals, and then they cost little and the last digits are not 00.
  const isDear = ({ digits, factor }: Quantity): boolean => Math.abs(factor) === 1 && /^\d\d|00$/.test(digits);
  return decimals.includes(0) || quantities.some(isDear) ? other(open) : undefined;
}

export function chooseDecimalMark(
  quantities: readonly Quantity[],
  arePrices: boolean,
  { decimalMark, nearby, language }: ValueContext,
): DecimalMark | undefined {
  const open = openMark(quantities);
  const known =
    provenDecimalMark(quantities, false) ??
    decimalMark ??
    provenDecimalMark(quantities, arePrices) ??
    nearby?.decimalMark;
  if (known || !open) return known;
  const byLanguage = markOfLanguage(language ?? "") ?? undefined;
  if (byLanguage === other(open)) return byLanguage;
  // Beside 623, a 14.232 is likelier to have thousands than decimals.
  const hasWholes = quantities.some(({ digits }) => /^\d{2,3}$/.test(digits));
  const sign = quantities.find(({ currency }) => currency)?.currency;
  const byValues = hasWholes ? other(open) : sign && (currencyOf(sign)?.mark ?? ".");
  if (byLanguage) return (byValues || byLanguage) === byLanguage ? byLanguage : undefined;
  // With no language, 1,234 is English: a decimal comma is hardly ever followed by just three digits.
  return open === "," ? "." : byValues === "," ? "," : undefined;
}

/** The separator of the first number that could be read two ways. */
function openMark(quantities: readonly Quantity[]): DecimalMark | undefined {
  const open = quantities.find(({ digits }) => /[.,]/.test(digits) && !provenMark(digits));
  return open && (open.digits.includes(".") ? "." : ",");
}

function other(mark: DecimalMark): DecimalMark {
  return mark === "." ? "," : ".";
}

/** Of two answers. A tie gives neither. */
function majority<T>(votes: readonly (T | undefined)[]): T | undefined {
  const cast = votes.filter((vote) => vote !== undefined);
  const rivals = cast.filter((vote) => vote !== cast[0]);
  if (2 * rivals.length === cast.length) return undefined;
  return 2 * rivals.length < cast.length ? cast[0] : rivals[0];
}

export const markOfLanguage = remembering((language): DecimalMark | null => {
  try {
    if (!language || Intl.NumberFormat.supportedLocalesOf(language).length === 0) return null;
    return new Intl.NumberFormat(language).format(0.5).includes(",") ? "," : ".";
  } catch {
    return null; // Pages declare malformed tags.
  }
});
