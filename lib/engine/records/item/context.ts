// What stands around a fact: the evidence that every model of this folder draws on.
import { landmarksOf, wordsOf } from "../../dom/class-tokens.ts";
import { closest } from "../../dom/query.ts";
import type { Element } from "../../dom/tree.ts";
import { ramp } from "../../match/values.ts";
import type { Features } from "../../model/linear.ts";
import { commonAncestor } from "./pieces.ts";
import type { Fact, Sheet } from "./types.ts";

/** A fact that could play a role, and the evidence that it does. */
export interface Option {
  fact: Fact;
  features: Features;
}

export function toFeatures(evidence: Record<string, number | boolean | undefined>): Features {
  const features: Features = {};
  for (const name in evidence) if (evidence[name]) features[name] = Number(evidence[name]);
  return features;
}

/** The words of the classes, ids and microdata of an element and of its nearest ancestors. */
export function wordsAround(element: Element | undefined, levels: number): string {
  const tokens: string[] = [];
  for (let step = element ?? null, n = 0; step && step.depth > 1 && n < levels; step = step.parent, n++)
    tokens.push(...landmarksOf(step).map((token) => wordsOf(token).join(" ")));
  return tokens.join(", ");
}

export function isWithin(element: Element | undefined, tags: RegExp): boolean {
  return closest(element ?? null, ({ tag }) => tags.test(tag)) !== undefined;
}

/** How a shown fact lies to the item's heading: in the run of texts, and in the tree. */
export function nearness({ from, element }: Fact, { heading, page }: Sheet): Features {
  if (!heading?.element || !element || from < 0) return {};
  const distance = Math.log(1 + Math.abs(from - heading.from));
  const { index, end } = commonAncestor(element, heading.element);
  return toFeatures({
    far: ramp(distance, Math.log(4), Math.log(400)),
    above: from < heading.from && ramp(distance, 0, Math.log(20)),
    apart: ramp((end - index) / page.document.elements.length, 0.05, 0.8),
  });
}

/** The stated facts whose key fits. */
export function statedAs({ stated }: Pick<Sheet, "stated">, key: RegExp): Fact[] {
  return stated.filter(({ label = "" }) => key.test(label));
}

/** What stays of a text when its case, spacing and punctuation change. */
export function essence(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");
}
