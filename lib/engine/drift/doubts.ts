import type { LearnedWrapper } from "../schema/types.ts";
import { isAddress } from "../values/cells.ts";
import { shareOfType } from "../values/column.ts";
import type { ColumnType } from "../values/types.ts";
import { type Candidate, overlap } from "./candidates.ts";
import { type Compared, haveCrossed } from "./crossing.ts";
import type { Described, Evidence } from "./evidence.ts";
import { fillOf } from "./inspection.ts";
import type { Fit, Match, Pins } from "./matching.ts";
import { counted, percent, quote } from "./wording.ts";

const THRESHOLDS = {
  /** What a match must score, and by how much it must beat any other reading. */
  score: 0.36,
  lead: 0.1,
  /** A column that fewer records filled cannot be told from its absence on one page. */
  steadyFill: 0.6,
  /** The share of steady columns that may be lost. */
  lost: 0.34,
  /** The same where the new layout has no field left over, which a lost column could have become. */
  dropped: 0.5,
  /** The share of records in which a column must keep the value that the old wrapper still reads with no fault. */
  standing: 0.7,
  /** An unmatched new field that scores this much may be a lost column after all. */
  plausible: 0.22,
  /** The share of the records seen before in which a kept text or link must be the same. */
  agreement: 0.7,
  /** By how much another field must agree better with those records to cast doubt on a match. */
  heirLead: 0.4,
  /** The rise in the share of unread look-alikes that means the new wrapper misses records. */
  strays: 0.15,
  /** How far a kept column's fill may fall. */
  fillDrop: 0.3,
  /** Another collection whose merit is this close may be the right one. */
  collectionLead: 0.05,
  records: 3,
  /** The share of the records that the old wrapper still finds which the new one must find. */
  reach: 0.85,
} as const;

/** A table's first column of one of these types is what it is kept for. */
const VITAL_TYPES: readonly ColumnType[] = ["link", "money", "date"];

export function isSure({ score, lead }: Match): boolean {
  return score >= THRESHOLDS.score && lead >= THRESHOLDS.lead;
}

/** Every reason why a person should look at a repair before it is used. What a person has pinned is not doubted. */
export function findDoubts(
  wrapper: LearnedWrapper,
  fit: Candidate,
  others: readonly Candidate[],
  pins: Pins,
): string[] {
  const names = new Map(wrapper.columns.flatMap(({ name, fields }) => fields.map((id) => [id, name] as const)));
  const open = fit.olds.filter(({ field }) => names.has(field.id) && !pins.has(field.id));
  const steady = open.filter(({ print }) => fillOf(print) >= THRESHOLDS.steadyFill);
  const matchOf = (old: Described): Match | undefined => fit.matches.find((match) => match.old === old);
  const lost = steady.filter((old) => !matchOf(old));
  const isAllPlaced = fit.nexts.every((next) => fit.matches.some((match) => match.next === next) || next.field.heading);
  const tooManyLost = lost.length > (isAllPlaced ? THRESHOLDS.dropped : THRESHOLDS.lost) * steady.length;

  const columnDoubts = steady.flatMap((old) => {
    const match = matchOf(old);
    const doubt = match ? doubtAboutMatch(match, fit) : doubtAboutLoss(old, fit, tooManyLost);
    return doubt ? [`Column ${quote(names.get(old.field.id))} ${doubt}.`] : [];
  });
  const isVouchedFor = [...pins.values()].some((id) => id !== null);
  return [...(isVouchedFor ? [] : doubtsAboutCollection(wrapper, fit, others)), ...columnDoubts];
}

function doubtAboutMatch(match: Match, fit: Candidate): string | undefined {
  const { old, next, rival } = match;
  const sample = quote(next.print.samples[0]);
  if (match.score < THRESHOLDS.score) return `is only faintly like its best match, the field that holds ${sample}`;
  if (!isSure(match)) {
    return rival
      ? `could be the field that holds ${sample} or the one that holds ${quote(rival.print.samples[0])}`
      : `is not the only column that ${sample} could belong to`;
  }
  const heir = fit.nexts.find(
    (other) => (fit.caseFor(old, other).agreed ?? 0) > (match.agreed ?? 1) + THRESHOLDS.heirLead,
  );
  if (heir) return `had the values that the field holding ${quote(heir.print.samples[0])} now has in the same records`;
  const crossed = fit.matches.find((other) => haveCrossed(compared(match), compared(other)));
  if (crossed) return `may have changed places with the field that holds ${quote(crossed.next.print.samples[0])}`;
  // Away from its old place, the old wrapper may read anything.
  const stands = fit.standing(old.field.id, next.field.id) ?? 1;
  if (fit.stillRead > 0 && stands < THRESHOLDS.standing) {
    return `would differ in ${percent(1 - stands)} of the records from what the old wrapper still reads`;
  }
  const isTyped = old.field.type !== old.field.source;
  if (isTyped && old.field.type !== next.field.type && shareOfType(old.field.type, next.print.samples, {}) === 0) {
    return `held values like ${quote(old.print.samples[0])}, and its match holds another type: ${sample}`;
  }
  // Counts and prices change from day to day, and a redesign may move every address, but a text stays or goes whole.
  const isLasting = old.print.distinct > 0.5 && (old.field.type === "text" || old.field.type === "link");
  if (
    isLasting &&
    match.agreed &&
    match.agreed < THRESHOLDS.agreement &&
    !match.evidence.includes("same header or label")
  ) {
    return `has its old value in only ${percent(match.agreed)} of the records that both pages show`;
  }
  const [was, is] = [fillOf(old.print), fillOf(next.print)];
  // Optional fields vary from page to page. The fear is that the rest of the values went to another field.
  const isThinner = is < was - THRESHOLDS.fillDrop && (isLeading(old, fit) || likeliestSpare(old, fit));
  return isThinner ? `was filled in ${percent(was)} of the records and is now in ${percent(is)}` : undefined;
}

