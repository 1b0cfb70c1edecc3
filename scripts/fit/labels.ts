/** Ties the corpus's labelled values to the fields that the engine reads. */
import { type ParsedPage, resolveLink } from "../../lib/engine/dom/page.ts";
import { collect } from "../../lib/engine/model/statistics.ts";
import type { LabelledRecord } from "./corpus.ts";

/** The corpus's names for well-known columns, where the matcher would not know them as a user's. */
export const CORPUS_NAMES: Readonly<Record<string, string>> = {
  ...Object.fromEntries("link job listing result ad product item".split(" ").map((name) => [`${name}_url`, "url"])),
  case: "title",
  display_address: "site",
};

/**
 * The corpus labels only some fields of a record. These are the sites in `records` that show a column without a label
 * for it, so that the others are known to lack it. With "?" it is a matter of taste. Model-labelled.
 */
const UNLABELLED: Readonly<Record<string, string>> = {
  title: `autolina california-ag? connecticut-courts debijenkorf mannheim-library? noobmeter? procyclingstats
    sports-reference-cbb? studierendenwerk-mensa us-court-first-circuit vlr?`,
  price: "1a-immobilienmarkt al-fatah joco suumo nycgovparks?",
  old_price: "autolina baldur-garten bhphotovideo giro joco kleinanzeigen michelson? newegg runningwarehouse surugaya",
  salary: "4dayweek jora weworkremotely",
  date: `1a-immobilienmarkt? afpy-jobs astral-guild baidu? bitterkittens cleveland-art connecticut-courts? elcinema eols-calendar
 guia-de-tv hacker-news illinois-commerce jacksonville-events juragancipir? lwn? musor-tv? nebraska-courts nycgovparks pcbheaven-forum
    phoronix redcircle soliforum streetstorm studierendenwerk-mensa terraforums trailgroove-forum tv-insider virginia-courts? vlr`,
  description: `bhphotovideo? bush-company california-ag cuyahoga-elections darkveins dice ediaryhiroko elcinema eols-calendar
    eordaialive guia-de-tv? ifixit internshala jora lwn new-jersey-courts newschittagong24 pcbheaven redcircle redfin?
    schwarzes-brett-bremen slashdot tennessee-courts tunisiatech virginia-courts?`,
  company: "1a-immobilienmarkt? kleinanzeigen?",
  location:
    "cleveland-art? eols-calendar? fbo-gov? immo-swp jacksonville-events? regionalimmobilien24 sports-reference-cbb?",
  author: `astral-guild bitterkittens dev-to ediaryhiroko gamingshogun hacker-news juanmerodio juragancipir lwn? pcbheaven pcbheaven-forum reddit
    slashdot soliforum terraforums themestotal trailgroove-forum`,
  brand: "autolina?",
  rating: "amazon-best-sellers elcinema jora noobmeter? pinchofyum runningwarehouse sams-club",
  reviews: "amazon-best-sellers bhphotovideo goodreads? ifixit nykaa runningwarehouse",
  area: "immo-swp kleinanzeigen mcmakler ohne-makler regionalimmobilien24 sparkasse-immobilien suumo",
  rooms: `1a-immobilienmarkt imaxx immo-swp immobilien-de inberlinwohnen kleinanzeigen mcmakler ohne-makler regionalimmobilien24
    sparkasse-immobilien suumo?`,
  bedrooms: "",
  bathrooms: "",
  availability: "baldur-garten? disfracesjarana hard-off megapc? rocksolar surugaya? tunisiatech",
  discount: "bhphotovideo chessbazaar daraz? foodpanda michelson newegg rocksolar sams-club tunisiatech",
  sku: "1000bulbs hard-off? mypapershop newegg?",
};

/** For the columns where it is known, whether a site shows them without a label. */
export function unlabelledColumns(id: string): [column: string, isShown: boolean][] {
  return Object.entries(UNLABELLED).flatMap(([column, text]): [string, boolean][] => {
    const sites = text.split(/\s+/);
    return sites.includes(`${id}?`) ? [] : [[column, sites.includes(id)]];
  });
}

/** How well some cells hold a labelled field, as F1. A cell may leave out a label that the value has around it. */
export function agreement(
  cells: readonly (string | undefined)[],
  records: readonly LabelledRecord[],
  field: string,
  page: ParsedPage,
): number {
  const isLink = field.endsWith("_url");
  const keyOf = (text: string): string =>
    isLink ? resolveLink(page, text) : text.normalize("NFKC").replace(/[^\p{L}\p{N}]/gu, "");
  const wanted = collect(records, (record) => record[field] || undefined).map(keyOf);
  const found = collect(cells, (cell) => cell).map(keyOf);
  const holds = (value: string, key: string): boolean =>
    value === key || (!isLink && key.length > 0.3 * value.length && (value.startsWith(key) || value.endsWith(key)));
  const right = Math.min(
    found.filter((key) => wanted.some((value) => holds(value, key))).length,
    wanted.filter((value) => found.some((key) => holds(value, key))).length,
  );
  return (2 * right) / (found.length + wanted.length || 1);
}
