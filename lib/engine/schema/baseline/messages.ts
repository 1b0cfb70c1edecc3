import { attribute, closest } from "../../dom/query.ts";
import type { Element } from "../../dom/tree.ts";
import type { PlacedPair } from "../../grid/pairs.ts";

/** What a page may say in place of showing records. */
export type NoticeKind = "empty" | "captcha" | "login" | "error";

const LONGEST_NOTICE = 240;

const THINGS = `results?|matches|match|records?|items?|products?|entries|listings?|jobs?|posts?|articles?|events?|hits|
  data|documents?|offers?|vacancies|openings|positions|topics|threads|cases|opinions|decisions|properties|books`;

/** Alternatives, in which a line break and its indentation stand for nothing. */
const WORDING: Record<NoticeKind, string> = {
  empty: `\\b(?:no|zero|(?<![\\d.,])0) (?:[\\w-]+ ){0,2}(?:${THINGS})\\b|
    \\bno (?:[\\w-]+ ){1,3}(?:found|match(?:es|ed)?|available|listed|scheduled|to (?:show|display))\\b|
    \\bnothing (?:was )?(?:found|match|to (?:show|display|see)|here)|\\bthere (?:are|is) (?:currently )?no\\b|
    (?:did|do|does|could|can)(?: ?not|n?['’]t) (?:match|find|return) any|\\b(?:list|category|search) (?:is|came up) empty|
    \\bkeine (?:\\S+ ){0,2}(?:\\S*ergebnisse|treffer|einträge|artikel|produkte|angebote|gefunden|vorhanden)|nichts gefunden|
    (?<![\\d.,])0 (?:treffer|ergebnisse|résultats?|resultados|risultati|resultaten)|
    \\baucune? (?:résultat|produit|article|offre|annonce|élément)|pas de résultat|
    no se (?:han? )?encontr|\\b(?:sin|no hay|sem) resultados|ningún resultado|nenhum (?:resultado|produto|item)|
    nessun (?:risultato|prodotto|articolo)|geen (?:\\S*resultaten|producten)|niets gevonden|
    brak (?:wyników|produktów)|nie znaleziono|inga (?:resultat|träffar)|ingen (?:resultater|treff)|ei tuloksia|
    žádné výsledky|nincs találat|sonuç bulunamadı|ничего не (?:найдено|нашлось)|нет результатов|нічого не знайдено|
    δεν βρέθηκαν|tidak ada hasil|không tìm thấy|لا توجد نتائج|見つかりませんでした|該当する.{0,12}ありません|(?<!\\d)0 ?件|
    没有找到|未找到|暂无(?:数据|结果|内容)|沒有找到|결과가 없습니다`,
  captcha: `captcha|are you (?:a )?(?:human|robot)|not a (?:ro)?bot|(?:verify|confirm|prove)(?:ing)? (?:that )?you(?: are|['’]re) (?:a )?human|
    unusual (?:traffic|activity)|checking (?:if the site|your browser)|^just a moment|attention required|security check|
    (?:human|bot) verification|robot check|pardon our interruption|press (?:&|and) hold|enable javascript and cookies|
    kein roboter|ein mensch|pas un robot|no (?:soy|eres) un robot|не робот|验证码|安全验证|人机验证|ロボットでは`,
  login: `^(?:please )?(?:log|sign) ?(?:in|on)\\b|\\b(?:log|sign) ?in (?:to (?:continue|see|view|access)|(?:is )?required)|
    (?:must|need to) (?:be )?(?:log|sign)(?:ged|ed)? ?in|session (?:has )?(?:expired|timed out)|authentication required|
    subscribe to continue|^anmeld(?:en|ung)\\b|melden sie sich an|^(?:connexion|se connecter)|connectez-vous|
    ^inici(?:ar|a) sesi|^accedi\\b|^inloggen|^(?:вход|войти)(?: |$)|^ログイン|^登录|^로그인`,
  error: `^(?:http |error:? )?(?:40[0-9]|410|429|5[0-2][0-9])(?:$| ?[-–—:|.] | (?:error|not|bad|forb|unauth|serv|inter|gate|too))|
    \\berror (?:code:? )?[145]\\d\\d|^(?:\\w+ )?error(?:$|[:!]| [-–|])|^(?:not found|forbidden|unauthorized)\\b|
    page (?:was |could |can)?(?:not |n?['’]t )(?:be )?found|page (?:\\w+ ){0,5}does(?: not|n['’]t) exist|server error|bad gateway|
    gateway time-?out|(?:service|temporarily|currently) unavailable|access (?:is |to this page has been )?denied|too many requests|
    rate limit|request (?:was )?(?:blocked|rejected|unsuccessful)|you have been blocked|something went wrong|
    error (?:has )?occurred|error establishing|(?:under|for|scheduled|undergoing) maintenance|be (?:right )?back (?:soon|shortly)|
    seite (?:wurde )?nicht gefunden|zugriff verweigert|wartungsarbeiten|fehler (?:ist )?aufgetreten|
    page (?:introuvable|non trouvée)|accès refusé|erreur est survenue|página no encontrada|acceso denegado|
    pagina non trovata|страница не найдена|доступ запрещ|ページが見つかりません|页面不存在`,
};

const compiled = new Map<NoticeKind, RegExp>();

export function isNotice(kind: NoticeKind, text: string): boolean {
  if (text.length > LONGEST_NOTICE) return false;
  const pattern = compiled.get(kind) ?? new RegExp(WORDING[kind].replace(/\n\s*/g, ""));
  compiled.set(kind, pattern);
  return pattern.test(text.toLowerCase());
}

/** The texts that make a statement of some kind to the reader. Links, controls and hidden templates make none. */
export function findNotices(kind: NoticeKind, pairs: readonly PlacedPair[]): PlacedPair[] {
  return pairs.filter(
    ({ text, element }) => element.tag !== "a" && isNotice(kind, text) && !closest(element, isSilent),
  );
}

function isSilent(element: Element): boolean {
  return (
    /^(?:a|button|select|nav|footer|dialog)$/.test(element.tag) ||
    attribute(element, "hidden") !== undefined ||
    /display: ?none/i.test(attribute(element, "style") ?? "")
  );
}
