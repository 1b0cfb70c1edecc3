/** What the wording of a link says about the page that it leads to. */
export type Direction = "next-page" | "next" | "more" | "arrow" | "double-arrow" | "elsewhere";

const NEXT = `next|older|weiter|vorwärts|nächste[rs]?|naechste|ältere|suivante?s?|siguientes?|próxim[ao]s?|proxim[ao]|seguinte|
  successiv[aoie]|avanti|prossim[ao]|volgende|oudere|nästa|næste|neste|seuraava|następn[aey]|dalej|další|ďalšia|
  következő|următoare[a]?|următor(?:ul)?|înainte|sonraki|ileri|επόμεν[ηοα]|следующ(?:ая|ий|ие)|далее|дальше|впер[её]д|
  наступна|далі|следваща|sljedeća|sledeća|naslednja|berikutnya|selanjutnya|seterusnya|tiếp(?: theo)?|sau|ถัดไป|
  التالي|التالية|بعدی|הבא|अगला|পরবর্তী|다음|次へ?|次の|下一?[页頁]|后一?页|後一?頁`;
const PAGE = `page|seite|p[aá]gina|pagina|sida|side|sivu|strona|strana|stránka|oldal|sayfa|σελίδα|страница|сторінка|
  halaman|trang|หน้า|الصفحة|صفحه|העמוד|पृष्ठ|페이지|ページへ?|results?|ergebnisse|résultats|resultados|risultati|
  posts|entries|articles|stories|items|matches|listings|jobs|products|topics|beiträge|einträge|entradas|件へ?`;
const FILLER = "go|to|the|show|view|see|load|of|zur|gehe|aller|à|la|ir|a|vai|alla|naar|de";
const MORE = "more|mehr(?: laden| anzeigen)?|weitere|voir plus|ver más|ver mais|показать ещ[её]|もっと見る";
const ELSEWHERE = `prev(?:ious)?|newer|back|first|last|zurück|vorherige|erste|letzte|précédente?|derni(?:er|ère)|anterior|
  [uú]ltim[ao]|precedente|vorige|laatste|назад|предыдущая|последняя|前へ|最後へ?|上一?[页頁]|[末尾]页|이전`;

const SEPARATOR = /[\s!-/:-@[-`{-¿\u2000-\u2bff\u3000-\u303f\ue000-\uf8ff＜＞]/.source;
const SEPARATORS = new RegExp(`${SEPARATOR}+`, "g");

const anyOf = (words: string): string => `(?:${words.replace(/\n\s*/g, "")})`;
const phrase = (core: string, companions: string): RegExp =>
  new RegExp(`^(?:${companions} ?){0,4}${anyOf(core)}(?: ?${companions}){0,4}$`);

function compile(): Record<"start" | "next" | "more" | "page" | "elsewhere", RegExp> {
  const companions = `(?:${anyOf(PAGE)}|${FILLER}|9|next)`;
  const noWord = `(?:\\d|${SEPARATOR})`;
  const starts = [PAGE, FILLER, NEXT, MORE].map(anyOf).join("|").replaceAll(" ", `${noWord}+`);
  return {
    start: new RegExp(`^${noWord}*(?:$|${starts})`, "i"),
    next: phrase(NEXT, companions),
    more: phrase(MORE, companions),
    page: new RegExp(`${anyOf(PAGE)}|[页頁]`),
    elsewhere: new RegExp(`(?:^| )${anyOf(ELSEWHERE)}(?: |$)`),
  };
}

let patterns: ReturnType<typeof compile> | undefined;

/** False where the direction can only be `elsewhere` or none. Most links are so, and this says it from their first letters. */
export function mayLeadOn(wording: string): boolean {
  patterns ??= compile();
  return wording.length <= 2 || patterns.start.test(wording);
}

export function directionOf(wording: string): Direction | undefined {
  if (/^[>›→⟩〉❯▶►▸➔➜⇒＞]$|^-+>$/.test(wording)) return "arrow";
  if (/^(?:»|≫|[>›] ?[>›])$/.test(wording)) return "double-arrow";
  const words = wording.toLowerCase().replace(/\d+/g, "9").replace(SEPARATORS, " ").trim();
  if (words.length < 2 && words !== "次") return undefined;
  patterns ??= compile();
  if (patterns.next.test(words)) return patterns.page.test(words) ? "next-page" : "next";
  if (patterns.more.test(words)) return "more";
  return patterns.elsewhere.test(words) ? "elsewhere" : undefined;
}
