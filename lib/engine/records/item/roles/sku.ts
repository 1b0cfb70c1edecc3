import { ramp } from "../../../match/values.ts";
import { fold, meaningsIn } from "../../../match/words.ts";
import { groupBy } from "../../../model/statistics.ts";
import { essence, nearness, type Option, toFeatures, wordsAround } from "../context.ts";
import { neighbour } from "../pieces.ts";
import type { Fact, Sheet } from "../types.ts";

/** What a code is called, in a label, a class or a key. The first that fits counts. */
const NAMES: readonly (readonly [name: string, words: RegExp])[] = [
  ["sku", /sku|\basin\b|артикул|品番|货号|商品(?:番号|コード|编号)|מק"?ט/],
  ["barcode", /gtin|\bean|\bupc|isbn|barcode/],
  ["maker's", /mpn|model|\bpart\b|manufacturer|hersteller|fabricant/],
  [
    "number",
    /\b(?:product|prod|item|art(?:icle|ikel|icolo|iculo)?|cat(?:alog(?:ue)?)?|stock|style|bestell|retailer item|ad|listing)\W{0,2}(?:n[or]\b|num|code|ref|identifier|#)|\bref(?:erence|erencia|erenz)?\b|\bcod(?:e|igo|ice)?\b|\bkod\b|\bкод|\bvare(?:nr|nummer)/,
  ],
  ["id", /(?:product|prod|item|article|offer|listing|\bad|\bp)\W?id\b|^(?:state\.|url\.)?id$/],
];
const CODE = /^(?=.*\d)[\p{L}\d][\p{L}\d./_-]{2,39}$|^[A-Z][A-Z_-]{3,}$|^[A-Z\d]{1,6}(?: [A-Z\d]{2,6}){1,3}$/u;
const NAMED_CODE = /^(\D{2,24}?)[\s.:#]+(\S*\d\S*)$/;
const MOST_COUNTED = 20;

interface ShownCode {
  fact: Fact;
  name: string;
  source: string;
}

export function skuOptions(sheet: Sheet): Option[] {
  const { page } = sheet;
  const sightings = [...sheet.shown, ...sheet.stated].flatMap((fact) => sight(fact, sheet));
  const address = essence(page.url ?? "");
  return [...groupBy(sightings, ({ fact }) => essence(fact.value))].flatMap(([code, all]) => {
    const { value } = (all[0] as ShownCode).fact;
    const shared = toFeatures({
      bias: 1,
      ...Object.fromEntries(all.map(({ source, name }) => [`${source} ${name}`, 1])),
      "in address": code.length >= 4 && address.includes(code) && all.some(({ source }) => source !== "url"),
      frequent: ramp(page.source.split(value, MOST_COUNTED).length, 2, MOST_COUNTED),
      short: ramp(code.length, 6, 3),
      "one of several": all.every(({ fact }) => fact.all),
    });
    return all.map(({ fact, source }) => ({
      fact,
      features: toFeatures({
        ...shared,
        shown: source === "shown",
        "from address": source === "url",
        far: source === "shown" && nearness(fact, sheet).far,
      }),
    }));
  });
}

function sight(fact: Fact, { pieces }: Sheet): ShownCode[] {
  const { kind, label = "", value, element } = fact;
  if (kind === "image" || value.length > 64) return [];
  if (kind === "stated") {
    const [origin = ""] = label.split(".");
    const source = /^(?:ld|item|meta)$/.test(origin) ? "declared" : origin;
    const name = nameOf(label) ?? (/^url\.\d$/.test(label) ? (label === "url.1" ? "last" : "inner") : undefined);
    return name && CODE.test(value) ? [{ fact, name, source }] : [];
  }
  const [, lead, code] = (kind !== "labelled" && fact.to - fact.from === 1 && NAMED_CODE.exec(value)) || [];
  if (!CODE.test(code ?? value)) return [];
  const before = neighbour(pieces, fact.from, -1)?.text ?? "";
  const name =
    nameOf(lead ?? (label || (before.length < 30 ? before : ""))) ??
    (label ? undefined : nameOf(wordsAround(element, 2)));
  return name ? [{ fact: code ? { ...fact, value: code } : fact, name, source: "shown" }] : [];
}

function nameOf(text: string): string | undefined {
  const folded = fold(text).replaceAll("_", " ");
  if (/\b(?:post(?:al)?|zip|promo|coupon|discount|area|country|currency)\b/.test(folded)) return undefined;
  return (
    NAMES.find(([, words]) => words.test(folded))?.[0] ?? (meaningsIn(text).includes("sku") ? "number" : undefined)
  );
}
