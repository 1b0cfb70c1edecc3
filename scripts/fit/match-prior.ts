/**
 * What the matcher's weights are pulled to. Some columns stand on only a handful of the corpus's sites, which is too
 * few to learn from nothing that a salary is money or that a brand is short.
 */
import type { Weights } from "../../lib/engine/model/linear.ts";

const NAME = {
  gaps: -1,
  rare: -4,
  long: -3,
  prose: -3,
  money: -4,
  dated: -4,
  compound: -1,
  part: -0.5,
  secondary: -1.5,
  said: 2.5,
};
const AMOUNT = { rare: -1, money: 3, twoAmounts: -2, secondary: -2, compound: -2 };

// biome-ignore format: a table
const GROUPS: Readonly<Record<string, Weights>> = {
  says: { label: 5, caption: 3, property: 2, class: 4, box: 3, around: 1.5, hint: 3, folder: 3, data: 3 },
  denies: { label: -3, caption: -2, class: -2, data: -1 },
  other: { label: -1, form: -2 },
  name: { given: 7, "in label": 7, "in markup": 5, "in values": 5, "in link": 6 },
  example: { shown: 12, alike: 3 },
  title: { gaps: -3, rare: -3, constant: -4, list: -2, varied: 2, heading: 2, linked: 1, echoed: 2, tiny: -2, prose: -2, money: -4, dated: -3, part: -3, group: -3, profile: -2, amongPosts: -5, jobTitle: 4.5 },
  url: { gaps: -3, varied: 2, overTitle: 4, repeated: 1.5, secondary: -2, aside: -2 },
  image: { gaps: -1, varied: 2, aside: -1, secondary: -2, small: -2 },
  price: { ...AMOUNT, form: -3, gaps: -2, rare: -3, struck: -5, dearer: -2, trifling: -2, "among jobs": -5, unsigned: 3.5 },
  old_price: { "among homes": -4, money: 2, struck: 5, dearer: 5.5, cheaper: -3, trifling: -2 },
  salary: { ...AMOUNT, "on topic": 5, range: 1 },
  date: { part: -0.5, gaps: -1, typedDate: 1, timeTag: 2, secondary: -1.5, long: -2, rare: -2 },
  description: { constant: -2, long: 3, prose: 1, sentence: 1, tiny: -3, heading: -2, gaps: -1, rare: -4, varied: 2, wordy: 1, longest: 4 },
  company: { ...NAME, jobTitle: -3, firstName: 2, "on topic": 4, form: 1, varied: 1, echoed: 1, afterTitle: 1.5, beforeTitle: 1.5, constant: -2, digits: -2, list: -2 },
  location: { ...NAME, venue: 5, form: 2, comma: 1.5, inPageTitle: 2, "among jobs": 2, "among homes": 2 },
  author: { ...NAME, byline: 5.5, profile: 6, "among jobs": -2 },
  brand: { ...NAME, leadsTitle: 3, unnamed: 0.5, "on topic": 2, beforeTitle: 1.5, inTitle: 2, echoed: 1, tiny: -1, digits: -2, list: -2, phrase: -1 },
  minor: { constant: -1, long: -2, rare: -1, inPhrase: -2, compound: -3, "off topic": -2, "other label": -2.5 },
};

// biome-ignore format: a table
export const PRIOR: Weights = {
  title: -2, url: -1, image: 0, price: -1, old_price: -6, salary: -7, date: 1, description: -4.5, company: -5.5, location: -4,
  author: -3.5, brand: -5, minor: -2, unknown: -3, asked: 1.5, misfit: -4, form: 4,
  ...Object.fromEntries(
    Object.entries(GROUPS).flatMap(([group, weights]) => Object.entries(weights).map(([name, weight]) => [`${group} ${name}`, weight])),
  ),
};
