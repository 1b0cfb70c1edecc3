// What fields say of each other, and the values that take several fields to make.
import { BLOCK_TAGS } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";
import { collect, groupBy, mode, share } from "../model/statistics.ts";
import { escapePattern } from "../schema/pattern.ts";
import type { RecordReading } from "../schema/types.ts";
import { readQuantity, toNumber } from "../values/numbers.ts";
import type { Described } from "./types.ts";
import { isMonth, judgeValues, ramp } from "./values.ts";
import { meaningsIn, wordsIn } from "./words.ts";

/** Each is compared with every other, and a wide table may have hundreds. */
const MOST_PRICES = 12;
const ADDRESS_PIECE =
  /street|locality|(?:^|[-_])(?:city|town|suburb|state|province|zip|country)$|region$|post(?:al)?-?code/i;

const SALE = /\b(?:sale|special|now|promo\w*|offer[te]?a?|oferta|angebot\w*|aktion\w*|sonder\w*|jetzt|soldes?)\b/;

/** Near enough to compare with another price on the same page. NaN where there is none. */
export function amountOf(text = ""): number {
  const quantity = readQuantity(text, "", true);
  return (quantity && toNumber(quantity, /\.\d{3}(?!\d)/.test(text) ? "," : ".")) ?? Number.NaN;
}

/** Of two prices in one record, the former is somewhat dearer, and a saving or an instalment is far cheaper. */
export function compareAmounts(fields: readonly Described[]): void {
  const priced = fields
    .filter(
      ({ part, traits }) =>
        !part && Math.max(traits.money ?? 0, Math.min(traits.bare ?? 0, traits.decimal ?? 0)) >= 0.5,
    )
    .slice(0, MOST_PRICES)
    .map(({ cells, traits }) => ({ traits, amounts: cells.map(amountOf) }));
  for (const own of priced) {
    const ratios = priced
      .filter((other) => other !== own)
      .map(({ amounts }) => own.amounts.map((amount, n) => amount / (amounts[n] ?? 0)).filter(Number.isFinite));
    const filled = own.amounts.filter(Number.isFinite).length;
    const lies = (low: number, high: number): number =>
      Math.max(
        0,
        ...ratios.map((some) =>
          share(some, (ratio) => ratio > low && ratio < high) >= 0.8 ? ramp(some.length / filled, 0, 0.9) : 0,
        ),
      );
    // What is struck out is a former price only beside another.
    const paired = Math.max(0, ...ratios.map(({ length }) => length)) / filled;
    Object.assign(own.traits, {
      struck: (own.traits.struck ?? 0) * ramp(paired || 0, 0, 0.5),
      dearer: lies(1, 6),
      cheaper: lies(1 / 6, 1),
      trifling: lies(0, 1 / 6),
      firstAmount: Number(own === priced[0]),
    });
  }
}

/**
 * Some shops leave the former price in the usual place, with no class or tag to say so, and add the lower one
 * to goods on sale. Joined, the first amount is the price and a second is the former one.
 */
