// Finds the list around a click, also one that is too plain to be among the page's collections.
import { textIn } from "../dom/content.ts";
import { type PageInput, parsePage } from "../dom/page.ts";
import { childElements, classesOf, closest } from "../dom/query.ts";
import type { Element } from "../dom/tree.ts";
import { NoCollectionError } from "../errors.ts";
import type { LearnOptions, Wrapper } from "../schema/types.ts";
import { locate } from "./extract.ts";
import { learn } from "./learn.ts";

/** Each try surveys the page again. */
const MOST_TRIES = 4;
const PLAIN_NAME = /^[a-z][\w-]*$/i;

/**
 * Learns the nearest list that has an element in one of its records. `within` chooses that list again.
 * @param index The element's `Element.index`.
 * @throws NoCollectionError
 */
export function learnListAt(
  input: PageInput,
  index: number,
  { schema }: Pick<LearnOptions, "schema"> = {},
): { wrapper: Wrapper; within: string } {
  const page = parsePage(input);
  const { elements } = page.document;
  const holdsClick = (at: number): boolean => at <= index && index < (elements[at]?.end ?? 0);
  for (const item of repeatedAround(elements[index]).slice(0, MOST_TRIES)) {
    const within = selectorOfKin(item);
    try {
      const wrapper = learn(page, { within, schema });
      const records = locate(wrapper, page);
      if (records.length > 1 && records.some((record) => record.elements.some(holdsClick))) return { wrapper, within };
    } catch (error) {
      if (!(error instanceof NoCollectionError)) throw error;
    }
  }
  throw new NoCollectionError("Nothing repeats around that, so it is in no list.");
}

/** The element and those of its ancestors that have siblings of their kind, nearest first. */
function repeatedAround(element: Element | undefined): Element[] {
  // Cells are alike too, but it is rows that are records.
  const item = closest(element ?? null, (each) => !/^t[dh]$/.test(each.tag) && kinOf(each).length > 1);
  return item ? [item, ...repeatedAround(item.parent ?? undefined)] : [];
}

function kinOf(element: Element): Element[] {
  const siblings = element.parent ? childElements(element.parent) : [];
  const isKin = (other: Element): boolean => other.tag === element.tag && kindOf(other) === kindOf(element);
  return siblings.filter((other) => isKin(other) && textIn(other) !== "");
}

function kindOf(element: Element): string | undefined {
  return classesOf(element).find((name) => PLAIN_NAME.test(name));
}

function selectorOfKin(item: Element): string {
  const kind = kindOf(item);
  return `${pathTo(item.parent)} > ${tagOf(item)}${kind ? `.${kind}` : ""}`;
}

function pathTo(element: Element | null): string {
  if (!element?.parent) return "html";
  return `${pathTo(element.parent)} > ${tagOf(element)}:nth-child(${childElements(element.parent).indexOf(element) + 1})`;
}

function tagOf({ tag }: Element): string {
  return PLAIN_NAME.test(tag) ? tag : "*";
}
