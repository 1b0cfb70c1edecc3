// Pages that stand in for an item: one that says it is gone, an error, a challenge or a login wall.
import { sum } from "../../model/statistics.ts";
import { isNotice } from "../../schema/baseline/messages.ts";
import { isWithin, statedAs } from "./context.ts";
import { joinPieces, lineEnd, type Piece } from "./pieces.ts";
import { isLacking } from "./roles/availability.ts";
import { buyButtons } from "./roles/buying.ts";
import type { Sheet } from "./types.ts";

export interface Absence {
  kind: "gone" | "captcha" | "error" | "login";
  /** The page's own words. */
  text: string;
}

const GONE = new RegExp(
  String.raw`no longer (?:available|exists?|listed|active|online|sold|for sale|on the market|accepting|open|be (?:found|viewed))|
  (?:has|have|was|been|is) (?:now |already )?(?:removed|deleted|expired|withdrawn|discontinued|filled|ended|taken down)\b|has been sold\b|
  (?:not|n['’]t|cannot) (?:be )?found|(?:not|n['’]t|unable to) find (?:the|that|this)|does(?: not|n['’]t) exist|^(?:error:? )?(?:404|410)(?:$|\D)|^gone$|
  nicht mehr (?:verfügbar|erhältlich|lieferbar|vorhanden|aktiv|online)|nicht gefunden|existiert nicht|
  n['’]est plus (?:disponible|en ligne)|n['’]existe p|introuvable|non trouvée?|a expiré|
  ya no (?:está disponible|existe)|no encontrad[oa]|não (?:está mais disponível|encontrad[oa])|non (?:è )?più disponibile|non trovat[oa]|
  niet meer (?:beschikbaar|leverbaar)|niet gevonden|nie znaleziono|nie jest już|не найден|больше не (?:доступ|прода)|снято? с |
  見つかりません|(?:販売|掲載)を?終了|不存在|已下架`.replace(/\n\s*/g, ""),
  "i",
);
/** The start of a sentence about the page's own item. */
const OF_THIS =
  /^(?:.{0,24}[,.!] )?(?:this (?:item|product|listing|ad(?:vert)?|offer|job|position|vacancy|posting|property|home|vehicle)|diese[rs]? (?:artikel|produkt|anzeige|stelle|angebot)|ce(?:t|tte)? (?:produit|article|offre|annonce)|est[ea] (?:producto|artículo|anuncio|oferta))\b/i;
const LONGEST_NOTICE = 240;
/** A page with less text than this has nothing to show but its message. */
const BARE_TEXT = 1500;
/** A notice further from the heading than this many pieces is about something else. */
const NEAR = 30;

/** What a page says in place of its item. With `headlines`, only its title and its heading are heard. */
export function findAbsence(sheet: Sheet, headlines: boolean): Absence | undefined {
  const { lead, rest, isBare } = statementsOf(sheet);
  const plain = gone(lead) ?? obstacle(lead);
  // Words in the small print of a page that has something to sell are not about all of it.
  if (plain || headlines || buyButtons(sheet).length > 0) return plain;
  return (
    gone(rest) ?? obstacle(isBare ? rest.filter((text) => !isLacking(text) || /service|site|page/i.test(text)) : [])
  );
}

/** "This job has expired", on a page that may still show all of the job. */
export function findWithdrawal(sheet: Sheet): Absence | undefined {
  const absence = gone(statementsOf(sheet).rest.filter((text) => OF_THIS.test(text)));
  return absence && buyButtons(sheet).length === 0 ? absence : undefined;
}

/** The page's title and heading, and the lines that are close to that or set as a headline. */
function statementsOf(sheet: Sheet): { lead: string[]; rest: string[]; isBare: boolean } {
  const { pieces, asides, heading } = sheet;
  const isBare = sum(pieces, ({ text }) => text.length) < BARE_TEXT;
  const lead = statedAs(sheet, /^meta\.title$/).flatMap(({ value }) => value.split(/ [|·–—-] /));
  const rest: string[] = [];
  for (let at = 0; at < pieces.length; at = lineEnd(pieces, at)) {
    const { element, hidden } = pieces[at] as Piece;
    if (hidden || asides[element.index] || isWithin(element, /^(?:a|button|label)$/)) continue;
    const end = lineEnd(pieces, at);
    if (heading && at <= heading.from && heading.from < end) lead.push(joinPieces(pieces, at, end));
    else if (isBare || Math.abs(at - (heading?.from ?? 0)) <= NEAR || isWithin(element, /^h[12]$/))
      rest.push(joinPieces(pieces, at, end));
  }
  return { lead, rest, isBare };
}

function gone(texts: readonly string[]): Absence | undefined {
  const text = texts.find((one) => one.length <= LONGEST_NOTICE && GONE.test(one));
  return text === undefined ? undefined : { kind: "gone", text };
}

function obstacle(texts: readonly string[]): Absence | undefined {
  const kinds = ["captcha", "error", "login"] as const;
  return kinds.flatMap((kind) => texts.filter((text) => isNotice(kind, text)).map((text) => ({ kind, text })))[0];
}
