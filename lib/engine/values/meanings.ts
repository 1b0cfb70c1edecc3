// Values that can be read only once it is known what their column means.

/** Schema.org's names, each with the words that shops use. The first that fits counts, so denials come first. */
const AVAILABILITY: readonly (readonly [string, RegExp])[] = [
  ["PreOrder", /pre-? ?order|vorbestell|précommande|preventa|preordin|pré-venda|предзаказ|予約/i],
  ["BackOrder", /back-? ?order|nachbestellt/i],
  ["Discontinued", /discontinued|no longer available|nicht mehr (?:lieferbar|verfügbar|erhältlich)|descatalogado/i],
  [
    "OutOfStock",
    /out of stock|sold out|unavailable|\b(?:not|no) (?:\w+ ){0,2}(?:available|stock)|\b0 (?:in stock|available|left)|ausverkauft|vergriffen|nicht (?:\S+ ){0,2}(?:lieferbar|verfügbar|vorrätig|lager)|rupture|épuisé|indispon|\b(?:non|no|não|pas|plus) (?:\S+ )?(?:dispon|en stock)|agotado|esgotado|esaurito|sin (?:stock|existencias)|uitverkocht|niet (?:op voorraad|leverbaar)|niedostępn|нет в наличии|在庫(?:なし|切れ)|売り切れ|品切れ|缺货|품절/i,
  ],
  [
    "InStock",
    /^(?:(?:only )?\d+\+? (?:left )?)?(?:in stock|available(?: now| online)?(?:$|[.!,(]| \()|(?:sofort )?(?:lieferbar|verfügbar)$|auf lager|vorrätig|en stock|disponib?[lií]\w+$|em estoque|op voorraad|dostępny$|в наличии|在庫あり|有货)|^only \d+ left/i,
  ],
];
const SCHEMA_NAME =
  /(?:^|schema\.org\/)(InStock|OutOfStock|SoldOut|PreOrder|PreSale|BackOrder|Discontinued|LimitedAvailability|InStoreOnly|OnlineOnly|MadeToOrder|Reserved)$/;
/** One number, and then the top of the scale after a few words or a slash, or a count in brackets. */
const SCALED = /^(\D{0,24}\d+(?:[.,]\d+)?) ?(?:(?:\/|(?:\p{L}+ ){1,3}) ?(?:5|10|100)(?:[.,]0+)?(?![.,]?\d)|\(\d)/u;

export function readAvailability(text: string): string | undefined {
  return SCHEMA_NAME.exec(text)?.[1] ?? AVAILABILITY.find(([, words]) => words.test(text.slice(0, 100)))?.[0];
}

/** "4.5" for "4.5 out of 5 stars", and "3" for "★★★☆☆". */
export function withoutScale(rating: string): string {
  if (/^★*☆*$/.test(rating) && rating !== "") return String(rating.replaceAll("☆", "").length);
  return SCALED.exec(rating)?.[1] ?? rating;
}
