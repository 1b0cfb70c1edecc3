import { isHidden } from "../../dom/content.ts";
import { attribute, closest } from "../../dom/query.ts";
import type { Element } from "../../dom/tree.ts";
import type { PlacedPair } from "../../grid/pairs.ts";
import { remembering } from "../../text/remember.ts";

/** What a page may say in place of showing records, or a record in place of showing a number. */
export type NoticeKind = "empty" | "suggestions" | "loading" | "captcha" | "login" | "error" | "standIn";

const LONGEST_NOTICE = 240;

const THINGS = `results?|matches|match|records?|items?|products?|entries|listings?|jobs?|posts?|articles?|events?|hits|
  data|documents?|offers?|vacancies|openings|positions|topics|threads|cases|opinions|decisions|properties|books`;

/** Alternatives, in which a line break and its indentation stand for nothing. */
const WORDING: Record<NoticeKind, string> = {
  empty: `\\b(?:no|zero|(?<![\\d.,])0) (?:[\\w-]+ ){0,2}(?:${THINGS})\\b|
    \\bno (?:[\\w-]+ ){1,3}(?:found|match(?:es|ed)?|available|listed|scheduled|to (?:show|display))\\b|
    \\bnothing (?:was )?(?:found|match|to (?:show|display|see)|here)|\\bthere (?:are|is) (?:currently )?no\\b|
    (?:did|do|does|could|can)(?: ?not|n?['’]t) (?:match|find|return) any|\\b(?:list|category|search) (?:is|came up) empty|
    (?:could|can|did)(?: ?not|n?['’]t) find (?:anything|what|a match|results)|\\bsearch (?:returned|yielded|found) no|
    \\bkeine? (?:\\S+ ){0,3}(?:\\S*ergebnis|treffer|einträge|artikel|produkte|\\S*angebote|stellen|anzeigen|gefunden|vorhanden)|
    nichts gefunden|(?<![\\d.,])0 (?:treffer|ergebnisse|résultats?|resultados|risultati|resultaten|wyników|результатов)|
    \\baucune? (?:résultat|produit|article|offre|annonce|élément|bien|événement)|pas de (?:résultat|produit)|rien trouvé|
    no (?:se (?:han? )?|hemos )?encontr|\\b(?:sin|no hay|sem|não há) (?:resultados|produc?tos)|ningún (?:resultado|producto)|
    nenhuma? (?:resultado|produto|item|vaga)|não (?:foram |foi )?encontr|cap resultat|no s['’]han? trobat|
    nessun[ao]? (?:risultato|prodotto|articolo|annuncio)|non (?:ci sono|abbiamo trovato|ha prodotto) (?:risultati|prodotti|alcun)|
    geen (?:\\S+ )?(?:\\S*resultaten|producten|vacatures|artikelen|gevonden)|niets gevonden|niciun (?:rezultat|produs)|nu (?:am|au fost|s-au) găsit|
    brak (?:wyników|produktów|ofert|ogłoszeń)|nie znale[zź]|\\binga (?:\\S*resultat|träffar|produkter)|\\bingen (?:\\S*resultater|treff|produkter|varer)|
    \\bei (?:\\S*tuloksia|tuotteita|löytynyt)|tulemusi ei|nav atrast|nerasta|
    (?:žádné|žiadne) (?:výsledky|produkty|zboží)|nebyl[oya]? nalezen|nenašli|nema rezultata|ni (?:rezultatov|zadetkov)|nincs találat|(?:sonuç|ürün|ilan|kayıt) bulunamadı|
    ничего не (?:най|наш)|нет (?:результатов|товаров)|(?:товар|результат|объявлени)\\S* не найден|нічого не знай|няма (?:намерени|резултати)|
    δεν βρέθηκ|tidak ada (?:hasil|produk)|(?:hasil|produk) tidak ditemukan|tiada hasil|không (?:tìm thấy|có kết quả)|ไม่พบ(?:ผล|สินค้า|ข้อมูล)|
    لا توجد نتائج|لم يتم العثور|نتیجه.{0,4} یافت نشد|לא נמצאו|कोई परिणाम नहीं|
    見つかりませんでした|(?:該当する|一致する|商品|結果|求人|物件).{0,12}(?<!では)(?:ありません|ございません)|(?<![\\d,])0 ?件|
    [没沒]有(?:找到|搜索到|相关|符合)|未找到|找不到(?:相|符|任何)|查無|暂无(?:数据|结果|内容|商品|相关)|(?:결과|상품)[가이] 없습니다`,
  suggestions: `you (?:may|might)(?: also)? (?:like|be interested)|recommend|suggest|popular|best.?sell|similar|instead|trending|
    könnte|empf[eo]hl|beliebt|ähnlich|aimerez|intéresser|recommand|interes[as]r|recom[ei]nd|consigliat|aanbevolen|polecamy|
    рекоменд|похожие|популярн|おすすめ|推荐|推薦|추천`,
  loading: `^(?:loading(?: [\\w ]{1,20})?|please wait|(?:wird |werden )?geladen|lädt|laden|chargement(?: en cours)?|cargando|carregando|caricamento|
    ładowanie|laddar|yükleniyor|загрузка|読み込み中|(?:正在)?加载中?|載入中|로딩 ?중)[ .…]*$`,
  standIn: `sold|out of stock|unavailable|not available|(?:on|upon) (?:request|application)|call for|coming soon|discontinued|
    ^(?:free|gratis|gratuit|kostenlos|poa|tb[acd]|negotiable|vb)$|^(?:no|not yet|be the first|keine|noch keine|aucune?|pas d|sin|sem|nessuna?|geen|brak)\\b|
    ausverkauft|vergriffen|nicht (?:verfügbar|lieferbar)|auf anfrage|verkauft|épuisé|rupture|indisponible|sur demande|vendu|agotado|consultar|
    esgotado|esaurito|su richiesta|uitverkocht|op aanvraag|wyprzedane|niedostępny|slutsåld|u[dt]solgt|tükendi|нет в наличии|по запросу|
    売り?切れ|在庫なし|售罄|缺货|暂无|面议|품절`,
  captcha: `captcha|are you (?:a )?(?:human|robot)|not a (?:ro)?bot|(?:verify|confirm|prove)(?:ing)? (?:that )?you(?: are|['’]re) (?:a )?human|
    unusual (?:traffic|activity)|checking (?:if the site|your browser)|^just a moment|attention required|security check|
    (?:human|bot) verification|robot check|pardon our interruption|press (?:&|and) hold|enable javascript and cookies|
    kein roboter|ein mensch|pas un robot|no (?:soy|eres) un robot|не робот|验证码|安全验证|人机验证|ロボットでは`,
  login: `^(?:please )?(?:log|sign) ?(?:in|on)\\b|\\b(?:log|sign) ?in (?:to (?:continue|see|view|access)|(?:is )?required)|
    (?:must|need to) (?:be )?(?:log|sign)(?:ged|ed)? ?in|session (?:has )?(?:expired|timed out)|authentication required|
    subscribe to continue|^anmeld(?:en|ung)\\b|melden sie sich an|^(?:connexion|se connecter)|connectez-vous|
    ^inici(?:ar|a) sesi|^accedi\\b|^inloggen|^(?:вход|войти)(?: |$)|^ログイン|^登录|^로그인`,
  error: `^(?:http |error:? )?(?:40[0-9]|410|429|5[0-2][0-9])(?:$| ?[-–—:|.] \\D| (?:error|not|bad|forb|unauth|serv|inter|gate|too))|
    (?:\\berrore?|erreur|erro|fehler|fout|błąd|ошибка) (?:code:? )?[145]\\d\\d(?!\\d)|^(?:\\w+ )?error(?:$|[:!]| [-–|])|^(?:not found|forbidden|unauthorized)\\b|
    page (?:was |could |can)?(?:not |n?['’]t )(?:be )?found|page (?:\\w+ ){0,5}does(?: not|n['’]t) exist|server error|bad gateway|
    gateway time-?out|(?:service|temporarily|currently) unavailable|access (?:is |to this page has been )?denied|too many requests|
    rate limit|request (?:was )?(?:blocked|rejected|unsuccessful)|you have been blocked|something went wrong|
    error (?:has )?occurred|error establishing|(?:under|for|scheduled|undergoing) maintenance|be (?:right )?back (?:soon|shortly)|
    seite (?:wurde )?nicht gefunden|zugriff verweigert|wartungsarbeiten|fehler (?:ist )?aufgetreten|
    page (?:introuvable|non trouvée)|accès refusé|erreur est survenue|página no encontrada|acceso denegado|
    pagina non trovata|p[aá]gina .{0,30}(?:non esiste|no existe|não existe)|página não encontrada|pagina niet gevonden|
    страница не найдена|доступ запрещ|ページが見つかりません|页面不存在`,
};

