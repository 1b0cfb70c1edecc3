import { formatPattern, parsePath, parsePattern, sharedTokens, TEXT_TAG } from "../dom/class-tokens.ts";
import type {
  Column,
  ColumnSelector,
  Field,
  ItemLocator,
  MarkupLocator,
  Selectors,
  Slot,
  Wrapper,
} from "../schema/types.ts";
import { readWrapper } from "../schema/validate.ts";
import { isPicked } from "./rules/picked.ts";

/** One slot on the way to a field, among its siblings. */
interface Step {
  slot: Slot;
  siblings: readonly Slot[];
}

/** Why CSS cannot say where a field is. */
class Inexpressible {
  readonly note: string;

  constructor(note: string) {
    this.note = note;
  }
}

/** A wrapper as CSS selectors, for use in other tools. Selectors are strict where the wrapper is tolerant. */
export function toSelectors(wrapper: Wrapper): Selectors {
  const { columns, fields, records } = readWrapper(wrapper);
  if (records.kind === "item")
    return { record: ":root", columns: columns.map((column) => itemSelector(column, fields, records)) };
  const refuse = (note: string): Selectors => ({
    record: null,
    columns: columns.map(({ name }) => ({ name, selector: null, note })),
  });
  if (records.kind === "embedded") return refuse("The records are in embedded JSON.");
  if (records.breaks || records.template[0]?.match === TEXT_TAG)
    return refuse("The records are runs of text, not elements.");
  if (records.variants?.length) return refuse("The records come in more than one markup.");
  return {
    record: records.css ?? records.parents.map((path) => recordSelector(path, records)).join(", "),
    columns: columns.map((column) => columnSelector(column, fields, records)),
  };
}

function recordSelector(path: string, { template }: MarkupLocator): string {
  const [first] = template as [Slot];
  const steps = parsePath(path);
  // Steps above the innermost id add nothing, and would only break.
  const start = steps.findLastIndex(({ tokens }) => tokens.some((token) => token.startsWith("#")));
  const isPinned = steps.slice(0, Math.max(0, start)).some(({ without, position }) => position || without.length > 0);
  const tail = start < 0 || isPinned ? [parsePattern("body"), ...steps] : steps.slice(start);
  const row =
    parsePattern(first.match).tag === "tr"
      ? `${first.match}:has(> td${(first.children?.length ?? 0) > 1 ? ":not(:only-child)" : ""})`
      : first.match;
  const all = [...tail.map(formatPattern), row];
  return all
    .map((step, n) => (tail[n - 1]?.tag === "table" && /^tr\b/.test(step) ? `tbody > ${step}` : step))
    .join(" > ");
}

/** The one field that a column shows, or why it has none. */
function fieldOf({ fields: ids, from, value }: Column, fields: Field[]): Field | Inexpressible {
  const field = fields.find(({ id }) => id === ids[0]);
  if (value !== undefined) return new Inexpressible("The column is a constant.");
  if (from) return new Inexpressible("The column is made from other columns.");
  if (!field) return new Inexpressible("The column has no field.");
  return ids.length > 1 ? new Inexpressible("The column joins several fields.") : field;
}

function itemSelector(column: Column, fields: Field[], { places }: ItemLocator): ColumnSelector {
  const { name, pattern } = column;
  const field = fieldOf(column, fields);
  if (field instanceof Inexpressible) return { name, selector: null, note: field.note };
  const { at = [] } = places[field.id] ?? {};
  const path = at.map((place) => /^css ((?:(?! ::).)+)(?: ::image)?$/.exec(place)?.[1]).find(Boolean);
  const selector = isPicked(field) ? (field.css ?? `[${field.attribute}]`) : path;
  if (!selector) return { name, selector: null, note: at[0] ? `It is found by: ${at[0]}.` : "It has no one place." };
  const attribute = field.attribute ?? (field.source === "image" ? "src" : undefined);
  return {
    name,
    selector,
    ...(attribute && { attribute }),
    ...(field.list && { list: true }),
    ...(pattern && { note: `The value is the part that ${pattern} keeps.` }),
  };
}

