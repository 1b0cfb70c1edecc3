import { findIn, linkOf } from "../dom/content.ts";
import { readMetadata } from "../dom/metadata.ts";
import { attribute, closest, descendants } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";
import { score, type Weights } from "../model/linear.ts";
import { best, collect, flatten, share } from "../model/statistics.ts";
import type { Reading } from "../schema/types.ts";
import { describe } from "./describe.ts";
import { meaningFeatures } from "./features.ts";
import type { Described, Description } from "./types.ts";
import { wordsIn } from "./words.ts";

const COMPARED_RECORDS = 6;
/** These are often set as a title is. */
const RIVALS = ["company", "author", "brand"];
const UNRELATED = { inTitle: 0, beforeTitle: 0, afterTitle: 0, secondAfterTitle: 0 };

/** Describes a reading's fields, with the traits that depend on the other fields, and above all on which is the title. */
export function survey(reading: Reading, weights: Weights): Description {
  const description = describe(reading);
  const { page } = reading;
  const wholes = description.fields.filter(({ part, field }) => !part && !field.heading);
  const records = description.records.slice(0, COMPARED_RECORDS);
  const worded = new Map(description.fields.map((one) => [one, openingWords(one)]));
  /** The share of records in which a text's words are among some others. */
  const isAmong = (one: Described, others: (n: number) => string[], least: number): number =>
    share(worded.get(one) ?? [], ({ n, words }) => share(words, (word) => others(n).includes(word)) >= least);

  const addresses = wholes.filter(({ field }) => field.source !== "text");
  const echoes = records.map(({ cells }) =>
    addresses.flatMap(({ field }) => {
      const { element, value = "" } = cells[field.id] ?? {};
      return wordsIn(`${(element && attribute(element, "alt")) ?? ""} ${value}`.slice(0, 400));
    }),
  );
  const subject = wordsIn(`${readMetadata(page).title} ${page.url}`.slice(0, 400));
  for (const one of description.fields) {
    one.traits.echoed = isAmong(one, (n) => echoes[n] ?? [], 0.6);
    one.traits.inPageTitle = isAmong(one, () => subject, 0.3);
  }

  const odds = (name: string, one: Described): number => {
    const features = meaningFeatures(name, one, description);
    return features ? score(weights, features) : Number.NEGATIVE_INFINITY;
  };
  const title = best(wholes, (whole) => {
    const one = { ...whole, traits: { ...whole.traits, ...UNRELATED } };
    return odds("title", one) - Math.max(0, ...RIVALS.map((name) => odds(name, one)));
  });
  const titles = records.map((_, n) => wordsIn(title?.cells[n]?.slice(0, 200) ?? ""));
  const usual = wholes.filter((one) => one === title || ((one.traits.gaps ?? 0) < 0.5 && !one.traits.constant));
  const texts = usual.filter(({ field }) => field.source === "text");
  for (const one of description.fields) {
    const { id, source } = one.field;
    const at = texts.findIndex(({ field }) => field.id === id);
    const distance = title && at >= 0 ? at - texts.indexOf(title) : 0;
    const links = source === "link" ? records.map(({ cells }) => addressAt(cells[id]?.element)) : [];
    const holds = (test: (link: string, record: (typeof records)[number]) => boolean): number =>
      share([...links.entries()], ([n, link]) => link && records[n] && test(link, records[n]));
    Object.assign(one.traits, {
      inTitle: one === title ? 0 : isAmong(one, (n) => titles[n] ?? [], 1),
      beforeTitle: Number(distance === -1),
      afterTitle: Number(distance === 1),
      secondAfterTitle: Number(distance === 2),
      firstDate: Number(one === texts.find(({ fits }) => (fits.date ?? 0) > 0.5)),
      firstOfSource: Number(one === usual.find(({ field }) => field.source === source)),
      overTitle: holds((link, { cells }) => link === addressAt(cells[title?.field.id ?? ""]?.element)),
      repeated: holds(
        (link, { elements }) =>
          flatten(elements.map((root) => descendants(page.document, root))).filter(
            (element) => linkOf(element) === link,
          ).length > 1,
      ),
    });
  }
  return description;
}

/** How a text starts in each of the first records that has it. */
function openingWords({ field, cells }: Described): { n: number; words: string[] }[] {
  return collect(cells.slice(0, field.source === "text" ? COMPARED_RECORDS : 0).entries(), ([n, cell]) =>
    cell ? { n, words: wordsIn(cell.slice(0, 60)).filter(({ length }) => length > 2) } : undefined,
  );
}

/** Where a click on an element leads. */
function addressAt(element: Element | undefined): string | undefined {
  const around = closest(element ?? null, (step) => linkOf(step) !== undefined);
  return element && findIn([around ?? element], linkOf);
}
