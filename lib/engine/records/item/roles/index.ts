// Roles: the columns that nearly every item has, and that one page is enough to find.
import { resolveLink } from "../../../dom/page.ts";
import { score, type Weights } from "../../../model/linear.ts";
import type { ItemRole } from "../../../schema/types.ts";
import type { ColumnType } from "../../../values/index.ts";
import { type Option, statedAs, toFeatures } from "../context.ts";
import type { Fact, Sheet } from "../types.ts";
import { availabilityOptions } from "./availability.ts";
import { descriptionOptions } from "./description.ts";
import { imageOptions } from "./pictures.ts";
import { formerPriceOptions, priceOptions } from "./price.ts";
import { skuOptions } from "./sku.ts";
import { titleOptions } from "./title.ts";
import * as fitted from "./weights.ts";

/** The facts that earlier roles have been given. */
export type Cast = Partial<Record<ItemRole, Fact>>;

interface Role {
  type: ColumnType;
  options: (sheet: Sheet, cast: Cast) => Option[];
  weights: Weights;
  /** Set where two items never have the same value, so that one which stays is the site's. */
  isOwn?: true;
}

/** In the order of their columns. `images` follows from `image`, and has no model. */
export const ROLES: Readonly<Record<Exclude<ItemRole, "images">, Role>> = {
  title: { type: "text", options: titleOptions, weights: fitted.TITLE_WEIGHTS, isOwn: true },
  url: { type: "link", options: addressOptions, weights: { bias: 2, given: 1, home: -4 }, isOwn: true },
  price: { type: "money", options: priceOptions, weights: fitted.PRICE_WEIGHTS },
  old_price: {
    type: "money",
    options: (sheet, { price }) => formerPriceOptions(sheet, price),
    weights: fitted.OLD_PRICE_WEIGHTS,
  },
  sku: { type: "text", options: skuOptions, weights: fitted.SKU_WEIGHTS, isOwn: true },
  availability: { type: "text", options: availabilityOptions, weights: fitted.AVAILABILITY_WEIGHTS },
  image: { type: "image", options: imageOptions, weights: fitted.IMAGE_WEIGHTS, isOwn: true },
  description: { type: "text", options: descriptionOptions, weights: fitted.DESCRIPTION_WEIGHTS, isOwn: true },
};

export type ModelledRole = keyof typeof ROLES;

/** The facts that could play a role, each with the log-odds that it does rather than that none does. */
export function weighRole(role: ModelledRole, sheet: Sheet, cast: Cast): { fact: Fact; odds: number }[] {
  const { options, weights } = ROLES[role];
  return options(sheet, cast).map(({ fact, features }) => ({ fact, odds: score(weights, features) }));
}

/** A saved page may have been given only its site's address, to resolve its links against. */
function addressOptions(sheet: Sheet): Option[] {
  return statedAs(sheet, /^(?:url|meta\.canonical|meta\.og:url)$/).flatMap((fact) => {
    const address = URL.parse(resolveLink(sheet.page, fact.value));
    if (!address || !/^https?:$/.test(address.protocol)) return [];
    const features = toFeatures({
      bias: 1,
      given: fact.label === "url",
      home: address.pathname === "/" && !address.search,
    });
    return { fact: { ...fact, value: address.href }, features };
  });
}
