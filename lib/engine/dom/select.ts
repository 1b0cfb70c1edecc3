import { TpgridError } from "../errors.ts";
import { loadLinkedom } from "./lazy.cjs";
import { noting } from "./notes.ts";
import type { Document, Element } from "./tree.ts";

/** A linkedom copy of a page's tree, and the way back from its elements to ours. */
interface Mirror {
  dom: globalThis.Document;
  originals: Map<globalThis.Element, Element>;
  /** By `Element.index`. */
  copies: globalThis.Element[];
}

const MANY_CHILDREN = 16;
const SCOPE = "data-tpgrid-scope";

const mirrorOf = noting(buildMirror);

/**
 * The elements that match a user's CSS selector, in document order. `:scope` stands for any of `scopes`.
 * @throws TpgridError "bad-selector"
 */
export function select(document: Document, css: string, scopes: readonly Element[] = []): Element[] {
  if (css.trim() === "") throw new TpgridError("bad-selector", "The CSS selector is empty.");
  const mirror = mirrorOf(document);
  const marked = css.includes(":scope") ? scopes.flatMap(({ index }) => mirror.copies[index] ?? []) : [];
  for (const copy of marked) copy.setAttribute(SCOPE, "");
  try {
    const matches = mirror.dom.querySelectorAll(marked.length > 0 ? css.replaceAll(":scope", `[${SCOPE}]`) : css);
    return Array.from(matches).flatMap((match) => mirror.originals.get(match) ?? []);
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message.trim() : String(cause);
    throw new TpgridError("bad-selector", `${JSON.stringify(css)} is not a valid CSS selector (${reason}).`, { cause });
  } finally {
    for (const copy of marked) copy.removeAttribute(SCOPE);
  }
}

/** Built node by node, as linkedom's own parser would make another tree than a browser's. */
function buildMirror(document: Document): Mirror {
  const dom: globalThis.Document = loadLinkedom().parseHTML("").document;
  const originals = new Map<globalThis.Element, Element>();
  const copies: globalThis.Element[] = [];
  const copyInto = (parent: ParentNode, element: Element): void => {
    const copy = parent.appendChild(dom.createElement(element.tag.toLowerCase()));
    originals.set(copy, element);
    copies[element.index] = copy;
    for (const { name, value } of element.attributes) copy.setAttribute(name.toLowerCase(), value);
    for (const child of element.children) {
      if (child.kind === "element") copyInto(copy, child);
      else if (child.kind === "text") copy.appendChild(dom.createTextNode(child.text));
    }
    // linkedom would list the children afresh for each of them that `:nth-child` or `+` tests.
    if (element.children.length > MANY_CHILDREN) Object.defineProperty(copy, "childNodes", { value: copy.childNodes });
  };
  copyInto(dom, document.root);
  return { dom, originals, copies };
}
