import { attribute, closest } from "../../../dom/query.ts";
import type { Element } from "../../../dom/tree.ts";
import type { Sheet } from "../types.ts";

const BUYING =
  /add to (?:cart|bag|basket|trolley)|buy (?:it )?now|warenkorb|au panier|al carr|ao carrinho|comprar|acquista|in winkelwagen|do koszyka|в корзину|купить|カートに|加入购物车/i;
const LONGEST_CAPTION = 40;

/** Where the page offers to buy, as positions among its pieces. */
export function buyButtons({ pieces, asides, page }: Sheet): number[] {
  const offers = (text: string, element: Element): boolean =>
    text.length < LONGEST_CAPTION && !asides[element.index] && BUYING.test(text) && !closest(element, isDisabled);
  const inputs = page.document.elements.filter(
    (element) => element.tag === "input" && offers(attribute(element, "value") ?? "", element),
  );
  return [
    ...pieces.flatMap(({ text, element, hidden }, at) => (!hidden && offers(text, element) ? [at] : [])),
    ...inputs.map(({ index }) => pieces.findLastIndex(({ element }) => element.index < index)),
  ];
}

function isDisabled(element: Element): boolean {
  return element.attributes.some(
    ({ name, value }) => name === "disabled" || (name === "class" && /(?:^|[ -])disabled(?: |$)/.test(value)),
  );
}
