// Pages that stand in for an item: one that says it is gone, an error, a challenge or a login wall.
import { isNotice } from "../../schema/baseline/messages.ts";
import { isWithin, statedAs } from "./context.ts";
import { joinPieces, lineEnd } from "./pieces.ts";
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
const LONGEST_NOTICE = 240;
/** A page with less text than this has nothing to show but its message. */
const BARE_TEXT = 1500;
/** A notice further from the heading than this many pieces is about something else. */
const NEAR = 30;

/** What a page says in place of its item. With `headlines`, only its title and its heading are heard. */
export function findAbsence(sheet: Sheet, headlines: boolean): Absence | undefined {
  const { pieces, asides, heading } = sheet;
  const isBare = pieces.reduce((length, { text }) => length + text.length, 0) < BARE_TEXT;
  const lead = statedAs(sheet, /^meta\.title$/).flatMap(({ value }) => value.split(/ [|·–—-] /));
  const rest: string[] = [];
  for (let at = 0; at < pieces.length; at = lineEnd(pieces, at)) {
    const { element, hidden } = pieces[at] as (typeof pieces)[number];
    if (hidden || asides[element.index] || isWithin(element, /^(?:a|button|label)$/)) continue;
    const isNear = isBare || Math.abs(at - (heading?.from ?? 0)) <= NEAR || isWithin(element, /^h[12]$/);
    if (heading && at <= heading.from && heading.from < lineEnd(pieces, at))
      lead.push(joinPieces(pieces, at, lineEnd(pieces, at)));
    else if (isNear && !headlines) rest.push(joinPieces(pieces, at, lineEnd(pieces, at)));
  }
  const sells = buyButtons(sheet).length > 0;
  const gone = (texts: string[]): Absence | undefined => {
    const text = texts.find((one) => one.length <= LONGEST_NOTICE && GONE.test(one));
    return text === undefined ? undefined : { kind: "gone", text };
  };
  const obstacle = (texts: string[]): Absence | undefined =>
    (["captcha", "error", "login"] as const).flatMap((kind) =>
      texts.filter((text) => isNotice(kind, text)).map((text) => ({ kind, text })),
    )[0];
  // Words in the small print of a page that has something to sell are not about all of it.
  return gone(lead) ?? obstacle(lead) ?? (sells ? undefined : (gone(rest) ?? obstacle(isBare ? rest : [])));
}
