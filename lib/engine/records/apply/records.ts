import { landmarksOf, type Pattern, parsePath, sharedTokens, tokensOf } from "../../dom/class-tokens.ts";
import { findIn, HEADING_TAG, SILENT_TAGS } from "../../dom/content.ts";
import { holdsBareRecords } from "../../dom/fragments.ts";
import type { ParsedPage } from "../../dom/page.ts";
import { placeWeight } from "../../dom/place.ts";
import { closest } from "../../dom/query.ts";
import { filledCells, isAllHeaderCells, tableOf } from "../../dom/tables.ts";
import type { Element } from "../../dom/tree.ts";
import { best, flatten, groupBy, mean, share, sum } from "../../model/statistics.ts";
import type { Field, MarkupLocator } from "../../schema/types.ts";
import { AFFINITY, cueAffinity, isSameTag } from "./align.ts";
import { affinity, classLikeness, resemblance } from "./assign.ts";
import { type Cells, Filler, type Origin, repeatsHeaders } from "./fill.ts";
import { addHeadings } from "./headings.ts";
import { Item } from "./items.ts";
import { isAdvertisement, isOfMake, ofOneMake } from "./makes.ts";
import { ancestryOf } from "./parents.ts";
import { PATH, rankPlaces } from "./places.ts";
import { allPlans, type Level, type Plan } from "./plan.ts";
import { pricesToPay, readPriceToPay } from "./prices.ts";
import { renameLocator } from "./renaming.ts";
import { elementsOf, LONGEST_SPAN, type Span, splitAtBreaks, withoutHidden } from "./spans.ts";

export interface FoundRecord {
  span: Span;
  cells: Cells;
  /** The share of the usual fields that it has. */
  fit: number;
}

/** The fit that a record needs, by what its own classes say. */
const FIT = { ownClasses: 0.3, noClasses: 0.5, otherClasses: 0.7, sponsored: 0.85 } as const;
const FIT_ELSEWHERE = 0.75;

/** Finds a page's records by a locator. */
export class RecordFinder {
  readonly #locator: MarkupLocator;
  readonly #fields: readonly Field[];
  readonly #page: ParsedPage;
  readonly #filler: Filler;
  readonly #labelled: Field[];
  readonly #prices: Field[];
  readonly #weights: { id: string; weight: number }[];

  constructor(locator: MarkupLocator, fields: readonly Field[], page: ParsedPage, origin?: Origin) {
    this.#locator = locator;
    this.#fields = fields;
    this.#page = page;
    this.#filler = new Filler(
      locator.template,
      new Set(fields.filter(({ list }) => list).map(({ id }) => id)),
      page,
      origin,
    );
    const own = fields.filter(({ heading }) => !heading);
    this.#labelled = own.filter(({ label }) => label).slice(0, 2);
    this.#prices = pricesToPay(own, locator.template);
    const weightOf = weigher(own, this.#filler.root);
    const total = sum(own, weightOf) || 1;
    this.#weights = own.map((field) => ({ id: field.id, weight: weightOf(field) / total }));
  }

