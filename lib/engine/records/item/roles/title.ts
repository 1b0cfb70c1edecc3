import { closest } from "../../../dom/query.ts";
import { share } from "../../../model/statistics.ts";
import { essence, isWithin, type Option, statedAs, toFeatures, wordsAround } from "../context.ts";
import type { Fact, Sheet } from "../types.ts";

const NAME = /^(?:ld|item|state)\.(?:name|headline|title|productName)$/;
const PAGE_TITLE = /^meta\.(?:og:|twitter:)?title$/;
const LONGEST_TITLE = 300;

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

export function titleOptions(sheet: Pick<Sheet, "page" | "pieces" | "shown" | "stated">): Option[] {
  const { page, pieces, shown } = sheet;
  const [names, titles] = [statedAs(sheet, NAME), statedAs(sheet, PAGE_TITLE)];
  const site = [
    statedAs(sheet, /site_name$/)[0]?.value ?? "",
    ...(URL.parse(page.url ?? "")?.hostname.split(".") ?? []),
  ].map(essence);
  const subject = new Set([...names, ...titles].flatMap(({ value }) => wordsOf(value)));
  const leads = titles.map(({ value }) => {
    const parts = value
      .split(/ [|–—·»-] |: | :: /)
      .filter(
        (part) =>
          !site.some(
            (name) => name.length > 3 && essence(part).startsWith(name) && essence(part).length < name.length + 6,
          ),
      );
    return wordsOf(parts[0] ?? "");
  });
  const address = new Set(wordsOf(page.url ?? ""));
  const firstHeading = shown.find(({ element, kind }) => kind === "element" && isWithin(element, /^h1$/));

  const weigh = (fact: Fact): Option[] => {
    const { value, element, from, to, kind } = fact;
    if (value.length > LONGEST_TITLE || kind === "image") return [];
    const words = wordsOf(value);
    const inTitle = share(words, (word) => subject.has(word));
    const heading = closest(element ?? null, ({ tag }) => /^h[1-3]$/.test(tag));
    if (inTitle < 0.5 && !/h[12]/.test(heading?.tag ?? "")) return [];
    const around = wordsAround(element, 2);
    const isIn = (at: number): boolean =>
      closest(pieces[at]?.element ?? null, (step) => step === heading) !== undefined;
    const features = toFeatures({
      bias: 1,
      [heading?.tag ?? "plain"]: kind !== "stated",
      "first h1": heading && heading === closest(firstHeading?.element ?? null, ({ tag }) => tag === "h1"),
      "part of heading": (heading && (isIn(from - 1) || isIn(to))) || fact.part !== undefined,
      // "Blue Door" in a heading that goes on with a code or a variant.
      "leads heading": heading && !isIn(from - 1) && isIn(to) && words.length > 2,
      lines: pieces[from]?.line !== pieces[to - 1]?.line,
      "in title": inTitle,
      "covers title": Math.max(0, ...leads.map((lead) => share(lead, (word) => words.includes(word)))),
      "in address": share(words, (word) => address.has(word)),
      "is name": names.some((name) => essence(name.value) === essence(value)),
      "is site": site.includes(essence(value)) || /\blogo\b|\bsite (?:title|name)/.test(around),
      "called title": /title|name|headline/.test(around),
      "in trail": /crumb/.test(wordsAround(element, 5)) || isWithin(element, /^(?:nav|footer|li)$/),
      linked: isWithin(element, /^a$/),
      hidden: pieces[from]?.hidden,
      late: Math.max(0, from) / (pieces.length || 1),
      labelled: kind === "labelled",
      stated: kind === "stated",
      "page title": titles.includes(fact),
    });
    return [{ fact, features }];
  };
  return [...shown, ...names, ...titles].flatMap(weigh);
}
