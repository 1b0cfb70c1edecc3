// Labelled values: "Weight: 2 kg", definition lists, and the rows of specification tables in any markup.

import { tokensOf, wordsOf } from "../../dom/class-tokens.ts";
import { HEADING_TAG, hasWords } from "../../dom/content.ts";
import { childElements, closest } from "../../dom/query.ts";
import type { Element } from "../../dom/tree.ts";
import { type Flow, holderOf, joinPieces, lineEnd, type Piece } from "./pieces.ts";
import type { Fact } from "./types.ts";

/** A label, the piece that it starts at, and where its value lies. */
interface Pair {
  label: string;
  at: number;
  from: number;
  to: number;
  /** The start of the value, where it shares a piece with the label. */
  rest?: string;
  isLoose?: boolean;
}

const LONGEST_LABEL = 48;
const MOST_WORDS = 6;
const LONGEST_VALUE = 600;
const MOST_PIECES = 60;
const JUDGED_ROWS = 40;
const LEADING_LABEL = /^([^:：]{2,48}?) ?(?::(?=\s|$|\p{Lu}|(?<=\p{L}:)\d)|：) ?(.*)$/su;
/** A link that stands after a value and is no part of it. */
const ACTION =
  /^\W*(?:map|more|see|view|show|read|learn|get|edit|reserve|book|details|directions|what|mehr|alle|voir|ver|meer|bekijk)\b/i;
const LABEL_WORD = /^(?:label|lbl|key|term|caption|name|title|heading|head|header|legend|attribute|dt)$/;

export function findLabelled(flow: Flow, elements: readonly Element[]): Fact[] {
  const { pieces } = flow;
  const pairs = new Map<number, Pair>();
  for (const pair of [...byColons(flow), ...elements.flatMap((element) => byMarkup(element, flow))])
    if (!(pair.rest || pair.isLoose) || !pairs.has(pair.at)) pairs.set(pair.at, pair);
  const ordered = [...pairs.values()].sort((a, b) => a.at - b.at || a.from - b.from);
  return ordered.flatMap((pair, n): Fact[] => {
    const { label, from, rest, isLoose } = pair;
    if (pair.to - from > MOST_PIECES) return [];
    const last = pieces[pair.to - 1] as Piece;
    const to = pair.to - Number(pair.to - from > 1 && ACTION.test(last.text) && isControl(last.element));
    const value = `${rest ?? ""} ${joinLines(pieces, rest ? from + 1 : from, to)}`.replace(
      /^[\s:：|•·]+|[\s|•·,;]+$|(?<=\d{5})\.$/g,
      "",
    );
    // A heading over other labels names a group.
    const isGroup = ordered
      .slice(n + 1, n + 2)
      .some((next) => next.at >= from && next.at < to && (!next.rest || isLoose));
    if (!hasWords(value) || value.length > LONGEST_VALUE || isGroup) return [];
    return [{ kind: "labelled", value, label, from, to, element: holderOf(pieces, from, to), isLoose }];
  });
}

/** The lines of an address or the items of a list, parted by commas. */
function joinLines(pieces: readonly Piece[], from: number, to: number): string {
  const isHidden = pieces.slice(from, to).every(({ hidden }) => hidden);
  let text = "";
  for (let at = from; at < to; at = lineEnd(pieces, at)) {
    const line = joinPieces(pieces, at, Math.min(to, lineEnd(pieces, at)));
    const isNext = /[\p{L}\d)]$/u.test(text) && /^[\p{Lu}\d]/u.test(line);
    if (isHidden || !pieces[at]?.hidden) text += `${isNext ? ", " : text && " "}${line}`;
  }
  return text;
}

