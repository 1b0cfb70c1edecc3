import { remembering } from "../text/remember.ts";
import MAGNITUDES from "./magnitudes.json" with { type: "json" };

/** Words with their powers of ten, that are read on pages of any language. */
const COMMON = "k:3 Tsd:3 万:4 lakh:5 lakhs:5 lac:5 mn:6 mln:6 Mio:6 cr:7 crore:7 crores:7 億:8 亿:8 bn:9 Mrd:9";
/** Chinese and Japanese put no space between such a word and the next. */
const WORD = /^( ?)([\p{sc=Han}\p{sc=Hangul}]|[\p{L}\p{M}]+(?![\p{L}\p{M}²³]))\.?/u;

const powersIn = remembering((language): Map<string, number> => {
  const own = Object.hasOwn(MAGNITUDES, language) ? MAGNITUDES[language as keyof typeof MAGNITUDES] : "";
  const entries = `${MAGNITUDES.en} ${COMMON} ${own}`.trim().split(" ");
  return new Map(
    entries.map((entry) => entry.split(":")).map(([word = "", power]) => [word.toLowerCase(), Number(power)]),
  );
});

/**
 * What the word after a number multiplies it by, as in "1.2k" and "3 Mio.", and the text after that word.
 * Undefined where nobody can say: "$12 M" may be a size.
 */
export function findMagnitude(
  after: string,
  language: string,
  isPrice: boolean,
): { scale: number; rest: string } | undefined {
  const [whole = "", gap, word = ""] = WORD.exec(after) ?? [];
  const power = word && powersIn(language.toLowerCase().split("-", 1)[0] ?? "").get(word.toLowerCase());
  // Outside prices, "5m", "5 M" and "5 mn" have a unit.
  const isUnit = !isPrice && /^(?!bn)[a-z]{1,2}$/i.test(word) && (gap !== "" || !/^[kKMB]$/.test(word));
  if (!power || isUnit) return { scale: 1, rest: after };
  const rest = after.slice(whole.length);
  return gap && /^[a-z]$/i.test(word) && !/^ ?\p{Sc}/u.test(rest) ? undefined : { scale: 10 ** power, rest };
}
