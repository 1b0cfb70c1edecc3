import { findIn, linkOf } from "../dom/content.ts";
import { readMetadata } from "../dom/metadata.ts";
import { attribute, closest, descendants } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";
import { score, type Weights } from "../model/linear.ts";
import { best, collect, flatten, mean, share } from "../model/statistics.ts";
import type { Reading } from "../schema/types.ts";
import { describe } from "./describe.ts";
import { meaningFeatures, saidOf } from "./features.ts";
import { isJobTitle } from "./topics.ts";
import type { Described, Description } from "./types.ts";
import { ramp } from "./values.ts";
import { wordsIn } from "./words.ts";

const COMPARED_RECORDS = 6;
/** These are often set as a title is. */
const RIVALS = ["company", "author", "brand"];
const PROFILE = /^(?:u|users?|members?|memberlist|profiles?|people|authors?)$/i;
const VENUE =
  /^.{0,40}\b(?:Hall|Theat(?:re|er)|Library|Museum|Gallery|Cent(?:re|er)|Park|Church|Arena|Stadium|Auditorium|Room|Campus|Online|Virtual|Zoom)\b.{0,16}$/;
const UNRELATED = {
  inTitle: 0,
  beforeTitle: 0,
  afterTitle: 0,
  secondAfterTitle: 0,
  leadsTitle: 0,
  longest: 0,
  firstName: 0,
};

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

  placeInRecord(description, wholes);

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
  const longest = best(
    texts.filter((one) => one !== title),
    ({ values }) => mean(values, ({ length }) => length),
  );
  // Among jobs, the first name that nothing else explains is the employer's.
  const firstName = texts.find(
    (one) => one !== title && isUnexplained(one) && nameLikeness(one) > 0.4 && (one.traits.varied ?? 0) > 0.5,
  );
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
      leadsTitle: distance === -1 ? description.topics.shop * nameLikeness(one) : 0,
      longest: one === longest && isUnexplained(one) ? (one.traits.wordy ?? 0) * (1 - (one.traits.gaps ?? 0)) : 0,
      firstName: one === firstName ? description.topics.job : 0,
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

/** The traits that depend on what sort of record it is: a dated post, or goods with a picture. */
function placeInRecord({ fields, topics }: Description, wholes: readonly Described[]): void {
  const has = (test: (one: Described) => unknown): boolean => wholes.some((one) => one.field.fill > 0.5 && test(one));
  const isProfile = ({ field, mentions }: Described): boolean =>
    field.source === "text" && mentions.folder.some((folder) => PROFILE.test(folder));
  const isDated = has(({ traits }) => (traits.dated ?? 0) > 0.5);
  const isPost =
    isDated &&
    has((one) => isProfile(one) || saidOf(one).has("author")) &&
    has(({ traits }) => (traits.long ?? 0) > 0.5 && !traits.heading && !traits.linked);
  const isUnpriced = has(({ field }) => field.source === "image") && !has(({ traits }) => traits.money);
  // Where classes name no field, one that they do not name is no less likely for that.
  const isUnnamed = !has((one) =>
    [...saidOf(one).values()].some((places) => places.class || places.box || places.label),
  );
  for (const one of fields) {
    const {
      people = 0,
      phrase = 0,
      bare = 0,
      decimal = 0,
      linked = 0,
      heading = 0,
      varied = 0,
      secondary = 0,
    } = one.traits;
    const isIntroduced = one.mentions.label.length + one.mentions.caption.length > 0;
    Object.assign(one.traits, {
      // Whoever wrote last in a thread is as much a person as whoever began it.
      byline: isIntroduced || secondary ? 0 : people * (1 - Math.max(topics.job, topics.property)),
      profile: Number(isDated && isProfile(one) && !secondary) * (1 - phrase),
      amongPosts: Number(isPost) * (isProfile(one) ? 1 : 1 - Math.max(linked * varied, heading * phrase)),
      venue:
        Number(isDated && !saidOf(one).has("venue")) *
        (1 - topics.job) *
        ramp(
          share(one.values, (value) => VENUE.test(value)),
          0.2,
          0.5,
        ),
      jobTitle: topics.job && topics.job * ramp(share(one.values, isJobTitle), 0.1, 0.4),
      unsigned: Number(isUnpriced) * Math.min(bare, decimal),
      unnamed: Number(isUnnamed),
    });
  }
}

function isUnexplained({ shows, traits, mentions }: Described): boolean {
  return Math.max(traits.dated ?? 0, traits.money ?? 0, ...shows.values()) < 0.25 && mentions.label.length === 0;
}

/** A name is brief and capitalised, and every record has one. */
function nameLikeness({ traits }: Described): number {
  const { capitalised = 0, phrase = 0, digits = 0, gaps = 0, constant = 0 } = traits;
  return capitalised * (1 - Math.max(phrase, digits, gaps, constant));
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
