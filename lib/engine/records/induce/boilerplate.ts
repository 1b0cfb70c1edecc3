import { hasAmount } from "../../dom/amounts.ts";
import { TEXT_TAG } from "../../dom/class-tokens.ts";
import { HEADING_TAG, hasWords } from "../../dom/content.ts";
import { attribute } from "../../dom/query.ts";
import type { Features } from "../../model/linear.ts";
import { best, mean, mode, share, variety } from "../../model/statistics.ts";
import { labelKey } from "../apply/items.ts";
import { type FieldCandidate, fillOf, isConstant, slotWords, tagOf, textOf } from "./candidate.ts";
import { featuresOf } from "./decide.ts";
import {
  ACTION_LINK,
  CONTROL_WORD,
  DOCUMENT,
  FIELD_WORD,
  ICON,
  isCallToAction,
  isLinkWord,
  isReadMore,
  LABEL_WORD,
  VALUE_LINK,
  VALUE_WORD,
} from "./wording.ts";

const LONGEST_CAPTION = 40;
const ONE_WORD = /^\p{L}+$/u;

/** What speaks for a candidate being a field, and not a label, a separator, a button or an icon. */
export function fieldFeatures(field: FieldCandidate, all: FieldCandidate[]): Features {
  const { source, trail } = field;
  const common = {
    bias: 1,
    fill: fillOf(field),
    sameness: samenessOf(field),
    constant: isConstant(field),
    fillsGap: fillsGap(field, all),
    underHeader: trail.some(({ header }) => header),
    inControl: slotWords(trail.slice(1).slice(-3)).some((word) => CONTROL_WORD.test(word)),
  };
  const own = { text: textFeatures, link: linkFeatures, image: imageFeatures }[source](field, all);
  return { ...featuresOf(common, `${source}.`), ...own };
}

/** Many short fields that one record alone has are a widget in it. With one value each, a model has nothing to go by. */
export function isInWidget(field: FieldCandidate, all: FieldCandidate[]): boolean {
  const { source, cells, values } = field;
  const [only = ""] = values;
  if (values.length > 1 || cells.length < 6 || isNamed(field) || hasAmount(only)) return false;
  const record = cells.findIndex(Boolean);
  const isCrowded = all.filter((other) => other.values.length === 1 && other.cells[record]).length > 3;
  return isCrowded && (source !== "text" || only.length < LONGEST_CAPTION) && !fillsGap(field, all);
}

/** Whether it stands where a usual field of the same look is missing. */
function fillsGap(field: FieldCandidate, all: FieldCandidate[]): boolean {
  const lengthOf = ({ values }: FieldCandidate): number => mean(values, ({ length }) => length);
  const record = field.cells.findIndex(Boolean);
  return all.some(
    (other) =>
      other.source === field.source &&
      !other.cells[record] &&
      fillOf(other) > 0.5 &&
      tagOf(other.slot) === tagOf(field.slot) &&
      Math.abs(Math.log2(lengthOf(other) / lengthOf(field))) < 1,
  );
}

/** 0 where every record says something else. One value alone leaves it open. */
function samenessOf(field: FieldCandidate): number {
  field.sameness ??= measureSameness(field);
  return field.sameness;
}

function measureSameness({ values, source }: FieldCandidate): number {
  if (variety(values) > 0.95 && values.length > 1) return 0;
  // "Review" and "Reviews" are one word.
  const stems = source === "text" ? values.map((value) => (ONE_WORD.test(value) ? value.slice(0, 4) : value)) : values;
  return values.length === 1 ? 0.5 : (1 - variety(stems)) * mode(stems).share;
}

