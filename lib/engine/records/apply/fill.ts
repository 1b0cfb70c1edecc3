import { type ClassTokens, sharedTokens, TEXT_TAG, tokensOf } from "../../dom/class-tokens.ts";
import { findIn, imageOf, isShown, linkOf, scriptedLinkOf, shownText } from "../../dom/content.ts";
import { type ParsedPage, resolveLink } from "../../dom/page.ts";
import { attribute, collapseSpace, withTag } from "../../dom/query.ts";
import { type TableGrid, tableOf } from "../../dom/tables.ts";
import type { Element, Node } from "../../dom/tree.ts";
import { flatten, groupBy, tally } from "../../model/statistics.ts";
import type { Cell, Slot } from "../../schema/types.ts";
import { UNMATCHED } from "./align.ts";
import { assign, type Tolerance } from "./assign.ts";
import { Item, isInline, itemsOf, labelKey, withoutLeadingLabel } from "./items.ts";
import { cutAtLabels } from "./parts.ts";
import { allPlans, type Level, levelOf, type Plan, planLevel, requiredPlans } from "./plan.ts";
import type { Span } from "./spans.ts";

export type Cells = Record<string, Cell>;

/**
 * Where a template comes from. One made from this very `sample` needs no tolerance, and no links resolved. A `renamed`
 * one is a stored one that has been given the page's new class names.
 */
export type Origin = "sample" | "stored" | "renamed";

/** The classes of a slot or of a path's step, and those of an element that was taken for it. */
export interface Pairing {
  wanted: ClassTokens;
  found: ClassTokens;
}

