// The ways to say where a fact is, so that it can be found on another page of the template.
import { landmarksOf } from "../../dom/class-tokens.ts";
import type { Element } from "../../dom/tree.ts";
import { couldBeLabel, labelKey } from "./labels.ts";
import { neighbour } from "./pieces.ts";
import type { Fact, Sheet } from "./types.ts";

/** How many elements with class tokens, from the fact outwards, a path may start at, and by how many of those. */
const ANCHORS = 3;
const MARKS = 3;
const LONGEST_PATH = 9;

const indexes = new WeakMap<Sheet, Map<string, Fact[]>>();
const known = new WeakMap<Fact, string[]>();
const positions = new WeakMap<Element, number>();

/** A page's facts by place, each list in page order. */
export function indexOf(sheet: Sheet): Map<string, Fact[]> {
  let index = indexes.get(sheet);
  if (index) return index;
  index = new Map();
  for (const fact of [...sheet.shown, ...sheet.stated]) {
    if (fact.kind !== "labelled" && fact.to > fact.from && sheet.pieces[fact.from]?.hidden) continue;
    for (const place of placesOf(fact, sheet)) {
      const facts = index.get(place);
      if (facts) facts.push(fact);
      else index.set(place, [fact]);
    }
  }
  indexes.set(sheet, index);
  return index;
}

/** The most telling first. Each starts with its kind: `label`, `data`, `css` or `after`. */
export function placesOf(fact: Fact, sheet: Sheet): string[] {
  const places = known.get(fact) ?? describe(fact, sheet);
  known.set(fact, places);
  return places;
}

/** Whether a place goes by counting, and so would give a neighbour where its own value is missing. */
export function isCounted(place: string): boolean {
  return place.includes(":nth-of-type(");
}

function describe({ kind, label = "", element, from, to, part }: Fact, { pieces }: Sheet): string[] {
  if (kind === "stated") return [`data ${label}`];
  if (kind === "labelled" || !element) return [`label ${labelKey(label)}`];
  const isLine = pieces[from - 1]?.line !== pieces[from]?.line && pieces[to]?.line !== pieces[from]?.line;
  const what = { element: "", image: " ::image", text: isLine ? " ::line" : " ::text" }[kind];
  const suffix = part === undefined ? what : `${what} ::part(${part + 1})`;
  const paths = pathsTo(element).map((path) => `css ${path}${suffix}`);
  const lead = kind === "image" ? undefined : neighbour(pieces, from, -1)?.text;
  const after = lead && couldBeLabel(lead) ? [`after "${labelKey(lead)}" ${element.tag}${suffix}`] : [];
  return [...new Set([...paths.filter((path) => !isCounted(path)), ...after, ...paths])];
}

/** Each path rests on one class or two, because a page's other classes come and go with its item. */
function pathsTo(element: Element): string[] {
  const paths: string[] = [];
  let [plain, counted, anchors] = ["", "", 0];
  let nearest: string | undefined;
  for (let step: Element | null = element; step && anchors < ANCHORS; step = step.parent) {
    const { tag } = step;
    const tokens =
      tag === "body"
        ? [""]
        : landmarksOf(step)
            .filter((token) => !/\d{3}/.test(token))
            .slice(0, MARKS);
    const isNear = element.depth - step.depth <= LONGEST_PATH;
    if (step === element && tag === "h1") paths.push(tag);
    for (const token of tokens) {
      if (nearest && tag !== "body") paths.push(`${tag}${token} ${nearest}`);
      if (isNear || !nearest) paths.push(`${tag}${token}${plain}`, `${tag}${token}${counted}`);
    }
    if (tag === "body") break;
    if (tokens.length > 0) {
      anchors++;
      nearest ??= `${tag}${tokens[0]}${plain}`;
    }
    plain = ` > ${tag}${plain}`;
    counted = ` > ${tag}:nth-of-type(${positionOf(step)})${counted}`;
  }
  return paths;
}

function positionOf(element: Element): number {
  if (!positions.has(element)) {
    const counts = new Map<string, number>();
    for (const sibling of element.parent?.children ?? []) {
      if (sibling.kind !== "element") continue;
      counts.set(sibling.tag, (counts.get(sibling.tag) ?? 0) + 1);
      positions.set(sibling, counts.get(sibling.tag) ?? 1);
    }
  }
  return positions.get(element) ?? 1;
}
