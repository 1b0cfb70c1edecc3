// Every value that a page shows, at each size at which it could be a field.
import { hasWords, imageOf } from "../../dom/content.ts";
import { type ParsedPage, resolveLink } from "../../dom/page.ts";
import { findLabelled } from "./labels.ts";
import { type Flow, holderOf, joinPieces, lineEnd } from "./pieces.ts";
import type { Fact } from "./types.ts";

/** An element of several lines is one value only while it is as small as an address. */
const LARGEST_BOX = 12;
const LONGEST_PARTED = 160;
const SEPARATOR = / [|•·–—-] | \((?=[^()]+\)$)|(?<= \([^()]+)\)$/;

/** In page order, and the larger first. */
export function findShown(page: ParsedPage, flow: Flow): Fact[] {
  const { pieces, starts, ends } = flow;
  const { body, elements } = page.document;
  const inBody = elements.slice(body.index, body.end);
  const facts = new Map<number, Fact>();
  const add = (kind: Fact["kind"], from: number, to: number): void => {
    const key = from * (pieces.length + 1) + to;
    if (facts.has(key)) return;
    const value = joinPieces(pieces, from, to).replace(/^[|•·,;:]+ ?| ?[|•·,;]+$/g, "");
    if (hasWords(value)) facts.set(key, { kind, value, from, to, element: holderOf(pieces, from, to) });
  };
  const pictures: Fact[] = [];
  for (const element of inBody) {
    const [from = 0, to = 0] = [starts[element.index], ends[element.index]];
    if (to > from && (to - from <= LARGEST_BOX || pieces[from]?.line === pieces[to - 1]?.line))
      add("element", from, to);
    const address = imageOf(element);
    if (address) pictures.push({ kind: "image", value: resolveLink(page, address), element, from, to: from });
  }
  for (let at = 0; at < pieces.length; at = lineEnd(pieces, at)) add("text", at, lineEnd(pieces, at));
  for (const at of pieces.keys()) add("text", at, at + 1);
  const texts = [...facts.values()];
  return [...findLabelled(flow, inBody), ...texts, ...texts.flatMap(partsOf), ...pictures].sort(
    (a, b) => a.from - b.from || b.to - a.to,
  );
}

/** "Berlin · Full time" is two values, and so is "8.2 (31 votes)". */
function partsOf(fact: Fact): Fact[] {
  const parts =
    fact.to - fact.from === 1 && fact.value.length <= LONGEST_PARTED
      ? fact.value.split(SEPARATOR).filter(hasWords)
      : [];
  return parts.length < 2 ? [] : parts.map((value, part) => ({ ...fact, value, part }));
}