/** Marks that part a loose text from its neighbours and are no part of it. */
const EDGE_SEPARATORS = /^(?:[\s|·•,;:»›/]|[-–—]\s)+|(?<![\s|·•,;/(–—-])(?:[\s|·•,;/(]|\s[-–—]){1,12}$/g;
const SPACED_SEPARATORS = /^[|·•/] | [|·•/–—-]$/g;
/** How many elements that the template does not know may be wrapped around one that it does. */
const MOST_WRAPPERS = 4;
const NO_PLANS: readonly Plan[] = [];

/** Reads the fields of one page's records through a template. */
export class Filler {
  readonly root: Level;
  readonly tolerance: Tolerance;
  readonly #page: ParsedPage;
  readonly #lists: ReadonlySet<string>;
  /** Slots with classes of their own. */
  readonly #landmarks: Plan[];
  readonly #landmarksByToken: Map<string | undefined, Plan[]>;
  readonly #required: ReadonlySet<Plan>;
  /** The elements of the current record that found no slot. */
  #unmatched: Element[] = [];
  readonly #columns = new Map<TableGrid, (number | undefined)[]>();
  readonly #isSample: boolean;
  #pairings: Pairing[] | undefined;

  constructor(template: readonly Slot[], lists: ReadonlySet<string>, page: ParsedPage, origin: Origin = "stored") {
    this.root = planLevel(template);
    this.#page = page;
    this.#lists = lists;
    this.#isSample = origin === "sample";
    const plans = allPlans(this.root).filter(({ tokens }) => tokens.length > 0);
    const makes = new Map(plans.map((plan) => [`${plan.slot.match} ${plan.fields}`, plan]));
    const uses = tally(flatten([...makes.values()].map(({ tokens }) => tokens)));
    const isLandmark = (plan: Plan): boolean =>
      plan.fields.length > 0 && !this.root.plans.includes(plan) && plan.tokens.some((token) => uses.get(token) === 1);
    this.#landmarks = plans.filter(isLandmark);
    this.#landmarksByToken = groupBy(this.#landmarks, ({ tokens }) => tokens.find((token) => uses.get(token) === 1));
    this.#required = new Set(requiredPlans(this.root));
    const vocabulary = new Set(uses.keys());
    const byShape = origin === "stored" && lostPlans([...this.#required], page).length > 0;
    const unnamed = new Set(origin === "renamed" ? lostPlans(plans, page) : []);
    this.tolerance = { vocabulary, byShape, unnamed, renamed: byShape || origin === "renamed" };
  }

  /** Which elements of a record are taken for which slots. */
  pair(span: Span): Pairing[] {
    const pairings: Pairing[] = [];
    this.#pairings = pairings;
    this.fill(span);
    this.#pairings = undefined;
    return pairings;
  }

  fill(span: Span): Cells {
    const cells: Cells = {};
    this.#unmatched = [];
    const first = this.root.plans[0];
    const only = span[0];
    if (first && only?.kind === "element" && span.length === 1 && this.root.plans.length === 1 && !this.root.flows) {
      this.#read(first, new Item(only), cells);
    } else this.#fillLevel(this.root, itemsOf(span, this.root.flows, true), cells);
    this.#seekLandmarks(span, this.#unmatched.slice(), cells);
    return cells;
  }

  /** A slot with classes of its own is taken wherever it has moved to. */
  #seekLandmarks(span: Span, unmatched: Element[], cells: Cells): void {
    let inSpan: Map<Plan, Element> | undefined;
    let inUnmatched: Map<Plan, Element> | undefined;
    for (const plan of this.#landmarks) {
      const isRequired = this.#required.has(plan);
      if ((!isRequired && unmatched.length === 0) || plan.fields.some((id) => id in cells)) continue;
      if (isRequired) inSpan ??= this.#landmarksIn(span);
      else inUnmatched ??= this.#landmarksIn(unmatched);
      const found = (isRequired ? inSpan : inUnmatched)?.get(plan);
      if (found) this.#read(plan, new Item(found), cells);
    }
  }

  /** The first element of each, in one pass: a shop's card may lack dozens of them. */
  #landmarksIn(nodes: readonly Node[]): Map<Plan, Element> {
    const found = new Map<Plan, Element>();
    findIn(nodes, (element) => {
      const tokens = tokensOf(element);
      for (const token of tokens) {
        for (const plan of this.#landmarksByToken.get(token) ?? NO_PLANS) {
          const isIt = element.tag === plan.tag && sharedTokens(plan.tokens, tokens) === plan.tokens.length;
          if (isIt && !found.has(plan) && isShown(element)) found.set(plan, element);
        }
      }
    });
    return found;
  }

  #fillLevel(level: Level, items: Item[], cells: Cells): void {
    const matches = assign(items, level, this.tolerance);
    const unmatched: Item[] = [];
    for (let n = 0; n < items.length; n++) {
      const plan = level.plans[matches[n] ?? UNMATCHED];
      let item = items[n] as Item;
      if (plan?.tag === TEXT_TAG) {
        for (; matches[n + 1] === UNMATCHED && continues(item, items[n + 1]); n++) item = joined(item, items[n + 1]);
      }
      if (plan) this.#read(plan, item, cells);
      else unmatched.push(item);
    }
    if (unmatched.length === 0) return;
    for (const { element } of unmatched) if (element && element.end > element.index + 1) this.#unmatched.push(element);
    const missing = level.plans.filter((plan, slot) => plan.fields.length > 0 && !matches.includes(slot));
    if (missing.length > 0) this.#rescue(missing, unmatched, cells, unmatched.length === items.length);
  }

  /** Looks for slots that found nothing, in case an element was wrapped around theirs, taken away or retagged. */
  #rescue(missing: Plan[], unmatched: Item[], cells: Cells, noneMatched: boolean): void {
    const isEmpty = (plan: Plan): boolean => !plan.fields.some((id) => id in cells);
    let wanted = missing.filter(({ slot, tokens }) => noneMatched || !slot.optional || tokens.length > 0);
    let inside = unmatched;
    for (let depth = 0; depth < MOST_WRAPPERS && wanted.length > 0 && inside.length > 0; depth++) {
      const level = levelOf(wanted);
      const items = inside.flatMap((loose) => (loose.element ? itemsOf(loose.nodes, level.flows) : []));
      const matches = assign(items, level, this.tolerance);
      inside = items.filter((item, n) => {
        const plan = wanted[matches[n] ?? UNMATCHED];
        const fits =
          plan &&
          (!plan.slot.optional ||
            plan.tokens.length + item.tokens.length === 0 ||
            sharedTokens(item.tokens, plan.tokens) > 0);
        if (fits) this.#read(plan, item, cells);
        return !fits;
      });
      wanted = wanted.filter(isEmpty);
    }
    const required = wanted.filter(({ slot }) => !slot.optional);
    for (const plan of required) {
      if (plan.children.plans.length > 0 && !plan.children.tabular) this.#fillLevel(plan.children, unmatched, cells);
    }
    const [plan] = required;
    const worded = unmatched.filter(({ text }) => text !== "");
    const [loose] = worded;
    if (plan?.slot.text && loose && required.length === 1 && worded.length === 1 && !plan.slot.label && isEmpty(plan)) {
      if (!loose.tokens.some((token) => this.tolerance.vocabulary.has(token))) this.#read(plan, loose, cells);
    }
  }

  #read({ slot, tokens, children }: Plan, item: Item, cells: Cells): void {
    this.#pairings?.push({ wanted: tokens, found: item.tokens });
    const isLeaf = children.plans.length === 0 || slot.parted === true;
    if (slot.link) this.#readAddress(slot.link, item, isLeaf, linkOf, cells);
    if (slot.link && !cells[slot.link]) this.#readAddress(slot.link, item, isLeaf, scriptedLinkOf, cells);
    if (slot.image) this.#readAddress(slot.image, item, isLeaf, imageOf, cells);
    if (slot.text) {
      const text = withoutSeparators(this.#textOf(item, slot), item);
      const value = slot.prefix ? withoutLeadingLabel(text, slot.prefix) : text;
      const cell = this.#put(slot.text, value, item.element ?? item.nodes[0]?.parent ?? undefined, cells);
      if (cell && !item.element) cell.nodes ??= item.nodes;
    }
    if (slot.parted) this.#readParts(slot.children ?? [], item, cells);
    if (isLeaf) return;
    if (children.tabular && item.element?.tag === "tr") this.#readRow(children, item.element, cells);
    else this.#fillLevel(children, itemsOf(item.nodes, children.flows), cells);
  }

  #readParts(slots: Slot[], { text, element, nodes }: Item, cells: Cells): void {
    const parts = cutAtLabels(text, new Set(slots.map(({ prefix = "" }) => labelKey(prefix))));
    for (const { text: id, prefix = "" } of slots) {
      const value = parts.get(labelKey(prefix))?.replace(EDGE_SEPARATORS, "");
      if (id && value) this.#put(id, value, element ?? nodes[0]?.parent ?? undefined, cells);
    }
  }

  /** Text that a class used to hide stays out when that class has been renamed. */
  #textOf(item: Item, { hidden }: Slot): string {
    if (item.element?.tag === "img") return collapseSpace(attribute(item.element, "alt") ?? "");
    if (!hidden || !this.tolerance.renamed) return item.text;
    return (
      shownText(
        item.nodes.filter((node) => node.kind !== "element" || node.tag !== hidden || tokensOf(node).length === 0),
      ) || item.text
    );
  }

  #readAddress(
    id: string,
    item: Item,
    deep: boolean,
    read: (element: Element) => string | undefined,
    cells: Cells,
  ): void {
    const holder = deep ? findIn(item.scope, (element) => (read(element) ? element : undefined)) : item.element;
    const written = holder && read(holder);
    if (!written) return;
    this.#put(id, this.#isSample ? written.trim() : resolveLink(this.#page, written), holder, cells);
  }

  #readRow({ plans }: Level, row: Element, cells: Cells): void {
    const table = tableOf(row);
    const columns = this.#columns.get(table) ?? findColumns(plans, table.headers);
    this.#columns.set(table, columns);
    const placed = table.cells.get(row) ?? [];
    plans.forEach((plan, n) => {
      const cell = placed[columns[n] ?? UNMATCHED];
      if (cell) this.#read(plan, new Item(cell), cells);
    });
  }

  #put(id: string, value: string, element: Element | undefined, cells: Cells): Cell | undefined {
    if (value === "") return undefined;
    const cell = cells[id];
    if (!cell) {
      const first = { value: this.#lists.has(id) ? [value] : value, element };
      cells[id] = first;
      return first;
    }
    if (Array.isArray(cell.value)) {
      cell.value.push(value);
      cell.more ??= [];
      if (element) cell.more.push(element);
    }
    return cell;
  }
}

