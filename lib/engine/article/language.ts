import { firstMeta, type Metadata } from "../dom/metadata.ts";
import { attribute } from "../dom/query.ts";
import type { Document } from "../dom/tree.ts";
import { best } from "./collections.ts";

/** The commonest words of the languages that share the Latin or the Cyrillic script. */
const COMMON_WORDS: Readonly<Record<string, string>> = {
  en: "the and of to is that it for with you this was are have not but my very what they",
  de: "der die und das ist nicht ich mit den ein eine auch auf für sich zu von sehr dem wir",
  fr: "le les et des est une du pour dans qui pas sur je au avec ce vous très il sont",
  es: "el los las y que del por con una para es como pero su muy más al se lo está",
  pt: "os não que do da em um uma para com é mais dos ao muito foi são você na se",
  it: "il che di è per non una della sono con gli anche più del molto nel si ho alla questo",
  nl: "het een van en dat niet ik voor zijn op met ook maar je te aan er wordt naar heel",
  sv: "och att det som är på för inte med av jag till den har om ett också mycket",
  da: "og at det som er på ikke med af jeg til den har et også meget blev hvad",
  no: "og at det som er på ikke med av jeg til den har et også mye ble hva",
  fi: "ja ei että oli se hän mutta myös kun ovat tai niin kuin ole joka tämä",
  pl: "się nie w na z że jest jak ale po od przez tak czy dla oraz bardzo",
  cs: "se na je že v ale jako pro jsou byl také nebo jsem které který už",
  ro: "și în cu pe este nu din care pentru să mai că au fost sunt",
  hu: "az és hogy nem egy meg csak már volt vagy mint még ez",
  tr: "ve bir bu için ile çok olarak daha gibi olan ama değil sonra",
  id: "yang dan di dengan untuk tidak ini dari itu dalam akan pada juga saya",
  vi: "và của là có không được trong cho những một với các người",
  ru: "и не что это как он но из был она от для было или только очень",
  uk: "і не що це як він але із був вона від для було або тільки дуже та",
};

/** Scripts that tell the language. Japanese mixes kana with Han, so it comes before Chinese. */
const SCRIPTS: readonly (readonly [language: string, letters: RegExp, share: number])[] = [
  ["ja", /[\u3040-\u30ff]/g, 0.1],
  ["ko", /[\uac00-\ud7af]/g, 0.2],
  ["zh", /[\u4e00-\u9fff]/g, 0.2],
  ["ar", /[\u0600-\u06ff]/g, 0.4],
  ["he", /[\u0590-\u05ff]/g, 0.4],
  ["el", /[\u0370-\u03ff]/g, 0.4],
  ["th", /[\u0e00-\u0e7f]/g, 0.4],
  ["hi", /[\u0900-\u097f]/g, 0.4],
];

const SAMPLE_LENGTH = 1000;
/** Common words needed to name a language, and by what factor they must outnumber those of the expected one. */
const EVIDENCE = { words: 2, lead: 2 } as const;

let languagesByWord: Map<string, string[]> | undefined;

/** The declared language, unless the text is plainly in another: many themes say "en" whatever the author writes. */
export function findLanguage(document: Document, metadata: Metadata, text: string): string | undefined {
  const declared = [
    attribute(document.root, "lang"),
    attribute(document.root, "xml:lang"),
    firstMeta(metadata, "content-language", "og:locale", "dc.language"),
  ];
  return languageOf(text, declared.map(canonicalTag).find(Boolean));
}

/** The language of a text, which is `expected` unless the text shows otherwise. */
export function languageOf(text: string, expected: string | undefined): string | undefined {
  const primary = expected?.split("-")[0];
  // A language that cannot be recognised cannot be contradicted either.
  const known =
    primary === undefined || Object.hasOwn(COMMON_WORDS, primary) || SCRIPTS.some(([name]) => name === primary);
  if (!known) return expected;
  const sample = text.slice(0, SAMPLE_LENGTH);
  const found = byScript(sample) ?? byWords(sample, primary);
  return found === undefined || found === primary || (found === "zh" && primary === "ja") ? expected : found;
}

function byScript(sample: string): string | undefined {
  return SCRIPTS.find(([, letters, share]) => (sample.match(letters)?.length ?? 0) > share * sample.length)?.[0];
}

function byWords(sample: string, expected: string | undefined): string | undefined {
  languagesByWord ??= indexWords();
  const hits = new Map<string, number>();
  for (const word of sample.toLowerCase().split(/[\s.,;:!?"()]+/)) {
    for (const language of languagesByWord.get(word) ?? []) hits.set(language, (hits.get(language) ?? 0) + 1);
  }
  const needed = EVIDENCE.words + EVIDENCE.lead * (hits.get(expected ?? "") ?? 0);
  return best(hits.keys(), (language) => hits.get(language) ?? 0, needed - 1);
}

function indexWords(): Map<string, string[]> {
  const index = new Map<string, string[]>();
  for (const [language, words] of Object.entries(COMMON_WORDS)) {
    for (const word of words.split(" ")) index.set(word, [...(index.get(word) ?? []), language]);
  }
  return index;
}

/** "en_us" as "en-US". */
function canonicalTag(tag: string | undefined): string | undefined {
  const [, language, script, region] =
    /^\s*([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|\d{3}))?(?![a-z])/i.exec(tag ?? "") ?? [];
  if (!language || language === "und") return undefined;
  const titled = script && script.charAt(0).toUpperCase() + script.slice(1).toLowerCase();
  return [language.toLowerCase(), titled, region?.toUpperCase()].filter(Boolean).join("-");
}
