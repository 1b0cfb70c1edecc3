// Writes the engine's tables of currencies, magnitudes and months from CLDR: `npx tsx scripts/locale-tables.ts`.
// Asking Intl for them at run time would take longer than reading a page, and its answers differ with Node's version.
import { writeFileSync } from "node:fs";
import coverage from "cldr-core/coverageLevels.json" with { type: "json" };
import money from "cldr-core/supplemental/currencyData.json" with { type: "json" };
import places from "cldr-core/supplemental/territoryInfo.json" with { type: "json" };
import { fold } from "../lib/engine/dates/months.ts";

interface Territory {
  _population: string;
  languagePopulation?: Record<string, { _populationPercent: string; _officialStatus?: string }>;
}

type Tender = Record<string, { _to?: string; _tender?: string }>;

/** Pages outlive currencies. */
const IN_USE_SINCE = "2020";
/** Where a country's month names are not its language's. */
const REGIONAL_MONTHS = ["de-AT", "es-PE", "ar-DZ", "ar-MA", "ar-SY", "sr-Latn", "uz-Cyrl"];

const territories: Record<string, Territory> = places.supplemental.territoryInfo;
const tenders = money.supplemental.currencyData.region as unknown as Record<string, Tender[]>;
const languages = Intl.NumberFormat.supportedLocalesOf(
  Object.entries(coverage.coverageLevels).flatMap(([tag, level]) =>
    level === "modern" && !tag.includes("-") ? tag : [],
  ),
);

function plain(text: string): string {
  return text.replace(/\p{Cf}/gu, "").replace(/\.$/, "");
}

function partOf(parts: Intl.NumberFormatPart[], type: string): string {
  return plain(parts.find((part) => part.type === type)?.value ?? "");
}

/** By code: its decimals, the decimal mark of most of its users, its signs, and the locales that write them. */
function currencies(): Record<string, string> {
  const homes = new Map<string, { locale: string; people: number }[]>();
  for (const [region, list] of Object.entries(tenders)) {
    const { _population = 0, languagePopulation = {} } = territories[region] ?? {};
    const spoken = Object.keys(languagePopulation).filter((tag) =>
      /^(?:de_facto_)?official$/.test(languagePopulation[tag]?._officialStatus ?? ""),
    );
    const locales = Intl.NumberFormat.supportedLocalesOf(spoken.map((tag) => `${tag.replace("_", "-")}-${region}`));
    for (const [code, { _to = IN_USE_SINCE, _tender }] of list.flatMap((tender) => Object.entries(tender))) {
      if (_to < IN_USE_SINCE || _tender === "false") continue;
      homes.set(code, [
        ...(homes.get(code) ?? []),
        ...locales.map((locale) => ({ locale, people: Number(_population) })),
      ]);
    }
  }
  const entries = [...homes].map(([currency, users]) => {
    const locales = users.sort((a, b) => b.people - a.people).map(({ locale }) => locale);
    const formats = [...locales, "en", "en-CA"].map(
      (locale) => new Intl.NumberFormat(locale, { style: "currency", currency }),
    );
    const narrow = new Intl.NumberFormat(locales[0], { style: "currency", currency, currencyDisplay: "narrowSymbol" });
    const signs = new Set([...formats, narrow].map((format) => partOf(format.formatToParts(1), "currency")));
    const own = [...signs].filter((sign) => sign !== currency && !/\s/.test(sign));
    const mark = new Intl.NumberFormat(locales[0]).format(0.5).includes(",") ? "," : ".";
    const where = own.some((sign) => !/\p{Sc}/u.test(sign)) ? locales : [];
    return [currency, [narrow.resolvedOptions().maximumFractionDigits, mark, own.join(" "), where.join(" ")].join("|")];
  });
  return Object.fromEntries(entries.sort());
}

/** By language: each word for thousands, millions and so on, with its power of ten. */
function magnitudes(): Record<string, string> {
  const entries = languages.map((language) => {
    const words = new Map<string, number>();
    for (const compactDisplay of ["short", "long"] as const) {
      const format = new Intl.NumberFormat(language, { notation: "compact", compactDisplay, numberingSystem: "latn" });
      for (let power = 3; power <= 12; power++) {
        // Each of these takes another plural form in some language.
        for (const count of [1, 1.5, 2, 5]) {
          const parts = format.formatToParts(count * 10 ** power);
          const word = partOf(parts, "compact");
          const isOnlyWord =
            parts.filter(({ type }) => type === "compact").length === 1 && /^[\p{L}\p{M}]+$/u.test(word);
          if (isOnlyWord && partOf(parts, "integer").length === 1 && !words.has(word)) words.set(word, power);
        }
      }
    }
    return [language, [...words].map(([word, power]) => `${word}:${power}`).join(" ")];
  });
  return Object.fromEntries(entries);
}

/** By language: January to December, with a slash between a month's forms, and a dot after an abbreviation. */
function months(): Record<string, string> {
  const entries = languages.flatMap((language) => {
    const locales = [language, ...REGIONAL_MONTHS.filter((locale) => locale.startsWith(`${language}-`))];
    const line = Array.from({ length: 12 }, (_, month) => {
      const [long, short] = (["long", "short"] as const).map((width) =>
        locales.flatMap((locale) => monthNames(locale, month, width)),
      ) as [string[], string[]];
      return [...new Set([...long, ...short.filter((name) => !long.includes(name)).map((name) => `${name}.`)])].join(
        "/",
      );
    });
    return line.every(Boolean) ? [[language, line.join(" ")]] : [];
  });
  return Object.fromEntries(entries);
}

/** Alone, and as it is inflected in a date. */
function monthNames(locale: string, month: number, width: "long" | "short"): string[] {
  return [undefined, "numeric" as const].flatMap((day) => {
    const format = new Intl.DateTimeFormat(locale, { day, month: width, calendar: "gregory", timeZone: "UTC" });
    const part = format.formatToParts(Date.UTC(2020, month, 15)).find(({ type }) => type === "month");
    const name = fold(plain(part?.value ?? "").replace(/^d(?:e |[’'])/, ""));
    return /^[\p{L}\p{M}]{2,}$/u.test(name) ? [name] : [];
  });
}

function write(path: string, table: object): void {
  writeFileSync(path, `${JSON.stringify(table, null, 2)}\n`);
}

write("lib/engine/values/currencies.json", currencies());
write("lib/engine/values/magnitudes.json", magnitudes());
write("lib/engine/dates/months.json", months());
