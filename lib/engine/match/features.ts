import type { Features } from "../model/linear.ts";
import { share } from "../model/statistics.ts";
import type { Column, ColumnRule } from "../schema/types.ts";
import { toName } from "../text/to-name.ts";
import type { ColumnType } from "../values/index.ts";
import type { Described, Description } from "./describe.ts";
import { MAJOR, MEANINGS, type Shape } from "./meanings.ts";
import { PLACES } from "./mentions.ts";
import { fold, meaningOfName, meaningsIn, wordsIn } from "./words.ts";

/** What the matcher reads of a column. */
export type Wanted = Pick<Column, "name" | "meaning"> & Pick<ColumnRule, "type" | "aliases" | "example">;

const SHAPES: Partial<Record<ColumnType, Shape>> = {
  number: "count",
  money: "amount",
  date: "date",
  link: "link",
  image: "image",
};
/** Only a label can speak for a field with fewer values than this of the right shape. */
const LEAST_FIT = 0.3;
/** What "Delivery date" says for the date, and what it says for delivery, where "Date" says 1. */
const QUALIFIED = 0.75;
const MENTIONED = 0.5;
const COMMON = "gaps rare varied list part group";
/** The traits that a major column weighs for itself, by its shape. */
const TRAITS: Partial<Record<Shape, string[]>> = {
  words:
    `${COMMON} compound constant tiny phrase long prose digits money dated capitalised comma sentence heading linked bold first secondary echoed inTitle inPageTitle beforeTitle afterTitle secondAfterTitle`.split(
      " ",
    ),
  prose: `${COMMON} tiny phrase long prose dated capitalised sentence heading linked paragraph afterTitle`.split(" "),
  amount:
    `${COMMON} compound constant phrase twoAmounts secondary money bare decimal range struck dearer cheaper trifling firstAmount`.split(
      " ",
    ),
  date: `${COMMON} compound phrase long secondary typedDate timeTag firstDate`.split(" "),
  link: `${COMMON} aside secondary heading overTitle repeated firstOfSource`.split(" "),
  image: `${COMMON} aside secondary small linked firstOfSource`.split(" "),
};

/** The well-known column that a user's is, if any. */
export function meaningOf({ meaning, name, aliases = [] }: Wanted): string | undefined {
  return meaning ?? [name, ...aliases].map(meaningOfName).find(Boolean);
}

/** The evidence that a field is a well-known column, or nothing where it cannot be. */
export function meaningFeatures(name: string, described: Described, { topics }: Description): Features | undefined {
  const { shape, topic, kin = "" } = MEANINGS.get(name) ?? {};
  const { fits, shows, traits, part } = described;
  const fit = shape && fits[shape];
  if (!shape || fit === undefined || part?.only?.includes(name) === false) return undefined;
  const isMajor = Object.hasOwn(MAJOR, name);
  const said = saidOf(described);
  const own = said.get(name);
  const isKin = (other: string): boolean => kin.split(" ").includes(other);
  const kinSaid = Number([...said.keys()].some(isKin));
  const form = shows.get(name) ?? 0;
  if ((!isMajor && !own && !kinSaid && form === 0) || (fit < LEAST_FIT && own?.label !== 1)) return undefined;

  const features: Features = { [isMajor ? name : "minor"]: 1, misfit: 1 - fit, form, ...prefixed("says", own) };
  for (const [other, places] of said) {
    if (other === name || isKin(other) || other === "title" || other === "url") continue;
    for (const place of ["label", "caption", "class", "data"])
      if ((places[place] ?? 0) > MENTIONED && !own?.[place]) features[`denies ${place}`] = 1;
  }
  if (described.mentions.label.length > 0 && !own?.label) features["other label"] = 1;
  features["other form"] = Math.max(
    shape === "words" && !isMajor ? (traits.dated ?? 0) : 0,
    ...[...shows].map(([other, shown]) => (other === name || isKin(other) ? 0 : shown - form)),
  );
  if (topic && isMajor) features[`${name} on topic`] = topics[topic];
  else if (topic) features["minor off topic"] = 1 - topics[topic];
  if (!isMajor && !own && form === 0) features["minor by kin alone"] = 1;
  if (name === "price" || name === "location" || name === "author") features[`${name} among jobs`] = topics.job;
  if (name === "location") features["location among homes"] = topics.property;
  if (isMajor) {
    for (const trait of TRAITS[shape] ?? []) {
      if (traits[trait] && !(name === "title" && /^(?:in|before|after|secondAfter)Title$/.test(trait)))
        features[`${name} ${trait}`] = traits[trait];
    }
    features[`${name} form`] = form;
    features[`${name} said`] = Math.max(0, ...Object.values({ ...own, around: 0 }));
  } else
    for (const trait of ["gaps", "rare", "long", "inPhrase", "compound"])
      features[`minor ${trait}`] = traits[trait] ?? 0;
  return features;
}