  find(): FoundRecord[] {
    const { renamed, byShape } = this.#filler.tolerance;
    const records = this.#findEverywhere();
    if (byShape && records.length > 0) {
      const spans = ofOneMake(records).map(({ span }) => span);
      const locator = renameLocator(this.#locator, this.#filler, spans, this.#page);
      return new RecordFinder(locator, this.#fields, this.#page, "renamed").find();
    }
    const { headings } = this.#locator;
    if (headings) addHeadings(records, headings, renamed || this.#hasLostPath(records[0]));
    return records;
  }

  #hasLostPath(record: FoundRecord | undefined): boolean {
    const classes = this.#locator.parents
      .flatMap(parsePath)
      .flatMap(({ tokens }) => tokens.filter((token) => token.startsWith(".")));
    const parent = record?.span[0]?.parent;
    return Boolean(parent && classes.length > 0 && sharedTokens(classes, ancestryOf(parent).flatMap(tokensOf)) === 0);
  }

  /** The records that some other parents hold, if they fit as well as records away from their place must. */
  findIn(parents: Element[]): FoundRecord[] {
    const tokens = this.#filler.root.plans[0]?.tokens ?? [];
    const isAlike = ({ span: [first], fit }: FoundRecord): boolean =>
      fit >= FIT_ELSEWHERE && (tokens.length === 0 || (first?.kind === "element" && isOfMake(tokensOf(first), tokens)));
    const mayHold = ({ children }: Element): boolean =>
      tokens.length === 0 || children.some((child) => child.kind === "element" && isOfMake(tokensOf(child), tokens));
    return this.#ownTables(parents)
      .filter(mayHold)
      .flatMap((parent) => {
        const records = this.#recordsIn(parent);
        return share(records, isAlike) > 0.5 ? records : [];
      });
  }

  #findEverywhere(): FoundRecord[] {
    const candidates = this.#candidateParents();
    const found = this.#locator.parents.map((path) => this.#findAt(this.#surviving(parsePath(path)), candidates));
    if (found.every(({ length }) => length === 0)) return this.#findBare(candidates);
    if (found.length === 1) return found[0] ?? [];
    const byStart = new Map(flatten(found).map((record) => [record.span[0], record]));
    const position = ({ span }: FoundRecord): number => elementsOf(span)[0]?.index ?? span[0]?.parent?.index ?? 0;
    return [...byStart.values()].sort((a, b) => position(a) - position(b));
  }

  /** The answer to a "Load more" has the records and nothing of the path to them. */
  #findBare(candidates: Element[]): FoundRecord[] {
    return candidates
      .filter((parent) => holdsBareRecords(this.#page, parent))
      .map((parent) => this.#recordsIn(parent))
      .flatMap((records) => (mean(records, ({ fit }) => fit) >= FIT_ELSEWHERE ? records : []));
  }

  /** On a page whose classes were renamed, a path is judged by those that are left. */
  #surviving(path: Pattern[]): Pattern[] {
    if (!this.#filler.tolerance.renamed) return path;
    const present = new Set(this.#page.document.elements.flatMap(landmarksOf));
    return path.map((step) => ({ ...step, tokens: step.tokens.filter((token) => present.has(token)) }));
  }

  #candidateParents(): Element[] {
    const [first] = this.#filler.root.plans;
    const { elements, body } = this.#page.document;
    const parents = new Set<Element>();
    if (!first) return [];
    const { byShape } = this.#filler.tolerance;
    const needsTokens = first.tokens.length > 0 && !byShape;
    for (let index = body.index + 1; index < body.end; index++) {
      const element = elements[index] as Element;
      if (SILENT_TAGS.has(element.tag)) index = element.end - 1;
      else if (!element.parent) continue;
      else if (this.#locator.breaks) {
        parents.add(element.parent).add(element);
      } else if (isSameTag(element.tag, first.tag)) {
        if (!needsTokens || sharedTokens(tokensOf(element), first.tokens) > 0) parents.add(element.parent);
      } else if (
        byShape &&
        first.tokens.length > 0 &&
        sharedTokens(tokensOf(element), first.tokens) === first.tokens.length
      ) {
        parents.add(element.parent);
      }
    }
    return [...parents];
  }

  #findAt(path: Pattern[], candidates: Element[]): FoundRecord[] {
    const known = new Set(path.flatMap(({ tag, tokens }) => [tag, ...tokens]));
    // A menu or a sidebar is no new home for records, however like them its items are.
    const isAside = (element: Element): boolean =>
      element.depth > 1 &&
      placeWeight(element) < 0.5 &&
      !(
        known.has(element.tag) &&
        (landmarksOf(element).length === 0 || landmarksOf(element).some((token) => known.has(token)))
      );
    let chosen: FoundRecord[] = [];
    let top = 0;
    for (const { parents, score } of rankPlaces(path, candidates)) {
      if (score ** 3 <= top) break;
      const isFamiliar = score >= PATH.familiar;
      const open = score > 0.999 ? parents : parents.filter((parent) => !this.#isForeign(parent, isAside));
      const records = this.#ownTables(this.#filler.tolerance.byShape ? this.#alikeAsBest(open) : open).flatMap(
        (parent) => this.#recordsIn(parent),
      );
      const fit = mean(records, (record) => record.fit);
      const isHome = isFamiliar && top === 0 && (score > 0.999 || fit >= FIT_ELSEWHERE);
      if (isHome && records.length > 0 && !this.#filler.tolerance.byShape) return records;
      if (this.#filler.tolerance.byShape && fit < FIT_ELSEWHERE) continue;
      if (!isFamiliar && (fit < FIT_ELSEWHERE || !this.#isDistinctive(records, score))) continue;
      const value = score ** 3 * fit ** 2 * (records.length / (records.length + 2));
      if (value > top) [chosen, top] = [records, value];
    }
    return chosen;
  }

  /** With no classes to go by, a path leads to other lists too. Those made like the best-fitting one are kept. */
  #alikeAsBest(parents: Element[]): Element[] {
    const makeOf = ({ span }: FoundRecord): string =>
      elementsOf(span)
        .slice(0, 1)
        .map((first) => tokensOf(first)[0])
        .join();
    const tried = parents.map((parent) => ({ parent, records: this.#recordsIn(parent) }));
    const makes = groupBy(
      tried.flatMap(({ records }) => records),
      makeOf,
    );
    const [make] = best(makes, ([, records]) => sum(records, ({ fit }) => fit ** 4)) ?? [];
    return tried
      .filter(({ records }) => records.some((record) => makeOf(record) === make || record.fit > 0.95))
      .map(({ parent }) => parent);
  }

  /** An element that wraps nearly the whole page is no sidebar, whatever its classes say. */
  #isForeign(parent: Element, isAside: (element: Element) => boolean): boolean {
    const { body } = this.#page.document;
    const isPart = (element: Element): boolean =>
      element.end - element.index < 0.6 * (body.end - body.index) || element.tag === "nav" || element.tag === "aside";
    return closest(parent, (element) => isPart(element) && isAside(element)) !== undefined;
  }

  /** Away from their place, records need their own classes or enough fields not to be a chance likeness. */
  #isDistinctive(records: FoundRecord[], score: number): boolean {
    const tokens = this.#filler.root.plans[0]?.tokens ?? [];
    const [first] = elementsOf(records[0]?.span ?? []);
    if (first && sharedTokens(tokensOf(first), tokens) > 0) return true;
    return score >= 0.7 || (this.#weights.length >= 3 && records.length > 1) || records.length > 2;
  }

  /** Of several tables in one place, those with the learned headers. */
  #ownTables(parents: Element[]): Element[] {
    const wanted = this.#filler.root.plans[0]?.children.plans.flatMap(({ slot }) => slot.header ?? []) ?? [];
    if (wanted.length === 0 || parents.length < 2) return parents;
    const agreement = parents.map((parent) => {
      const row = elementsOf(parent.children)[0];
      const headers = row?.tag === "tr" ? tableOf(row).headers : [];
      return headers.length === 0
        ? undefined
        : wanted.filter((header) => headers.includes(header)).length / wanted.length;
    });
    const anyAgrees = agreement.some((value = 0) => value > 0.5);
    return anyAgrees ? parents.filter((_, n) => (agreement[n] ?? 1) > 0.5) : parents;
  }

  #recordsIn(parent: Element): FoundRecord[] {
    const { breaks } = this.#locator;
    const records: FoundRecord[] = [];
    for (const span of breaks ? splitAtBreaks(parent, breaks) : withoutHidden(this.#spansIn(parent))) {
      const first = span[0];
      if (first?.kind === "element" && this.#isInterloper(first)) continue;
      const cells = this.#filler.fill(span);
      for (const { id } of this.#prices) readPriceToPay(id, cells, span);
      let fit = 0;
      for (const { id, weight } of this.#weights) if (id in cells) fit += weight;
      const isHeader = this.#labelled.length > 1 && this.#labelled.every(({ id, label }) => cells[id]?.value === label);
      if (!isHeader && fit > 0 && fit >= this.#fitNeeded(span) - 1e-9) records.push({ span, cells, fit });
    }
    return records;
  }

  #fitNeeded([first]: Span): number {
    const tokens = this.#filler.root.plans[0]?.tokens ?? [];
    if (first?.kind === "element" && isAdvertisement(first, tokens)) {
      return sharedTokens(tokensOf(first), tokens) > 0 ? FIT.sponsored : Number.POSITIVE_INFINITY;
    }
    if (tokens.length === 0 || first?.kind !== "element") return FIT.noClasses;
    if (sharedTokens(tokensOf(first), tokens) * 2 >= tokens.length) return FIT.ownClasses;
    const { byShape, vocabulary } = this.#filler.tolerance;
    const likeness = classLikeness(first, this.#filler.root.plans[0] as Plan);
    if (byShape) return likeness < 1 ? FIT.sponsored : FIT.noClasses;
    // A box around records has all their fields too.
    if (findIn(first.children, (inner) => (inner.tag === first.tag && isOfMake(tokensOf(inner), tokens)) || undefined))
      return Number.POSITIVE_INFINITY;
    const isKnown = (element: Element): true | undefined =>
      tokensOf(element).some((token) => vocabulary.has(token)) || undefined;
    return vocabulary.size === tokens.length || findIn([first], isKnown) ? FIT.otherClasses : Number.POSITIVE_INFINITY;
  }

  /** A row of headers or totals, or a heading across a table. */
  #isInterloper(element: Element): boolean {
    const first = this.#filler.root.plans[0];
    if (element.tag !== "tr" || !first) return false;
    const table = tableOf(element);
    if (table.headerRows.has(element) || table.totalRows.has(element) || isAllHeaderCells(element)) return true;
    if (!first.children.tabular) return false;
    const isBanner = first.children.plans.length > 1 && filledCells(table.cells.get(element) ?? []).length === 1;
    return isBanner || repeatsHeaders(element, first.children);
  }

  #spansIn(parent: Element): Span[] {
    const [first, ...followers] = this.#filler.root.plans;
    const spans: Span[] = [];
    let open: Span | undefined;
    for (const node of first ? parent.children : []) {
      if (first && node.kind === "element" && this.#starts(node, first, followers)) {
        open = [node];
        spans.push(open);
      } else if (followers.length === 0 || (node.kind === "element" && endsSpan(node, followers))) open = undefined;
      else if (open && open.length < 3 * LONGEST_SPAN) open.push(node);
    }
    return spans;
  }

  #starts(element: Element, first: Plan, followers: Plan[]): boolean {
    if (followers.length === 0 && element.tag === first.tag) return true;
    if (HEADING_TAG.test(first.tag) && element.tag !== first.tag && !this.#filler.tolerance.byShape) return false;
    const item = new Item(element);
    const { tolerance } = this.#filler;
    const own = affinity(item, first, tolerance);
    if (
      own === 0 ||
      (followers.length > 0 && item.text === "" && first.slot.image === undefined && element.end === element.index + 1)
    )
      return false;
    const rivals = followers.filter((plan) => affinity(item, plan, tolerance) > 0);
    if (rivals.length === 0)
      return followers.length === 0 || own >= 1 || tolerance.byShape || first.tokens.length === 0;
    const score = (plan: Plan): number =>
      affinity(item, plan, tolerance) +
      cueAffinity(item, plan.slot.cues ?? []) +
      AFFINITY.tokens * resemblance(element, plan);
    return rivals.every((plan) => score(plan) < score(first));
  }
}

/** The fields that nearly every record has say most of whether something is a record, and the title most of all. */
function weigher(fields: readonly Field[], root: Level): (field: Field) => number {
  const usual = new Set(fields.filter(({ fill, list }) => fill > 0.6 && !list).map(({ id }) => id));
  const texts = fields.filter(({ id, type }) => usual.has(id) && type === "text");
  const textIn = (plan: Plan): Field | undefined => texts.find(({ id }) => plan.fields.includes(id));
  const boxes = allPlans(root).filter(textIn);
  const box = boxes.find(({ tag }) => HEADING_TAG.test(tag)) ?? boxes.find(({ tag }) => tag === "a");
  const title = box && textIn(box);
  const links = fields.filter(({ id, source }) => usual.has(id) && source === "link");
  const url = links.find(({ id }) => box?.fields.includes(id)) ?? links[0];
  return (field) => field.fill ** 2 * (field === title ? 3 : field === url ? 2 : 1);
}

function endsSpan({ tag }: Element, followers: Plan[]): boolean {
  return HEADING_TAG.test(tag) && !followers.some((plan) => plan.tag === tag);
}
