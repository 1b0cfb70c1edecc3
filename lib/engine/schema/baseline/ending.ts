import type { ParsedPage } from "../../dom/page.ts";
import { VOID_TAGS } from "../../dom/query.ts";
import type { Element } from "../../dom/tree.ts";

/** How a page's source ends. */
export interface Ending {
  /** Whether it has `</body>` or `</html>` near its end. */
  closed: boolean;
  /** How many elements that need an end tag are still open there. */
  open: number;
}

const TAIL_LENGTH = 16_384;
const OPTIONAL_END_TAGS: ReadonlySet<string> = new Set(
  "html head body p li dt dd option optgroup thead tbody tfoot tr td th colgroup caption rt rp".split(" "),
);

export function endingOf({ source, document, data }: ParsedPage): Ending {
  // Data that is cut off does not parse.
  if (data) return { closed: true, open: 0 };
  const tail = source.slice(-TAIL_LENGTH).toLowerCase();
  const last = document.elements.at(-1) ?? document.root;
  const endTags: string[] =
    tail.slice(Math.max(0, tail.lastIndexOf(`<${last.tag.toLowerCase()}`))).match(/(?<=<\/)[\w-]+/g) ?? [];
  let open = 0;
  for (let element: Element | null = last; element; element = element.parent) {
    // Bare rows are given a table to be parsed in.
    if (!needsEndTag(element) || (element.tag === "table" && !/<table/i.test(source))) continue;
    const position = endTags.indexOf(element.tag);
    if (position < 0) open++;
    else endTags.splice(position, 1);
  }
  return { closed: /<\/(?:body|html)\s*>/.test(tail), open };
}

function needsEndTag({ tag, namespace }: Element): boolean {
  return namespace.endsWith("xhtml") && !OPTIONAL_END_TAGS.has(tag) && !VOID_TAGS.has(tag);
}

/**
 * Says why a page looks like an interrupted download. `</html>` is optional and fragments are common, so its absence
 * proves nothing: the source must stop inside a tag, or leave more open than the site's pages usually do.
 */
export function cutOffReason(page: ParsedPage, usual: Ending): string | undefined {
  const { closed, open } = endingOf(page);
  // Servers append scripts and comments of any length to a finished page.
  if (closed || /<\/body>\s*<\/html>(?!\s*["'`\\])/i.test(page.source)) return undefined;
  const tail = page.source.slice(-TAIL_LENGTH).trimEnd();
  if (/^<(?:[a-z/!][^>]*)?$/i.test(tail.slice(tail.lastIndexOf("<")))) return "it stops in the middle of a tag";
  if (open > usual.open) return `it stops with ${open === 1 ? "an element" : `${open} elements`} still open`;
  return usual.closed && !tail.endsWith(">") ? "it stops in the middle of a text" : undefined;
}
