import { HEADING_TAG } from "../../dom/content.ts";
import { groupBy, mean, share, variety } from "../../model/statistics.ts";
import { type Candidate, fillOf, isConstant, isStruck, slotWords, tagOf, textOf, withCells } from "./candidate.ts";
import { isTitle } from "./furniture.ts";
import { isCallToAction } from "./vocabulary.ts";

/** This many fields that one record alone has are a widget in it, and not fields of the list. */
const ODD_FIELDS = 4;
const FEWEST_RECORDS = 6;
/** This many fixed texts in a row are a form or a notice that each record repeats, unless the title is among them. */
const FIXED_RUN = 5;
/** This many look-alike siblings, none in every record and half of them rare, are the items of a list. */
const RAGGED_RUN = 4;
const RARE = 0.35;
const FULL = 0.9;
const PARAGRAPH = 100;
const PAGER_WORD = /^(?:pager|pagination|paging|pages|pagenav|nav)$/;
const DOCUMENT = /download|pdf|file|\.\w{2,4}(?:$|\?)/i;

/**
 * Takes out of a table the columns that only show as spare beside the others. It runs once, on the chosen collection:
 * ranking must still see how untidy a block is.
 */
export function withoutSpares(fields: Candidate[]): Candidate[] {
  const gathered = gatherRaggedRuns(fields);
  const spare = new Set([...oddFields(gathered), ...fixedRuns(gathered), ...gathered.filter(isPager)]);
  const texts = gathered.filter((field) => field.source === "text" && !spare.has(field));
  const main = gathered.find((field) => isMainLink(field, texts));
  if (!main && texts.length === 0) return fields;
  const isSpareLink = (link: Candidate): boolean =>
    link.source === "link" &&
    link !== main &&
    main !== undefined &&
    (slotWords([link.slot]).includes("btn") || !texts.some(({ trail }) => trail.includes(link.slot))) &&
    (isCallToAction(link.caption ?? "") ||
      leadsInto(link, main) ||
      [...spare].some(({ trail }) => trail.includes(link.slot)));
  return gathered.filter((field) => !spare.has(field) && !isSpareLink(field));
}

function isLabelled({ trail, slot }: Candidate): boolean {
  return slot.prefix !== undefined || trail.some(({ header, label }) => header ?? label);
}

/** Prices, badges, paragraphs and labelled values stay, however rare. */
function oddFields(fields: Candidate[]): Candidate[] {
  const isOdd = (field: Candidate): boolean =>
    field.values.length === 1 &&
    field.cells.length >= FEWEST_RECORDS &&
    !isLabelled(field) &&
    !isStruck(field) &&
    !isParagraph(field) &&
    !slotWords(field.trail.slice(1).slice(-2)).some((word) => /^(?:price|badge|flags?|ribbon|rating)$/.test(word)) &&
    !/\p{Sc} ?\d|\d ?\p{Sc}/u.test(field.values[0] ?? "");
  const byRecord = groupBy(fields.filter(isOdd), ({ cells }) => cells.findIndex(Boolean));
  return [...byRecord.values()].filter(({ length }) => length >= ODD_FIELDS).flat();
}

function isParagraph({ source, cells }: Candidate): boolean {
  return source === "text" && cells.some((cell) => [cell?.value ?? ""].flat().some(({ length }) => length > PARAGRAPH));
}

function fixedRuns(fields: Candidate[]): Candidate[] {
  const isChoice = ({ trail }: Candidate): boolean => trail.some((slot) => tagOf(slot) === "label");
  const isFixed = (field: Candidate): boolean =>
    isConstant(field) && field.values.length > 3 && (isChoice(field) || !isLabelled(field));
  const texts = fields.filter(({ source }) => source === "text");
  return runsOf(texts, (a, b) => isFixed(a) && isFixed(b))
    .filter((run) => run.length >= FIXED_RUN && !run.some(isTitle))
    .flat();
}

