import { loadMathml } from "../dom/lazy.cjs";
import { attribute, childElements, classesOf, collapseSpace, descendants, ownText, textOf } from "../dom/query.ts";
import { serialize } from "../dom/serialize.ts";
import type { Document, Element } from "../dom/tree.ts";

export interface Formula {
  readonly tex: string;
  readonly isDisplay: boolean;
}

/** What KaTeX, MathJax and MediaWiki put around a formula's source and its picture. */
const WRAPPER_CLASS = /^(?:katex(?:-display)?|MathJax(?:_\w+)?|mwe-math-element)$/;
const TEX_SCRIPT = /^math\/tex/i;
/** TeX that is left in the text for a script to typeset. */
const DELIMITED = /\\\(([^\0]{1,2000}?)\\\)|\\\[([^\0]{1,2000}?)\\\]|\$\$([^\0$]{1,2000})\$\$/g;
const TEX_SIGN = /[\\^_={]/;
/** Deeper MathML is not written by anyone, and would exhaust the converter's stack. */
const MOST_MATHML_ELEMENTS = 2000;

/** The formula that an element shows, in however many copies. */
export function formulaOf(element: Element, document: Document): Formula | undefined {
  if (element.tag === "script") {
    const type = attribute(element, "type") ?? "";
    return TEX_SCRIPT.test(type) ? formula(ownText(element), /display/.test(type)) : undefined;
  }
  if (element.tag === "img") {
    return classesOf(element).some((name) => /^(?:la)?tex$/.test(name))
      ? formula(attribute(element, "alt"))
      : undefined;
  }
  if (element.tag !== "math" && !isWrapper(element)) return undefined;
  const math = element.tag === "math" ? element : descendants(document, element).find(({ tag }) => tag === "math");
  return math && formula(texOf(math, document), attribute(math, "display") === "block");
}

/** MathJax 2 leaves its picture of a formula, and a preview, before the script that holds the source. */
export function isPictureOfFormula(element: Element, { elements }: Document): boolean {
  if (!isWrapper(element)) return false;
  let next = elements[element.end];
  if (next && isWrapper(next)) next = elements[next.end];
  return next?.tag === "script" && TEX_SCRIPT.test(attribute(next, "type") ?? "");
}

/** Text, cut at the formulas that stand in it between TeX's delimiters. */
export function splitAtFormulas(text: string): (string | Formula)[] {
  const parts: (string | Formula)[] = [];
  let from = 0;
  for (const { 0: whole, 1: inline, 2: bracketed, 3: dollars, index } of text.matchAll(DELIMITED)) {
    const found = formula(inline ?? bracketed ?? dollars, inline === undefined);
    if (!found || (found.isDisplay && !TEX_SIGN.test(found.tex))) continue;
    parts.push(text.slice(from, index), found);
    from = index + whole.length;
  }
  return [...parts, text.slice(from)];
}

/** Spelled so that it is no link, tag or code to a renderer that knows no math. */
export function formulaMarkdown({ tex, isDisplay }: Formula): string {
  const safe = tex
    .replace(/\\?[<$`]/g, (sign) => ({ "<": "\\lt ", $: "\\$" })[sign.at(-1) ?? ""] ?? "'")
    .replace(/\](?=[(:[])/g, "] ");
  return isDisplay ? `$$${safe.trim()}$$` : `$${safe.trim()}$`;
}

function formula(source: string | undefined, isDisplay = false): Formula | undefined {
  const tex = collapseSpace(source?.replace(/(?<!\\)%.*\n/g, "") ?? "").replace(
    /^\{\\(?:display|text)style (.*)\}$/,
    "$1",
  );
  return tex ? { tex, isDisplay } : undefined;
}

function isWrapper(element: Element): boolean {
  if (element.tag === "mjx-container") return true;
  return (
    /katex|Math|mwe/.test(attribute(element, "class") ?? "") &&
    classesOf(element).some((name) => WRAPPER_CLASS.test(name))
  );
}

function texOf(math: Element, document: Document): string {
  const inner = descendants(document, math);
  const source = inner.find((each) => each.tag === "annotation" && /tex/i.test(attribute(each, "encoding") ?? ""));
  const stated = source ? ownText(source) : attribute(math, "alttext");
  if (stated) return stated;
  if (inner.length > MOST_MATHML_ELEMENTS || childElements(math).length === 0) return textOf(math);
  try {
    return loadMathml().MathMLToLaTeX.convert(serialize(math).replaceAll("&nbsp;", " "));
  } catch {
    // It refuses elements with the wrong number of children, which browsers draw all the same.
    return textOf(math);
  }
}