/** What stays of a label when its case, its colon or its plural changes. */
export function labelKey(label: string): string {
  const words = label
    .toLowerCase()
    .replace(/\(s\)/g, "")
    .match(/[\p{L}\p{M}\p{N}#%]+/gu);
  return (words ?? []).join(" ").replace(/(?<=\p{L}{2}[^s])s$/u, "");
}

export function couldBeLabel(text: string): boolean {
  return (
    text.length <= LONGEST_LABEL &&
    !/^\p{Ll}$/u.test(text) &&
    /^[^\d\p{Sc}]*\p{L}/u.test(text.replace(/^\d+[-\p{L}]/u, "x")) &&
    !/[!?]$|\d{4}|^https?$/.test(text) &&
    text.split(" ").length <= MOST_WORDS
  );
}

function* byColons(flow: Flow): Generator<Pair> {
  const { pieces } = flow;
  const labelAt = (at: number): { label: string; rest: string; next: number } | undefined => {
    const [piece, following] = [pieces[at] as Piece, pieces[at + 1]];
    const isParted = following?.line === piece.line && /^[:：]/.test(following.text);
    const [, label, rest = ""] = LEADING_LABEL.exec(isParted ? piece.text + following.text : piece.text) ?? [];
    if (!label || !couldBeLabel(label)) return undefined;
    // A colon in a name or in the middle of a sentence parts no label from its value.
    const isInside = pieces[at - 1]?.line === piece.line && /\p{L}$/u.test(pieces[at - 1]?.text ?? "");
    const isName = closest(piece.element, ({ tag }) => tag === "a" || tag === "h1") !== undefined;
    if (rest && !isParted && (isInside || isName)) return undefined;
    return { label: label.replace(/^[^\p{L}\d]+/u, ""), rest, next: at + (isParted ? 2 : 1) };
  };
  for (let at = 0; at < pieces.length; at++) {
    const found = labelAt(at);
    if (!found) continue;
    const { label, rest, next } = found;
    const isAlone = !rest && pieces[next]?.line !== pieces[at]?.line;
    const limit = isAlone ? endOfNext(flow, next) : lineEnd(pieces, at);
    let to = next;
    while (to < limit && !(labelAt(to) && (to > next || rest || !labelAt(to)?.rest || isAlone))) to++;
    if (rest) yield { label, at, from: next - 1, to, rest };
    else if (to > next) yield { label, at, from: next, to };
    at = Math.max(at, to - 1);
  }
}

/** The end of the outermost element that starts at a piece, or of its line. */
function endOfNext({ pieces, starts, ends }: Flow, at: number): number {
  const piece = pieces[at];
  if (!piece) return at;
  let end = lineEnd(pieces, at);
  for (let step: Element | null = piece.element; step && starts[step.index] === at; step = step.parent)
    end = Math.max(end, ends[step.index] ?? 0);
  return end;
}

/** The pairs among an element's children. */
function byMarkup(parent: Element, flow: Flow): Pair[] {
  const { pieces, starts, ends } = flow;
  const [start, end] = [(one: Element) => starts[one.index] ?? 0, (one: Element) => ends[one.index] ?? 0];
  if (end(parent) - start(parent) < 2) return [];
  const filled = (element: Element): Element[] => childElements(element).filter((child) => end(child) > start(child));
  const pair = (head: Element, from: number, to: number): Pair[] => {
    const label = end(head) - start(head) > 3 ? "" : joinPieces(pieces, start(head), end(head)).replace(/ ?[:：]$/, "");
    return couldBeLabel(label) && !/[:：]/.test(label) && to > from ? [{ label, at: start(head), from, to }] : [];
  };
  const children = filled(parent);
  const [first, second] = children;
  if (!first) return [];

  if (children.some(({ tag }) => tag === "dt"))
    return children.flatMap((child, n) => {
      const next = children.slice(n + 1, n + MOST_PIECES).find(({ tag }) => tag !== "dd");
      return child.tag === "dt" ? pair(child, end(child), next ? start(next) : end(parent)) : [];
    });
  if (parent.tag === "table") {
    const rows = children.flatMap(filled).filter(({ tag }) => tag === "tr");
    const [heads = [], cells = []] = rows.length === 2 ? rows.map(childElements) : [];
    if (heads.length < 2 || heads.length !== cells.length || heads.some(({ tag }) => tag !== "th")) return [];
    return heads.flatMap((head, n) => pair(head, start(cells[n] as Element), end(cells[n] as Element)));
  }
  if (parent.tag === "tr") {
    const isPairs = children.length === 2 || children.every(({ tag }, n) => (tag === "th") === (n % 2 === 0));
    return children.flatMap((cell, n) => {
      const next = children[n + 1];
      const isLabel = isPairs && n % 2 === 0 && next?.tag === "td" && (cell.tag === "th" || !isLinked(cell, flow));
      return isLabel ? pair(cell, start(next), end(next)) : [];
    });
  }

  if (start(first) !== start(parent) || isLinked(first, flow) || first.tag === "h1") return [];
  const isTwofold = children.length <= 2 && (!second || start(second) <= end(first) + 1);
  if (!isTwofold && pieces[start(parent)]?.line !== pieces[end(parent) - 1]?.line) return [];
  if (second && look(second) === look(first) && first.tag === "li") return [];
  const alike = (parent.parent?.children.slice(0, JUDGED_ROWS) ?? []).filter(
    (row) =>
      row.kind === "element" &&
      row.tag === parent.tag &&
      filled(row).length <= children.length + 1 &&
      look(filled(row)[0]) === look(first),
  );
  const words = tokensOf(first).map((token) => wordsOf(token).at(-1) ?? "");
  const isCalledLabel = first.tag === "label" || words.some((word) => /^(?:label|lbl|key|term)$/.test(word));
  const isSetAsLabel =
    /^(?:b|strong)$/.test(first.tag) || HEADING_TAG.test(first.tag) || words.some((word) => LABEL_WORD.test(word));
  const isLabel = isCalledLabel || (isSetAsLabel && alike.length >= 2) || (isTwofold && alike.length >= 3);
  return isLabel ? pair(first, end(first), end(parent)).map((found) => ({ ...found, isLoose: !isCalledLabel })) : [];
}

function look(element: Element | undefined): string {
  return element ? element.tag + (tokensOf(element)[0] ?? "") : "";
}

function isLinked(element: Element, { pieces, starts }: Flow): boolean {
  return isControl(pieces[starts[element.index] ?? 0]?.element ?? null);
}

function isControl(element: Element | null): boolean {
  return closest(element, ({ tag }) => tag === "a" || tag === "button") !== undefined;
}
