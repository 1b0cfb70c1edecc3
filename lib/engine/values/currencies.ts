import CURRENCIES from "./currencies.json" with { type: "json" };
import type { DecimalMark } from "./types.ts";

export interface Currency {
  code: string;
  /** How many decimals its prices have. */
  decimals: number;
  /** The decimal mark of most of its users. */
  mark: DecimalMark;
  /** Where its signs are at home. */
  locales: string[];
}

/** What shops write and CLDR does not have, and signs that nearly always mean one of the currencies that share them. */
// biome-ignore format: a table
const INFORMAL: Readonly<Record<string, string>> = {
  "£": "GBP", "US $": "USD", "AU $": "AUD", AU$: "AUD", C$: "CAD", S$: "SGD", "₩": "KRW", "₱": "PHP", "₽": "RUB", euro: "EUR", euros: "EUR", eur: "EUR", евро: "EUR",
  usd: "USD", руб: "RUB", рублей: "RUB", рубля: "RUB", грн: "UAH", тг: "KZT", дин: "RSD", zł: "PLN", zl: "PLN",
  Ft: "HUF", lei: "RON", TL: "TRY", Rp: "IDR", RM: "MYR", SFr: "CHF", đ: "VND", vnđ: "VND", บาท: "THB", 円: "JPY", 원: "KRW",
};
/** Signs of several currencies, that are hardly ever anything else, with those whose unit they name. A toman is ten rials. */
// biome-ignore format: a table
const SHARED = new Map<string, RegExp | undefined>([
  ["kr", /DKK|ISK|NOK|SEK/], ["Fr", /CHF|XAF|XOF|XPF/], ["Rs", /INR|LKR|MUR|NPR|PKR/], ["元", /CNY|HKD|TWD/], ["р", /BYN|RUB/],
  ["dollars", /AUD|CAD|HKD|NZD|SGD|USD/], ["pesos", /ARS|CLP|COP|DOP|MXN|PHP|UYU/],
  ["تومان", undefined], ["ریال", /IRR/], ["ريال", /IRR|OMR|QAR|SAR|YER/],
]);
/** Codes that are also words, brands or units. */
const HOMOGRAPH = /^(?:ALL|AMD|BAM|BOB|BSD|CUP|CVE|GEL|KGS|MAD|MOP|PEN|PHP|SDG|SOS|TOP)$/;
const LONGEST_SIGN = 7;
const LETTER = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Arabic}]/u;

let signs: Map<string, Currency[]> | undefined;

/** The currencies that have a sign. Undefined where it is none. */
function lookUp(sign: string): Currency[] | undefined {
  signs ??= buildSigns();
  const bare = sign.replace(/\.$/, "");
  return signs.get(bare) ?? (bare.length > 2 || /\P{ASCII}/u.test(bare) ? signs.get(bare.toLowerCase()) : undefined);
}

function buildSigns(): Map<string, Currency[]> {
  const built = new Map<string, Currency[]>([...SHARED.keys()].map((sign) => [sign, []]));
  for (const [code, line] of Object.entries(CURRENCIES)) {
    const [decimals, mark, own = "", locales = ""] = line.split("|");
    const currency = { code, decimals: Number(decimals), mark: mark as DecimalMark, locales: locales.split(" ") };
    for (const sign of [code, ...own.split(" ")])
      if (sign && !SHARED.has(sign)) built.set(sign, [...(built.get(sign) ?? []), currency]);
  }
  for (const [sign, code] of Object.entries(INFORMAL)) built.set(sign, built.get(code) ?? []);
  return built;
}

/** The one currency that a sign names. */
export function currencyOf(sign: string | undefined): Currency | undefined {
  const [currency, rival] = (sign && lookUp(sign)) || [];
  return rival ? undefined : currency;
}

export function isCurrencyCode(code: string): boolean {
  return Object.hasOwn(CURRENCIES, code);
}

/** Whether a currency is written so: "$" or "dollars" for CAD, but not "US$", and "£" for EGP, whose sign is "E£". */
export function isSignOf(code: string, sign: string): boolean {
  const bare = sign.replace(/\.$/, "");
  const own = (CURRENCIES as Record<string, string>)[code]?.split("|")[2]?.split(" ") ?? [];
  const isShared = SHARED.get(bare) ?? SHARED.get(bare.toLowerCase());
  return (
    Boolean(isShared?.test(code)) ||
    own.some((full) => full === bare || (/^\p{Sc}$/u.test(bare) && full.endsWith(bare)))
  );
}

/** Takes the currency's sign out of the texts before and after a number. Of "$5 USD", the sign that says more counts. */
export function findCurrency(
  before: string,
  after: string,
  language: string,
  isPrice: boolean,
): { currency: string | undefined; code?: string; prefix: string; unit: string } {
  const head = before.replace(/[-−–\s]+$/, "");
  const tail = after.replace(/^[-−–\s]+/, "");
  // Among prices a doubtful sign is still a sign, but it is not trusted to name the currency.
  const counts = (sign: string): boolean =>
    lookUp(sign) !== undefined && (isSure(sign, language) || (isPrice && (!/^[A-Z]\.?$/.test(sign) || sign === head)));
  const codeOf = (sign: string): string | undefined => (isSure(sign, language) ? currencyOf(sign)?.code : undefined);
  const leading = longestSign(head, "end", counts);
  const outer = leading && longestSign(head.slice(0, -leading.length).trimEnd(), "end", counts);
  const trailing = longestSign(tail, "start", counts);
  const found = [leading, outer, trailing].filter((sign) => sign !== undefined);
  const currency = found.find(codeOf) ?? found[0] ?? /\p{Sc}/u.exec(before + after)?.[0];
  if (currency === undefined) return { currency, prefix: before, unit: after };
  const without = (text: string, signs: (string | undefined)[]): string =>
    signs.reduce<string>((rest, sign) => (sign ? rest.replace(sign, "") : rest), text);
  const [prefix, unit] = [without(before, [leading ?? currency, outer]), without(after, [trailing ?? currency])];
  return { currency, code: codeOf(currency), prefix, unit };
}

function longestSign(text: string, side: "start" | "end", counts: (sign: string) => boolean): string | undefined {
  for (let length = Math.min(LONGEST_SIGN, text.length); length > 0; length--) {
    const cut = side === "start" ? length : text.length - length;
    const isInWord = LETTER.test(text.charAt(cut - 1)) && LETTER.test(text.charAt(cut));
    const sign = side === "start" ? text.slice(0, cut) : text.slice(cut);
    if (!isInWord && counts(sign)) return sign;
  }
  return undefined;
}

/** "R 5", "5 KM" and "TOP 10" are prices only in the countries of those currencies. */
function isSure(sign: string, language: string): boolean {
  const bare = sign.replace(/\.$/, "");
  if (/\p{Sc}/u.test(bare) || [bare, bare.toLowerCase()].some((form) => Object.hasOwn(INFORMAL, form))) return true;
  if (SHARED.has(bare)) return sign !== bare || !/^(?:р|Fr)$/.test(bare);
  if (/^[A-Z]{3}$/.test(bare) ? !HOMOGRAPH.test(bare) : bare.length > 1 && /[^a-z]/i.test(bare)) return true;
  const isHome = (locale: string): boolean =>
    locale === language || (!/^(?:en|es|fr|pt|ar)?$/.test(language) && locale.startsWith(`${language}-`));
  return lookUp(sign)?.some(({ locales }) => locales.some(isHome)) ?? false;
}
