import { linkOf } from "../../dom/content.ts";
import { attribute, childElements, classesOf } from "../../dom/query.ts";
import type { Element } from "../../dom/tree.ts";

const NAMING_ATTRIBUTES = ["data-label", "data-title", "data-th", "aria-label", "title", "alt"];
const ICON_CLASS =
  /^(?:icon|ico|fa|bi|octicon|glyphicon|lucide)[-_]{1,2}(?!solid|regular|light|fw|lg|sm)([a-z][a-z-]{2,20})$/;
const SHORT_WORDS = /^\p{L}[\p{L} -]{1,28}:?$/u;

/** What a tooltip, an icon or the end of a link says that the value in an element is. */
export function hintOf(element: Element): string | undefined {
  const siblings = element.parent ? childElements(element.parent) : [];
  const isPaired = siblings.length <= 2;
  const icons = [childElements(element)[0], siblings[siblings.indexOf(element) - 1]].filter(isIcon);
  const around = isPaired && element.parent ? [element.parent] : [];
  for (const source of [element, ...icons, ...around]) {
    const stated = NAMING_ATTRIBUTES.map((name) => attribute(source, name)).find(
      (text) => text && SHORT_WORDS.test(text),
    );
    if (stated) return stated;
  }
  const folder = /\/[^/]+\/([a-z]{4,20})\/?$/.exec(linkOf(element)?.slice(-100) ?? "")?.[1];
  return folder ?? icons.flatMap(classesOf).flatMap((name) => ICON_CLASS.exec(name)?.[1] ?? [])[0];
}

function isIcon(element: Element | undefined): element is Element {
  return element !== undefined && (element.tag === "svg" || element.children.length === 0);
}