function textFeatures(field: FieldCandidate, all: FieldCandidate[]): Features {
  const { values, trail, slot } = field;
  const texts = all.filter(({ source }) => source === "text");
  const at = texts.indexOf(field);
  const [previous, usual = ""] = [texts[at - 1], mode(values).value];
  const partner = partnerOf(field, all);
  const link = all.findLast((other) => other.source === "link" && trail.slice(1).includes(other.slot));
  const near = trail.slice(1).slice(-2);
  const isOwnLabel = trail.some(({ label }) => labelKey(usual) === label);
  const isTitle = (text: FieldCandidate): boolean =>
    text.trail.slice(1).some((step) => HEADING_TAG.test(tagOf(step))) && (text.values[0]?.length ?? 0) > 12;
  const after = texts.findIndex((text, n) => n >= at && !isConstant(text));
  const fixedRun = texts.slice(
    texts.findLastIndex((text, n) => n <= at && !isConstant(text)) + 1,
    after < 0 ? undefined : after,
  );
  const always = {
    // Many fixed texts in a row are a form that each record repeats, unless the records are the dates of one event.
    inForm: fixedRun.length > 4 && values.length > 3 && !isNamed(field) && !fixedRun.some(isTitle),
    isOwnLabel: isOwnLabel && (partner !== undefined || isCaption(field)),
    wordless: !values.some(hasWords),
    endsInColon: share(values, (value) => value.length <= LONGEST_CAPTION && /[:：]$/.test(value)),
    // Under a header, "Buy" may be an analyst's advice.
    isAction: isNamed(field) ? 0 : share(values, (value) => isCallToAction(value) || isReadMore(value)),
    isLinkWord: share(values, isLinkWord),
    money: share(values, hasAmount),
    inButton: trail.slice(1).some((step) => tagOf(step) === "button" || tagOf(step) === "label"),
    pageNumbers:
      fillOf(field) < 1 &&
      near.some((step) => tagOf(step) === "a") &&
      share(values, (value) => /^\d\d?(?:[ .…]+\d+)*$/.test(value)) > 0.9 &&
      /^[12]\b/.test(values[0] ?? ""),
    paragraph: mean(values, ({ length }) => length) > 100,
  };
  if (samenessOf(field) === 0) return featuresOf(always, "text.");
  const ifFixed = {
    digits: /\d/.test(usual),
    inButton: always.inButton,
    isTitle: isTitle(field),
    fillsCell: trail.some(({ header }) => header) && !partner,
    labelled:
      slot.prefix !== undefined ||
      (!isOwnLabel && trail.some(({ label, sign }) => label ?? sign)) ||
      (previous !== undefined && (isCaption(previous) || isLinkWord(previous.values[0] ?? ""))),
    valueClass: slotWords(near).some((word) => VALUE_WORD.test(word)) || VALUE_LINK.test(link?.values[0] ?? ""),
    optional: values.length > 1 ? 1 - fillOf(field) : 0,
  };
  const ifFixedWords = {
    bias: 1,
    namesField: FIELD_WORD.test(usual),
    labelMarkup: /^(?:dt|th|label)$/.test(tagOf(slot)) || slotWords([slot]).some((word) => LABEL_WORD.test(word)),
    loose: tagOf(slot) === TEXT_TAG && trail.length > 1,
    onDeadLink: !link && near.some((step) => tagOf(step) === "a"),
    onVaryingLink:
      link !== undefined && !ifFixed.isTitle && variety(link.values) > 0.5 && textsIn(link, all).length === 1,
    besideNumber: partner && share(partner.values, (value) => /\d/.test(value)) > 0.8,
    beforeValue: partner && texts.indexOf(partner) > at && partner.values.length === values.length,
    longest: usual.length > 12 && texts.every((other) => (other.values[0]?.length ?? 0) <= (values[0]?.length ?? 0)),
  };
  return {
    ...featuresOf(always, "text."),
    ...featuresOf(ifFixed, "fixedText.", samenessOf(field)),
    ...featuresOf(ifFixedWords, "fixedWords.", ifFixed.digits ? 0 : samenessOf(field)),
  };
}

