import { HEADING_TAG, hasWords } from "../../dom/content.ts";
import { TEXT_TAG } from "../../dom/marks.ts";
import { attribute } from "../../dom/query.ts";
import { mode, share, variety } from "../../model/statistics.ts";
import type { Cell, Slot } from "../../schema/types.ts";
import { type Candidate, isConstant, slotWords, tagOf } from "./candidate.ts";
import { isMonth } from "./value-names.ts";
import { isCallToAction, isLinkWord, isReadMore, meaningOf } from "./vocabulary.ts";

const CONTROL_WORD =
  /^(?:btn|button|cta|more|readmore|share|sharing|wishlist|compare|cart|addtocart|basket|toggle|vote|actions?|tooltip)$/;
const LABEL_WORD = /^(?:label|lbl|key|caption|term|heading|prefix|suffix|unit|sep|separator|divider|icon)$/;
const VALUE_WORD =
  /^(?:status|state|stock|availability|date|time|price|author|category|type|location|brand|value|shipping|delivery|language|source|company|badge|tags?)$/;
const ACTION_LINK =
  /sharer?\b|intent\/|pin\/create|add[-_]?to[-_]?(?:cart|basket|wish|compare)|\b(?:cart|wishlist|compare|login|signin|vote|hide|report|bookmark|print)\b(?![-\w])/i;
const ICON = /icon|sprite|spacer|blank|pixel|arrow|bullet|smil|emoji|star|rating|button|\.svg\b|\.gif\b/i;
const LONGEST_CAPTION = 40;

/** Whether a candidate is a label, a separator, a button or an icon, rather than a value. */
export function isFurniture(candidate: Candidate, all: Candidate[]): boolean {
  const { source, values, trail } = candidate;
  if (source === "link") return isConstant(candidate) || share(values, (value) => ACTION_LINK.test(value)) >= 0.9;
  if (source === "image") return isIcon(candidate);
  if (!values.some(hasWords)) return !trail.some(({ header }) => header) || isConstant(candidate);
  if (new Set(values).size > Math.max(1, Math.min(3, values.length / 3)) && !isConstant(candidate)) return false;
  const hasDigits = /\d/.test(values[0] ?? "");
  if (trail.slice(1).some((slot) => tagOf(slot) === "button")) return !hasDigits || isConstant(candidate);
  if (isStatedLabel(candidate) || isButtonText(candidate) || isFieldWord(candidate, all)) return true;
  if (!isConstant(candidate)) return !hasDigits && (isControl(candidate) || isUnit(candidate, all));
  if (candidate.slot.prefix || isTitle(candidate)) return false;
  return isAction(candidate, all) || isFixedLabel(candidate, all);
}

function isStatedLabel({ values, slot: { label } }: Candidate): boolean {
  const isOwnLabel = (text: string): boolean =>
    label !== undefined && text.length <= label.length + 2 && text.toLowerCase().startsWith(label);
  return values.every((text) => (text.length <= LONGEST_CAPTION && /[:：]$/.test(text)) || isOwnLabel(text));
}

/** A button is known by its words too, whatever its markup. Under a header, "Buy" may be an analyst's advice. */
function isButtonText({ values, trail, slot }: Candidate): boolean {
  if (slot.prefix || trail.some(({ header, label }) => header ?? label)) return false;
  return values.every((value) => isCallToAction(value) || isReadMore(value));
}

/** "Replies" or "Kaufpreis" beside a number says what the number is. */
function isFieldWord(candidate: Candidate, all: Candidate[]): boolean {
  const { value = "", share: usual } = mode(candidate.values);
  const isWord = /^(?:price|replies|views|comments|reviews|votes|likes|posts|topics)$/.test(
    meaningOf(value.toLowerCase()) ?? value.toLowerCase(),
  );
  if (!isWord || usual < 0.75 || candidate.slot.header) return false;
  const partner = partnerOf(candidate, all) ?? all[all.indexOf(candidate) - 1];
  return partner?.source === "text" && share(partner.values, (text) => /\d/.test(text)) > 0.8;
}

function isControl({ trail }: Candidate): boolean {
  return slotWords(trail.slice(1).slice(-2)).some((word) => CONTROL_WORD.test(word));
}

/** Fixed words in a control, or on a link that leads somewhere else in each record: "Read more". */
function isAction(candidate: Candidate, all: Candidate[]): boolean {
  const { trail, slot } = candidate;
  if (isControl(candidate) || slotWords(trail.slice(1)).some((word) => word === "btn" || word === "button"))
    return true;
  const link = all.find((other) => other.source === "link" && trail.includes(other.slot) && other.slot !== trail[0]);
  if (/\d/.test(candidate.values[0] ?? "")) return false;
  return link ? !isConstant(link) && ownsOnly(link.slot, candidate, all) : tagOf(slot) === "a";
}