function compared({ old, next }: Match): Compared {
  return { field: old.field, before: old.print, now: next.print };
}

function doubtAboutLoss(old: Described, fit: Candidate, tooManyLost: boolean): string | undefined {
  // A site's links all look a little alike, so a faint likeness to a side link means nothing.
  const spare = isAddress(old.field.type) && !isLeading(old, fit) ? undefined : likeliestSpare(old, fit);
  if (spare) return `has no match, though it may be the new field that holds ${quote(spare.print.samples[0])}`;
  // A redesign drops things on purpose. A value missing from the old layout may be the site's own fault.
  const isUnexplained =
    (fit.stillRead > 0 || fit.keepsMarkup) && (old.print.column === undefined || isLeading(old, fit));
  const isVital = isLeading(old, fit) && VITAL_TYPES.includes(old.field.type);
  return tooManyLost || isUnexplained || isVital ? "has no match in the new layout" : undefined;
}

/** The unmatched new field that could best be an old one, if any could. */
function likeliestSpare(old: Described, { nexts, matches, caseFor }: Fit): Described | undefined {
  const spares = nexts.filter((next) => !matches.some((match) => match.next === next));
  const [spare] = spares.sort((a, b) => caseFor(old, b).score - caseFor(old, a).score);
  return spare && caseFor(old, spare).score >= THRESHOLDS.plausible ? spare : undefined;
}

/** Whether a field is the record's first steady one of its type. */
function isLeading(old: Described, { olds }: Fit): boolean {
  const isSteady = ({ field, print }: Described): boolean => !field.heading && fillOf(print) >= THRESHOLDS.steadyFill;
  return old === olds.find((other) => other.field.type === old.field.type && isSteady(other));
}

function doubtsAboutCollection(wrapper: LearnedWrapper, fit: Candidate, others: readonly Candidate[]): string[] {
  const doubts: string[] = [];
  const count = fit.reading.records.length;
  if (count < THRESHOLDS.records) doubts.push(`The page has only ${counted(count, "record")} to learn from.`);
  if (fit.collection.wrapper.fingerprint.strays > wrapper.fingerprint.strays + THRESHOLDS.strays) {
    doubts.push("The new wrapper passes over things that look like records.");
  }
  if (fit.stillRead >= THRESHOLDS.records && (!fit.inPlace || count < THRESHOLDS.reach * fit.stillRead)) {
    doubts.push(`The new wrapper misses some of the ${fit.stillRead} records that the old one still finds.`);
  }
  if (!isSameSubject(wrapper, fit)) {
    doubts.push("No header, link shape or record ties this list to the old one: it may be another list.");
  }
  const rival = others.find(
    (other) => other.merit > fit.merit - THRESHOLDS.collectionLead && !overlap(fit.reading, other.reading),
  );
  if (rival) doubts.push(`Another list on the page, at ${quote(rival.collection.path)}, fits the old columns as well.`);
  return doubts;
}

/** Any two lists have titles, links and dates. It takes more to show that this is the old list. */
function isSameSubject(wrapper: LearnedWrapper, { olds, matches, reading, collection, inPlace }: Candidate): boolean {
  const having = (evidence: Evidence): Match[] => matches.filter((match) => match.evidence.includes(evidence));
  const labels = new Set(having("same header or label").map(({ old }) => old.label)).size;
  const isRecognised = having("same values in the records seen before").length >= Math.min(2, olds.length);
  const [before, now] = [siteOf(wrapper.url), siteOf(reading.page.url)];
  if (before && now && before !== now) return isRecognised || labels >= 3;
  if (isRecognised || labels >= 2) return true;
  if (!collection.confident) return false;
  const patterns = having("same value pattern").length;
  if (having("same link shape").length > 0 || patterns >= 2) return true;
  // Search results lead anywhere, so they have no link shape to keep.
  const link = olds.find(({ field }) => field.type === "link");
  const hadShape = link !== undefined && Object.values(link.print.words).some((share) => share >= 0.8);
  return before !== undefined && before === now && collection.rank === 1 && (inPlace || patterns > 0 || !hadShape);
}

/** "shop" for www.shop.co.uk and m.shop.de. */
function siteOf(url: string | undefined): string | undefined {
  if (!url || !URL.canParse(url)) return undefined;
  const { hostname } = new URL(url);
  return (
    hostname
      .replace(/(?:\.(?:com?|org|net|gov|ac|edu)(?=\.\w\w$))?\.[a-z]+$/, "")
      .split(".")
      .at(-1) || undefined
  );
}
