// The template's own words in front of a value, or behind it.
import { isMonth } from "../../match/values.ts";
import { meaningsIn } from "../../match/words.ts";
import type { ItemPlace } from "../../schema/types.ts";
import type { Sheet } from "./types.ts";

/** The words that stay before what varies, as in "Posted 3 May" and "by Ann". Two names may also start alike by chance. */
export function sharedPrefix(values: readonly string[]): string | undefined {
  if (new Set(values).size < 2) return undefined;
  const lists = values.map((value) => value.split(" ", 6));
  const [words = []] = lists;
  const count = words.findIndex(
    (word, n) =>
      !/^\p{L}[\p{L}.#]*$/u.test(word) || isMonth(word) || lists.some((list) => list[n] !== word || !list[n + 1]),
  );
  const prefix = words.slice(0, Math.max(0, count)).join(" ");
  const leadsNumber =
    prefix.length > 3 && lists.every((list) => /\d/.test(list[count] ?? "") || isMonth(list[count] ?? ""));
  return leadsNumber || meaningsIn(prefix).some((name) => name !== "title") ? prefix : undefined;
}

/** "Review" in "Blue Door Review". Names also end alike by chance, so every sample must show the rest on its own too. */
export function titleAffixes(
  titles: readonly (string | undefined)[],
  sheets: readonly Sheet[],
): Pick<ItemPlace, "prefix" | "suffix"> {
  if (new Set(titles).size < 2 || titles.includes(undefined)) return {};
  const lists = titles.map((title = "") => title.split(" "));
  const [words = []] = lists;
  const shared = (at: (n: number) => number): number =>
    words.findIndex((_, n) => lists.some((list) => list.at(at(n)) !== words.at(at(n)) || list.length <= n + 1));
  const [front, back] = [shared((n) => n), shared((n) => -1 - n)];
  const isShown = (from: number, to: number): boolean =>
    lists.every((list, n) => {
      const rest = list.slice(from, list.length - to).join(" ");
      return sheets[n]?.pieces.some(({ text }) => text.replace(/^[\s/>›»|]+/, "") === rest);
    });
  if (front > 0 && words[front - 1]?.endsWith(":")) return { prefix: words.slice(0, front).join(" ") };
  return back > 0 && isShown(0, back) ? { suffix: words.slice(-back).join(" ") } : {};
}
