import type { DecimalMark, Money } from "./types.ts";

/** A text that holds one number, before its separators are interpreted. */
export interface Quantity {
  /** Digits, with any `.` and `,` as written. */
  digits: string;
  /** -1 for a negative number, 1000 for "1.2k". */
  factor: number;
  currency: string | undefined;
  /** The words before and after it, without the currency. */
  prefix: string;
  unit: string;
}

const LONGEST_QUANTITY = 48;
const EXACT_DIGITS = 15;
const NUMBER = /^(\D*?)((?:\d{1,3}(?:[\s'’]\d{3})+(?!\d)|\d+)(?:[.,]\d+)*|(?<![\p{L}.])\.\d+)(?:[.,][-–]{1,2})?(\D*)$/u;
const GROUPED = /^[1-9]\d{0,2}(?:[.,]\d{2,3})*[.,]\d{3}$/;
const MAGNITUDE = /^(?:([kKMB]|bn)|\s?(bn|million|billion|Mio\.?|Mrd\.?|万|億|亿))(?![\p{L}²³])/u;
// biome-ignore format: a table
const MAGNITUDES: Record<string, number> = {
  k: 1e3, K: 1e3, 万: 1e4, M: 1e6, million: 1e6, Mio: 1e6, 億: 1e8, 亿: 1e8, B: 1e9, bn: 1e9, billion: 1e9, Mrd: 1e9,
};

const ISO_CODES =
  "USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|RON|BGN|RUB|UAH|TRY|INR|BRL|MXN|ARS|CLP|COP|ZAR|KRW|SGD|HKD|TWD|THB|IDR|MYR|VND|AED|SAR|ILS|EGP|NGN|PKR";
const CURRENCY = new RegExp(
  `(?:US|CA?|AU?|NZ|HK|NT|R|S)?\\p{Sc}|[円元원]|(?<!\\p{L})(?:${ISO_CODES}|[Ee]uros?|zł|Kč|Ft|lei|kr\\.?|Fr\\.|Rs\\.?|Rp\\.?|RM|TL|руб\\.?|грн\\.?)(?!\\p{L})`,
  "u",
);
// biome-ignore format: a table
const CURRENCY_CODES: Record<string, string> = {
  "€": "EUR", euro: "EUR", euros: "EUR", "£": "GBP", us$: "USD", c$: "CAD", ca$: "CAD", a$: "AUD", au$: "AUD",
  nz$: "NZD", hk$: "HKD", nt$: "TWD", r$: "BRL", s$: "SGD", "₹": "INR", "₽": "RUB", руб: "RUB", "₴": "UAH", грн: "UAH",
  "₩": "KRW", 원: "KRW", 円: "JPY", "₺": "TRY", tl: "TRY", "₪": "ILS", "₫": "VND", "฿": "THB", "₱": "PHP", "₦": "NGN",
  zł: "PLN", kč: "CZK", ft: "HUF", lei: "RON", rp: "IDR", rm: "MYR",
};

/** Finds the one number of a short text such as "from 1.234,50 €" or "12 points". Codes such as "007" are none. */
export function readQuantity(text: string): Quantity | undefined {
  const match = text.length <= LONGEST_QUANTITY ? NUMBER.exec(text.trim()) : null;
  if (!match) return undefined;
  const [, before = "", written = "", after = ""] = match;
  const digits = written.replace(/[\s'’]/g, "");
  if (!isWellFormed(digits)) return undefined;

  const magnitude = MAGNITUDE.exec(after);
  const scale = MAGNITUDES[(magnitude?.[1] ?? magnitude?.[2] ?? "").replace(".", "")] ?? 1;
  const rest = after.slice(magnitude?.[0].length);
  const currency = (CURRENCY.exec(before) ?? CURRENCY.exec(rest))?.[0];
  const prefix = currency ? before.replace(currency, "") : before;
  const unit = currency ? rest.replace(currency, "") : rest;
  // Accountants bracket a negative amount; a bracketed plain number is usually a count.
  const negative = /(?:^|\s)[-−–]$/.test(prefix) || (currency !== undefined && prefix === "(" && unit.trim() === ")");
  return {
    digits,
    factor: negative ? -scale : scale,
    currency,
    prefix: prefix.replace(/[-−–+(#~≈\s]+$/, ""),
    unit: unit.replace(/^[).+\s]+/, "").trim(),
  };
}

function isWellFormed(digits: string): boolean {
  if (/^0\d/.test(digits) || digits.replace(/\D/g, "").length > EXACT_DIGITS) return false;
  const whole = digits.replace(/[.,]\d+$/, "");
  if (!/[.,]/.test(whole)) return true;
  const lastMark = digits.charAt(whole.length);
  return whole.includes(lastMark) ? GROUPED.test(digits) : GROUPED.test(whole);
}

/** The decimal mark that a number's own spelling proves. "1.234" proves none. */
function provenMark(digits: string): DecimalMark | undefined {
  const position = Math.max(digits.lastIndexOf("."), digits.lastIndexOf(","));
  if (position < 0) return undefined;
  const [last, other] = digits[position] === "." ? ([".", ","] as const) : ([",", "."] as const);
  if (digits.indexOf(last) < position) return other;
  return digits.includes(other) || !GROUPED.test(digits) ? last : undefined;
}

/** Decides by the column's unambiguous values, then by the page's language. */
export function chooseDecimalMark(quantities: readonly Quantity[], language: string | undefined): DecimalMark {
  let lead = 0;
  for (const { digits } of quantities) {
    const mark = provenMark(digits);
    if (mark) lead += mark === "." ? 1 : -1;
  }
  if (lead !== 0) return lead > 0 ? "." : ",";
  const dotted = quantities.filter(({ digits }) => digits.includes("."));
  const dottedPrices = dotted.filter(({ currency }) => currency);
  // No price is quoted as "249.000" to mean 249, whatever language the page claims.
  if (dottedPrices.some(({ digits }) => digits.endsWith(".000"))) return ",";
  return markOfLanguage(language) ?? (dottedPrices.length > 0 ? "," : ".");
}

function markOfLanguage(language: string | undefined): DecimalMark | undefined {
  try {
    if (!language || Intl.NumberFormat.supportedLocalesOf(language).length === 0) return undefined;
    return new Intl.NumberFormat(language).format(0.5).includes(",") ? "," : ".";
  } catch {
    return undefined; // Pages declare malformed tags.
  }
}

export function toNumber({ digits, factor }: Quantity, columnMark: DecimalMark): number {
  const mark = provenMark(digits) ?? columnMark;
  const plain = digits.replaceAll(mark === "." ? "," : ".", "").replace(",", ".");
  return Number((Number(plain) * factor).toPrecision(EXACT_DIGITS));
}

export function toMoney(quantity: Quantity, columnMark: DecimalMark): Money {
  const sign = quantity.currency;
  const currency = sign === undefined ? null : (CURRENCY_CODES[sign.toLowerCase().replace(".", "")] ?? sign);
  return { amount: toNumber(quantity, columnMark), currency };
}
