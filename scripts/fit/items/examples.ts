/** Turns the labelled detail pages into choices for the item models. */
import { type ParsedPage, parsePage, resolveLink } from "../../../lib/engine/dom/page.ts";
import { meaningOf } from "../../../lib/engine/match/wanted.ts";
import type { Features } from "../../../lib/engine/model/linear.ts";
import { share } from "../../../lib/engine/model/statistics.ts";
import { essence, type Option } from "../../../lib/engine/records/item/context.ts";
import { toCell } from "../../../lib/engine/records/item/find.ts";
import { evidenceFor } from "../../../lib/engine/records/item/match.ts";
import { isLacking } from "../../../lib/engine/records/item/roles/availability.ts";
import { ROLES } from "../../../lib/engine/records/item/roles/index.ts";
import { priceOptions } from "../../../lib/engine/records/item/roles/price.ts";
import { readSheet } from "../../../lib/engine/records/item/sheet.ts";
import { studyItems } from "../../../lib/engine/records/item/study.ts";
import { readNumber } from "../../../lib/engine/values/index.ts";
import { type LabelledRecord, readPages, readSites } from "../corpus.ts";
import type { Choice } from "../linear.ts";
import type { PRIORS } from "./priors.ts";

export type Model = keyof typeof PRIORS;
type Example = [Model, Choice];
type ProductTruth = Record<"price" | "sku" | "availability", string[]>;

/** Columns that only one kind of page has, so that asking other kinds for them must find nothing. */
const ONLY_ON: Readonly<Record<string, RegExp>> = {
  salary: /job/,
  isbn: /book|product/,
  director: /film|book/,
  cuisine: /restaurant|recipe/,
  engine: /car/,
  servings: /recipe|product/,
  venue: /event|restaurant|job/,
  publisher: /book|app|recipe|film/,
};

/** What an article counts for, beside a detail page. */
const ARTICLE = 0.15;

export function* readExamples(corpus: string): Generator<Example> {
  for (const { site, truth, page } of readPages<ProductTruth>(corpus, "products")) {
    const sheet = readSheet(parsePage(page));
    const isLacked = truth.availability.includes("OutOfStock");
    yield [
      "PRICE_WEIGHTS",
      choice(
        site,
        priceOptions(sheet),
        ({ amount }) => truth.price.map(Number).includes(amount),
        truth.price.length === 0,
      ),
    ];
    yield [
      "SKU_WEIGHTS",
      choice(site, ROLES.sku.options(sheet, {}), ({ fact }) => truth.sku.includes(fact.value), truth.sku.length === 0),
    ];
    const stock = ROLES.availability.options(sheet, {});
    const isRight = ({ fact }: Option): boolean => Boolean(isLacking(fact.value)) === isLacked;
    yield ["AVAILABILITY_WEIGHTS", choice(site, stock, isRight, !isLacked && !stock.some(isRight))];
  }
  // A headline is found as a product's name is, and there are far more sites of those.
  for (const { site, truth, page } of readPages<{ title?: string }>(corpus, "articles"))
    for (const [model, one] of truth.title ? roleChoices(site, parsePage(page), { title: truth.title }) : [])
      yield [model, { ...one, weight: ARTICLE }];
  for (const { site, kind, pages } of readSites(corpus, "items")) {
    const parsed = pages.map(({ page }) => parsePage(page));
    const records = pages.map(({ records: [record = {}] }) => record);
    // A template's pages are much alike, so together they count for two.
    const weight = 2 / pages.length;
    for (const [n, page] of parsed.entries())
      for (const [model, one] of roleChoices(site, page, records[n] ?? {})) yield [model, { ...one, weight }];
    for (const [from, to] of [
      [0, 3],
      [pages.length - 3, pages.length],
      [0, 1],
    ])
      for (const one of columnChoices(site, kind, parsed.slice(from, to), records.slice(from, to)))
        yield ["COLUMN_WEIGHTS", { ...one, weight: 0.5 }];
  }
}

function* roleChoices(
  site: string,
  page: ParsedPage,
  { title, price, image_url: image }: LabelledRecord,
): Generator<Example> {
  const sheet = readSheet(page);
  if (title)
    yield [
      "TITLE_WEIGHTS",
      choice(site, ROLES.title.options(sheet, {}), ({ fact }) => essence(fact.value) === essence(title)),
    ];
  if (price)
    yield [
      "PRICE_WEIGHTS",
      choice(site, priceOptions(sheet), ({ amount, fact }) => amount === readNumber(price) && fact.from >= 0),
    ];
  if (image)
    yield [
      "IMAGE_WEIGHTS",
      choice(site, ROLES.image.options(sheet, {}), ({ fact }) => fact.value === resolveLink(page, image)),
    ];
}

function* columnChoices(site: string, kind: string, pages: ParsedPage[], records: LabelledRecord[]): Generator<Choice> {
  const { profiles, sheets } = studyItems(pages);
  if (sheets.length < pages.length) return;
  const labelled = [...new Set(records.flatMap(Object.keys))].filter(
    (name) => !Object.hasOwn(ROLES, meaningOf({ name }) ?? ""),
  );
  const absent = Object.keys(ONLY_ON).filter((name) => !ONLY_ON[name]?.test(kind) && !labelled.includes(name));
  for (const name of [...labelled, ...absent]) {
    const evidence = evidenceFor({ name });
    const options = profiles.flatMap((profile) =>
      [evidence(profile) ?? []].flat().map((features) => ({ ...profile, features })),
    );
    const isRight = ({ candidate: { facts, place } }: (typeof options)[number]): boolean =>
      share([...records.entries()], ([n, record]) =>
        holds(String(toCell(facts[n] ?? [], place)?.value ?? ""), record[name] ?? ""),
      ) > 0.6;
    yield choice(site, options, (option) => labelled.includes(name) && isRight(option), absent.includes(name));
  }
}

/** A value may leave out the words around a labelled number. */
function holds(value: string, label: string): boolean {
  const digits = (text: string): string => text.replace(/\D/g, "");
  return (
    essence(value) === essence(label) ||
    (digits(value) !== "" && digits(value) === digits(label) && essence(label).includes(essence(value)))
  );
}

/** The last option is "none of these". */
function choice<T extends { features: Features }>(
  site: string,
  options: readonly T[],
  isRight: (option: T) => boolean,
  isNone = false,
): Choice {
  const right = options.flatMap((option, n) => (isRight(option) ? [n] : []));
  return { site, options: [...options.map(({ features }) => features), {}], right: isNone ? [options.length] : right };
}
