import { hasAmount, LONGEST_PRICE, SAVING } from "../../dom/amounts.ts";
import { tokensOf } from "../../dom/class-tokens.ts";
import { hasWords, imageOf, piecesOf, showsWords } from "../../dom/content.ts";
import { attribute, childElements } from "../../dom/query.ts";
import { isFormerPrice } from "../../dom/struck.ts";
import type { Element, Node } from "../../dom/tree.ts";
import { remembering } from "../../text/remember.ts";
import { inferType } from "../../values/index.ts";
import type { Item } from "./items.ts";

export const FORMER_PRICE = "(former price)";

const EMPLOYMENT =
  /^(?:(?:full|part)[- ]?time|contract(?:or)?|permanent|temporary|intern(?:ship)?|freelance|casual|(?:voll|teil)zeit|festanstellung|praktikum|werkstudent|cd[di]|temps (?:plein|partiel)|(?:tiempo|jornada) (?:complet[oa]|parcial))$/i;
const LONGEST_ICON_NAME = 32;

/** What tells an item from look-alikes with no label, such as the badges of a job. The surest comes first. */
export function signsOf({ element, text, nodes }: Item): string[] {
  if (text === "") return [];
  const icon = iconBefore(nodes);
  const form = text.length <= LONGEST_PRICE && piecesOf(nodes, 3).length < 3 ? formOf(text) : "";
  return [element && isFormerPrice(element) && FORMER_PRICE, icon && `(icon ${icon})`, form].filter(
    (sign): sign is string => Boolean(sign),
  );
}

/** The keys of labels have no brackets. */
export function isSign(label: string | undefined): boolean {
  return label?.startsWith("(") === true;
}

export function isIconSign(sign: string): boolean {
  return sign.startsWith("(icon ");
}

export function restsOnClasses(sign: string): boolean {
  return sign === FORMER_PRICE || sign.startsWith("(icon .");
}

const formOf = remembering((text): string => {
  if (!/\d/.test(text)) return EMPLOYMENT.test(text) ? "(employment)" : "";
  return hasAmount(text) && !SAVING.test(text) ? "(money)" : inferType([text], "text") === "date" ? "(date)" : "";
});

/** The name of the drawing that stands before the first words in some nodes. */
function iconBefore(nodes: readonly Node[]): string | undefined {
  const first = nodes.find((node) => node.kind === "element" || (node.kind === "text" && hasWords(node.text)));
  if (first?.kind !== "element") return undefined;
  if (first.tag === "svg") return drawingOf(first)?.slice(0, LONGEST_ICON_NAME);
  const inner = imageOf(first)?.replace(/\?.*/s, "").slice(-LONGEST_ICON_NAME) ?? iconBefore(first.children);
  return inner ?? (showsWords(first.children) ? undefined : tokensOf(first).join("") || undefined);
}

function drawingOf(element: Element): string | undefined {
  const own = attribute(element, "href")?.replace(/.*#/s, "") ?? attribute(element, "d");
  return own ?? childElements(element).map(drawingOf).find(Boolean);
}