/** The site's own word for its message, whatever language the message is in. */
const EMPTY_MARK =
  /no[-_]?(?:search[-_]?)?(?:results?|products|items|matches|hits)|(?:search|results?|list)[-_]*(?:is[-_])?empty|empty[-_]?(?:state|search|results?|list)|nothing[-_]?found|zero[-_]?results?/i;
/** Such as "Can't find what you need?", which stands on any page. */
const QUESTION = /^[^.!:。]*[?？]$/;
/** These are empty on every page. */
const BASKET =
  /cart|basket|\bbag\b|wish.?list|favou?rit|compar|warenkorb|merk(?:liste|zettel)|panier|carr(?:ito|inho|ello)|cesta|winkelwagen|koszyk|корзин|カート|购物车/i;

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

/** The texts that say, by their words or by their markup, that a list has no records. */
export function findEmptyNotices(pairs: readonly PlacedPair[]): PlacedPair[] {
  return pairs.filter(
    ({ text, element }) =>
      ((isNotice("empty", text) && !QUESTION.test(text)) || (isMarkedEmpty(element) && /\p{L}/u.test(text))) &&
      !BASKET.test(`${text} ${marksAround(element)}`) &&
      !closest(element, isSilent),
  );
}

export function isMarkedEmpty(element: Element): boolean {
  return hasEmptyMark(element) || (element.parent !== null && hasEmptyMark(element.parent));
}

const marksEmptiness = remembering((names) => EMPTY_MARK.test(names));

function hasEmptyMark({ attributes }: Element): boolean {
  return attributes.some(({ name, value }) => (name === "class" || name === "id") && marksEmptiness(value));
}

/** The classes and ids of an element and of its parent. */
function marksAround(element: Element): string {
  const tokensOf = (each: Element | null): string =>
    each ? `${attribute(each, "class") ?? ""} ${attribute(each, "id") ?? ""}` : "";
  return `${tokensOf(element)} ${tokensOf(element.parent)}`;
}

function isSilent(element: Element): boolean {
  return /^(?:a|button|select|nav|footer|dialog)$/.test(element.tag) || isHidden(element);
}
