import { attribute, childElements, ownText, textOf } from "../dom/query.ts";
import { raisedAs, toSuperscript } from "../dom/raised.ts";
import type { Document, Element, Text } from "../dom/tree.ts";
import { type Formula, formulaMarkdown, formulaOf, isPictureOfFormula, splitAtFormulas } from "./formulas.ts";
import { escapeText } from "./inline.ts";

/** A text node, or the text that stands for a formula or a raised mark. */
export interface Phrase extends Text {
  /** Where it is more than the text, escaped. */
  readonly markdown?: string;
}

const TYPESETTER = /mathjax|katex/i;

/** Reads what would say something else if its characters were run into the line: formulas, powers and note marks. */
export class Notation {
  readonly #document: Document;
  #isTypeset: boolean | undefined;

  constructor(document: Document) {
    this.#document = document;
  }

  /** What stands for the element, if it is notation. */
  ofElement(element: Element): Phrase[] | undefined {
    if (isPictureOfFormula(element, this.#document)) return [];
    const formula = formulaOf(element, this.#document);
    if (formula) return [formulaPhrase(formula, element.parent)];
    const raised = raisedAs(element);
    if (!raised) return undefined;
    const text = textOf(element);
    if (raised === "power") return [{ kind: "text", text: toSuperscript(text), parent: element }];
    if (raised === "cents")
      return element.tag === "sup" ? [{ kind: "text", text: centsAfter(element), parent: element }] : undefined;
    // Brackets and daggers keep a mark apart by themselves.
    if (!/^[\p{L}\d][\d, ]*$/u.test(text)) return undefined;
    const parent = childElements(element).find(({ tag }) => tag === "a") ?? element;
    return [{ kind: "text", text: "", markdown: escapeText(`[${text}]`), parent }];
  }

  ofText(node: Text): Phrase[] {
    const { text, parent } = node;
    if (!/\\[([]|\$\$/.test(text) || !parent || !this.#typesets(parent)) return [node];
    return splitAtFormulas(text).map((part) =>
      typeof part === "string" ? { ...node, text: part } : formulaPhrase(part, parent),
    );
  }

  #typesets(element: Element): boolean {
    this.#isTypeset ??= this.#document.elements.some(
      (each) => each.tag === "script" && TYPESETTER.test(attribute(each, "src") ?? ownText(each)),
    );
    return element.tag !== "code" && (this.#isTypeset || /math/i.test(attribute(element, "class") ?? ""));
  }
}

function formulaPhrase(formula: Formula, parent: Element | null): Phrase {
  return { kind: "text", text: formula.tex, markdown: formulaMarkdown(formula), parent };
}

function centsAfter(cents: Element): string {
  const siblings = cents.parent?.children ?? [];
  const before = siblings[siblings.indexOf(cents) - 1];
  return (before && /\d$/.test(textOf(before)) ? "." : "") + textOf(cents);
}
