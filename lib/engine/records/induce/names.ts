import { HEADING_TAG } from "../../dom/content.ts";
import { parsePattern, wordsOf } from "../../dom/marks.ts";
import { best, mean, mode, share, variety } from "../../model/statistics.ts";
import { claimName, headerName, LONGEST_NAME, qualified, toName } from "../../text/to-name.ts";
import type { ColumnType } from "../../values/index.ts";
import { type Candidate, fillOf, headerOf, slotWords, type TypedCandidate, tagOf } from "./candidate.ts";
import { classedName, classWords, knownName } from "./class-names.ts";
import { hintOf } from "./hints.ts";
import { LOOSE_NAME, Names } from "./namesakes.ts";
import {
  datePartName,
  exactName,
  formName,
  isCode,
  isDayOfMonth,
  isProse,
  isRank,
  looseName,
  plural,
  typeName,
  unitName,
} from "./value-names.ts";
import { isCallToAction, isLinkWord, isReadMore, vocabulary, withoutVerb } from "./vocabulary.ts";

const CURRENCY = /^(?:CHF|EUR|USD|GBP|SEK|NOK|DKK|PLN|CZK|AUD|CAD)$/;
/** The header over a field or the label beside it, as the page words it. */
export function labelOf({ slot, trail, caption }: Candidate): string | undefined {
  const beside =
    slot.prefix ?? (caption && (/[:：]$/.test(caption) || trail.some(({ label }) => label)) ? caption : undefined);
  return trail.find(({ header }) => header)?.header ?? beside?.replace(/\s?[:：]$/, "");
}

/** Names every field, by the best evidence that it has. Those with the best evidence choose first. */
export function nameFields(fields: TypedCandidate[]): Map<Candidate, string> {
  const names = new Names(fields);
  const texts = fields.filter(({ source }) => source === "text");
  const title = best(
    texts.filter((field) => titleScore(field) > 0),
    titleScore,
  );
  nameTexts(names, fields, texts, title);
  names.number();
  nameLinks(names, fields, texts, title);
  names.give(
    fields,
    (image) => slotWords(image.trail.slice(-2)).find((word) => /^(?:avatar|logo|flag)$/.test(word)) ?? "image",
  );
  names.number();
  return names.final;
}

/** Names the heading over groups of records. `match` is its element's pattern. */
export function nameHeading(values: string[], type: ColumnType, match: string, taken: Set<string>): string {
  const period = exactName({ values }) ?? (type === "date" || isDayOfMonth(values) ? "date" : undefined);
  const own = period ?? classWords([{ match }]);
  if (own && !taken.has(own)) return claimName(own, taken);
  return claimName(period ? `group_${period}` : taken.has("group") ? "subgroup" : "group", taken);
}

function nameTexts(names: Names, fields: TypedCandidate[], texts: TypedCandidate[], title?: TypedCandidate): void {
  const leaders = texts.filter((field) => leadsItsCell(field, texts, title));
  names.give(leaders, (field) => headerName(headerOf(field)));
  names.give(texts, (field) => (field === title ? undefined : statedName(field)));
  names.give(title ? [title] : [], (field) => (field.slot.prefix && toName(field.slot.prefix)) || "title");
  names.give(
    texts,
    (field) => exactName(field) ?? (isInDate(field) ? datePartName(field) : undefined) ?? knownName(field),
  );
  // A word in the record's own class, as in "job-card", is in its fields' classes too and tells none apart.
  const shared = new Set(slotWords(fields[0]?.trail.slice(0, 1) ?? []));
  const isDescribed = (): boolean => names.has("description") || names.has("summary");
  names.give(
    texts,
    (field) =>
      (isRank(field) && !slotWords([field.slot]).includes("number") ? "rank" : undefined) ??
      unitName(field) ??
      hintedName(field) ??
      typeName(field) ??
      formName(field) ??
      (isProse(field) && !field.list && fillOf(field) > 0.5 && !isDescribed() ? "description" : undefined) ??
      classedName(field, field.trail.slice(-2), shared) ??
      linkedName(field, fields) ??
      (isCode(field) ? "code" : isProse(field) ? "description" : undefined),
  );
  names.give(
    texts,
    (field) =>
      abbreviatedUnit(field) ??
      classedName(field, field.trail.slice(1).slice(-4), shared) ??
      headerName(headerOf(field)) ??
      looseName(field) ??
      `field_${fields.indexOf(field) + 1}`,
  );
}

function nameLinks(names: Names, fields: TypedCandidate[], texts: TypedCandidate[], title?: TypedCandidate): void {
  const links = fields.filter(({ source }) => source === "link");
  const main =
    links.find((link) => title && covers(link, title) && fillOf(link) > 0.5) ??
    best(
      links.filter(({ list }) => !list),
      (link) => Math.round(4 * fillOf(link) * variety(link.values)),
    );
  names.give(main ? [main] : [], () => "url");
  names.give(links, (link) => {
    const text = texts.find((field) => covers(link, field));
    const own = text && names.final.get(text);
    const subject =
      (own && (own.startsWith("tags") || !LOOSE_NAME.test(own)) ? own : undefined) ??
      toName(withoutVerb(link.caption ?? headerOf(link) ?? "")) ??
      folderName(link) ??
      classWords(link.trail.slice(-2)) ??
      own;
    return `${subject?.slice(0, LONGEST_NAME - 4) ?? "other"}_url`;
  });
}

function isInDate({ trail }: Candidate): boolean {
  return slotWords(trail.slice(1).slice(-3)).some((word) => /^(?:date|day|year)$/.test(word));
}

