import type { Field } from "../schema/types.ts";
import { isAddress } from "../values/cells.ts";
import type { ValueProfile } from "../values/types.ts";

/** A field's values on the sample page and on this one. */
export interface Compared {
  field: Field;
  before: ValueProfile;
  now: ValueProfile;
}

const FEWEST_VALUES = 6;
const LEAST_DISTINCT = 0.5;

type Exceeds = (a: ValueProfile, b: ValueProfile) => boolean;

const digitsIn = ({ mix, length }: ValueProfile): number => (mix[0] ?? 0) * length;
const spacesIn = ({ mix, length }: ValueProfile): number => (mix[3] ?? 0) * length;

/** The traits by which one column stays clearly above a look-alike from page to page. */
const TRAITS = {
  /** A summary against a title. */
  longer: (a, b) => a.length >= Math.max(b.length + 2, 1.5 * b.length),
  /** A phrase against a name or an address. */
  wordier: (a, b) => spacesIn(a) >= 1.5 && spacesIn(a) >= 4 * spacesIn(b),
  /** Views against replies: about three times as many, or more. */
  greater: (a, b) => digitsIn(a) >= digitsIn(b) + 0.5,
} satisfies Record<string, Exceeds>;

/** Whether two unlabelled columns of one type have traded the one trait that told them apart. */
export function haveCrossed(a: Compared, b: Compared): boolean {
  if (a.field.type !== b.field.type || isAddress(a.field.type) || a.field.label || b.field.label) return false;
  const profiles = [a.before, a.now, b.before, b.now];
  if (profiles.some(({ filled, distinct }) => filled < FEWEST_VALUES || distinct < LEAST_DISTINCT)) return false;
  const traits = a.field.type === "number" ? [TRAITS.longer, TRAITS.greater] : [TRAITS.longer, TRAITS.wordier];
  return traits.some((exceeds) => hasFallenBelow(a, b, exceeds) || hasFallenBelow(b, a, exceeds));
}

function hasFallenBelow(high: Compared, low: Compared, exceeds: Exceeds): boolean {
  return (
    exceeds(high.before, low.before) &&
    exceeds(low.now, high.now) &&
    (exceeds(high.before, high.now) || exceeds(low.now, low.before))
  );
}