function columnSelector(column: Column, fields: Field[], locator: MarkupLocator): ColumnSelector {
  const { name, pattern } = column;
  const field = fieldOf(column, fields);
  const refuse = (note: string): ColumnSelector => ({ name, selector: null, note });
  if (field instanceof Inexpressible) return refuse(field.note);
  if (field.heading) return refuse("It is a heading outside the record.");
  const routes = routesTo(field, locator.template);
  const selectors = isPicked(field)
    ? [field.css ?? `:scope[${field.attribute}], [${field.attribute}]`]
    : routes.map((route) => routeSelector(route, field));
  const failure = selectors.find((selector) => selector instanceof Inexpressible);
  if (failure) return refuse(failure.note);
  const prefix = routes[0]?.at(-1)?.slot.prefix;
  return {
    name,
    selector: selectors.join(", "),
    ...(field.source !== "text" && { attribute: field.source === "link" ? "href" : "src" }),
    ...(field.attribute && { attribute: field.attribute }),
    ...(field.list && { list: true }),
    ...(prefix && field.source === "text" && { note: `The text starts with the label ${JSON.stringify(prefix)}.` }),
    ...(pattern && { note: `The value is the part that ${pattern} keeps.` }),
  };
}

function routesTo(field: Field, siblings: readonly Slot[]): Step[][] {
  return siblings.flatMap((slot) => {
    const below = routesTo(field, slot.children ?? []).map((route) => [{ slot, siblings }, ...route]);
    return slot[field.source] === field.id ? [[{ slot, siblings }], ...below] : below;
  });
}

function routeSelector([root, ...route]: Step[], { source }: Field): string | Inexpressible {
  const before =
    root?.siblings.slice(1, root.siblings.indexOf(root.slot) + 1).filter(({ match }) => match !== TEXT_TAG) ?? [];
  const last = (route.at(-1) ?? root)?.slot;
  if (last?.match === TEXT_TAG) return new Inexpressible("It is loose text beside other elements.");
  if (before.some((slot) => slot.repeats || (slot.optional && slot !== root?.slot))) {
    return new Inexpressible("It is in a sibling whose distance from the record's start varies.");
  }
  const steps = route.map(stepSelector);
  const failure = steps.find((step) => step instanceof Inexpressible);
  if (failure) return failure;
  const wanted = { link: "a", image: "img", text: undefined }[source];
  const inside = wanted && parsePattern(last?.match ?? "").tag !== wanted ? ` ${wanted}` : "";
  return [[":scope", ...before.map(({ match }) => match)].join(" + "), ...steps].join(" > ") + inside;
}

function stepSelector({ slot, siblings }: Step): string | Inexpressible {
  if (slot.column !== undefined) {
    if (siblings.some(({ spanned, column = 0 }) => spanned && column <= (slot.column ?? 0)))
      return new Inexpressible("Cells that span rows shift it.");
    return `:nth-child(${siblings.indexOf(slot) + 1})`;
  }
  const { tag, tokens } = parsePattern(slot.match);
  const sameTag = siblings.filter(({ match }) => parsePattern(match).tag === tag);
  const rivals = sameTag
    .filter((other) => other !== slot)
    .map(({ match }) => parsePattern(match).tokens)
    .filter((other) => sharedTokens(tokens, other) === tokens.length);
  const exclusions = rivals.map((other) => other.find((token) => !tokens.includes(token)));
  if (exclusions.every((token) => token !== undefined))
    return formatPattern({ tag, tokens, without: [...new Set(exclusions)] });
  const earlier = sameTag.slice(0, sameTag.indexOf(slot));
  const shifts =
    slot.repeats ||
    earlier.some(({ optional, repeats }) => optional || repeats) ||
    (slot.optional && slot !== sameTag.at(-1));
  if (shifts) return new Inexpressible("Only its label or its words tell it from its neighbours.");
  return formatPattern({ tag, tokens, position: earlier.length + 1 });
}