/** The evidence that a field is a column that a user asks for, or nothing where it cannot be. */
export function wantedFeatures(wanted: Wanted, described: Described, description: Description): Features | undefined {
  const { field, fits, traits, mentions, values, cells, part } = described;
  const meaning = meaningOf(wanted);
  const shape = SHAPES[wanted.type ?? "text"];
  if (shape && fits[shape] === undefined) return undefined;

  const names = [wanted.name, ...(wanted.aliases ?? [])];
  const features: Features = {};
  const note = (name: string, value: number | boolean): void => {
    if (value) features[name] = Number(value);
  };
  if (wanted.example) {
    const example = fold(wanted.example).trim();
    note(
      "example shown",
      cells.some(
        (cell) =>
          cell &&
          (fold(cell) === example || (field.source !== "text" && example.length > 3 && fold(cell).endsWith(example))),
      ),
    );
    note("example alike", /\d/.test(example) && share(values, (value) => outline(fold(value)) === outline(example)));
  }
  if (!meaning || names.some((name) => name !== meaning)) {
    const overlap = (texts: readonly string[]): number =>
      Math.max(0, ...names.flatMap((name) => texts.map((text) => likeness(name, text))));
    const isText = field.source === "text";
    note("name given", !part && !MEANINGS.has(field.name) && names.some((name) => toName(name) === field.name));
    note("name in label", isText && overlap([...mentions.label, ...mentions.caption]));
    note("name in markup", isText && overlap([...mentions.class, ...mentions.box, ...mentions.hint, ...mentions.data]));
    note("name in values", isText && overlap(values.filter((value) => value.length < 32 && /\d/.test(value))));
  }
  const known = meaning && meaningFeatures(meaning, described, description);
  if (known) return { ...known, ...features, asked: 1 };
  if (Object.keys(features).length === 0) return undefined;
  return {
    ...features,
    unknown: 1,
    "unknown gaps": traits.gaps ?? 0,
    "unknown part": traits.part ?? 0,
    misfit: shape ? 1 - (fits[shape] ?? 0) : 0,
  };
}

/** The share of a name's words that a text has, counting less where the text has others too. */
function likeness(name: string, text: string): number {
  const [wanted, found] = [name, text].map((one) => wordsIn(one).map((word) => word.replace(/(?<=...)s$/, ""))) as [
    string[],
    string[],
  ];
  if (wanted.length === 0 || found.length === 0) return 0;
  if (wanted.join("") === found.join("")) return 1;
  const isShort = (short: string, long: string): boolean =>
    short.length >= 3 && long.startsWith(short) && long.length > short.length + 2 && found.length > 1;
  const held = share(wanted, (word) => found.some((other) => other === word || isShort(other, word)));
  return held < 1 ? held / 3 : 0.6 + (0.4 * wanted.length) / Math.max(wanted.length, found.length);
}

function outline(text: string): string {
  return text.replace(/\d+(?:[.,]\d+)*/g, "9");
}

const sayings = new WeakMap<Described, Map<string, Features>>();

/** By well-known column, how plainly each place names the field so. */
function saidOf(described: Described): Map<string, Features> {
  const said = sayings.get(described) ?? new Map<string, Features>();
  if (sayings.has(described)) return said;
  // Any link may be called a link, and any picture an image.
  for (const place of described.field.source === "text" ? PLACES : (["label"] as const)) {
    for (const text of described.mentions[place]) {
      meaningsIn(text).forEach((name, n, { length }) => {
        if (name === "title" && /^(?:folder|hint|caption)$/.test(place)) return;
        const places = said.get(name) ?? {};
        const named = place === "label" && meaningOfName(text) !== name ? QUALIFIED : 1;
        said.set(name, { ...places, [place]: Math.max(places[place] ?? 0, n === length - 1 ? named : MENTIONED) });
      });
    }
  }
  sayings.set(described, said);
  return said;
}

function prefixed(prefix: string, features: Features = {}): Features {
  return Object.fromEntries(Object.entries(features).map(([name, value]) => [`${prefix} ${name}`, value]));
}