function withoutSeparators(text: string, { element }: Item): string {
  if (!element) return text.replace(EDGE_SEPARATORS, "");
  return text[1] === " " || text[text.length - 2] === " " ? text.replace(SPACED_SEPARATORS, "") : text;
}

/** Whether an item that has no slot carries on the text before it, on the same line. */
function continues(text: Item, next: Item | undefined): boolean {
  if (!next || (next.element && (!isInline(next.element) || next.tokens.length > 0)) || next.isCaption) return false;
  const siblings = text.nodes[0]?.parent?.children ?? [];
  const last = text.nodes.at(-1);
  return siblings.length < 200 && last !== undefined && siblings[siblings.indexOf(last) + 1] === next.scope[0];
}

function joined(text: Item, next: Item | undefined): Item {
  const nodes: Node[] = [...text.nodes, ...(next?.scope ?? [])];
  return new Item(nodes, text.previous);
}

/** A column is followed by its header where the table has moved it, and otherwise keeps its place. */
function findColumns(plans: Plan[], headers: string[]): (number | undefined)[] {
  const found = plans.map(({ slot: { header, column } }) => {
    if (!header) return UNMATCHED;
    return column !== undefined && headers[column] === header ? column : headers.indexOf(header);
  });
  let shift = 0;
  return plans.map(({ slot: { column = 0 } }, n) => {
    const byHeader = found[n] ?? UNMATCHED;
    if (byHeader === UNMATCHED) return found.includes(column + shift) ? undefined : column + shift;
    shift = byHeader - column;
    return byHeader;
  });
}

/** The slots none of whose classes the page has. */
function lostPlans(plans: readonly Plan[], { document }: ParsedPage): Plan[] {
  return plans.filter(
    ({ tag, tokens }) =>
      tokens.length > 0 && !withTag(document, tag).some((element) => sharedTokens(tokensOf(element), tokens) > 0),
  );
}

/** Whether a table row only repeats the headers. */
export function repeatsHeaders(row: Element, { plans }: Level): boolean {
  const cells = tableOf(row).cells.get(row) ?? [];
  const named = plans.filter(({ slot }) => slot.header).slice(0, 2);
  return (
    named.length > 0 && named.every(({ slot }) => shownText(cells[slot.column ?? 0]?.children ?? []) === slot.header)
  );
}