function linkFeatures(link: FieldCandidate, all: FieldCandidate[]): Features {
  const worth = (other: FieldCandidate): number =>
    fillOf(other) *
    variety(other.values) *
    (1 +
      Math.max(
        0,
        ...textsIn(other, all).map((text) => (1 - samenessOf(text)) * Math.min(1, (text.values[0]?.length ?? 0) / 24)),
      ));
  const main = best(
    all.filter(({ source, list }) => source === "link" && !list),
    worth,
  );
  const texts = textsIn(link, all);
  const aroundValue = Math.max(0, ...texts.map((text) => 1 - samenessOf(text)));
  const paths = main?.cells.map((cell) => cell && textOf(cell).replace(/[?#].*/s, "")) ?? [];
  const extendsMain = link.cells.filter((cell, n) => cell && paths[n] && textOf(cell).startsWith(paths[n])).length;
  const traits = {
    isMain: link === main,
    // "/report/7" around a title is where a report is, not a way to complain.
    isAction: share(link.values, (value) => ACTION_LINK.test(value)) * (1 - aroundValue),
    isShare: share(link.values, (value) =>
      /^mailto:(?:\?|$)|[?&](?:u|url|text|status|body)=.*https?(?::|%3A)/i.test(value),
    ),
    isDocument: share(link.values, (value) => DOCUMENT.test(value)),
    extendsMain: link !== main && variety(paths) > 0.8 ? extendsMain / link.values.length : 0,
    wordless: texts.length === 0,
    inHeading: [link, ...texts].some(({ trail }) => trail.some((step) => HEADING_TAG.test(tagOf(step)))),
    aroundValue,
    aroundAction: texts.some(({ values: [value = ""] }) => isCallToAction(value)) && link !== main,
  };
  return featuresOf(traits, "link.");
}

function imageFeatures(image: FieldCandidate, all: FieldCandidate[]): Features {
  const traits = {
    isFirst: image === all.find(({ source }) => source === "image"),
    namedAsIcon: share(image.values, (value) => ICON.test(value)),
    tiny: image.cells.some(
      (cell) => Number.parseInt((cell?.element && attribute(cell.element, "width")) || "99", 10) <= 24,
    ),
  };
  return featuresOf(traits, "image.");
}

function isNamed({ slot, trail }: FieldCandidate): boolean {
  return slot.prefix !== undefined || trail.some(({ header, label }) => header ?? label);
}

function isCaption({ values, slot }: FieldCandidate): boolean {
  return /[:：]$/.test(values[0] ?? "") || /^(?:dt|th|label)$/.test(tagOf(slot));
}

export function textsIn({ slot }: Pick<FieldCandidate, "slot">, all: FieldCandidate[]): FieldCandidate[] {
  return all.filter(({ source, trail }) => source === "text" && trail.includes(slot));
}

/** The one other text in the smallest element, below the record, that holds more than this. */
function partnerOf(field: FieldCandidate, all: FieldCandidate[]): FieldCandidate | undefined {
  for (const slot of field.trail.slice(1, -1).reverse()) {
    const others = textsIn({ slot }, all).filter((other) => other !== field);
    if (others.length > 0) return others.length === 1 ? others[0] : undefined;
  }
  return undefined;
}

/** Gives the words of a label or a button to the field that they speak of. */
export function lendCaption(label: FieldCandidate, all: FieldCandidate[]): void {
  const text = mode(label.values).value ?? "";
  if (label.source !== "text" || text.length > LONGEST_CAPTION || !/\p{L}/u.test(text)) return;
  const control = label.trail
    .slice(1)
    .findLast((slot) => (slot.link || /^(?:a|button)$/.test(tagOf(slot))) && textsIn({ slot }, all).length === 1);
  const next = all.slice(all.indexOf(label) + 1).find(({ source }) => source === "text");
  const isNear = next?.trail.includes(label.trail.at(-2) ?? next.slot) && tagOf(label.slot) === TEXT_TAG;
  const beside = control
    ? all.find(({ source, slot }) => source === "link" && slot === control)
    : (partnerOf(label, all) ?? (isNear ? next : undefined));
  const taker = isCaption(label) ? next : beside;
  if (taker && label.values.length >= 0.7 * taker.values.length && (isCaption(label) || !taker.caption))
    taker.caption = text;
}