/** The links to a long topic's pages, and the word before them. */
function isPager(field: Candidate): boolean {
  const { source, values, trail } = field;
  return (
    source === "text" &&
    fillOf(field) < 1 &&
    share(values, (value) => /^(?:[\d\s.…]+|pages?:?)$/i.test(value)) >= 0.9 &&
    (trail.some((slot) => tagOf(slot) === "a") || isConstant(field)) &&
    slotWords(trail.slice(1).slice(-4)).some((word) => PAGER_WORD.test(word))
  );
}

/** The link around a record's title. Where there is none, a button may be the only way to the record. */
function isMainLink(link: Candidate, texts: Candidate[]): boolean {
  if (link.source !== "link" || link.list || fillOf(link) < 0.9 || variety(link.values) < 0.8) return false;
  const isTitle = ({ trail, values }: Candidate): boolean =>
    trail.some((slot) => HEADING_TAG.test(tagOf(slot))) ||
    slotWords(trail.slice(-2)).includes("title") ||
    mean(values, ({ length }) => length) > 24;
  return texts.some((text) => text.trail.includes(link.slot) && isTitle(text));
}

/** Whether a link is the record's own address with something added, such as "/apply", other than a file. */
function leadsInto(link: Candidate, main: Candidate): boolean {
  if (link.trail.some(({ header }) => header) || DOCUMENT.test(link.caption ?? "")) return false;
  const paths = main.cells.map((cell) => (cell ? textOf(cell).replace(/[?#].*/s, "") : undefined));
  const leads = link.cells.flatMap((cell, n) => {
    const path = paths[n];
    return cell ? [path && textOf(cell).startsWith(path) && !DOCUMENT.test(textOf(cell).slice(path.length))] : [];
  });
  return variety(paths) > 0.8 && share(leads, Boolean) >= 0.9;
}

/** Paragraphs, or links, that a template gave a slot each become one list. What every record has keeps its column. */
function gatherRaggedRuns(fields: Candidate[]): Candidate[] {
  const gathered = new Map<Candidate, Candidate | undefined>();
  for (const source of ["text", "link"]) {
    const members = fields.filter((field) => field.source === source && fillOf(field) < FULL && !isLabelled(field));
    for (const run of groupBy(members, makeOf).values()) {
      const [first, ...rest] = run;
      if (!first || run.length < RAGGED_RUN || !isRagged(run)) continue;
      for (const field of rest) gathered.set(field, undefined);
      gathered.set(first, asList(first, rest));
    }
  }
  return fields.flatMap((field) => (gathered.has(field) ? (gathered.get(field) ?? []) : field));
}

function makeOf({ trail }: Candidate): string {
  return trail.map(({ match }) => match).join(">");
}

/** Facts in fixed places ("3 beds", "2 baths") have digits, and each is a field of its own. */
function isRagged(run: Candidate[]): boolean {
  const isItem = ({ trail }: Candidate): boolean => trail.slice(-2).some((slot) => /^(?:p|a)$/.test(tagOf(slot)));
  const isFact = ({ source, values }: Candidate): boolean =>
    source === "text" && share(values, (value) => value.length < 40 && /^\P{L}{0,3}\d/u.test(value)) > 0.7;
  const isPlaced = ({ trail }: Candidate): boolean => trail.some(({ column }) => column !== undefined);
  return (
    run.every((field) => isItem(field) && !isFact(field) && !isPlaced(field)) &&
    run.filter((field) => fillOf(field) < RARE).length >= run.length / 2
  );
}

function asList(first: Candidate, rest: Candidate[]): Candidate {
  const cells = first.cells.map((_, n) => {
    const parts = [first, ...rest].flatMap((field) => field.cells[n] ?? []);
    return parts[0] && { ...parts[0], value: parts.flatMap(({ value }) => value) };
  });
  const twins = [...first.twins, ...rest.flatMap((field) => [field, ...field.twins])];
  return { ...withCells(first, cells), list: true, twins };
}

function runsOf<T>(items: T[], belong: (previous: T, next: T) => boolean): T[][] {
  const runs: T[][] = [];
  for (const item of items) {
    const run = runs.at(-1);
    if (run && belong(run.at(-1) as T, item)) run.push(item);
    else runs.push([item]);
  }
  return runs;
}