/** The short word that tells a number from its look-alikes: the "bd" of "3 bd". */
function abbreviatedUnit({ trail, type }: TypedCandidate): string | undefined {
  const label = trail.findLast((slot) => slot.label)?.label ?? "";
  return type === "number" && /^\p{L}{2,}$/u.test(label) ? toName(label) : undefined;
}

/** From where the text's link leads. A name that follows an avatar is its author's. */
function linkedName(field: TypedCandidate, fields: TypedCandidate[]): string | undefined {
  const link = fields.findLast((other) => other.source === "link" && covers(other, field));
  if (!link || link.slot === field.trail[0] || field.type !== "text" || isProse(field)) return undefined;
  const previous = fields
    .slice(0, fields.indexOf(field))
    .findLast((other) => other.source !== "link" && fillOf(other) > 0.5);
  const isAfterAvatar = previous?.source === "image" && slotWords(previous.trail.slice(-2)).includes("avatar");
  return folderName(link) ?? (isAfterAvatar && fillOf(field) > 0.5 ? "author" : undefined);
}

function folderName({ values }: Candidate): string | undefined {
  const { folders } = vocabulary();
  const folder = mode(
    values.slice(0, 12).map((value) => folders.get(/\/([a-z]+)\/[^/]+\/?$/.exec(value.slice(-100))?.[1] ?? "")),
  );
  return folder.share >= 0.8 ? folder.value : undefined;
}

function covers(link: Candidate, text: Candidate): boolean {
  return text.trail.includes(link.slot);
}

/** Of the fields in one table cell, the title or else the first full one takes the header's name. */
function leadsItsCell(field: Candidate, texts: Candidate[], title: Candidate | undefined): boolean {
  const cell = field.trail.find(({ header }) => header);
  if (!cell) return false;
  const mates = texts.filter(({ trail }) => trail.includes(cell));
  return field === (mates.find((mate) => mate === title) ?? best(mates, (mate) => Math.round(2 * fillOf(mate))));
}

function titleScore(field: TypedCandidate): number {
  const { trail, values, type, list, slot } = field;
  if (type !== "text" || list || fillOf(field) < 0.6 || variety(values) < 0.4) return 0;
  if (trail.some(({ label }) => label) || (labelOf(field) && !headerOf(field) && !/^tit/i.test(slot.prefix ?? "")))
    return 0;
  const length = mean(values, (value) => value.length);
  const letters = mean(values, (value) => value.replace(/\P{L}/gu, "").length / value.length);
  const near = trail.slice(-3);
  const words = slotWords(near.filter((step) => step !== trail[0] || trail.length === 1));
  const evidence =
    (trail.some((step) => HEADING_TAG.test(tagOf(step))) ? 3 : 0) +
    (words.some((word) => /^(?:title|headline|name|subject|heading)$/.test(word)) ? 2.5 : 0) +
    (near.some(({ link }) => link) || near.some((step) => tagOf(step) === "a") ? 2 : 0) +
    (near.some((step) => /^(?:b|strong|dt)$/.test(tagOf(step))) ? 1 : 0) -
    (knownName(field) ? 2.5 : 0);
  if (letters < 0.4 || length > 250 || (evidence <= 0 && (length > 100 || knownName(field)))) return 0;
  return Math.max(0.1, 1 + evidence) + fillOf(field) + variety(values) + (evidence > 0 ? Math.min(length, 40) / 20 : 0);
}

/** From a label beside the value, or from microdata. */
function statedName({ slot, trail, caption }: Candidate): string | undefined {
  const word = caption?.toLowerCase().replace(/[\s:]+$/, "") ?? "";
  const lead = vocabulary().leads.get(word.split(" ").at(-1) ?? "");
  const wordy =
    word.split(" ").length > 3 || isLinkWord(word) || (word.includes(" ") && isCallToAction(word)) || isReadMore(word);
  if (/^add (?:a )?(?:comment|review)$/.test(word)) return plural(withoutVerb(word));
  const label = slot.prefix ?? lead ?? (wordy ? undefined : caption?.replace(/ (?:on|in|at)$/i, ""));
  if (CURRENCY.test(label ?? "")) return "price";
  const property = trail
    .slice(-2)
    .flatMap(({ match }) => parsePattern(match).marks)
    .findLast((mark) => mark.startsWith("[itemprop=") && !/=(?:name|url)\]/.test(mark));
  const words = property ? wordsOf(property) : [];
  return toName(label ?? "") ?? vocabulary().meanings.get(words.join("")) ?? toName(words.join(" "));
}

/** From a tooltip or an icon, unless that only repeats the value. */
function hintedName({ cells, values, type }: TypedCandidate): string | undefined {
  const hints = cells.filter((cell) => cell?.element).slice(0, 12);
  const { value: hint, share: agreement } = mode(hints.map((cell) => cell?.element && hintOf(cell.element)));
  if (!hint || agreement < 0.8) return undefined;
  const isEcho =
    share(values, (value) => value.toLowerCase().includes(hint.toLowerCase()) && !/^\d/.test(value)) >= 0.5;
  if (isEcho) return undefined;
  const { icons, empty } = vocabulary();
  const words = (toName(withoutVerb(hint)) ?? "").split("_");
  const [subject = "", ...rest] = words.filter((word) => !empty.has(word));
  const meaning = rest.length === 0 ? icons.get(subject) : undefined;
  if (meaning || subject === "") return meaning;
  // "Go to last post" on a date.
  return type === "date" && withoutVerb(hint) !== hint ? qualified(words.join(" "), "date") : words.join("_");
}