export function salePrices(fields: readonly Described[]): Described[] {
  const plain = fields.filter(({ part, traits, shows, mentions }) => {
    const said = [...mentions.class, ...mentions.box, ...mentions.hint].flatMap(meaningsIn);
    const isBare =
      shows.size === 0 &&
      [...mentions.caption, ...mentions.label].every(isPlainCaption) &&
      said.every((name) => name === "price");
    return !part && traits.money === 1 && !traits.struck && !traits.secondary && isBare;
  });
  const usual = plain.find(({ traits }) => traits.dearer && !traits.cheaper && !traits.gaps);
  const sale = plain.find(({ traits }) => traits.cheaper === 1 && traits.gaps);
  const affixes = mode(
    [usual, sale].flatMap((one) => one?.values ?? []).map((value) => value.replace(/\d(?:[\d.,' ]*\d)?/, "\n")),
  );
  const isContested = fields.some((one) => one !== usual && one.traits.dearer);
  if (!usual || !sale || isContested || affixes.share < 1) return [];
  const amount = escapePattern(affixes.value ?? "").replace("\n", String.raw`\d(?:[\d.,' ]*\d)?`);
  const joined = (
    only: string,
    pattern: string,
    cells: Described["cells"],
    traits: Described["traits"],
  ): Described => ({
    ...usual,
    cells,
    traits: { ...usual.traits, ...traits },
    part: { fields: [sale.field.id, usual.field.id], pattern, only: [only] },
  });
  const parts = [
    joined(
      "price",
      `^${amount}`,
      usual.cells.map((cell, n) => sale.cells[n] ?? cell),
      { dearer: 0, cheaper: 1 },
    ),
    joined(
      "old_price",
      `^${amount} (${amount})`,
      usual.cells.map((cell, n) => sale.cells[n] && cell),
      { dearer: 1, struck: 1 },
    ),
  ];
  // Alone, either would be the price of only some records.
  for (const one of [usual, sale]) one.fits = { ...one.fits, amount: 0 };
  return parts;
}

/** "Price" and "Sale price", but not "Price with a trade-in". */
function isPlainCaption(caption: string): boolean {
  const words = wordsIn(caption);
  return words.every((word) => SALE.test(word) || meaningsIn(word).includes("price"));
}

/** A count beside a rating is of reviews, and a grade before a count of reviews is a rating. */
export function pairRatings(fields: readonly Described[]): void {
  const isBare = (one: Described): boolean => !one.part && (one.traits.bare ?? 0) > 0.8 && one.shows.size === 0;
  const isPictured = fields.some(({ field }) => field.source === "image");
  for (const [n, one] of fields.entries()) {
    const isGrade = one.fits.grade === 1 && one.values.some((value) => /[.,]/.test(value));
    const [near, mate, own] = isGrade ? [[n + 1, n + 2], "reviews", "rating"] : [[n - 1, n - 2], "rating", "reviews"];
    if (isBare(one) && !one.traits.decimal && near.some((at) => fields[at]?.shows.has(mate))) one.shows.set(own, 1);
    // Beside a picture, a column such as 4.5, 8.1, 7.9 is hardly anything else.
    const isScore = one.values.length > 3 && one.values.every((value) => /^[3-9][.,]\d$/.test(value));
    if (isScore && isPictured && isBare(one) && one.mentions.caption.length === 0) one.shows.set("rating", 1);
  }
}

/** A date that is set in pieces, as on a calendar's leaf. */
export function joinedDate(fields: readonly Described[], language: string | undefined): Described[] {
  const texts = fields.filter(({ field, part }) => field.source === "text" && !part && field.fill > 0.5);
  const at = texts.findIndex(({ values }) => share(values, isMonth) >= 0.8);
  const near = at < 0 ? [] : texts.slice(Math.max(0, at - 1), at + 3);
  const [day, year] = [/^(?:[0-2]?\d|3[01])\.?$/, /^20\d\d$/].map((form) =>
    near.find(({ values }) => values.every((value) => form.test(value))),
  );
  if (!day) return [];
  const pieces = near.filter((piece) => [texts[at], day, year].includes(piece));
  const cells = day.cells.map((cell, n) => cell && collect(pieces, (piece) => piece.cells[n]).join(" "));
  const values = collect(cells, (cell) => cell).slice(0, day.values.length);
  const judged = judgeValues(values, "text", language);
  const part = { fields: pieces.map(({ field }) => field.id), only: ["date"] };
  return [{ ...day, ...judged, traits: { ...day.traits, ...judged.traits, part: 1 }, cells, values, part }];
}

/** An address that is set in pieces on one line: its street, its town, its state. */
export function joinedPlace(fields: readonly Described[], records: readonly RecordReading[]): Described[] {
  const named = fields.filter(
    ({ field, part, fits, mentions }) =>
      fits.words !== undefined &&
      !part &&
      !field.list &&
      field.fill > 0.5 &&
      [...mentions.class, ...mentions.property].some((text) => ADDRESS_PIECE.test(text)),
  );
  const { cells = {} } = records.find((record) => named.every(({ field }) => record.cells[field.id])) ?? {};
  const lineOf = ({ field }: Described): Element | null | undefined => {
    const element = cells[field.id]?.element;
    return element && !BLOCK_TAGS.has(element.tag) ? element.parent : undefined;
  };
  const [, pieces = []] = [...groupBy(named, lineOf)].find(([line, { length }]) => line && length > 1) ?? [];
  const [first] = pieces;
  if (!first) return [];
  const joined = first.cells.map((_, n) => collect(pieces, (piece) => piece.cells[n]).join(" ") || undefined);
  const traits = { ...first.traits, gaps: 1 - share(joined, Boolean) };
  for (const piece of pieces) piece.traits.secondary = 1;
  const part = { fields: pieces.map(({ field }) => field.id), only: ["location"] };
  const values = collect(joined, (cell) => cell).slice(0, first.values.length);
  const mentions = { ...first.mentions, class: ["address"] };
  return [{ ...first, mentions, shows: new Map([["location", 1]]), traits, cells: joined, values, part }];
}