/** Whether a text that never varies names something. If not, it is a value that happens to be the same: a status. */
function isFixedLabel(candidate: Candidate, all: Candidate[]): boolean {
  const {
    values: [value = ""],
    trail,
    slot,
  } = candidate;
  const words = slotWords([slot]);
  const isClassedAsValue = words.some((word) => VALUE_WORD.test(word));
  if (slot.header) return false;
  if (isMonth(value) && slotWords(trail.slice(-2)).some((word) => /^(?:date|month)$/.test(word))) return false;
  if (isLinkWord(value) || /^(?:dt|th|label)$/.test(tagOf(slot))) return true;
  if (!isClassedAsValue && words.some((word) => LABEL_WORD.test(word))) return true;
  if (/\d/.test(value)) return false;
  // A price or a date has digits, so this is the word beside one.
  if ((words.includes("price") || words.includes("date")) && partnerOf(candidate, all)) return true;
  if (isClassedAsValue || value.length > LONGEST_CAPTION || value.split(" ").length > 3 || isLabelled(candidate, all))
    return false;
  return (tagOf(slot) === TEXT_TAG && trail.length > 1) || namesPartner(candidate, all);
}

/** The dates of one event are records with one title. */
export function isTitle({ trail, values: [value = ""] }: Candidate): boolean {
  if (value.length <= 12) return false;
  const near = trail.slice(1).slice(-2);
  return (
    near.some((slot) => tagOf(slot) === "a") &&
    (near.some((slot) => HEADING_TAG.test(tagOf(slot))) || slotWords(near).includes("title"))
  );
}

/** A fixed word names the one value beside it if it comes first, or if that is a number. */
function namesPartner(candidate: Candidate, all: Candidate[]): boolean {
  const partner = partnerOf(candidate, all);
  if (!partner) return false;
  const isAmount =
    share(partner.values, (value) => /^[^\p{L}\d]*\d\P{L}*(?:\p{L}\P{L}*)?$/u.test(value) && !/^\d{5}$/.test(value)) >
    0.7;
  return (
    isAmount ||
    (all.indexOf(candidate) < all.indexOf(partner) && !partner.trail.some((slot) => HEADING_TAG.test(tagOf(slot))))
  );
}

/** Whether a link holds no text but one. */
function ownsOnly(link: Slot, text: Candidate, all: Candidate[]): boolean {
  return !all.some((other) => other !== text && other.source === "text" && other.trail.includes(link));
}

function isLabelled(candidate: Candidate, all: Candidate[]): boolean {
  const previous = all.slice(0, all.indexOf(candidate)).findLast(({ source }) => source === "text");
  if (!previous || !isConstant(previous)) return false;
  return (
    /[:：]$/.test(previous.values[0] ?? "") ||
    /^(?:dt|th)$/.test(tagOf(previous.slot)) ||
    (previous.trail.at(-2) === candidate.trail.at(-2) && partnerOf(previous, all) === candidate)
  );
}

/** "comment" or "comments" after a number. */
function isUnit(candidate: Candidate, all: Candidate[]): boolean {
  const stems = new Set(candidate.values.map((value) => value.toLowerCase().slice(0, 4)));
  const partner = partnerOf(candidate, all);
  return (
    stems.size === 1 &&
    candidate.values.length > 1 &&
    partner !== undefined &&
    share(partner.values, (value) => /\d/.test(value)) > 0.8
  );
}

/** The one other text in the smallest element, below the record, that holds more than this. */
function partnerOf(candidate: Candidate, all: Candidate[]): Candidate | undefined {
  for (const slot of candidate.trail.slice(1, -1).reverse()) {
    const others = all.filter((other) => other !== candidate && other.source === "text" && other.trail.includes(slot));
    if (others.length > 0) return others.length === 1 ? others[0] : undefined;
  }
  return undefined;
}

function isIcon(candidate: Candidate): boolean {
  const { values, cells } = candidate;
  const isTiny = (cell: Cell | undefined): boolean =>
    Number.parseInt((cell?.element && attribute(cell.element, "width")) || "99", 10) <= 24;
  if (isConstant(candidate) && (values.length > 2 || ICON.test(values[0] ?? ""))) return true;
  return (
    (variety(values) < 0.4 || values.length === 1) &&
    (share(values, (value) => ICON.test(value)) > 0.8 || cells.some(isTiny))
  );
}

export function lendCaption(label: Candidate, all: Candidate[], furniture: Set<Candidate>): void {
  const text = mode(label.values).value ?? "";
  if (label.source !== "text" || text.length > LONGEST_CAPTION || !/\p{L}/u.test(text)) return;
  const link = all.find(
    (other) => other.source === "link" && label.trail.slice(1).includes(other.slot) && ownsOnly(other.slot, label, all),
  );
  const next = all.slice(all.indexOf(label) + 1).find(({ source }) => source === "text");
  const leads = /[:：]$/.test(text) || /^(?:dt|th|label)$/.test(tagOf(label.slot));
  const isNear = next?.trail.includes(label.trail.at(-2) ?? next.slot) && tagOf(label.slot) === TEXT_TAG;
  const isControl = label.trail
    .slice(-2)
    .some((slot) => /^(?:a|button)$/.test(tagOf(slot)) && ownsOnly(slot, label, all));
  const beside = isControl ? undefined : (partnerOf(label, all) ?? (isNear ? next : undefined));
  const taker = leads ? next : (link ?? beside);
  if (!taker || furniture.has(taker) || label.values.length < 0.7 * taker.values.length) return;
  if (leads || !taker.caption) taker.caption = text;
}
