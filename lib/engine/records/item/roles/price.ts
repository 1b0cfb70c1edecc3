import { hasAmount, isBareAmount, SAVING } from "../../../dom/amounts.ts";
import { closest } from "../../../dom/query.ts";
import { FORMER_LABEL, isFormerPrice, isStruck } from "../../../dom/struck.ts";
import { ramp } from "../../../match/values.ts";
import { meaningsIn } from "../../../match/words.ts";
import { tally } from "../../../model/statistics.ts";
import { type Notation, valueContext } from "../../../values/index.ts";
import { readQuantity, toNumber } from "../../../values/numbers.ts";
import { isWithin, nearness, type Option, statedAs, toFeatures, wordsAround } from "../context.ts";
import { joinPieces, lineEnd, neighbour } from "../pieces.ts";
import type { Fact, Sheet } from "../types.ts";
import { buyButtons } from "./buying.ts";

export interface Price extends Option {
  amount: number;
}

const DECLARED = /^(?:ld|item|meta)\..*(?:\b(?:price|lowPrice)|price:amount)$/;
const IN_STATE = /^state\.(?:.*\.)?(?:price|(?:sale|current|final)_?price|prices?\.(?:value|amount|current|now))$/i;
const PRICE_KEY = /price\w{0,12}\\?["']?\s?[:=]\s?\\?["']?(\d+(?:\.\d+)?)/gi;
const OTHER_SUM =
  /ship|deliver|versand|livraison|spedizion|env[ií]o|frete|достав|\bsav(?:e|ing)|\bspar|économ|risparm|ahorr|month|monat|mois|\bmes\b|instal|parcel|cuota|\d ?x\b|credit|financ|warrant|garant|\bover\b|coupon|voucher|\bunit\b|\bper\b|\bfee|total|\bcart\b|basket|\bused\b|\bexcl|\bex\.? vat/i;
const FORMER = new RegExp(`^\\W*${FORMER_LABEL.source}\\W*$`, "i");
const LONGEST_PRICE = 32;
/** Amounts within this many pieces of each other stand in one price box. */
const BOX = 6;

const MOST_AMOUNTS = 400;

const found = new WeakMap<Sheet, Price[]>();

export function priceOptions(sheet: Sheet): Price[] {
  const prices = found.get(sheet) ?? weighPrices(sheet);
  found.set(sheet, prices);
  return prices;
}

/** The higher amounts beside a price, which it may have been reduced from. */
export function formerPriceOptions(sheet: Sheet, price: Fact | undefined): Option[] {
  const prices = priceOptions(sheet);
  const current = prices.find(({ fact }) => fact === price);
  if (!current) return [];
  return prices
    .filter(({ amount, fact }) => amount > current.amount && amount <= 20 * current.amount && fact.from >= 0)
    .map(({ fact, features }) => ({
      fact,
      features: toFeatures({
        bias: 1,
        former: Math.max(features.struck ?? 0, features["called former"] ?? 0),
        "other sum": features["other sum"],
        wordy: features.wordy,
        hidden: features.hidden,
        far: ramp(Math.abs(fact.from - current.fact.from), 2, 4 * BOX),
      }),
    }));
}

/** Settles "3.499", where the page's data has the same amount. */
export function provenByData(sheet: Sheet, price: Fact | undefined): Notation {
  const { declared, scripted } = priceOptions(sheet).find(({ fact }) => fact === price)?.features ?? {};
  const [, mark] = /^\D*\d{1,3}([.,])\d{3}\D*$/.exec(price?.value ?? "") ?? [];
  return mark && (declared || scripted) ? { decimalMark: mark === "." ? "," : "." } : {};
}

function weighPrices(sheet: Sheet): Price[] {
  const { pieces, page, heading } = sheet;
  const { language } = valueContext(page);
  const [declared, inState] = [statedAs(sheet, DECLARED), statedAs(sheet, IN_STATE)];
  const amountOf = ({ value, kind }: Fact): number | undefined => {
    const quantity = readQuantity(value, language, true);
    // Where three digits follow the only mark, it parts thousands.
    return quantity && toNumber(quantity, kind === "stated" || quantity.digits.includes(",") ? "." : ",");
  };
  const priced = (facts: Fact[]): { fact: Fact; amount: number }[] =>
    facts.flatMap((fact) => {
      const amount = amountOf(fact);
      return amount === undefined ? [] : [{ fact, amount }];
    });
  const candidates = priced(sheet.shown.filter((fact) => couldBePrice(fact, language)).slice(0, MOST_AMOUNTS));
  const shown = candidates.filter((one) => !candidates.some((other) => isPlainer(other, one)));
  const stated = priced([...declared, ...inState]).filter(({ amount }) => amount > 0);
  const counts = tally(shown.map(({ amount }) => amount));
  const scripted = new Set(Array.from(page.source.matchAll(PRICE_KEY), ([, digits]) => Number(digits)));
  const buttons = buyButtons(sheet);
  const isFormer = ({ element, kind }: Fact): boolean =>
    closest(
      element ?? null,
      (step) =>
        (element?.depth ?? 0) - step.depth < 3 &&
        (step === element && kind !== "text" ? isFormerPrice(step) : isStruck(step)),
    ) !== undefined;
  const standing = shown.filter(({ fact }) => !isFormer(fact) && !pieces[fact.from]?.hidden);
  const first = standing.find(({ fact }) => fact.from >= (heading?.from ?? 0));
  const stands = (amount: number): boolean => standing.some((one) => one.amount === amount);
  // What is declared counts against other amounts only where a shopper sees it too.
  const hasDeclared = stated.some(({ fact, amount }) => declared.includes(fact) && stands(amount));
  const currency = statedAs(sheet, /currency(?:Code)?$/i).find(({ value }) => /^[A-Z]{3}$/.test(value))?.value;

  const weighShown = ({ fact, amount }: (typeof shown)[number]): Price => {
    const { element, from, to, value } = fact;
    const [own, around] = [wordsAround(element, 2), wordsAround(element, 5)];
    const lead = fact.label ?? neighbour(pieces, from, -1)?.text.slice(-40) ?? "";
    const isLeadApart = /\d/.test(lead) && pieces[from - 1]?.line !== pieces[from]?.line;
    const onward = joinPieces(pieces, from, Math.min(lineEnd(pieces, from), to + 1)).slice(0, value.length + 12);
    const line = `${isLeadApart ? "" : lead} ${onward}`;
    const said = meaningsIn(lead).at(-1);
    const mates = standing.filter((other) => other.amount !== amount && Math.abs(other.fact.from - from) <= BOX);
    const isDeclared = stated.some((other) => other.amount === amount && declared.includes(other.fact));
    const features = toFeatures({
      bias: 1,
      ...nearness(fact, sheet),
      declared: isDeclared,
      undeclared: hasDeclared && !isDeclared,
      scripted: scripted.has(amount) || scripted.has(Math.round(100 * amount)),
      struck: isFormer(fact),
      "called former": said === "old_price" || FORMER.test(lead) || meaningsIn(own).includes("old_price"),
      "called price": meaningsIn(own).includes("price"),
      "called current": /\b(?:sale|special|final|current|now|our|ourprice|new|offer|deal|actual|main)\b/.test(own),
      "among prices": meaningsIn(around).includes("price"),
      "in product": /\b(?:product|pdp|buy ?box|offer|detail)/.test(around),
      "labelled price": said === "price",
      "other sum": OTHER_SUM.test(line) || SAVING.test(value),
      "called other": OTHER_SUM.test(own) || /discount/.test(own),
      first: first?.fact === fact,
      repeated: ramp(counts.get(amount) ?? 0, 1, 3),
      dearer: mates.some((other) => other.amount < amount && other.amount > amount / 2),
      trifling: mates.some((other) => other.amount > 3 * amount),
      "by button": Math.max(0, ...buttons.map((at) => ramp(Math.abs(at - from), 40, 4))),
      wordy: !isBareAmount(value) && /\p{L}{3}/u.test(value),
      bare: !hasAmount(value) && !/[\p{L}\p{Sc}]/u.test(value),
      "in sentence":
        lineEnd(pieces, from) - to > 2 || (pieces[from - 1]?.line === pieces[from]?.line && lead.length > 24),
      linked: isWithin(element, /^(?:a|label)$/),
      hidden: pieces[from]?.hidden,
      zero: amount <= 0,
    });
    return { fact, amount, features };
  };
  const weighStated = ({ fact, amount }: (typeof stated)[number]): Price => {
    const source = declared.includes(fact) ? "stated" : "state";
    return {
      fact: currency && !hasAmount(fact.value) ? { ...fact, value: `${fact.value} ${currency}` } : fact,
      amount,
      features: toFeatures({
        bias: 1,
        [source]: 1,
        "stated and shown": stands(amount),
        "stated but struck":
          counts.has(amount) && !stands(amount) && shown.some((one) => one.amount === amount && isFormer(one.fact)),
        contradicted: !stands(amount) && first && 1 - (nearness(first.fact, sheet).far ?? 0),
        "stated alone": standing.length === 0,
      }),
    };
  };
  return [...shown.map(weighShown), ...stated.map(weighStated)];
}

function couldBePrice({ value, kind, element, label }: Fact, language: string | undefined): boolean {
  if (kind === "image" || value.length > LONGEST_PRICE || !/\d/.test(value) || /%|\p{Sc}.*\d.*\p{Sc} ?\d/u.test(value))
    return false;
  if (hasAmount(value) || readQuantity(value, language)?.currency) return true;
  return /^[\d.,'\s-]+\S{0,4}$/.test(value) && meaningsIn(label ?? wordsAround(element, 2)).includes("price");
}

/** Of "Now $5.99", "$5.99", "5" and "99", one inside another, the price is the shortest with its sign and all its digits. */
function isPlainer(a: { fact: Fact; amount: number }, b: { fact: Fact; amount: number }): boolean {
  if (a === b || a.fact.from >= b.fact.to || b.fact.from >= a.fact.to) return false;
  if (a.amount !== b.amount) return a.fact.to - a.fact.from > b.fact.to - b.fact.from;
  const rank = ({ value, kind }: Fact): number =>
    (hasAmount(value) ? 0 : 100) + value.length + Number(kind === "labelled") / 2;
  return rank(a.fact) < rank(b.fact);
}
