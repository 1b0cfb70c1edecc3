// What a field's values say of it.
import { monthOf } from "../dates/months.ts";
import { readDate } from "../dates/read.ts";
import type { Features } from "../model/linear.ts";
import { collect, mean, share, variety } from "../model/statistics.ts";
import type { ColumnType } from "../values/index.ts";
import { readQuantity } from "../values/numbers.ts";
import { MEANINGS, type Shape } from "./meanings.ts";
import { namesPeople, namesPlace } from "./proper-names.ts";
import { fold, lexicons } from "./words.ts";

export interface ValueEvidence {
  /** The share of values that have each shape. */
  fits: Partial<Record<Shape, number>>;
  /** By well-known column, the share of values with its form, its cues, or its name for a unit. */
  shows: Map<string, number>;
  traits: Features;
}

const LONGEST_FACT = 64;
/** "Yesterday" is a date whenever the page was fetched. */
const ANY_TIME = "2020-06-15T12:00:00Z";
const BRIEF_DATE =
  /^\d{1,2} ?(?:d|h|w|mo)\+?$|\d ?(?:月 ?\d|월 ?\d|(?:日|天|時間|小时|分钟?)前)|^\d\d?[./]\d\d?\.?(?: |$)|\bago\b|^(?:vor|il y a|hace) \d/;
/** A sign or a code on either side of a number, which need not be a currency that we can name. */
const MONEY =
  /\p{Sc} ?\d|\d[kK万]? ?(?:\p{Sc}|[円元원])|^(?:[A-Z]{3} |(?:K[Ss]h|RM|Tk) ?)\d[\d.,' ]*$|^\d[\d.,' ]{2,} (?!.[BMGP]$)[A-Z]{2,3}$|\b(?:USD|EUR|GBP|CHF|PLN)\b|\d[.,:][-–](?!\d)|^\d+[kK]? ?[-–~] ?\d+[kK]\b/u;
/** What stands in the place of a price or a salary. */
const NO_AMOUNT =
  /^(?:free|gratis|gratuito?|kostenlos|zu verschenken|vb|poa|negotiable|competitive|sold|call)\b.{0,12}$|\b(?:on (?:request|application)|auf anfrage|sur demande|consultar|op aanvraag|a combinar|a convenir)\b/i;
/** "20 € zzgl. Versand" is the price, and not that of shipping. */
const PRICE_TERMS = /\d.* (?:zzgl|inkl|incl|excl|plus|hors)\b\D*$/;
/** How a line starts that says when something was written, and by whom. */
const BYLINE = /^(?:posted|published|written|submitted|by|publi\p{L}+|veroffentlicht|geschrieben|von|par|por) /u;

const FORMS = collect(MEANINGS, ([name, { form }]) => form && { name, form });

export function judgeValues(values: readonly string[], type: ColumnType, language: string | undefined): ValueEvidence {
  const readings = new Map([...new Set(values)].map((value) => [value, readValue(value, language)]));
  const priced = [...readings.values()].find(({ money }) => money);
  const each = collect(values, (value) => (priced && NO_AMOUNT.test(value) ? priced : readings.get(value)));
  const of = (trait: keyof (typeof each)[number]): number => share(each, (one) => one[trait]);
  const length = mean(values, (value) => value.length + (value.match(/[\u3040-\u9fff\uac00-\ud7af]/g)?.length ?? 0));
  const isConstant = values.length > 2 && variety(values) === 0;
  const shows = new Map<string, number>();
  for (const one of each) for (const name of one.shows) shows.set(name, (shows.get(name) ?? 0) + 1 / each.length);
  return {
    fits: {
      words: of("words"),
      prose: of("words"),
      amount: Math.max(of("amount"), of("money")),
      count: share(each, (one) => one.amount && !one.money),
      // A row of stars to click on reads "3 of 5 stars" in every record.
      grade:
        isConstant && of("words")
          ? 0
          : share(
              values,
              (value) =>
                /^(?!\( ?\d+ ?\))\D{0,9}(?:\d(?:[.,]\d\d?)?|10(?:\.0)?)(?![\d.,:]| ?\/ ?(?!5|10)\d)/.test(value) &&
                !MONEY.test(value),
            ),
      date: of("date"),
      time: share(values, (value) => value.length <= 24 && /\d[:.h]\d\d|\d ?[ap]m/i.test(value)),
      code: share(values, (value) => value.length <= 40 && /\d.*\d|^[A-Z\d-]+$/.test(value) && !/\p{Sc}/u.test(value)),
    },
    shows,
    traits: {
      tiny: ramp(length, 10, 3),
      phrase: ramp(length, 12, 30),
      long: ramp(length, 40, 100),
      prose: ramp(length, 100, 200),
      varied: variety(values),
      constant: Number(isConstant),
      money: of("money"),
      bare: of("bare"),
      decimal: share(values, (value) => /\d[.,]\d\d(?!\d)/.test(value)),
      range: share(values, (value) => /\d\S{0,2} ?(?:[-–~aà]|to|bis) ?\S{0,3} ?\d/.test(value)),
      twoAmounts: share(
        values,
        (value) => /\p{Sc} ?\d[^-–\p{Sc}]+\p{Sc} ?\d/u.test(value.slice(0, 100)) && !/\d (?:a|to) /.test(value),
      ),
      digits: share(values, (value) => /\d/.test(value)),
      capitalised: share(values, (value) => /^\p{Lu}/u.test(value) && !/ \p{Ll}{4}/u.test(value.slice(0, 100))),
      comma: share(values, (value) => value.length <= LONGEST_FACT && /\D, /.test(value)),
      sentence: share(values, (value) => /[.…。]\]?$/.test(value)),
      wordy: share(values, (value) => /(?: \p{Ll}+\b.*?){3}|[\u3040-\u9fff]{8}/u.test(value.slice(0, 60))),
      people: ramp(mean(values, namesPeople), 0.1, 0.4),
      dated: of("date"),
      typedDate: Number(type === "date"),
    },
  };
}

