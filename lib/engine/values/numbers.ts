import { withPlainDigits } from "../dates/index.ts";
import { findCurrency, isSignOf } from "./currencies.ts";
import { findMagnitude } from "./magnitudes.ts";
import type { DecimalMark, Money } from "./types.ts";

/** A text that holds one number, before its separators are interpreted. */
export interface Quantity {
  /** Digits, with any `.` and `,` as written. */
  digits: string;
  /** -1 for a negative number, 1000 for "1.2k". */
  factor: number;
  /** The sign as written, and the ISO code where the sign surely names one currency. */
  currency: string | undefined;
  code: string | undefined;
  /** The words before and after it, without the currency. */
  prefix: string;
  unit: string;
}

const LONGEST_QUANTITY = 48;
const EXACT_DIGITS = 15;
const PLAIN_WORDS = /^[ -/:-~]*$/;
const NUMBER = /^(\D*?)((?:\d{1,3}(?:[\s'’]\d{3})+(?!\d)|\d+)(?:[.,]\d+)*|(?<![\p{L}.])\.\d+)(?:[.,][-–]{1,2})?(\D*)$/u;
const CURRENCY_SIGN = /\p{Sc}/u;
const GROUPED = /^[1-9]\d{0,2}(?:[.,]\d{2,3})*[.,]\d{3}$/;
/** Shops set the cents apart: "35€ 99", "35 99 €", "$35 99". */
const SPLIT_CENTS =
  /^(\D*?\d[\d.,\s]*?)(?: ?(\p{Sc}) ?| (?=\d\d ?\p{Sc})|(?<=\p{Sc} ?[\d.,]+) )(\d\d)(?![\d%]| ?[\p{L}%])(?=\D*$)/u;
/** The 2 of "80 m2" is no second number. */
const FLAT_POWER = /(?<=\d ?(?:[ck]?m|ft))[23](?![\d.,]?\d)/;
/** What stands after a price and has a number of its own: "(was $20)", "incl. 19% VAT", "/ 100 g". */
const REMARK = /(?<=\d.*)(?: ?\([^()]*\)| [-−+]?\d[\d.,]* ?%| ?(?:\/|\b(?:per|pro|je)\b) ?\d[\d.,]* ?\p{L}+$)/gu;
/** A dash with spaces on both sides only separates. */
const LEADING_MINUS = /(?:^|\s)[-−–]$|^[-−–] $/;
/** Ledgers write "15.00-". In "15,-" and "15-" the dash stands for no cents, or starts a range. */
const TRAILING_MINUS = /^ ?[-−–] ?$/;
const EXPONENT = /^[⁰¹²³⁴-⁹⁺⁻]/;
/** Which of credit and debit is negative depends on whose books they are. After rupees, CR is a crore. */
const LEDGER_SIDE = /^ ?[CD][Rr]\.?$/;
const RUPEES = /[₹₨]|\b(?:Rs|INR|PKR|NPR)\b/i;

/**
 * Finds the one number of a short text such as "from 1.234,50 €" or "12 points". Codes such as "007" are none.
 * Where the text is known to be a price, or `language` is a currency's own, letters such as "R" count as its sign.
 */
export function readQuantity(text: string, language = "", isPrice = false): Quantity | undefined {
  if (text.length > LONGEST_QUANTITY || PLAIN_WORDS.test(text)) return undefined;
  const trimmed = (/[^ -~]/.test(text) ? inPlainDigits(text) : text)
    .replace(FLAT_POWER, (power) => (power === "2" ? "²" : "³"))
    .trim();
  const isMoney = isPrice || CURRENCY_SIGN.test(trimmed);
  const match = NUMBER.exec(trimmed) ?? (isMoney ? NUMBER.exec(withCents(trimmed.replace(REMARK, ""))) : null);
  if (!match) return undefined;
  const [, before = "", written = "", after = ""] = match;
  const digits = written.replace(/[\s'’]/g, "");
  if (!isWellFormed(digits) || EXPONENT.test(after)) return undefined;
  if (LEDGER_SIDE.test(after) && !RUPEES.test(before)) return undefined;

  const magnitude = findMagnitude(after, language, isMoney);
  if (!magnitude) return undefined;
  const { scale, rest } = magnitude;
  const { currency, code, prefix, unit } = findCurrency(before, rest, language, isPrice);
  const negative =
    LEADING_MINUS.test(prefix) ||
    (currency !== undefined && LEADING_MINUS.test(before.split(currency, 1)[0] ?? "")) ||
    (/[.,]\d+$/.test(digits) && TRAILING_MINUS.test(unit)) ||
    // Accountants bracket a negative amount; a bracketed plain number is usually a count.
    ((currency !== undefined || isPrice) && prefix.trim() === "(" && unit.trim() === ")");
  return {
    digits,
    factor: negative ? -scale : scale,
    currency,
    code,
    prefix: prefix.replace(/[-−–+(#~≈\s]+$/, ""),
    unit: unit.replace(/^[-−–).+\s]+$|^[).+\s]+/, "").trim(),
  };
}

/** Without direction marks, and with other scripts' digits and separators in ASCII. */
function inPlainDigits(text: string): string {
  return withPlainDigits(text)
    .replace(/[\u200e\u200f\u061c]/g, "")
    .replace(/(?<=\d)[٫．](?=\d)/g, ".")
    .replace(/(?<=\d)[٬，](?=\d)/g, ",");
}

function withCents(text: string): string {
  return text.replace(SPLIT_CENTS, (_, whole: string, sign = "", cents: string) => {
    const mark = whole.includes(",") ? "." : ",";
    return `${whole.replace(/[.,]$/, "")}${mark}${cents}${sign}`;
  });
}

function isWellFormed(digits: string): boolean {
  // Programs print fractions to 17 digits, whose last are noise.
  if (/^0\d/.test(digits) || digits.replace(/\.\d{7,}$|\D/g, "").length > EXACT_DIGITS) return false;
  const whole = digits.replace(/[.,]\d+$/, "");
  if (!/[.,]/.test(whole)) return true;
  const lastMark = digits.charAt(whole.length);
  return whole.includes(lastMark) ? GROUPED.test(digits) : GROUPED.test(whole);
}

/** The decimal mark that a number's own spelling proves. "1.234" proves none. */
export function provenMark(digits: string): DecimalMark | undefined {
  const position = Math.max(digits.lastIndexOf("."), digits.lastIndexOf(","));
  if (position < 0) return undefined;
  const [last, other] = digits[position] === "." ? ([".", ","] as const) : ([",", "."] as const);
  if (digits.indexOf(last) < position) return other;
  return digits.includes(other) || !GROUPED.test(digits) ? last : undefined;
}

/** Undefined where it could have thousands or decimals, and the column does not say which. */
export function toNumber({ digits, factor }: Quantity, columnMark: DecimalMark | undefined): number | undefined {
  const mark = provenMark(digits) ?? columnMark;
  if (!mark && /[.,]/.test(digits)) return undefined;
  const plain = digits.replaceAll(mark === "." ? "," : ".", "").replace(",", ".");
  return Number((Number(plain) * factor).toPrecision(EXACT_DIGITS));
}

/** @param stated The site's currency, which never overrules another that the text names. */
export function toMoney(quantity: Quantity, columnMark: DecimalMark | undefined, stated?: string): Money | undefined {
  const amount = toNumber(quantity, columnMark);
  if (amount === undefined) return undefined;
  const { code, currency: sign } = quantity;
  const isStated = stated !== undefined && (sign === undefined || isSignOf(stated, sign));
  return { amount, currency: isStated ? stated : (code ?? sign ?? null) };
}
