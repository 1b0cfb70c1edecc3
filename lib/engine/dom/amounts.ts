/** Prices as they look in markup. What they are worth is for values/ to say. */

const SIGN = String.raw`(?:[A-Z]{0,3}\p{Sc}|(?<!\p{L})(?:EUR|USD|GBP|CHF|[ACN]A?[UZ]?D|[SND][EOK]K|PLN|CZK|HUF|RON|INR|AED|zł|kr|Kč|Ft|lei|Rs|Rp|RM|TL|руб|грн|лв)(?!\p{L})\.?|[元円원])`;
const FIGURE = String.raw`\d[\d.,'’\s]{0,14}(?<!\s)[-–]?`;
const CURRENCY = new RegExp(`^${SIGN}$`, "u");
const AMOUNT = new RegExp(`${SIGN} ?${FIGURE}|${FIGURE} ?${SIGN}`, "u");
const BARE_AMOUNT = new RegExp(`^(?:${AMOUNT.source})(?: ?${SIGN}| ?\\*)?$`, "u");

/** What marks an amount as taken off a price. */
export const SAVING = /\b(?:sav(?:e|ings?)|spar(?:en?|st)|off)\b|^[-−–]/i;
/** No price is written longer, even with a label. */
export const LONGEST_PRICE = 48;

export function isCurrency(text: string): boolean {
  return CURRENCY.test(text);
}

export function hasAmount(text: string): boolean {
  return text.length <= LONGEST_PRICE && /\d/.test(text) && AMOUNT.test(text);
}

/** Whether a text is one amount with its currency, and nothing else. */
export function isBareAmount(text: string): boolean {
  return text.length <= LONGEST_PRICE && BARE_AMOUNT.test(text);
}

/** Whether one price is a cut of another. Both are written alike, so their digits compare, with cents or without. */
export function isReduced(price: string, former: string): boolean {
  const centsOf = (text: string): number => {
    const figure = /\d(?:[\d.,'’\s]*\d)?/.exec(text)?.[0] ?? "";
    return Number(figure.replace(/\D/g, "")) * (/[.,]\d\d$/.test(figure) ? 1 : 100);
  };
  return centsOf(price) < centsOf(former) && centsOf(price) >= centsOf(former) / 10;
}
