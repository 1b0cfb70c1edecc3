import type { ParsedPage } from "./page.ts";
import { attribute } from "./query.ts";
import type { Element } from "./tree.ts";

const DOCUMENT_TAG = /<(?:!doctype|html|head|body|title)[\s>]/i;

/** Whether a page is only an answer to a script: data, or HTML with no document around it. */
export function isPartial({ data, source }: ParsedPage): boolean {
  return data !== undefined || !DOCUMENT_TAG.test(source);
}

/** Whether an element's children came bare, without the list that a script would add them to. */
export function holdsBareRecords(page: ParsedPage, parent: Element | null | undefined): boolean {
  const isRows = parent?.tag === "tbody" && parent.parent?.attributes.length === 0 && !/<table/i.test(page.source);
  const isPiece = page.data !== undefined && parent?.depth === 2 && attribute(parent, "data-path") !== undefined;
  return (parent === page.document.body || isRows || isPiece) && isPartial(page);
}