/** 0 up to `from`, 1 beyond `to`, and even between them. */
export function ramp(value: number, from: number, to: number): number {
  return Math.max(0, Math.min(1, (value - from) / (to - from)));
}

function readValue(
  value: string,
  language: string | undefined,
): Record<"words" | "amount" | "money" | "bare" | "date", boolean> & { shows: Set<string> } {
  const shows = new Set<string>();
  if (value.length > 1.5 * LONGEST_FACT)
    return { words: true, amount: false, money: false, bare: false, date: false, shows };
  const folded = fold(value);
  const words = folded.match(/[\p{L}\p{M}]+/gu) ?? [];
  const hasDigit = /\p{N}/u.test(value);
  const isBrief = words.length <= 6;
  // A price may go on with its terms: "from 20 €, with tax and without delivery".
  const money =
    hasDigit &&
    (isBrief
      ? MONEY.test(value) || readQuantity(value)?.currency !== undefined
      : words.length <= 12 && MONEY.test(value.slice(0, 14)));
  const date = !money && isDate(value, folded, words, language);
  const amount = hasDigit && words.length <= 4 && !date && !/[a-z]\d\d|[\u3040-\u9fff]{7}/.test(folded);

  const { names, cues } = lexicons();
  // The "ab" and "kg" beside a price make no firm of it.
  for (const name of cues.find(words)) if (!money || name !== "company") shows.add(name);
  for (const { name, form } of FORMS) if (form.test(folded)) shows.add(name);
  if (isBrief && namesPlace(folded)) shows.add("location");
  const isLed = /^(?:\w+ )?by /.test(folded) && (words.length <= 3 || /y \P{Ll}/u.test(value.slice(0, 20)));
  for (const name of (hasDigit && isBrief) || words.length <= 2 || isLed ? names.find(words) : []) {
    const { shape } = MEANINGS.get(name) ?? {};
    if (
      shape === "words" ? (name === "shipping" && !PRICE_TERMS.test(folded)) || (isLed && name === "author") : hasDigit
    )
      shows.add(name);
  }
  return {
    // JSON's flags are no title, place or name.
    words: words.length > 0 && value !== "true" && value !== "false",
    amount,
    money,
    bare: hasDigit && words.length === 0 && !money && !date,
    date,
    shows,
  };
}

function isDate(value: string, folded: string, words: readonly string[], language: string | undefined): boolean {
  // These are dates however much follows: a byline, and a day that starts a line with its hours.
  const isDateline = BYLINE.test(folded) || /^.{0,20}\d.*\d:\d\d/.test(value);
  if (words.length > (isDateline ? 14 : 8)) return false;
  if (/^\[?(?:0\d|1[0-2])-[0-3]\d(?:\]| \d\d:\d\d)$/.test(value)) return true;
  if (/^\S+ (?:19|20)\d\d$/.test(value) && isMonth(value.slice(0, -5))) return true;
  if (BRIEF_DATE.test(folded) && (words.length > 0 || /\/|\.$/.test(value))) return true;
  const hasDay = /(?:^|\s)\d\d?(?:\p{L}{2}|[.,])?(?:\s|$)/u.test(value) && !/\d[.,]\d| of /.test(value);
  if (hasDay && words.length <= 5 && value.split(/[\s,.]+/).some(isMonth)) return true;
  const raw = readDate(value, { language, fetchedAt: ANY_TIME })?.raw;
  // "1,573 stars today" is a count, and "Best of 2026" a phrase.
  if (raw === undefined || /^\d+$|^\d[.,]\d\d? /.test(raw)) return false;
  return /\d/.test(raw)
    ? isDateline || raw.length > value.length / 4
    : words.length <= 3 && !/^\d[\d,.]* |now/.test(folded);
}

export function isMonth(word: string): boolean {
  return word.length < 12 && /^\D{3}/.test(word) && monthOf(word.replace(/\.$/, "")) !== undefined;
}
