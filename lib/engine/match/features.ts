import type { Features } from "../model/linear.ts";
import { intern, remembering } from "../text/remember.ts";
import { MAJOR, MEANINGS, type Shape } from "./meanings.ts";
import { PLACES } from "./mentions.ts";
import type { Described, Description } from "./types.ts";
import { ramp } from "./values.ts";
import { meaningOfName, meaningsIn } from "./words.ts";

/** Only a label can speak for a field with fewer values than this of the right shape. */
const LEAST_FIT = 0.3;
/** What "Delivery date" says for the date, and what it says for delivery, where "Date" says 1. */
const QUALIFIED = 0.75;
const MENTIONED = 0.5;
/** Pages use these words for anything, so they speak against nothing. */
const VAGUE = /^(?:title|url|tags|badge)$/;
const COMMON = "gaps rare varied list part group";
/** The traits that a major column weighs for itself, by its shape. */
const TRAITS: Partial<Record<Shape, string[]>> = {
  words:
    `${COMMON} compound constant tiny phrase long prose digits money dated capitalised comma sentence heading linked bold first secondary echoed inTitle inPageTitle beforeTitle afterTitle secondAfterTitle byline profile amongPosts leadsTitle venue jobTitle firstName unnamed`.split(
      " ",
    ),
  prose:
    `${COMMON} constant tiny phrase long prose dated capitalised sentence heading linked paragraph afterTitle wordy longest`.split(
      " ",
    ),
  amount:
    `${COMMON} compound constant phrase twoAmounts secondary money bare decimal range struck dearer cheaper trifling firstAmount unsigned`.split(
      " ",
    ),
  date: `${COMMON} compound phrase long secondary typedDate timeTag firstDate`.split(" "),
  link: `${COMMON} aside secondary heading overTitle repeated firstOfSource`.split(" "),
  image: `${COMMON} aside secondary small linked firstOfSource`.split(" "),
};

const MINOR_TRAITS = "gaps rare long constant inPhrase compound"
  .split(" ")
  .map((trait) => ({ trait, feature: intern(`minor ${trait}`) }));

/** The traits that a major column weighs, each with the name of its feature. */
const majorTraits = remembering((name) =>
  (TRAITS[MEANINGS.get(name)?.shape as Shape] ?? [])
    .filter((trait) => !(name === "title" && /^(?:in|before|after|secondAfter|leads)Title$/.test(trait)))
    .map((trait) => ({ trait, feature: intern(`${name} ${trait}`) })),
);

/** The evidence that a field is a well-known column, or nothing where it cannot be. */
export function meaningFeatures(name: string, described: Described, { topics }: Description): Features | undefined {
  const { shape, topic, kin = [] } = MEANINGS.get(name) ?? {};
  const { fits, shows, traits, part } = described;
  const fit = shape && fits[shape];
  if (!shape || fit === undefined || part?.only?.includes(name) === false) return undefined;
  const isMajor = Object.hasOwn(MAJOR, name);
  const said = saidOf(described);
  const own = said.get(name);
  const isKin = (other: string): boolean => kin.includes(other);
  const form = shows.get(name) ?? 0;
  if (
    (!isMajor && !own && form === 0 && !kin.some((other) => said.has(other))) ||
    (fit < LEAST_FIT && own?.label !== 1)
  )
    return undefined;

  const features: Features = { [isMajor ? name : "minor"]: 1, misfit: 1 - fit, form };
  for (const place in own) features[`says ${place}`] = own[place] ?? 0;
  for (const [other, places] of said) {
    const isLabelled = other === "old_price" && places.label === 1;
    if (other === name || (isKin(other) && !isLabelled) || VAGUE.test(other)) continue;
    for (const place of ["label", "caption", "class", "data"])
      if ((places[place] ?? 0) > MENTIONED && !own?.[place]) features[`denies ${place}`] = 1;
  }
  if (shape !== "link" && described.mentions.label.length > 0 && !own?.label)
    features[isMajor ? "other label" : "minor other label"] = 1;
  features["other form"] = Math.max(
    shape === "words" && !isMajor ? (traits.dated ?? 0) : 0,
    ...[...shows].map(([other, shown]) => (other === name || isKin(other) ? 0 : shown - form)),
  );
  if (topic && isMajor) features[`${name} on topic`] = topics[topic];
  else if (topic) features["minor off topic"] = 1 - topics[topic];

  if (name === "price" || name === "location" || name === "author") features[`${name} among jobs`] = topics.job;
  if (name === "location" || name === "old_price") features[`${name} among homes`] = topics.property;
  if (isMajor) {
    for (const { trait, feature } of majorTraits(name)) if (traits[trait]) features[feature] = traits[trait];
    // No list of places or of firms is whole, so a few hits say nearly as much as many.
    features[`${name} form`] = ramp(form, 0.1, 0.4);
    features[`${name} said`] = own ? Math.max(0, ...Object.values({ ...own, around: 0 })) : 0;
  } else for (const { trait, feature } of MINOR_TRAITS) features[feature] = traits[trait] ?? 0;
  return features;
}

const sayings = new WeakMap<Described["mentions"], Map<string, Features>>();

/** By well-known column, how plainly each place names the field so. */
export function saidOf(described: Described): Map<string, Features> {
  const known = sayings.get(described.mentions);
  if (known) return known;
  const said = new Map<string, Features>();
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
  sayings.set(described.mentions, said);
  return said;
}
